package dop

import (
	"context"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/model"
)

const (
	folds       = 10    // tree i is in fold i mod folds
	mostUpdates = 100   // unless the options ask for more
	leastWeight = 1e-30 // keeps the ratios of a derivation's scores in range
)

// likelihood is EM over the derivations of whole trees. Left to run, it moves all
// weight to the largest fragments, and unseen trees lose theirs.
type likelihood struct {
	*listing
	offsets []int // of each subtree's occurrences, in shares and flows
	// What is under each occurrence, over the subtree's probability.
	scores   []float64
	logProbs []float64 // of each subtree
	flows    []float64
}

// maximizeLikelihood makes so many updates from relative frequencies or, if that is
// zero, as many as raise the likelihood of a held-out tenth.
func (l *listing) maximizeLikelihood(ctx context.Context, updates int, run model.Run) ([]float64, error) {
	em := &likelihood{listing: l, offsets: []int{0}, logProbs: make([]float64, len(l.found))}
	for subtree, found := range l.found {
		em.offsets = append(em.offsets, em.offsets[subtree]+len(found))
	}
	em.scores, em.flows = make([]float64, em.offsets[len(l.found)]), make([]float64, em.offsets[len(l.found)])
	if updates == 0 {
		updates = em.bestUpdates(ctx)
		run.Note("held-out trees stop EM at update %d; --iterations overrides that", updates)
	}
	weights, stage := em.estimate(l.fragments.Counts), run.Begin("maximising likelihood", updates)
	for done := 0; done < updates && ctx.Err() == nil; done++ {
		em.inside(weights)
		weights = em.estimate(em.expect(weights, l.roots))
		stage.Add(1)
	}
	return weights, ctx.Err()
}

func (em *likelihood) bestUpdates(ctx context.Context) int {
	var kept, heldOut []int32
	counts := make([]float64, len(em.found))
	for i, root := range em.roots {
		if i%folds == folds-1 {
			heldOut = append(heldOut, root)
			continue
		}
		kept = append(kept, root)
		em.eachNode(root, func(subtree int32) { counts[subtree]++ })
	}
	weights, best := em.estimate(em.gather(counts)), math.Inf(-1)
	for done := 0; done < mostUpdates && ctx.Err() == nil; done++ {
		em.inside(weights)
		sum := 0.0
		for _, root := range heldOut {
			sum += em.logProbs[root]
		}
		if sum <= best {
			return max(1, done-1)
		}
		weights, best = em.estimate(em.expect(weights, kept)), sum
	}
	return mostUpdates
}

func (em *likelihood) estimate(counts []float64) []float64 {
	g := em.unweighted()
	weights := shares(g, counts)
	for piece, weight := range weights {
		if weight < leastWeight && g.Counts[piece] > 0 && g.IsFree(int32(piece)) {
			weights[piece] = leastWeight
		}
	}
	return weights
}

func (em *likelihood) inside(weights []float64) {
	for subtree, found := range em.found {
		children, scores, sum := em.Parts(int32(subtree)), em.scores[em.offsets[subtree]:], 0.0
		for i, o := range found {
			scores[i] = min(1, em.fragments.Counts[o.piece])
			for side, child := range children {
				if o.parts[side] != tsg.Site {
					scores[i] *= em.scores[em.offsets[child]+int(o.parts[side])]
				}
			}
			sum += weights[o.piece] * scores[i]
		}
		if !em.IsFree(int32(subtree)) {
			sum = 1
		}
		for i := range found {
			scores[i] /= sum
		}
		em.logProbs[subtree] = math.Log(sum)
		for _, child := range children {
			if child != tsg.Site {
				em.logProbs[subtree] += em.logProbs[child]
			}
		}
	}
}

// expect returns how often the derivations of some trees use each fragment.
func (em *likelihood) expect(weights []float64, roots []int32) []float64 {
	counts, sites := make([]float64, len(weights)), make([]float64, len(em.found))
	for _, root := range roots {
		sites[root]++
	}
	clear(em.flows)
	for subtree, found := range slices.Backward(em.found) {
		children, first := em.Parts(int32(subtree)), em.offsets[subtree]
		for i, o := range found {
			starts := sites[subtree] * weights[o.piece] * em.scores[first+i]
			counts[o.piece] += starts
			for side, child := range children {
				if flow := starts + em.flows[first+i]; o.parts[side] != tsg.Site {
					em.flows[em.offsets[child]+int(o.parts[side])] += flow
				} else if child != tsg.Site {
					sites[child] += flow
				}
			}
		}
	}
	return counts
}
