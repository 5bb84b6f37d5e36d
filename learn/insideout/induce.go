// Package insideout estimates a grammar's probabilities from plain sentences by
// expectation maximisation (Baker 1979; Lari and Young 1990), starting from the
// user's grammar or at random. No phrase crosses a bracket that the text has
// (Pereira and Schabes 1992).
package insideout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// The size of a random start, unless the options say.
const (
	DefaultNonterminals = 15
	DefaultPreterminals = 30
)

const (
	// defaultMaxLength is for random starts, to which every span is a phrase.
	defaultMaxLength = 40
	// These keep the count of all passes within an int32.
	maxRestarts, maxIterations = 1000, 1_000_000
)

var budgets = map[model.Effort]struct{ restarts, iterations int }{
	model.Quick:  {1, 40},
	model.Normal: {4, 100},
	model.Best:   {16, 300},
}

// Induce learns a *Model. It reports a model.Pass for each grammar on the way, the
// first and the last included, and stops early once the likelihood has settled.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	if err := check(options); err != nil {
		return nil, err
	}
	run = run.Serial() // the trace and the bar come from two goroutines

	budget, maxLength := budgets[cmp.Or(options.Effort, model.Normal)], defaultMaxLength
	if options.Grammar != nil {
		budget.restarts, maxLength = 1, model.MaxTokens
	}
	maxLength, err := options.Longest(maxLength, model.MaxTokens)
	if err != nil {
		return nil, err
	}
	c, err := newCorpus(text, maxLength, run)
	if err != nil {
		return nil, err
	}
	starts := randomStarts
	if options.Grammar != nil {
		starts = givenStart
	}
	start, err := starts(c, options)
	if err != nil {
		return nil, err
	}

	iterations := cmp.Or(options.Iterations, budget.iterations)
	plan := fit.Plan[*Model]{
		Members: cmp.Or(options.Restarts, budget.restarts), Steps: iterations + 1, InTurn: true,
		Start: func(index int) fit.Learner[*Model] {
			return &learner{estimate: start(index), ctx: ctx, corpus: c, run: run, start: index + 1, iterations: iterations}
		},
		Load: load,
		Join: likeliest,
	}
	if options.Grammar != nil && !run.Shard.IsWhole() {
		return countShard(plan, run)
	}
	return plan.Run(ctx, run)
}

func check(options model.Options) error {
	_, known := budgets[cmp.Or(options.Effort, model.Normal)]
	switch {
	case !known:
		return fmt.Errorf("there is no effort %q", options.Effort)
	case options.Restarts < 0 || options.Restarts > maxRestarts:
		return fmt.Errorf("there can be 1 to %d restarts, not %d", maxRestarts, options.Restarts)
	case options.Iterations < 0 || options.Iterations > maxIterations:
		return fmt.Errorf("there can be 1 to %d iterations, not %d", maxIterations, options.Iterations)
	case options.Nonterminals < 0 || options.Preterminals < 0:
		return errors.New("a random start needs at least one nonterminal and one preterminal")
	case options.Grammar != nil && (options.Restarts > 1 || options.Nonterminals != 0 || options.Preterminals != 0):
		return errors.New("restarts, nonterminals and preterminals are for random starts; leave them out, or leave out the grammar")
	}
	return nil
}

// likeliest prefers the grammar that derives most sentences: leaving one out would
// otherwise pay.
func likeliest(models []*Model) model.Model {
	return slices.MaxFunc(models, func(a, b *Model) int {
		return cmp.Or(cmp.Compare(a.Fit.Sentences, b.Fit.Sentences), cmp.Compare(a.Fit.LogLikelihood, b.Fit.LogLikelihood))
	})
}
