// Package ccm is the constituent-context model (Klein and Manning 2002, "A Generative
// Constituent-Context Model for Improved Grammar Induction"), alone or in a product
// with the dependency model (Klein and Manning 2004).
//
// Every span of a sentence emits its yield, the tags in it, and its context, the tags
// around it, by whether it is a constituent of a hidden binary tree.
package ccm

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/dmv"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// maxProductLength bounds the product's sentences, whose time is quartic.
const maxProductLength = 60

// Induce learns the constituent-context model.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	return induce(ctx, text, false, options, run)
}

// InduceProduct learns it together with the dependency model, from one chart.
func InduceProduct(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	if _, err := options.Longest(0, maxProductLength); err != nil {
		return nil, err
	}
	return induce(ctx, text, true, options, run)
}

var starts = map[model.Start]func(words, start, end int) float64{model.SplitUniform: splitUniform, model.TreeUniform: treeUniform}

func induce(ctx context.Context, text *lexicon.Text, headed bool, options model.Options, run model.Run) (model.Model, error) {
	guess, known := starts[cmp.Or(options.Start, model.SplitUniform)]
	if !known {
		return nil, fmt.Errorf("there is no start %q", options.Start)
	}
	tagger, err := tagging.Induce(ctx, text, options, run)
	if err != nil {
		return nil, err
	}
	examples, err := tagger.Examples(text, tagging.ShortSentence, options, run)
	if err != nil {
		return nil, err
	}
	if longest := len(examples[len(examples)-1].Tags); headed && longest > maxProductLength {
		return nil, fmt.Errorf("dmv-ccm needs sentences of at most %d words, and the text has too few; set --max-length to use those that it has", maxProductLength)
	}
	l := &learner{material: newMaterial(tagger.Count(), examples), headed: headed}
	return fit.EM[*Model]{
		Passes: cmp.Or(options.Iterations, tagging.Passes), Start: l.start(guess), Load: Load,
		Update: func(run model.Run, pass int, counts []float32, next []float64) (model.Pass, error) {
			result, err := l.update(ctx, run, counts, next)
			result.Iteration = pass
			return result, err
		},
		Model: func(counts []float32) *Model { return l.model(tagger, counts) },
	}.Run(ctx, run)
}

// learner is EM on a list of counts: those of the dependency model, if it is headed,
// and then how often a constituent emits each feature.
type learner struct {
	*material
	headed bool
}

func headCounts(headed bool, tags int) int {
	if headed {
		return dmv.Layout(tags).Size()
	}
	return 0
}

// start leaves the dependency model uniform.
func (l *learner) start(guess func(words, start, end int) float64) []float32 {
	all := make([]float64, headCounts(l.headed, l.tags)+l.size())
	counts := all[headCounts(l.headed, l.tags):]
	l.addCertain(counts)
	var guesses []float64
	for example, emissions := range l.emissions {
		if n := len(l.examples[example].Tags); len(guesses) != len(emissions) {
			guesses = guesses[:0]
			eachInner(n, func(_, start, end int) { guesses = append(guesses, guess(n, start, end)) })
		}
		for i, e := range emissions {
			counts[e.yield] += guesses[i]
			counts[e.context] += guesses[i]
		}
	}
	return fit.Rounded(all)
}

func (l *learner) addCertain(counts []float64) {
	for feature, count := range l.certain {
		counts[feature] += float64(count)
	}
}

func (l *learner) update(ctx context.Context, run model.Run, all []float32, next []float64) (model.Pass, error) {
	first := headCounts(l.headed, l.tags)
	counts := all[first:]
	var heads *dmv.Grammar
	if l.headed {
		heads = dmv.NewGrammar(dmv.Layout(l.tags), dmv.Form{}, all[:first])
	}
	pass, err := tagging.Pass(ctx, run, l.examples, next, func(c *tagging.Charts, example int, tally *tagging.Tally) float64 {
		tags, emissions := l.examples[example].Tags, l.emissions[example]
		resetWeights(&c.Spans, len(tags))
		eachInner(len(tags), func(i, start, end int) {
			e := emissions[i]
			c.Spans.From(start)[end] = odds(counts[e.yield], l.totals[e.yield]) * odds(counts[e.context], l.totals[e.context])
		})
		logWeight := expect(c, heads, tags, tally)
		if !math.IsInf(logWeight, 0) {
			eachInner(len(tags), func(i, start, end int) {
				posterior := float64(c.Posteriors.From(start)[end])
				tally.Add(first+int(emissions[i].yield), posterior)
				tally.Add(first+int(emissions[i].context), posterior)
			})
		}
		return logWeight
	})
	l.addCertain(next[first:])
	if pass.LogLikelihood += l.objective(counts); l.headed {
		heads.Complete(next[:first])
		pass.LogLikelihood += heads.LogPrior()
	}
	return pass, err
}

// resetWeights leaves only the inner spans to be weighed.
func resetWeights(weights *span.Table, words int) {
	weights.Reset(words)
	weights.From(0)[words] = 1
}

// expect returns the log weight of a sentence whose spans are weighed. If that is finite,
// it sets their posteriors and tallies the counts of the dependency model.
func expect(c *tagging.Charts, heads *dmv.Grammar, tags []int32, tally *tagging.Tally) (logWeight float64) {
	if heads == nil {
		if logWeight = c.Brackets.Inside(&c.Spans); !math.IsInf(logWeight, 0) {
			c.Brackets.Expect(&c.Posteriors)
		}
		return logWeight - logTrees(len(tags))
	}
	heads.Weigh(tags, &c.Arcs)
	if logWeight = c.Both.Inside(&c.Arcs, &c.Spans, dependency.SideBySide); !math.IsInf(logWeight, 0) {
		c.Both.Expect(&c.Counts, &c.Posteriors)
		heads.Count(tags, &c.Counts, tally)
	}
	return logWeight
}
