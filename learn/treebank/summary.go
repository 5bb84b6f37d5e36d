package treebank

import (
	"slices"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/describe"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Summary is what a model keeps of its treebank, to describe it.
type Summary struct {
	Top        string           `json:"top"` // the commonest label of a whole tree
	Categories []model.Category `json:"categories"`
	Growth     []model.Growth   `json:"growth"`
}

// Summarize describes a treebank, which must have a tree.
func Summarize(bank Treebank) Summary {
	plain, examples, tops := newMarkovizer(Markovization{model.WholeRules, 1}), describe.Examples{}, tagWeights{}
	for _, root := range bank.Trees {
		plain.count(root)
		examples.Add(root)
		tops[root.Label]++
	}
	return Summary{tops.commonest(), categoriesOf(plain, bank.Trees, examples), Growth(bank.Trees, bank.HeldOut)}
}

// categoriesOf describes the treebank's own labels, by its own rules and phrases.
func categoriesOf(plain *markovizer, trees []*tree.Node, examples describe.Examples) []model.Category {
	for _, root := range trees {
		for leaf := range root.Leaves() {
			plain.Add(1, plain.tag(leaf.Label), plain.Word(leaf.Word))
		}
	}
	counts := plain.WithRules(slices.DeleteFunc(plain.Rules, func(rule grammar.Rule) bool { return rule.Parent == plain.Start }))
	categories := describe.Categories(counts.Normalize(), counts.Sums())
	for i, category := range categories {
		if category.Phrasal {
			categories[i].Examples = examples[category.Label]
		}
	}
	return categories
}
