package tsg

import (
	"math/rand/v2"
	"slices"
)

// sampler draws derivations in proportion to their weights, from the top down: each
// choice weighs its own weight times the inside scores of what it leaves to do.
type sampler struct {
	*Chart
	random *rand.Rand
	tables map[place]*choices
}

// choices are the ways to go on from one place.
type choices struct {
	sums  []float64 // running
	edges []int32
	slots [][2]int32
}

func (t *choices) add(weight float64, edge int32, slots [2]int32) {
	if weight > 0 {
		if len(t.sums) > 0 {
			weight += t.sums[len(t.sums)-1]
		}
		t.sums, t.edges, t.slots = append(t.sums, weight), append(t.edges, edge), append(t.slots, slots)
	}
}

// own is the inside score of a slot, without the site's that Inside may have added.
func (s *sampler) own(at place) float64 {
	values := s.vector(s.values, at.item)
	if at.slot != 0 && s.canCut(at.item) {
		return values[at.slot] - values[0]
	}
	return values[at.slot]
}

func (s *sampler) choicesAt(at place) *choices {
	t := s.tables[at]
	if t != nil {
		return t
	}
	t = &choices{}
	s.tables[at] = t
	if at.slot == 0 {
		for slot, weight := range s.slotsOf(s.weights, s.forest.Items[at.item].Symbol) {
			t.add(weight*s.own(place{at.item, int32(slot)}), None, [2]int32{int32(slot)})
		}
		return t
	}
	for e, slots := range s.ways(at) {
		edge := &s.forest.Edges[e]
		weight := s.factor(at.item, edge)
		for side, tail := range edge.tails() {
			weight *= s.own(place{tail, slots[side]})
		}
		t.add(weight, e, slots)
	}
	return t
}

// appendSample appends the edges of one derivation's tree, in preorder.
func (s *sampler) appendSample(edges []int32, at place) []int32 {
	t := s.choicesAt(at)
	if len(t.sums) == 0 { // lost to underflow
		return edges
	}
	i, _ := slices.BinarySearch(t.sums, s.random.Float64()*t.sums[len(t.sums)-1])
	if at.slot == 0 {
		return s.appendSample(edges, place{at.item, t.slots[i][0]})
	}
	edges = append(edges, t.edges[i])
	for side, tail := range s.forest.Edges[t.edges[i]].tails() {
		edges = s.appendSample(edges, place{tail, t.slots[i][side]})
	}
	return edges
}
