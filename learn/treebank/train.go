// Package treebank reads a probabilistic grammar off a treebank (Charniak 1996,
// "Tree-bank Grammars"), with Markovisation and classes of unknown words.
package treebank

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/espalier-nlp/espalier/internal/fit"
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
func Train(ctx context.Context, bank Treebank, options model.Options, run model.Run) (model.Model, error) {
	if len(bank.Trees) == 0 {
		return nil, ErrNoTrees
	}
	memory, err := NewMarkovization(options)
	if err != nil {
		return nil, err
	}
	var s stored
	entries := sync.OnceValue(func() (entries []Entry) {
		s.Vocabulary, entries = LearnVocabulary(bank, options.KeepCase)
		return entries
	})
	readOff := func(memory Markovization) translation {
		m := newMarkovizer(memory)
		for _, root := range bank.Trees {
			if ctx.Err() != nil {
				return translation{}
			}
			m.count(root)
		}
		return m.finish(entries())
	}
	tasks := []func(){
		func() { entries() },
		func() { s.Summary = Summarize(bank) },
		func() { s.Own = readOff(memory) },
		func() { s.Rough = readOff(Markovization{Vertical: 1}) },
	}
	if err := fit.Each(ctx, run, len(tasks), func(task int) { tasks[task]() }); err != nil {
		return nil, err
	}
	return newModel(s)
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
