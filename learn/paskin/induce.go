package paskin

import (
	"cmp"
	"context"
	"math"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

const (
	defaultWords  = 20 // pairs of words need more text than short sentences hold
	defaultPasses = 10
	leastKept     = 1e-3 // a saved model leaves out smaller counts
)

type learner struct {
	tagger   *tagging.Tagger
	examples []tagging.Example
	pairs    tagging.Pairs
	numbers  [][]int32 // [example][head × words + dependent]
}

// Induce runs EM from a start at which every tree is as likely as another.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	l := &learner{tagger: tagging.Words(text, options)}
	var err error
	if l.examples, err = l.tagger.Examples(text, defaultWords, options, run); err != nil {
		return nil, err
	}
	for _, e := range l.examples {
		numbers := make([]int32, 0, len(e.Tags)*len(e.Tags))
		for head := range e.Tags {
			for dependent, word := range e.Tags {
				numbers = append(numbers, l.pairs.Add(placeOf(l.tagger, e.Tags, head, dependent), word))
			}
		}
		l.numbers = append(l.numbers, numbers)
	}
	return fit.EM[*Model]{
		Passes: cmp.Or(options.Iterations, defaultPasses), Start: make([]float32, l.pairs.Len()), Model: l.model, Load: Load,
		Update: func(run model.Run, pass int, counts []float32, next []float64) (model.Pass, error) {
			result, err := l.update(ctx, run, counts, next)
			result.Iteration = pass
			return result, err
		},
	}.Run(ctx, run)
}

func (l *learner) update(ctx context.Context, run model.Run, counts []float32, next []float64) (model.Pass, error) {
	m := newModel(l.tagger, &l.pairs, counts)
	pass, err := tagging.Pass(ctx, run, l.examples, next, func(c *tagging.Charts, example int, tally *tagging.Tally) float64 {
		words, numbers := l.examples[example].Tags, l.numbers[example]
		n := len(words)
		weigh(n, &c.Arcs, func(head, dependent int) float64 {
			return m.probability(placeOf(l.tagger, words, head, dependent), words[dependent], counts[numbers[head*n+dependent]])
		})
		logWeight := c.Heads.Inside(&c.Arcs, dependency.Fragments{})
		if !math.IsInf(logWeight, 0) {
			c.Heads.Expect(&c.Counts)
			for at, pair := range numbers {
				tally.Add(int(pair), c.Counts.Arc[dependency.Bare][at]+c.Counts.Arc[dependency.Taken][at])
			}
			for root, count := range c.Counts.Root {
				tally.Add(int(numbers[root*n+root]), count)
			}
		}
		return logWeight - logTrees(n)
	})
	pass.LogLikelihood += m.logPrior()
	return pass, err
}

// logTrees is the logarithm of the number of trees, C(3n-2, n-1) / n.
func logTrees(n int) (sum float64) {
	for i := 1; i < n; i++ {
		sum += math.Log(float64(2*n-1+i) / float64(i))
	}
	return sum - math.Log(float64(n))
}

// logPrior is what smoothing adds to the log likelihood, measured from the start.
func (m *Model) logPrior() (sum float64) {
	for _, total := range m.totals {
		sum -= math.Log(total / pseudocount)
	}
	for pair, count := range m.counts {
		_, word := m.pairs.At(int32(pair))
		sum += m.shares[word] * math.Log1p(float64(count)/(pseudocount*m.shares[word]))
	}
	return pseudocount * sum
}

func (l *learner) model(counts []float32) *Model {
	pairs, kept := new(tagging.Pairs), []float32{}
	for pair, count := range counts {
		if count >= leastKept {
			pairs.Add(l.pairs.At(int32(pair)))
			kept = append(kept, count)
		}
	}
	return newModel(l.tagger, pairs, kept)
}
