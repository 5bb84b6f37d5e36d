package espalier

import (
	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/describe"
	"github.com/espalier-nlp/espalier/model"
)

// FromGrammar makes a model of a grammar, which must not change afterwards.
func FromGrammar(g *grammar.Grammar) (*Model, error) {
	if err := g.Check(); err != nil {
		return nil, err
	}
	compiled, err := sparse.New(g)
	if err != nil {
		return nil, err
	}
	manifest := Manifest{Method: writtenGrammar.Name, Splitting: corpus.DefaultSplitting(), Finished: true}
	return &Model{manifest: manifest, method: writtenGrammar, learned: compiled}, nil
}

// OverTags returns a model that takes the tags of a sentence for its words, for
// a grammar that was written over tags.
func (m *Model) OverTags() *Model {
	tagged := *m
	tagged.manifest.Tags = true
	return &tagged
}

// Describe returns the model's categories, with their typical words and phrases,
// and what can be known of its grammar.
func (m *Model) Describe() (description model.Description, _ error) {
	if err := m.Need(Describing); err != nil {
		return description, err
	}
	if describer, ok := m.learned.(model.Describer); ok {
		description = describer.Describe()
	}
	if grammarian, ok := m.learned.(model.Grammarian); ok {
		g := grammarian.Grammar()
		description.Grammar = new(g.Report())
		description.Facts = append(description.Facts, describe.Facts(g, *description.Grammar)...)
		if description.Categories == nil {
			description.Categories = describe.Categories(g, description.Grammar.Uses)
		}
	}
	return description, nil
}
