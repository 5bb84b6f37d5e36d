package tsg

import (
	"iter"
	"math"

	"github.com/espalier-nlp/espalier/chart/forest"
)

// place is a slot of an item.
type place struct{ item, slot int32 }

// Derivation is a site with the piece that fills it as its one tail, or a piece with
// the number of its edge as its label.
type Derivation = forest.Derivation[place]

// ranking is a chart that holds the logarithm of each slot's best derivation.
type ranking struct {
	*Chart
	toll float64 // what each fragment costs, besides its weight
}

// shortestToll outweighs any difference in probability, which then settles ties.
const shortestToll = 1 << 20

var impossible = math.Inf(-1)

// Derivations yields those of a forest, likeliest or shortest first. In an implicit
// grammar a fragment comes once for each piece that it can be cut from. The chart can
// do nothing else until the last is yielded.
func (c *Chart) Derivations(f *Forest, shortest bool) iter.Seq[*Derivation] {
	r := ranking{Chart: c}
	if shortest {
		r.toll = shortestToll
	}
	if len(c.logWeights) == 0 {
		for _, weight := range c.weights {
			c.logWeights = append(c.logWeights, math.Log(weight))
		}
	}
	c.begin(f)
	for i, item := range f.Items {
		values := c.vector(c.values, int32(i))
		for slot := range values {
			values[slot] = impossible
		}
		for e := item.First; e < item.Last; e++ {
			r.offerEdge(item, &f.Edges[e], values)
		}
		best := impossible
		for slot, weight := range c.slotsOf(c.logWeights, item.Symbol) {
			if score := weight + values[slot]; score > best {
				best = score
			}
		}
		values[0] = best - r.toll
	}
	return forest.Ranked(r, place{item: f.goal()})
}

// options returns the scores of a tail's slots, and the score that any of them can
// have by giving way to a site.
func (r ranking) options(tail int32) (scores []float64, cut float64) {
	if tail == None {
		return []float64{0}, impossible
	}
	if scores = r.vector(r.values, tail); r.canCut(tail) {
		return scores, scores[0]
	}
	return scores, impossible
}

func (r ranking) offerEdge(item Item, edge *Edge, values []float64) {
	if edge.Tails[0] == None {
		values[r.wordSlot(item, edge.Rule)] = 0
		return
	}
	first, leftSlots, rightSlots := r.pieces(edge.Rule)
	left, leftCut := r.options(edge.Tails[0])
	right, rightCut := r.options(edge.Tails[1])
	own := -math.Ln2 * float64(r.halvings(edge))
	values, rightSlots = values[first:][:len(leftSlots)], rightSlots[:len(leftSlots)]
	for k, slot := range leftSlots {
		if score := own + larger(left[slot], leftCut) + larger(right[rightSlots[k]], rightCut); score > values[k] {
			values[k] = score
		}
	}
}

// larger is max without its care for NaN, which costs.
func larger(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// AppendEdges implements [forest.Graph].
func (r ranking) AppendEdges(edges []forest.Edge[place], at place) []forest.Edge[place] {
	item := r.forest.Items[at.item]
	if at.slot == 0 {
		values := r.vector(r.values, at.item)
		for slot, weight := range r.slotsOf(r.logWeights, item.Symbol) {
			if score := weight + values[slot] - r.toll; score > impossible {
				edges = append(edges, forest.Edge[place]{Score: score, Tails: [2]place{{at.item, int32(slot)}}, Arity: 1})
			}
		}
		return edges
	}
	for e, slots := range r.ways(at) {
		edge := &r.forest.Edges[e]
		way := forest.Edge[place]{Score: -math.Ln2 * float64(r.halvings(edge)), Label: e}
		for side, tail := range edge.tails() {
			way.Tails[side], way.Arity = place{tail, slots[side]}, way.Arity+1
			way.Score += r.vector(r.values, tail)[slots[side]]
		}
		if way.Score > impossible {
			edges = append(edges, way)
		}
	}
	return edges
}

// ways yields each edge that can build a piece, with each choice of slots for its tails.
func (c *Chart) ways(at place) iter.Seq2[int32, [2]int32] {
	return func(yield func(int32, [2]int32) bool) {
		item := c.forest.Items[at.item]
		for e := item.First; e < item.Last; e++ {
			edge := &c.forest.Edges[e]
			first, left, right := c.pieces(edge.Rule)
			k := int(at.slot - first)
			if k < 0 || k >= len(left) {
				continue
			}
			if edge.Tails[0] == None {
				if left[k] == c.words[item.Start] && !yield(e, [2]int32{}) {
					return
				}
				continue
			}
			cutLeft, cutRight := left[k] != 0 && c.canCut(edge.Tails[0]), right[k] != 0 && c.canCut(edge.Tails[1])
			if !yield(e, [2]int32{left[k], right[k]}) ||
				cutLeft && !yield(e, [2]int32{0, right[k]}) ||
				cutRight && !yield(e, [2]int32{left[k], 0}) ||
				cutLeft && cutRight && !yield(e, [2]int32{}) {
				return
			}
		}
	}
}

// appendEdgesOf appends the edges of a derivation's tree, in preorder.
func appendEdgesOf(edges []int32, d *Derivation) []int32 {
	if d == nil {
		return edges
	}
	if d.Item.slot != 0 {
		edges = append(edges, d.Label)
	}
	return appendEdgesOf(appendEdgesOf(edges, d.Tails[0]), d.Tails[1])
}
