package cli

import (
	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

// reranking is the part of parse that chooses among a parser's trees.
type reranking struct{}

func (r *reranking) addFlags(*cobra.Command) {}

// prepare is called once the parser is loaded.
func (r *reranking) prepare(*app, *espalier.Model) error { return nil }

func (r *reranking) parses(parser *espalier.Model, sentence corpus.Sentence, most int) ([]model.Parse, error) {
	return parser.Parses(sentence, most)
}
