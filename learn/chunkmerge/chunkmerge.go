// Package chunkmerge shortens the description of a text by naming repeated sequences
// and by merging those that stand in the same places (Wolff 1988, "Learning Syntax and
// Meanings through Optimization and Distributional Analysis").
package chunkmerge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/distributional"
	"github.com/espalier-nlp/espalier/learn/internal/mdl"
	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Induce learns a grammar from a text.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	corpus, err := readable.NewCorpus(text, options, model.MaxTokens, run)
	if err != nil {
		return nil, err
	}
	g := mdl.New(corpus.Sentences, len(corpus.Lexicon.Words))
	listed := g.Bits()
	if options.FromClusters {
		if g, err = distributional.Learn(ctx, text, corpus, options, run); err != nil {
			return nil, err
		}
	}
	if g, err = shortest(ctx, g, searches(text.Tokens(), options.Effort), run); err != nil {
		return nil, errors.Join(err, g.SaveUnfinished(corpus, run))
	}
	run.Note("the description has %.0f bits; a list of the sentences has %.0f", g.Bits(), listed)
	return g.Model(corpus)
}

// searches says how many strategies to try. On a long text they differ little.
func searches(tokens int, effort model.Effort) int {
	const tokensSearched = 400_000
	switch effort {
	case model.Quick:
		return 1
	case model.Best:
		return len(strategies)
	}
	return min(max(tokensSearched/tokens, 1), len(strategies))
}

// shortest searches by the first few strategies, side by side. If it is cancelled,
// it returns the best grammar so far with the error.
func shortest(ctx context.Context, start *mdl.Grammar, searches int, run model.Run) (*mdl.Grammar, error) {
	results, jobs := slices.Repeat([]*mdl.Grammar{start}, searches), make([]fit.Job, searches)
	for i := range jobs {
		jobs[i] = fit.Job{Cost: 1, Work: func(proceed func(float64) bool) {
			results[i] = strategies[i].shorten(ctx, start.Clone(), func(share float64) { proceed(share) })
			proceed(1)
		}}
	}
	err := fit.RunAll(ctx, run, "chunking and merging", jobs)
	return slices.MinFunc(results, func(a, b *mdl.Grammar) int { return cmp.Compare(a.Bits(), b.Bits()) }), err
}
