// Package treebank reads a probabilistic grammar off a treebank (Charniak 1996,
// "Tree-bank Grammars"), with Markovisation and classes of unknown words.
package treebank

import (
	"context"
	"errors"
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

// ErrNoTrees says that a treebank is empty.
var ErrNoTrees = errors.New("there are no trees to learn from")

// Train makes a *Model. Of the options it reads Horizontal, Vertical and KeepCase.
func Train(ctx context.Context, bank Treebank, options model.Options, _ model.Run) (model.Model, error) {
	if len(bank.Trees) == 0 {
		return nil, ErrNoTrees
	}
	memory, err := NewMarkovization(options)
	if err != nil {
		return nil, err
	}
	own, rough := newMarkovizer(memory), newMarkovizer(Markovization{Vertical: 1})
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
