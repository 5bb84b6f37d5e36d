package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/learn/frames"
	"github.com/espalier-nlp/espalier/model"
)

const defaultCandidates = 50

// reranking chooses among a parser's trees.
type reranking struct {
	path       string
	candidates int // 0 for the default
	lexicon    *frames.Model
}

func (r *reranking) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&r.path, "rerank", "", "rescore the parser's best trees by the frames in `MODEL`")
	flags.Var(&count{&r.candidates, 1, maxNBest}, "candidates", fmt.Sprintf("trees of each sentence to rescore (default %d)", defaultCandidates))
}

// prepare is called once the parser is loaded.
func (r *reranking) prepare(a *app, parser *espalier.Model) (err error) {
	if r.path == "" && r.candidates != 0 {
		return wrongCall{errors.New("--candidates needs --rerank")}
	} else if r.path == "" {
		return nil
	}
	if err := parser.Need(espalier.Ranking); err != nil {
		return fmt.Errorf("--rerank needs several trees for each sentence: %w", err)
	}
	if r.lexicon, err = a.loadFrames(r.path); err != nil {
		return err
	}
	if err := r.lexicon.CanRerank(); err != nil {
		return fmt.Errorf("%s: %w", r.path, err)
	}
	return nil
}

func (r *reranking) parses(parser *espalier.Model, sentence corpus.Sentence, most int) ([]model.Parse, error) {
	if r.lexicon == nil {
		return parser.Parses(sentence, most)
	}
	parses, _, err := r.weighed(parser, sentence, most)
	return parses[:min(len(parses), most)], err
}

// weighed returns the candidates, or so many trees if that is more, best first and
// with their posteriors.
func (r *reranking) weighed(parser *espalier.Model, sentence corpus.Sentence, least int) ([]model.Parse, []float64, error) {
	parses, err := parser.Parses(sentence, max(cmp.Or(r.candidates, defaultCandidates), least))
	if err != nil {
		return nil, nil, err
	}
	if r.lexicon == nil {
		return parses, frames.Posteriors(parses), nil
	}
	parses, posteriors := r.lexicon.Rerank(parses)
	return parses, posteriors, nil
}
