package latent

import (
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/chart/forest"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/internal/simd"
)

const (
	// leastSupport is what an edge needs for further grammars to look at it.
	leastSupport = 1e-3
	// leastPosterior keeps any one grammar from having a veto.
	leastPosterior = 1e-6
)

// vote scores the edges of a pruned forest by the mean, over the grammars, of the log
// of each one's posterior. Its best tree is that of max-rule-product decoding (Petrov
// 2010, "Products of Random Latent Variable Grammars").
type vote struct {
	pruned
	scores  []float64 // of each edge
	support []float64 // the largest posterior that a grammar has given each edge
	best    []float64 // the score of each item's best tree

	// For one grammar at a time. An item's inside scores sum to 1 and stand for e^scale
	// times as much, and their products with its outside scores sum to its posterior.
	inside, outside []simd.Block
	scales          []float64
	means           []float32    // each item's inside score, if its substate is drawn by frequency
	contracted      []simd.Block // what each edge adds to its item's inside scores,
	weights         []float64    // times this
	priors          []float64    // the log of what multiplies each edge's rule
	reached         []bool
	blocks          simd.Matrix
}

func (v *vote) count() {
	v.prepare()
	for _, g := range v.grammars {
		v.fillInside(g)
		v.fillOutside(g)
		v.narrow()
	}
	v.findBest()
}

func (v *vote) prepare() {
	items, edges := len(v.items), len(v.edges)
	v.scores, v.weights, v.priors = lists.Zeroed(v.scores, edges), lists.Zeroed(v.weights, edges), lists.Zeroed(v.priors, edges)
	v.support = lists.Zeroed(v.support, edges)
	v.best, v.scales, v.means = lists.Zeroed(v.best, items), lists.Zeroed(v.scales, items), lists.Zeroed(v.means, items)
	v.blocks.Resize(2*items+edges, simd.BlockSize)
	blocks := simd.Blocks(v.blocks.Values)
	v.inside, v.outside, v.contracted = blocks[:items], blocks[items:2*items], blocks[2*items:]
	for i, e := range v.edges {
		v.priors[i] = math.Log(e.factor * v.temper(e.guided))
	}
}

// temper weakens a probability of the guide's. One network is too sure of itself, and
// would drown the grammars; the mean of several is not.
func (m *Model) temper(guided float64) float64 {
	if len(m.networks) == 1 {
		return math.Sqrt(guided)
	}
	return guided
}

func (v *vote) findBest() {
	for _, at := range slices.Backward(v.order) {
		v.best[at] = math.Inf(-1)
		for i := v.items[at].first; i < v.items[at].end; i++ {
			v.best[at] = max(v.best[at], v.scores[i]+v.best[v.edges[i].left]+v.best[v.edges[i].right])
		}
	}
}

// narrow drops the edges that lack support, but for the best of each item that is
// still in a tree.
func (v *vote) narrow() {
	v.reached = lists.Zeroed(v.reached, len(v.items))
	v.reached[topItem] = true
	order := v.order[:0]
	for _, at := range v.order {
		if !v.reached[at] {
			continue
		}
		it := &v.items[at]
		least, kept := min(leastSupport, slices.Max(v.support[it.first:it.end])), it.first
		for i := it.first; i < it.end; i++ {
			if v.support[i] >= least {
				v.reached[v.edges[i].left], v.reached[v.edges[i].right] = true, true
				v.edges[kept], v.scores[kept], v.support[kept], v.priors[kept] = v.edges[i], v.scores[i], v.support[i], v.priors[i]
				kept++
			}
		}
		it.end, order = kept, append(order, at)
	}
	v.order = order
}

func (v *vote) fillInside(g *grammar) {
	clear(v.inside)
	v.inside[absent][0], v.means[absent] = 1, 1
	for _, at := range slices.Backward(v.order) {
		it, inside, largest := &v.items[at], v.inside[at][:], math.Inf(-1)
		for i := it.first; i < it.end; i++ {
			v.weights[i] = v.priors[i] + v.scales[v.edges[i].left] + v.scales[v.edges[i].right]
			largest = max(largest, v.weights[i])
		}
		for i := it.first; i < it.end; i++ {
			e := &v.edges[i]
			g.tensor(e.rule).Contract(&v.contracted[i], &v.inside[e.left], &v.inside[e.right], e.backoff*v.means[e.left]*v.means[e.right])
			v.weights[i] = math.Exp(v.weights[i] - largest)
			simd.AddScaled(inside, v.contracted[i][:], float32(v.weights[i]))
		}
		sum := simd.Sum(inside)
		simd.Scale(inside, inside, 1/sum)
		v.scales[at], v.means[at] = largest+math.Log(float64(sum)), simd.Dot(inside, g.shares[it.symbol][:])
		for i := it.first; i < it.end; i++ {
			v.weights[i] /= float64(sum)
		}
	}
}

func (v *vote) fillOutside(g *grammar) {
	clear(v.outside)
	v.outside[topItem][0] = 1 / v.inside[topItem][0]
	var parent simd.Block
	for _, at := range v.order {
		outsideSum := simd.Sum(v.outside[at][:])
		for i := v.items[at].first; i < v.items[at].end; i++ {
			e, posterior := &v.edges[i], v.weights[i]*float64(simd.Dot(v.outside[at][:], v.contracted[i][:]))
			v.scores[i] += math.Log(posterior+leastPosterior) / float64(len(v.grammars))
			v.items[at].posterior += posterior / float64(len(v.grammars))
			v.support[i] = max(v.support[i], posterior)
			if posterior < leastPosterior || e.left == absent {
				continue
			}
			simd.Scale(parent[:], v.outside[at][:], float32(v.weights[i]))
			g.tensor(e.rule).Project(&v.outside[e.left], &v.outside[e.right], &v.inside[e.left], &v.inside[e.right], &parent)
			drawn := e.backoff * outsideSum * float32(v.weights[i])
			simd.AddScaled(v.outside[e.left][:], g.shares[v.items[e.left].symbol][:], drawn*v.means[e.right])
			simd.AddScaled(v.outside[e.right][:], g.shares[v.items[e.right].symbol][:], drawn*v.means[e.left])
		}
	}
}

// AppendEdges makes the vote a [forest.Graph].
func (v *vote) AppendEdges(edges []forest.Edge[int32], at int32) []forest.Edge[int32] {
	for i := v.items[at].first; i < v.items[at].end; i++ {
		e := &v.edges[i]
		edges = append(edges, forest.Edge[int32]{
			Score: v.scores[i] + v.best[e.left] + v.best[e.right],
			Tails: [2]int32{e.left, e.right}, Arity: min(e.left, 1) + min(e.right, 1),
		})
	}
	return edges
}

// logSums returns, for each item, the log of the sum of e^score over its trees.
func (v *vote) logSums() []float64 {
	sums := make([]float64, len(v.items))
	for _, at := range slices.Backward(v.order) {
		// An item's sum is within the range of a float64 of its best tree's weight.
		var ratio float64
		for i := v.items[at].first; i < v.items[at].end; i++ {
			ratio += math.Exp(v.scores[i] + sums[v.edges[i].left] + sums[v.edges[i].right] - v.best[at])
		}
		sums[at] = v.best[at] + math.Log(ratio)
	}
	return sums
}
