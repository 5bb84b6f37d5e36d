package dop

import (
	"errors"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/model"
)

// fragmentsAt counts the fragments that start at each subtree.
func (b *bank) fragmentsAt() []float64 {
	fragments := slices.Repeat([]float64{1}, len(b.Pieces))
	for subtree := range fragments {
		for _, child := range b.Parts(int32(subtree)) {
			if child == tsg.Site {
				continue
			}
			if b.IsFree(child) {
				fragments[subtree] *= fragments[child] + 1
			} else {
				fragments[subtree] *= fragments[child]
			}
		}
	}
	return fragments
}

// reduce returns the grammar of all fragments, in which each subtree stands for those
// that start at it: Goodman's reduction, left implicit.
func (b *bank) reduce(estimator model.Estimator) (*tsg.Grammar, error) {
	g, fragments := b.with(b.Pieces, b.Counts), b.fragmentsAt()
	g.Implicit, g.Halving = true, estimator == model.Bonnema
	if g.Weights = shares(g, b.Counts); estimator == model.Bonnema {
		return g, nil
	}
	occurrences := make([]float64, len(fragments))
	for subtree, count := range b.Counts {
		occurrences[subtree] = count * fragments[subtree]
	}
	totals := sumByRoot(g, occurrences)
	if math.IsInf(slices.Max(totals), 1) {
		return nil, errors.New("a tree has over 1e308 fragments; use --estimator bonnema, or --max-length to leave it out")
	}
	nodes := sumByRoot(g, b.Counts)
	for subtree := range int32(len(g.Weights)) {
		switch root := g.Root(subtree); {
		case root == tsg.Start:
		case estimator == model.EqualWeights:
			g.Weights[subtree] /= fragments[subtree]
		case estimator == model.RelativeFrequency:
			g.Weights[subtree] *= nodes[root] / totals[root]
		case estimator == model.BodWeights:
			g.Weights[subtree] /= totals[root]
		}
	}
	return g, nil
}
