package adios

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

// round is one visit to every path. Counts come from an index of the text as the
// round found it, so a path that an earlier pattern has changed waits for the next
// round. The index is thus built once for thousands of patterns.
type round struct {
	settings
	graph   *graph
	index   *index
	mex     mex
	windows *windows // nil if there are to be no classes

	rewired []int32         // by place: 0, the pattern that now starts there, or inside
	tried   map[string]bool // patterns
	path    []slot
}

const inside = -1

// longestSearch cuts a long path into stretches, each of which may give a pattern.
const longestSearch = 64

// candidate is a significant pattern, and the place where it was found.
type candidate struct {
	motif
	slots []slot
	place int
}

func newRound(g *graph, x *index, s settings, logLevel float64) *round {
	r := &round{settings: s, graph: g, index: x, rewired: make([]int32, len(g.Text)), tried: map[string]bool{}}
	r.mex = mex{index: x, drop: s.Drop, logLevel: logLevel}
	if s.Mode != model.FindWords {
		r.windows = newWindows(g, x, s)
	}
	return r
}

func (r *round) run(random *rand.Rand) {
	var stretches [][2]int
	for start, path := range r.graph.paths() {
		// Stretches overlap, so that no cut hides a pattern.
		for end := start + len(path); start < end-1; start += longestSearch - reach/2 {
			if stretches = append(stretches, [2]int{start, min(start+longestSearch, end)}); start+longestSearch >= end {
				break
			}
		}
	}
	stretches = slices.DeleteFunc(stretches, func(stretch [2]int) bool { return !slices.Contains(r.graph.Barren[stretch[0]:stretch[1]], false) })
	barren := map[string]bool{} // of each distinct stretch searched
	random.Shuffle(len(stretches), func(i, j int) { stretches[i], stretches[j] = stretches[j], stretches[i] })
	for _, stretch := range stretches {
		start, end := stretch[0], stretch[1]
		if !r.isFree(start, end) {
			continue
		}
		name := key(r.index.text[start-1:end+1], false)
		if _, searched := barren[name]; !searched {
			best := r.search(start, end)
			if barren[name] = best.slots == nil; best.slots != nil {
				r.rewire(best)
			}
		}
		for at := start; at < end && barren[name]; at++ {
			r.graph.Barren[at] = true
		}
	}
	r.shorten()
}

// shorten puts the round's patterns in the graph's text.
func (r *round) shorten() {
	g := r.graph
	text, origins := make([]int32, 0, len(g.Text)), make([]int32, 0, len(g.Text))
	for at, u := range g.Text {
		if pattern := r.rewired[at]; pattern != inside {
			text, origins = append(text, cmp.Or(pattern, u)), append(origins, g.Origins[at])
			g.Barren[len(text)-1] = g.Barren[at] && pattern == 0
		}
	}
	g.Text, g.Origins, g.Barren = text, origins, g.Barren[:len(text)]
}

func (r *round) isFree(start, end int) bool {
	return !slices.ContainsFunc(r.rewired[start:end], func(mark int32) bool { return mark != 0 })
}

// search finds the leading pattern of a stretch, plain or generalised.
func (r *round) search(start, end int) candidate {
	best := candidate{motif: noMotif}
	consider := func(from, latest, earliest int) {
		r.mex.read(r.path)
		if found := r.mex.leading(latest, earliest); found.leads(best.motif) {
			best = candidate{found, slices.Clone(r.path[found.first : found.last+1]), from + found.first}
		}
	}
	r.path = r.index.slots(r.path[:0], start-1, end+1)
	consider(start-1, len(r.path)-1, 0)
	if r.windows == nil {
		return best
	}
	for window := start - 1; window+r.Window <= end+1; window++ {
		// The units next to the window show the drops at its ends.
		from, to := max(window-1, start-1), min(window+r.Window+1, end+1)
		for open, slots := range r.windows.generalise(window) {
			r.path = r.index.slots(r.path[:0], from, to)
			copy(r.path[window-from:], slots)
			consider(from, window-from+open, window-from+open)
		}
	}
	return best
}

// rewire makes a candidate a unit, and puts it in place of its matches. It declines
// if other patterns have taken most of them, since its counts are then out of date.
func (r *round) rewire(c candidate) {
	var spelling []int32
	for _, s := range c.slots {
		spelling = append(append(spelling, s...), boundary)
	}
	name := key(spelling, false)
	if r.tried[name] {
		return
	}
	r.tried[name] = true
	length, matches := len(c.slots), r.index.matches(c.slots)
	all := len(matches)
	matches = slices.DeleteFunc(matches, func(at int32) bool { return !r.isFree(int(at), int(at)+length) })
	if 2*len(matches) < all {
		return
	}
	var chosen []int
	for _, match := range matches {
		at := int(match)
		overlaps := len(chosen) > 0 && at < chosen[len(chosen)-1]+length
		if !overlaps && (r.Mode != model.ContextSensitive || at == c.place || r.isSignificantAt(at, c.slots)) {
			chosen = append(chosen, at)
		}
	}
	parts := make([]int32, length)
	for i := range parts {
		parts[i] = r.unitOver(chosen, i)
	}
	pattern := r.graph.add(parts, false)
	for _, at := range chosen {
		r.rewired[at] = pattern
		r.graph.witness(pattern, at, length)
		for i := 1; i < length; i++ {
			r.rewired[at+i] = inside
		}
	}
}

// unitOver returns the unit that all the matches have at an offset, or else the
// class of those that they have.
func (r *round) unitOver(matches []int, offset int) int32 {
	var members []int32
	for _, at := range matches {
		members = insert(members, r.index.text[at+offset])
	}
	if len(members) == 1 {
		return members[0]
	}
	class := r.graph.add(members, true)
	for _, at := range matches {
		r.graph.tally(class, r.index.text[at+offset])
		r.graph.witness(class, at+offset, 1)
	}
	return class
}

// isSignificantAt judges a match of some slots on the path where it stands.
func (r *round) isSignificantAt(at int, slots []slot) bool {
	text, from, to := r.index.text, at-1, at+len(slots)
	for text[from] != boundary && at-from < reach {
		from--
	}
	for text[to] != boundary && to-at < reach {
		to++
	}
	r.path = r.index.slots(r.path[:0], from, to+1)
	copy(r.path[at-from:], slots)
	r.mex.read(r.path)
	return r.mex.span(at-from, at-from+len(slots)-1) != noMotif
}

// insert adds a unit to a set in rising order.
func insert(set []int32, u int32) []int32 {
	if at, found := slices.BinarySearch(set, u); !found {
		return slices.Insert(set, at, u)
	}
	return set
}

func holds(set []int32, u int32) bool {
	if len(set) == 1 {
		return set[0] == u
	}
	_, found := slices.BinarySearch(set, u)
	return found
}
