package insideout

import (
	"fmt"
	"iter"

	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/internal/describe"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Model is an ordinary grammar, whose parser always gives a tree.
type Model struct {
	*sparse.Parser
	stored
}

type stored struct {
	// Fit is the last line of the grammar's trace.
	Fit model.Pass `json:"fit"`
	// Lexicon knows the spellings of a random start's words. It is nil for the
	// user's grammar, whose words are matched as they are written.
	Lexicon *lexicon.Lexicon `json:"lexicon,omitzero"`
	// Share is set in what a shard makes of a pass.
	Share *share `json:"share,omitzero"`
}

func newModel(parser *sparse.Parser, s stored) *Model {
	m := &Model{parser.Lenient(), s}
	if s.Lexicon != nil {
		m.Parser = m.WithVocabulary(vocabularyOf(s.Lexicon, parser.Grammar()))
	}
	return m
}

// Parse always returns a tree. It is a fallback if the grammar has none.
func (m *Model) Parse(tokens []string) model.Parse {
	return m.orInPieces(m.Parser.Parse(tokens), tokens)
}

// Parses yields the grammar's trees, best first, or else one fallback.
func (m *Model) Parses(tokens []string) iter.Seq[model.Parse] {
	return model.Revised(m.Parser.Parses(tokens), tokens, m.orInPieces)
}

func (m *Model) orInPieces(parse model.Parse, tokens []string) model.Parse {
	if g := m.Grammar(); parse.Status == model.TooLong {
		return ensemble.ParseInPieces(m, tokens, g.Symbols[g.Start].Name)
	}
	return parse
}

// Translate changes nothing: the grammar's labels are the model's.
func (m *Model) Translate(root *tree.Node) *tree.Node { return root }

// FoldsCase reports whether "The" and "the" are one word.
func (m *Model) FoldsCase() bool { return m.Lexicon != nil && !m.Lexicon.KeepCase }

// Describe tells how well the grammar fits its text. The rest is the grammar's to say.
func (m *Model) Describe() (description model.Description) {
	if fit := m.Fit; fit.Tokens > 0 {
		description.Facts = []model.Fact{{Name: "log likelihood", Value: fmt.Sprintf(
			"%.6g over %d sentences, at iteration %d of start %d", fit.LogLikelihood, fit.Sentences, fit.Iteration, fit.Start)}}
	}
	if m.Lexicon != nil { // its examples must not have classes of unknown words
		g := m.RealWords()
		description.Categories = describe.Categories(g, g.Report().Uses)
	}
	return description
}

const documentName = "inside-outside"

// Store saves the model.
func (m *Model) Store(into model.Archive) error {
	if err := m.Parser.Store(into); err != nil {
		return err
	}
	return into.Put(documentName, m.stored)
}

// Load reads a *Model that Induce made.
func Load(from model.Archive) (model.Model, error) {
	m, err := load(from)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func load(from model.Archive) (*Model, error) {
	s, err := from.Get[stored](documentName)
	if err != nil {
		return nil, err
	}
	parser, err := sparse.Load(from)
	if err != nil {
		return nil, err
	}
	return newModel(parser.(*sparse.Parser), s), nil
}
