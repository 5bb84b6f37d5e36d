package adios

import (
	"slices"

	"github.com/espalier-nlp/espalier/internal/suffix"
)

// index counts and finds sequences in the paths, as they were when it was made.
type index struct {
	text   []int32
	order  []int32 // the text's suffixes, least first
	starts []int32 // those that begin with unit u go from starts[u] up to starts[u+1]
	guard  *guard
}

func newIndex(g *graph) *index {
	x := &index{text: g.Text, order: suffix.Sort(g.Text, len(g.Units)), starts: make([]int32, len(g.Units)+1)}
	for _, u := range g.Text {
		x.starts[u+1]++
	}
	for u := range g.Units {
		x.starts[u+1] += x.starts[u]
	}
	x.guard = newGuard(x)
	return x
}

// slot is a place in a search path: one unit, or the members of a class in rising order.
type slot = []int32

// interval is a run of the order.
type interval struct{ low, high int32 }

func (x *index) places(u int32) []int32 { return x.order[x.starts[u]:x.starts[u+1]] }

// slots appends the text from start up to end, as a search path.
func (x *index) slots(path []slot, start, end int) []slot {
	for at := start; at < end; at++ {
		path = append(path, x.text[at:at+1])
	}
	return path
}

// narrow appends the parts of some intervals whose suffixes have a slot at the given
// depth, and counts those suffixes. At depth 0 it starts from the whole text.
func (x *index) narrow(into, from []interval, depth int, s slot) (_ []interval, count int32) {
	if depth == 0 {
		for _, u := range s {
			into, count = append(into, interval{x.starts[u], x.starts[u+1]}), count+x.starts[u+1]-x.starts[u]
		}
		return into, count
	}
	for _, in := range from {
		for _, u := range s {
			low := x.first(in, depth, u)
			if low == in.high {
				break
			}
			if in.low = low; x.unitAt(low, depth) == u {
				in.low = x.first(interval{low + 1, in.high}, depth, u+1)
				into, count = append(into, interval{low, in.low}), count+in.low-low
			}
		}
	}
	return into, count
}

// first finds the first suffix of an interval that has u or more at some depth.
func (x *index) first(in interval, depth int, u int32) int32 {
	for in.low < in.high {
		if middle := in.low + (in.high-in.low)/2; x.unitAt(middle, depth) < u {
			in.low = middle + 1
		} else {
			in.high = middle
		}
	}
	return in.low
}

func (x *index) unitAt(rank int32, depth int) int32 {
	if at := int(x.order[rank]) + depth; at < len(x.text) {
		return x.text[at]
	}
	return -1
}

// matches lists where a sequence of slots starts, from left to right.
func (x *index) matches(slots []slot) (places []int32) {
	var found []interval
	for depth, s := range slots {
		found, _ = x.narrow(nil, found, depth, s)
	}
	for _, in := range found {
		places = append(places, x.order[in.low:in.high]...)
	}
	slices.Sort(places)
	return places
}

// sampleStep is the stride that takes at most so many of n things.
func sampleStep(n, most int) int { return max((n+most-1)/most, 1) }
