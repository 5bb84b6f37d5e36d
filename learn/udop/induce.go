// Package udop learns fragment grammars from text alone: from all the binary trees of
// each sentence (Bod 2006, "An All-Subtrees Approach to Unsupervised Parsing"), or from
// those that alignment suggests (van Zaanen 2000, "ABL: Alignment-Based Learning").
// Fragments are counted exactly, and no tree is ever listed or sampled.
package udop

import (
	"cmp"
	"context"
	"fmt"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/internal/yield"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Limits on a fragment's words and sites, and on a sentence's words.
const (
	DefaultFrontier, MaxFrontier = 4, 6
	DefaultMaxLength, maxWords   = 40, 60
)

// learner is a text as words, and the options that both methods have.
type learner struct {
	stored
	sentences [][]int32
	run       model.Run
}

func newLearner(text *lexicon.Text, options model.Options, run model.Run) (*learner, error) {
	l := &learner{Frontier: cmp.Or(options.MaxFrontier, DefaultFrontier), run: run}
	if l.Frontier < 2 || l.Frontier > MaxFrontier {
		return nil, fmt.Errorf("a fragment's frontier is limited to between 2 and %d, not %d", MaxFrontier, l.Frontier)
	}
	l.Lexicon = lexicon.New(text, lexicon.Options{KeepCase: options.KeepCase, PlainPunctuation: options.PlainPunctuation}, 0)
	longest, err := options.Longest(DefaultMaxLength, maxWords)
	if err != nil {
		return nil, err
	}
	chosen, err := fit.ShortEnough(text, longest, run)
	var tokens []string
	for _, i := range chosen {
		tokens = tokens[:0]
		for _, form := range text.Sentence(int(i)) {
			tokens = append(tokens, text.Forms()[form])
		}
		words, _ := l.wordsOf(tokens)
		l.sentences = append(l.sentences, words)
	}
	return l, err
}

// Induce makes a *Model from all binary trees. Those of a sentence share one count,
// unless options.EveryTree gives each its own, which lets the longest sentences decide.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	l, err := newLearner(text, options, run)
	if err != nil {
		return nil, err
	}
	sentences, repeats := yield.Distinct(l.sentences)
	all, err := l.countAll(ctx, "counting fragments", len(sentences), func(i int, c *chart) {
		trees := float64(repeats[i])
		if options.EveryTree {
			trees *= binaryTrees(len(sentences[i]))
		}
		c.count(sentences[i], nil, l.Frontier, trees)
	})
	if err != nil {
		return nil, err
	}
	return l.finish(all)
}

// countAll adds up what count leaves in a chart for each sentence.
func (l *learner) countAll(ctx context.Context, name string, sentences int, count func(sentence int, c *chart)) (*counts, error) {
	all, stage := newCounts(), l.run.Begin(name, sentences)
	err := fit.InOrder(ctx, l.run, sentences, func() *chart { return new(chart) }, count, func(c *chart) {
		all.add(&c.own)
		stage.Add(1)
	})
	return all, err
}

// finish reads the model from its own archive, so that saving it rounds nothing further.
func (l *learner) finish(all *counts) (model.Model, error) {
	archive := model.NewArchive()
	if err := (&Model{stored: l.stored, grammar: all.grammar()}).Store(archive); err != nil {
		return nil, err
	}
	return Load(archive)
}

// likeliest zeroes all but the posteriors that reach a threshold, and raises to it those
// of the best tree, so that one is left.
func likeliest(posteriors *span.Table, threshold float32) *span.Table {
	best := span.Best(posteriors)
	for i, posterior := range posteriors.Values() {
		if !(posterior >= threshold) {
			posteriors.Values()[i] = 0
		}
	}
	for _, s := range best {
		posteriors.From(s.Start)[s.End] = max(posteriors.From(s.Start)[s.End], threshold)
	}
	return posteriors
}
