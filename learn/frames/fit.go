package frames

import (
	"context"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

// The variances of the prior. They were chosen on parts of training data, and
// perplexity changes by about 1% when one is trebled.
const (
	startVariance = 1
	frameVariance = 0.1
	entryVariance = 0.3
	editVariance  = 0.5
)

// prior is an independent Gaussian over each weight.
type prior struct{ means, precisions *weights }

func newPrior(a *arcs, features []feature, entries int) prior {
	p := prior{a.newWeights(entries), a.newWeights(entries)}
	p.means.guess()
	fill := func(precisions []float64, variance float64) {
		for i := range precisions {
			precisions[i] = 1 / variance
		}
	}
	fill(p.precisions.all, startVariance)
	fill(p.precisions.perFrame, frameVariance)
	fill(p.precisions.perEntry, entryVariance)
	fill(p.precisions.edits, editVariance)
	// At zero, the hundreds of arcs that put in a label would swamp the others.
	offset := 0
	for _, f := range features {
		if f == f.heeding(0, false) {
			if p.precisions.edits[offset] = 0.25; f.choosesLabel() {
				p.means.edits[offset] = -math.Log(float64(a.labels))
			} else if f.kind == halt {
				p.means.edits[offset] = 2
			}
		}
		offset += f.width(a.labels)
	}
	return p
}

func (a *arcs) newWeights(entries int) *weights {
	return newWeights(len(a.frames), entries, len(a.factors))
}

// maxWeight is far beyond what the prior allows, and keeps products finite.
const maxWeight = 20

// maximize finds the weights of greatest posterior probability by Adam (Kingma
// and Ba 2015), taking one exercise at each step.
func (o *objective) maximize(ctx context.Context, exercises []*exercise, p prior, passes int) (*weights, error) {
	const firstRate, momentum, memory, damping = 0.1, 0.8, 0.98, 0.1
	entries := len(p.means.perEntry)
	w, gradient := o.arcs.newWeights(entries), o.arcs.newWeights(entries)
	copy(w.all, p.means.all)
	mean, square := make([]float64, len(w.all)), make([]float64, len(w.all))
	steps, priorShare := passes*len(exercises), 1/float64(len(exercises))
	warmUp := steps / 10 // for which the start is held, with a handicap
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if step <= warmUp {
			copy(w.all[:startSize], p.means.all)
		}
		if step < warmUp {
			w.handicap()
		}
		clear(gradient.all)
		o.evaluate(exercises[step%len(exercises)], w, gradient)
		t := float64(step + 1)
		rate := firstRate * (1 - float64(step)/float64(steps)) * math.Sqrt(1-math.Pow(memory, t)) / (1 - math.Pow(momentum, t))
		for i, slope := range gradient.all {
			slope -= priorShare * p.precisions.all[i] * (w.all[i] - p.means.all[i])
			mean[i] += (1 - momentum) * (slope - mean[i])
			square[i] += (1 - memory) * (slope*slope - square[i])
			w.all[i] = min(max(w.all[i]+rate*mean[i]/(math.Sqrt(square[i])+damping), -maxWeight), maxWeight)
		}
	}
	for i, weight := range w.all {
		w.all[i] = asSaved(weight)
	}
	return w, nil
}

// asSaved rounds as a model file does, so that saving changes no result.
func asSaved(x float64) float64 { return float64(float32(x)) }

// learned is the transformation model of one left side, as it is saved.
type learned struct {
	alphabet  *alphabet
	tally     tally
	frames    []string
	features  []feature
	weights   *weights
	bigram    smoothing
	strongest []model.Transformation
}

func learn(ctx context.Context, a *alphabet, s sample, effort model.Effort) (*learned, error) {
	l := &learned{alphabet: a, tally: s.all()}
	for i, o := range l.tally {
		l.tally[i].count = asSaved(o.count)
		l.frames = append(l.frames, o.frame)
	}
	slices.Sort(l.frames)
	l.frames = slices.Clone(slices.Compact(l.frames))
	g := newGraph(l.frames, a.size())
	l.features = g.commonFeatures()
	o := newObjective(newArcs(g, l.features))
	exercises, bigram := newExercises(g, s, l.tally)
	var err error
	l.bigram = bigram
	if l.weights, err = o.maximize(ctx, exercises, newPrior(o.arcs, l.features, len(l.tally)), passesFor(effort)); err != nil {
		return nil, err
	}
	l.strongest = o.strongest(exercises, l)
	return l, nil
}

func passesFor(effort model.Effort) int {
	switch effort {
	case model.Quick:
		return 6
	case model.Best:
		return 50
	}
	return 20
}
