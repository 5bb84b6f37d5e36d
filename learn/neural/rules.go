package neural

import (
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
)

// negligibleRule is a probability so small that all rules below it together
// lose a sentence well under a thousandth.
const negligibleRule = 1e-8

// Rules lists the grammar that Generate samples from, over the words of the text.
func (m *member) Rules() *grammar.Grammar {
	g := m.engine.Grammar
	var b grammar.Builder
	b.Rules = make([]grammar.Rule, 0, g.States()*(1+g.States()*g.Phrases)+g.Preterminals*len(m.lexicon.Words))
	b.Start = b.Category(model.TopLabel)
	states := make([]int32, g.States())
	for state := range states {
		states[state] = b.Category(m.label(state))
	}
	add := func(probability float64, parent int32, children ...int32) {
		if probability >= negligibleRule {
			b.AddNew(probability, parent, children...)
		}
	}
	for state, probability := range g.Root {
		add(float64(probability), b.Start, states[state])
	}
	for parent := range g.Phrases {
		m.eachRule(parent, negligibleRule, func(left, right int, probability float64) {
			b.AddNew(probability, states[parent], states[left], states[right])
		})
	}
	for class := range g.Preterminals {
		for word, symbol := range m.lexicon.Symbols {
			share := float64(m.lexicon.Counts[word]) / float64(m.lexicon.Count(int(symbol)))
			add(share*float64(g.Emissions.Row(int(symbol))[class]), states[g.Phrases+class], b.Word(m.lexicon.Words[word]))
		}
	}
	return b.Build()
}

// eachRule visits the pairs of children that have at least some probability.
func (m *member) eachRule(parent int, least float64, visit func(left, right int, probability float64)) {
	g := m.engine.Grammar
	for left := range g.States() {
		for right := range g.States() {
			if probability := float64(g.Children.Row(left)[parent]) * float64(g.Children.Row(right)[g.Phrases+parent]); probability >= least {
				visit(left, right, probability)
			}
		}
	}
}
