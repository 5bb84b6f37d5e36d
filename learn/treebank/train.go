// Package treebank reads a probabilistic grammar off a treebank (Charniak 1996,
// "Tree-bank Grammars"), with Markovisation and classes of unknown words.
package treebank

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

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

// Markovization returns the sisters and ancestors that options ask symbols to remember.
func Markovization(options model.Options) (horizontal, vertical int, err error) {
	horizontal, vertical = DefaultHorizontal, cmp.Or(options.Vertical, DefaultVertical)
	if options.Horizontal != nil {
		horizontal = *options.Horizontal
	}
	switch {
	case horizontal < model.WholeRules || horizontal > MaxContext:
		err = fmt.Errorf("horizontal Markovisation is 0 to %d, or whole rules, not %d", MaxContext, horizontal)
	case vertical < 1 || vertical > MaxContext:
		err = fmt.Errorf("vertical Markovisation is 1 to %d, not %d", MaxContext, vertical)
	}
	return horizontal, vertical, err
}

// ErrNoTrees says that a treebank is empty.
var ErrNoTrees = errors.New("there are no trees to learn from")

// Train makes a *Model. Of the options it reads Horizontal, Vertical and KeepCase.
func Train(ctx context.Context, bank Treebank, options model.Options, _ model.Run) (model.Model, error) {
	if len(bank.Trees) == 0 {
		return nil, ErrNoTrees
	}
	horizontal, vertical, err := Markovization(options)
	if err != nil {
		return nil, err
	}
	own, rough := newMarkovizer(horizontal, vertical), newMarkovizer(0, 1)
	for _, root := range bank.Trees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		own.count(root)
		rough.count(root)
	}
	vocabulary, entries := LearnVocabulary(bank, options.KeepCase)
	return newModel(stored{Vocabulary: vocabulary, Own: own.finish(entries), Rough: rough.finish(entries), Summary: Summarize(bank)})
}

// finish adds the words, and turns counts into probabilities.
func (m *markovizer) finish(entries []Entry) translation {
	for _, entry := range entries {
		for _, tag := range slices.Sorted(maps.Keys(entry.Counts)) {
			m.Add(entry.Counts[tag], m.tag(tag), m.Word(entry.Word))
		}
	}
	return translation{Grammar: m.Build().Normalize(), Origins: m.origins}
}
