// Package readable is the model of the methods that learn rules for a person to
// read: a weighted grammar over the text's own words, with examples from the text.
//
// A learner numbers its text with [NewCorpus] and gives rules or trees to a
// [Builder]. One that keeps more embeds [Model], and calls its Store and [Open].
package readable

import (
	"errors"
	"slices"

	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/describe"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Model is a learned grammar. It has no smoothing, so Score accepts just the
// sentences that its rules derive. Parse gives the others a fallback tree.
type Model struct {
	*sparse.Parser
	stored  stored
	guesses func() []sparse.Reading
}

type stored struct {
	Lexicon  *lexicon.Lexicon    `json:"lexicon"`
	Uses     []float64           `json:"uses"`               // of each category in the text, by symbol
	Examples map[string][]string `json:"examples"`           // by label, commonest first
	HeadLast bool                `json:"head_last,omitzero"` // the text seems to put heads after their complements
}

func newModel(g *grammar.Grammar, s stored) (*Model, error) {
	parser, err := sparse.New(g)
	if err != nil {
		return nil, err
	}
	m := &Model{stored: s, guesses: openClasses(g, s.Uses)}
	m.Parser = parser.Terse().WithVocabulary(sparse.Vocabulary{Look: func(tokens []string) ([]string, []float64) {
		return m.Spell(tokens), nil
	}})
	return m, nil
}

// Spell returns the tokens as the grammar spells them. Unknown ones stay as they are.
func (m *Model) Spell(tokens []string) []string {
	words := slices.Clone(tokens)
	for i, token := range m.stored.Lexicon.Look(tokens) {
		if token.Word != lexicon.Unknown {
			words[i] = m.stored.Lexicon.Words[token.Word]
		}
	}
	return words
}

// Lexicon returns the words of the text.
func (m *Model) Lexicon() *lexicon.Lexicon { return m.stored.Lexicon }

// FoldsCase reports whether "The" and "the" are one word.
func (m *Model) FoldsCase() bool { return !m.stored.Lexicon.KeepCase }

// Uses says how often the text had each category, by the grammar's symbols. The
// caller must not change it.
func (m *Model) Uses() []float64 { return m.stored.Uses }

// Describe lists the categories by their use in the text, with examples from it.
func (m *Model) Describe() model.Description {
	return model.Description{Categories: describe.CategoriesWith(m.Grammar(), m.stored.Uses, m.stored.Examples)}
}

const grammarName, documentName = "grammar", "readable"

// Store saves the model, as the documents "grammar" and "readable".
func (m *Model) Store(into model.Archive) error {
	return errors.Join(into.Put(grammarName, m.Grammar()), into.Put(documentName, m.stored))
}

// Open reads what Store saved.
func Open(from model.Archive) (*Model, error) {
	g, err := from.Get[*grammar.Grammar](grammarName)
	if err != nil {
		return nil, err
	}
	s, err := from.Get[stored](documentName)
	switch {
	case err != nil:
		return nil, err
	case g == nil || s.Lexicon == nil:
		return nil, errors.New("the grammar or its lexicon is missing")
	case len(s.Uses) != len(g.Symbols) || slices.Min(s.Uses) < 0:
		return nil, errors.New("the counts of the categories do not fit the grammar")
	}
	return newModel(g, s)
}

// Load is Open for the method table.
func Load(from model.Archive) (model.Model, error) {
	m, err := Open(from)
	if err != nil {
		return nil, err
	}
	return m, nil
}
