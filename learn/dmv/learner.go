package dmv

import (
	"context"
	"math"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/model"
)

// stage is a run of passes with one objective.
type stage struct {
	passes   int
	examples []tagging.Example
	form     Form
}

// learner is EM on some examples, under the biases that the model keeps.
type learner struct {
	stored
	tagger   *tagging.Tagger
	examples []tagging.Example
	stages   []stage
	guide    guide // or nil
}

func (l *learner) run(ctx context.Context, run model.Run) (model.Model, error) {
	em := fit.EM[*Model]{Start: l.start(), Load: Load,
		Model: func(counts []float32) *Model { return newModel(l.tagger, l.stored, counts, l.guide) },
		Update: func(run model.Run, pass int, counts []float32, next []float64) (model.Pass, error) {
			index := 0
			for ; pass >= l.stages[index].passes; index++ {
				pass -= l.stages[index].passes
			}
			result, err := l.update(ctx, run, l.stages[index], counts, next)
			result.Start, result.Iteration = index+1, pass
			return result, err
		},
	}
	for _, s := range l.stages {
		em.Passes, l.Form = em.Passes+s.passes, s.form
	}
	return em.Run(ctx, run)
}

// start returns the counts of the harmonic guess.
func (l *learner) start() []float32 {
	layout := Layout(l.tagger.Count())
	counts := make([]float64, layout.Size())
	var guess dependency.Scores
	var tally tagging.Tally
	for _, e := range l.stages[0].examples {
		if len(e.Tags) != guess.Words {
			harmonic(len(e.Tags), &guess)
		}
		layout.Count(e.Tags, &guess, &tally)
		tally.MoveTo(counts)
	}
	(&Grammar{Layout: layout}).Complete(counts)
	return fit.Rounded(counts)
}

func (l *learner) update(ctx context.Context, run model.Run, s stage, counts []float32, next []float64) (model.Pass, error) {
	g := NewGrammar(Layout(l.tagger.Count()), s.form, counts)
	g.favour(l.Biases)
	pass, err := tagging.Pass(ctx, run, s.examples, next, func(c *tagging.Charts, i int, tally *tagging.Tally) float64 {
		e, fragments := s.examples[i], dependency.Fragments{Closed: true}
		if l.weigh(g, e, &c.Arcs); l.Fenced {
			fragments.Starts = e.Starts
			shorten(&c.Arcs)
		}
		logWeight := c.Heads.Inside(&c.Arcs, fragments)
		if !math.IsInf(logWeight, 0) {
			c.Heads.Expect(&c.Counts)
			g.Count(e.Tags, &c.Counts, tally)
		}
		return logWeight
	})
	g.Complete(next)
	pass.LogLikelihood += g.LogPrior()
	return pass, err
}

// shorten weighs an arc down for each word that it passes over (Smith and Eisner 2006).
// It leads EM to local structure, and is left out in parsing.
func shorten(weights *dependency.Scores) {
	perWord := math.Exp(-0.1)
	n, factor := weights.Words, 1.0
	for distance := 2; distance < n; distance++ {
		factor *= perWord
		for _, arcs := range weights.Arc {
			for left, right := 0, distance; right < n; left, right = left+1, right+1 {
				arcs[left*n+right] *= factor
				arcs[right*n+left] *= factor
			}
		}
	}
}
