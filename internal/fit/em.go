package fit

import (
	"context"
	"errors"

	"github.com/espalier-nlp/espalier/model"
)

// EM is expectation maximisation whose whole state is a list of expected counts.
// They are rounded to float32 between passes, so that a checkpoint loses nothing.
type EM[M model.Model] struct {
	Passes int
	Start  []float32
	// Update measures the parameters that counts stand for, and adds the counts that
	// they expect to next.
	Update func(run model.Run, pass int, counts []float32, next []float64) (model.Pass, error)
	// Model may keep counts, which never change.
	Model func(counts []float32) M
	Load  func(from model.Archive) (M, error)
}

// Run makes the passes, and reports each. It stops and resumes as [Plan.Run] does.
func (e EM[M]) Run(ctx context.Context, run model.Run) (model.Model, error) {
	run = run.Serial()
	return Plan[M]{
		Members: 1, Steps: e.Passes, Load: e.Load,
		Start: func(int) Learner[M] {
			return &emLearner[M]{em: e, run: run, counts: e.Start, next: make([]float64, len(e.Start))}
		},
		Join: func(members []M) model.Model { return members[0] },
	}.Run(ctx, run)
}

// Rounded returns counts as float32s.
func Rounded(counts []float64) []float32 {
	rounded := make([]float32, len(counts))
	for i, count := range counts {
		rounded[i] = float32(count)
	}
	return rounded
}

const countsArray = "counts"

// StoreCounts saves counts for LoadCounts.
func StoreCounts(into model.Archive, counts []float32) {
	into.PutArray(countsArray, counts, len(counts))
}

// LoadCounts reads so many counts, and refuses any that no text could give.
func LoadCounts(from model.Archive, size int) ([]float32, error) {
	counts, err := from.GetArray(countsArray, size)
	for _, count := range counts {
		if !(0 <= count && count < 1e12) {
			return nil, errors.New("a count is out of range")
		}
	}
	return counts, err
}

type emLearner[M model.Model] struct {
	em     EM[M]
	run    model.Run
	counts []float32
	next   []float64
	err    error
}

func (l *emLearner[M]) Step(step int) {
	clear(l.next)
	var pass model.Pass
	if pass, l.err = l.em.Update(l.run, step, l.counts, l.next); l.err == nil {
		l.counts = Rounded(l.next)
		l.run.Report(model.Progress{Pass: &pass})
	}
}

func (l *emLearner[M]) Verdict() (converged bool, err error) { return false, l.err }

func (l *emLearner[M]) Model() M { return l.em.Model(l.counts) }

func (l *emLearner[M]) Save(into model.Archive) { StoreCounts(into, l.counts) }

func (l *emLearner[M]) Restore(from model.Archive) (err error) {
	l.counts, err = LoadCounts(from, len(l.next))
	return err
}
