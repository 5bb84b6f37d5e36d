package udop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/abl"
	"github.com/espalier-nlp/espalier/learn/internal/yield"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

const (
	// glue is the factor of a span that is no hypothesis. Hypotheses seldom make a
	// whole binary tree.
	glue = 0.01
	// leastPosterior is that of a span whose fragments are counted.
	leastPosterior = 0.01
	defaultRounds  = 1
)

// InduceAligned makes a *Model whose fragments choose among the hypotheses of
// alignment-based learning. A fragment counts for as much as its brackets are likely to
// be chosen, and the grammar of those counts then chooses again.
func InduceAligned(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	if options.Incremental && options.Iterations != 0 {
		return nil, errors.New("--incremental sees each sentence once, and takes no --iterations")
	}
	l, err := newLearner(text, options, run)
	if err != nil {
		return nil, err
	}
	sentences, repeats := yield.Distinct(l.sentences)
	space := abl.NewSpace(options)
	if err := space.Add(ctx, sentences, run); err != nil {
		return nil, err
	}
	var all *counts
	if l.Chosen = map[string][][2]int{}; options.Incremental {
		all, err = l.learnInTurn(ctx, space)
	} else {
		all, err = l.learnInRounds(ctx, space, repeats, cmp.Or(options.Iterations, defaultRounds))
	}
	if err != nil {
		return nil, err
	}
	return l.finish(all)
}

func (l *learner) learnInRounds(ctx context.Context, space *abl.Space, repeats []int, rounds int) (all *counts, err error) {
	for round := range rounds + 1 {
		last := all
		all, err = l.countAll(ctx, fmt.Sprintf("counting fragments, pass %d of %d", round+1, rounds+1), len(repeats), func(i int, c *chart) {
			words := space.Sentences[i]
			factors := factorsOf(space.Hypotheses[i])
			if last != nil {
				factors = likeliest(c.posteriors(words, factors, l.Frontier, last.weigh), leastPosterior)
			}
			c.count(words, factors, l.Frontier, float64(repeats[i]))
		})
		if err != nil {
			return nil, err
		}
	}
	type chooser struct {
		chart
		chosen [][2]int
	}
	done, stage := 0, l.run.Begin("choosing", len(repeats))
	return all, fit.InOrder(ctx, l.run, len(repeats), func() *chooser { return new(chooser) },
		func(i int, c *chooser) {
			hypotheses := space.Hypotheses[i]
			c.chosen = choose(hypotheses, c.posteriors(space.Sentences[i], factorsOf(hypotheses), l.Frontier, all.weigh))
		},
		func(c *chooser) {
			l.Chosen[keyOf(space.Sentences[done])] = c.chosen
			done++
			stage.Add(1)
		})
}

// learnInTurn chooses for each sentence by what came before it, and then counts it.
func (l *learner) learnInTurn(ctx context.Context, space *abl.Space) (*counts, error) {
	if space.OnArrival == nil {
		return nil, fmt.Errorf("--incremental needs an alignment of pairs (edit, biased or all), not %s", space.Alignment)
	}
	all, c, numbers := newCounts(), new(chart), map[string]int{}
	stage := l.run.Begin("learning sentence by sentence", len(l.sentences))
	for _, words := range l.sentences {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		key := keyOf(words)
		i, repeated := numbers[key]
		if !repeated {
			i, numbers[key] = len(numbers), len(numbers)
		}
		hypotheses := space.Hypotheses[i][:max(1, space.OnArrival[i])]
		posteriors := c.posteriors(words, factorsOf(hypotheses), l.Frontier, all.weigh)
		l.Chosen[key] = choose(hypotheses, posteriors)
		c.count(words, likeliest(posteriors, leastPosterior), l.Frontier, 1)
		all.add(&c.own)
		stage.Add(1)
	}
	return all, nil
}

func factorsOf(hypotheses []abl.Hypothesis) *span.Table {
	factors := uniform(int(hypotheses[0].End), glue)
	for _, h := range hypotheses {
		factors.From(int(h.Start))[h.End] = 1
	}
	return factors
}

func uniform(words int, factor float32) *span.Table {
	factors := span.NewTable(words)
	for i := range factors.Values() {
		factors.Values()[i] = factor
	}
	return factors
}

// choose returns the hypotheses of several words that do not cross and have the
// greatest sum of posteriors.
func choose(hypotheses []abl.Hypothesis, posteriors *span.Table) (chosen [][2]int) {
	scores := span.NewTable(posteriors.Tokens())
	for _, h := range hypotheses {
		scores.From(int(h.Start))[h.End] = posteriors.From(int(h.Start))[h.End]
	}
	for _, s := range span.Best(scores) {
		if slices.ContainsFunc(hypotheses, func(h abl.Hypothesis) bool { return h.Span() == s }) {
			chosen = append(chosen, [2]int{s.Start, s.End})
		}
	}
	return chosen
}

// keeping returns factors that forbid any span to cross the chosen ones.
func keeping(chosen [][2]int, words int) *span.Table {
	factors := uniform(words, 1)
	for _, s := range chosen {
		for crossing := range span.Crossing(tree.Span{Start: s[0], End: s[1]}, words) {
			factors.From(crossing.Start)[crossing.End] = 0
		}
	}
	return factors
}

func keyOf(words []int32) string { return fmt.Sprint(words) }
