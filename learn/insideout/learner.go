package insideout

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

// estimate is a grammar on its way through EM.
type estimate interface {
	// weights returns the probabilities, in the order of the counts.
	weights() []float64
	setWeights(weights []float64) error
	// counters returns a maker of counters for the present weights.
	counters() func() counter
	// maximize returns the weights that make the counts likeliest.
	maximize(counts []float64) []float64
	// explain says why a sentence of the text was left out.
	explain(sentence int) string
	model() *Model
}

// settled is the relative change in the log likelihood at which EM stops.
const settled = 1e-6

// learner runs EM from one start. Step i measures the grammar after i updates and,
// unless that is the last, makes the next.
type learner struct {
	estimate
	ctx               context.Context
	corpus            *corpus
	run               model.Run
	start, iterations int

	last      model.Pass
	converged bool
	err       error
}

func (l *learner) Step(step int) {
	var sum *pairwiseSum
	if sum, l.err = l.corpus.expect(l.ctx, model.Shard{}, len(l.weights()), l.counters()); l.err == nil {
		whole := sum.total()
		l.advance(step, whole, len(l.corpus.chosen), func() string { return l.rejection(whole.Rejected) })
	}
}

func (l *learner) rejection(sentence int32) string {
	if sentence < 0 {
		return ""
	}
	return fmt.Sprintf("sentence %d: %s", sentence+1, l.explain(int(sentence)))
}

// advance ends a step, given the tally of a text of so many sentences.
func (l *learner) advance(step int, whole tally, sentences int, firstRejection func() string) {
	pass := whole.Pass
	if rejected := sentences - pass.Sentences; rejected > 0 && (step == 0 && l.start == 1 || pass.Sentences < l.last.Sentences) {
		if pass.Sentences == 0 {
			l.err = fmt.Errorf("the grammar derives none of the sentences; %s", firstRejection())
			return
		}
		l.run.Note(
			"leaving out %d of %d sentences, which the grammar does not derive; the first is %s", rejected, sentences, firstRejection())
	}
	pass.Start, pass.Iteration = l.start, step
	l.run.Report(model.Progress{Pass: new(pass)})

	change := math.Abs(pass.LogLikelihood - l.last.LogLikelihood)
	l.converged = step > 0 && pass.Sentences == l.last.Sentences && change <= settled*math.Abs(pass.LogLikelihood)
	if l.last = pass; !l.converged && step < l.iterations {
		l.err = l.setWeights(l.maximize(whole.Counts))
	}
}

func (l *learner) Verdict() (converged bool, err error) { return l.converged, l.err }

func (l *learner) Model() *Model {
	m := l.model()
	m.Fit = l.last
	return m
}

// checkpoint is JSON, since arrays would round the weights to single precision.
type checkpoint struct {
	Weights []float64  `json:"weights"`
	Last    model.Pass `json:"last"`
}

const checkpointName = "em"

func (l *learner) Save(into model.Archive) {
	_ = into.Put(checkpointName, checkpoint{l.weights(), l.last}) // finite numbers cannot fail, and Restore would tell
}

func (l *learner) Restore(from model.Archive) error {
	saved, err := from.Get[checkpoint](checkpointName)
	if err != nil {
		return err
	}
	if len(saved.Weights) != len(l.weights()) || slices.Min(saved.Weights) < 0 {
		return errors.New("its weights do not fit the grammar")
	}
	l.last = saved.Last
	return l.setWeights(saved.Weights)
}
