package tagging

import (
	"context"
	"math"
	"sync"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/model"
)

// worker is the memory and the result of one chunk of examples.
type worker struct {
	Charts
	tally Tally
	pass  model.Pass
}

var spareWorkers = sync.Pool{New: func() any { return new(worker) }}

// Pass shares the examples among the run's threads, and adds their counts to totals in
// an order that does not depend on the threads. Expect tallies the counts of example
// i and returns its log weight, or returns -Inf to leave it out.
func Pass(ctx context.Context, run model.Run, examples []Example, totals []float64, expect func(c *Charts, i int, tally *Tally) float64) (model.Pass, error) {
	const chunkCost = 200_000 // under a millisecond of a cubic chart
	starts, cost := []int{0}, 0
	for i, e := range examples {
		n := len(e.Tags)
		if cost += n * n * (n + 16); cost >= chunkCost || i == len(examples)-1 {
			starts, cost = append(starts, i+1), 0
		}
	}
	var workers []*worker
	pass := model.Pass{Start: 1}
	err := fit.InOrder(ctx, run, len(starts)-1,
		func() *worker {
			workers = append(workers, spareWorkers.Get().(*worker))
			return workers[len(workers)-1]
		},
		func(chunk int, w *worker) {
			w.pass, w.tally = model.Pass{}, w.tally[:0]
			for i := starts[chunk]; i < starts[chunk+1]; i++ {
				if logWeight := expect(&w.Charts, i, &w.tally); !math.IsInf(logWeight, 0) {
					w.pass.LogLikelihood += logWeight
					w.pass.Sentences++
					w.pass.Tokens += len(examples[i].Tags)
				}
			}
		},
		func(w *worker) {
			pass.LogLikelihood += w.pass.LogLikelihood
			pass.Sentences += w.pass.Sentences
			pass.Tokens += w.pass.Tokens
			w.tally.MoveTo(totals)
		})
	for _, w := range workers {
		spareWorkers.Put(w)
	}
	return pass, err
}

// Tally holds a worker's counts until they are merged. Its cost follows their
// number, not the size of the model.
type Tally []entry

type entry struct {
	at    int32
	count float32
}

// Add notes a count for a place.
func (t *Tally) Add(at int, count float64) { *t = append(*t, entry{int32(at), float32(count)}) }

// MoveTo adds the counts to their places, and forgets them.
func (t *Tally) MoveTo(totals []float64) {
	for _, e := range *t {
		totals[e.at] += float64(e.count)
	}
	*t = (*t)[:0]
}
