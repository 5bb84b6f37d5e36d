package adios

import (
	"iter"
	"slices"
)

// windows generalises a stretch of a path, by what other paths have in its slots.
type windows struct {
	settings
	graph *graph
	index *index

	// places has the starts of all windows, those with the same two ends together.
	places    []int32
	groups    []interval // by start, its run of places
	classesOf [][]int32  // by member
	alike     [][]int32  // the sample of windows that share the ends of the present one
}

const (
	// mostWindows is the sample taken of the windows that share two ends.
	mostWindows = 64
	// mostMembers bounds a class that one window makes.
	mostMembers = 48
)

func newWindows(g *graph, x *index, s settings) *windows {
	w := &windows{settings: s, graph: g, index: x, classesOf: make([][]int32, len(g.Units))}
	for id, u := range g.Units {
		if u.isClass() {
			for _, member := range u.Parts {
				w.classesOf[member] = append(w.classesOf[member], int32(id))
			}
		}
	}
	w.places, w.groups = x.groupByEnds(s.Window)
	return w
}

// groupByEnds sorts the starts of all windows of some width by their last unit and
// then their first. It also gives each start its run of those with the same two.
func (x *index) groupByEnds(width int) (places []int32, groups []interval) {
	text, next := x.text, slices.Clone(x.starts)
	places, groups = slices.Repeat([]int32{-1}, len(text)), make([]interval, len(text))
	for _, start := range x.order {
		if last := int(start) + width - 1; last < len(text) && !slices.Contains(text[start+1:last], boundary) {
			places[next[text[last]]] = start
			next[text[last]]++
		}
	}
	places = slices.DeleteFunc(places, func(start int32) bool { return start < 0 })
	ends := func(i int) [2]int32 { return [2]int32{text[places[i]], text[int(places[i])+width-1]} }
	for low, high := 0, 0; low < len(places); low = high {
		for shared := ends(low); high < len(places) && ends(high) == shared; {
			high++
		}
		for _, start := range places[low:high] {
			groups[start] = interval{int32(low), int32(high)}
		}
	}
	return places, groups
}

// generalise yields each inner slot of a window that can hold a class, and the
// window with that class and with known classes in its other slots.
func (w *windows) generalise(start int) iter.Seq2[int, []slot] {
	return func(yield func(int, []slot) bool) {
		group := w.places[w.groups[start].low:w.groups[start].high]
		if len(group) < 2 {
			return
		}
		w.alike = w.alike[:0]
		for i, step := 0, w.index.sampleStep(len(group), mostWindows); i < len(group); i += step {
			w.alike = append(w.alike, w.index.text[group[i]:][:w.Window])
		}
		var room [MaxWindow]slot
		own, slots := w.index.text[start:start+w.Window], w.index.slots(room[:0], start, start+w.Window)
		for i := 1; i < w.Window-1; i++ {
			if known := w.bootstrap(i, own[i]); known != nil {
				slots[i] = known
			}
		}
		for open := 1; open < w.Window-1; open++ {
			closed := slots[open]
			if slots[open] = w.fillers(slots, open, own[open]); len(slots[open]) > 1 && !yield(open, slots) {
				return
			}
			slots[open] = closed
		}
	}
}

// bootstrap finds the known class of a unit that the windows best cover at an
// offset, and returns the members that they show, or nil.
func (w *windows) bootstrap(offset int, own int32) (best slot) {
	const mostTried = 16 // the newest; a common word may be in thousands
	classes := w.classesOf[own]
	if len(classes) == 0 {
		return nil
	}
	seen := slot{own}
	for _, window := range w.alike {
		seen = insert(seen, window[offset])
	}
	bestShare := w.Overlap
	for _, class := range classes[max(len(classes)-mostTried, 0):] {
		members := w.graph.Units[class].Parts
		if float64(len(seen)) <= bestShare*float64(len(members)) {
			continue
		}
		shown := slices.DeleteFunc(slices.Clone(members), func(member int32) bool { return !holds(seen, member) || !w.admits(own, member) })
		if share := float64(len(shown)) / float64(len(members)); share > bestShare {
			best, bestShare = shown, share
		}
	}
	return best
}

// fillers gathers the units in the open slot of the windows that match all other slots.
func (w *windows) fillers(slots []slot, open int, own int32) slot {
	members := slot{own}
next:
	for _, window := range w.alike {
		for i := 1; i < w.Window-1; i++ {
			if i != open && !holds(slots[i], window[i]) {
				continue next
			}
		}
		if u := window[open]; len(members) < mostMembers && !holds(members, u) && w.admits(own, u) {
			members = insert(members, u)
		}
	}
	return members
}

func (w *windows) admits(own, other int32) bool {
	return w.Published || own == other || w.index.guard.admits(own, other)
}
