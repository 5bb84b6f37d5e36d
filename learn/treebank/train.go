// Package treebank reads a probabilistic grammar off a treebank (Charniak 1996,
// "Tree-bank Grammars"), with Markovisation and classes of unknown words.
package treebank

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/describe"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Treebank is the trees to learn from, as Normalize leaves them.
type Treebank struct {
	Trees   []*tree.Node
	HeldOut []*tree.Node // only measured against; may be nil
	Tags    bool         // learn to parse the trees' tags, not their words
}

// The Markovisation, unless the options say.
const (
	DefaultHorizontal = 1
	DefaultVertical   = 2
)

// MaxContext is the most sisters or ancestors that a symbol can remember. Three
// already split a large treebank's counts too finely.
const MaxContext = 10

// Train makes a *Model. Of the options it reads Horizontal, Vertical and KeepCase.
func Train(ctx context.Context, bank Treebank, options model.Options, _ model.Run) (model.Model, error) {
	horizontal, vertical := DefaultHorizontal, DefaultVertical
	if options.Horizontal != nil {
		horizontal = *options.Horizontal
	}
	if options.Vertical != 0 {
		vertical = options.Vertical
	}
	switch {
	case len(bank.Trees) == 0:
		return nil, errors.New("there are no trees to learn from")
	case horizontal < model.WholeRules || horizontal > MaxContext:
		return nil, fmt.Errorf("horizontal Markovisation is 0 to %d, or whole rules, not %d", MaxContext, horizontal)
	case vertical < 1 || vertical > MaxContext:
		return nil, fmt.Errorf("vertical Markovisation is 1 to %d, not %d", MaxContext, vertical)
	}

	own, rough, plain := newMarkovizer(horizontal, vertical), newMarkovizer(0, 1), newMarkovizer(model.WholeRules, 1)
	var text lexicon.Text
	examples, tops := describe.Examples{}, tagWeights{}
	for _, root := range bank.Trees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		own.count(root)
		rough.count(root)
		plain.count(root)
		text.Add(root.Words(), nil)
		examples.Add(root)
		tops[root.Label]++
	}
	var s stored
	var entries []entry
	if bank.Tags {
		s.Vocabulary, entries = learnTags(bank.Trees)
	} else {
		s.Vocabulary, entries = learnWords(bank.Trees, lexicon.New(&text, lexicon.Options{KeepCase: options.KeepCase}, 0))
	}
	s.Own, s.Rough, s.Top = own.finish(entries), rough.finish(entries), tops.commonest()
	s.Categories, s.Growth = categoriesOf(plain, bank.Trees, examples), Growth(bank.Trees, bank.HeldOut)
	return newModel(s)
}

// finish adds the words, and turns counts into probabilities.
func (m *markovizer) finish(entries []entry) translation {
	for _, entry := range entries {
		for _, tag := range slices.Sorted(maps.Keys(entry.counts)) {
			m.Add(entry.counts[tag], m.tag(tag), m.Word(entry.word))
		}
	}
	return translation{Grammar: m.Build().Normalize(), Origins: m.origins}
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
