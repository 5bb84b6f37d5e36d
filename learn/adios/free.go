package adios

import (
	"cmp"
	"maps"
	"slices"
)

// freeClasses finds units that can replace each other everywhere, and puts their
// class in every path. Patterns then grow over whole classes, where a window would
// have to meet each combination of members. It counts the places of the units that
// joined a commoner one.
func freeClasses(g *graph, x *index) (joined int) {
	partners := x.partners()
	headOf, members := make([]int32, len(g.Units)), map[int32][]int32{}
	for _, u := range slices.SortedFunc(maps.Keys(partners), x.commonerFirst) {
		partner := x.closest(u, partners[u])
		head := cmp.Or(headOf[partner], partner)
		if partner != boundary && x.guard.admits(u, head) {
			headOf[u], members[head] = head, insert(insert(members[head], head), u)
			joined += len(x.places(u))
		}
	}
	classOf := make([]int32, len(g.Units))
	for _, head := range slices.Sorted(maps.Keys(members)) {
		class := g.add(members[head], true)
		for _, member := range members[head] {
			classOf[member] = class
		}
	}
	for at, u := range g.Text {
		if class := classOf[u]; class != 0 {
			g.tally(class, u)
			g.witness(class, at, 1)
			g.Text[at] = class
		}
	}
	return joined
}

func (x *index) commonerFirst(u, v int32) int {
	return cmp.Or(cmp.Compare(len(x.places(v)), len(x.places(u))), cmp.Compare(u, v))
}

// partners lists for each unit the few commoner ones that it most often shares a
// pair of neighbours with.
func (x *index) partners() map[int32][]int32 {
	const nearest, most, fewestPlaces = 4, 6, 4
	places, groups := x.groupByEnds(3)
	shared := make([][]int32, len(x.starts)) // by unit, a commoner one for each pair of neighbours
	var fillers []int32
	for low := 0; low < len(places); {
		group := places[low:groups[places[low]].high]
		low, fillers = low+len(group), fillers[:0]
		for _, start := range group { // in the order of their middle units
			if u := x.text[start+1]; len(x.places(u)) >= fewestPlaces && (len(fillers) == 0 || fillers[len(fillers)-1] != u) {
				fillers = append(fillers, u)
			}
		}
		slices.SortFunc(fillers, x.commonerFirst)
		for i, u := range fillers {
			for j := range min(i, 2*nearest) { // the commonest of all, and the next commoner
				if j >= nearest {
					j = i - 1 - (j - nearest)
				}
				shared[u] = append(shared[u], fillers[j])
			}
		}
	}
	partners, times := map[int32][]int32{}, make([]int, len(x.starts))
	for u, all := range shared {
		var others []int32
		for _, v := range all {
			if times[v]++; times[v] == 1 {
				others = append(others, v)
			}
		}
		if others != nil {
			slices.SortFunc(others, func(a, b int32) int { return cmp.Or(cmp.Compare(times[b], times[a]), x.commonerFirst(b, a)) })
			partners[int32(u)] = others[:min(len(others), most)]
		}
		for _, v := range others {
			times[v] = 0
		}
	}
	return partners
}

// closest picks the unit whose company is most like u's, among those that have
// nearly all of u's next neighbours and pass the guard. It is the boundary if none does.
func (x *index) closest(u int32, others []int32) (best int32) {
	bestOverlap := 0.0
	for _, v := range others {
		if !x.covers(v, u, 0) || !x.covers(v, u, 1) || !x.guard.admits(u, v) {
			continue
		}
		overlap, placesU, placesV := 0.0, x.guard.sampled(u), x.guard.sampled(v)
		for view := range views {
			for ofU, ofV := range x.guard.company(u, view).against(x.guard.company(v, view)) {
				overlap += min(float64(ofU)/placesU, float64(ofV)/placesV)
			}
		}
		if overlap > bestOverlap {
			best, bestOverlap = v, overlap
		}
	}
	return best
}

// covers reports whether v has met most of what u meets in a view, and at like rates.
// The rates keep a rare word from joining "the", which has met everything.
func (x *index) covers(v, u int32, view int) bool {
	const mostMissed, leastOverlap = 0.2, 0.4
	missed, overlap, placesU, placesV := 0.0, 0.0, x.guard.sampled(u), x.guard.sampled(v)
	for ofU, ofV := range x.guard.company(u, view).against(x.guard.company(v, view)) {
		if ofV > 0 {
			overlap += min(float64(ofU)/placesU, float64(ofV)/placesV)
		} else if missed += float64(ofU); missed > mostMissed*placesU {
			return false
		}
	}
	return overlap >= leastOverlap
}
