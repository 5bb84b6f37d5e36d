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
	// heads has the second and third unit of each suffix, in order. Most searches go
	// no deeper, and so need not jump about in a text that outgrows the cache.
	heads [2][]int32
	guard *guard
}

func newIndex(g *graph) *index {
	x := &index{text: g.Text, order: suffix.Sort(g.Text, len(g.Units)), starts: make([]int32, len(g.Units)+1)}
	for _, u := range g.Text {
		x.starts[u+1]++
	}
	for u := range g.Units {
		x.starts[u+1] += x.starts[u]
	}
	for i := range x.heads {
		x.heads[i] = make([]int32, len(x.order))
	}
	for rank, at := range x.order {
		x.heads[0][rank], x.heads[1][rank] = x.textAt(int(at)+1), x.textAt(int(at)+2)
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
		for rest := s; len(rest) > 0 && in.low < in.high; {
			if in.low = x.first(in, depth, rest[0]); in.low == in.high {
				break
			}
			u := x.unitAt(in.low, depth)
			for len(rest) > 0 && rest[0] < u {
				rest = rest[1:]
			}
			if len(rest) > 0 && rest[0] == u {
				run := interval{in.low, x.endOfRun(in, depth, u)}
				into, count, in.low, rest = append(into, run), count+run.high-run.low, run.high, rest[1:]
			}
		}
	}
	return into, count
}

// first finds the first suffix of an interval that has u or more at some depth.
func (x *index) first(in interval, depth int, u int32) int32 {
	if depth <= len(x.heads) {
		at, _ := slices.BinarySearch(x.heads[depth-1][in.low:in.high], u)
		return in.low + int32(at)
	}
	for in.low < in.high {
		if middle := in.low + (in.high-in.low)/2; x.unitAt(middle, depth) < u {
			in.low = middle + 1
		} else {
			in.high = middle
		}
	}
	return in.low
}

// endOfRun finds where u, which an interval begins with, gives way. Most runs are short.
func (x *index) endOfRun(in interval, depth int, u int32) int32 {
	step := int32(1)
	for ; in.low+step < in.high && x.unitAt(in.low+step, depth) == u; step *= 2 {
		in.low += step
	}
	return x.first(interval{in.low + 1, min(in.low+step, in.high)}, depth, u+1)
}

// unitAt takes a depth of 1 or more.
func (x *index) unitAt(rank int32, depth int) int32 {
	if depth <= len(x.heads) {
		return x.heads[depth-1][rank]
	}
	return x.textAt(int(x.order[rank]) + depth)
}

func (x *index) textAt(at int) int32 {
	if at < len(x.text) {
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

// sampleStep takes smaller samples from a long text, down to a third. Far more of
// its samples are full, so each unit would otherwise cost twice as much.
func (x *index) sampleStep(n, most int) int {
	const longText = 100_000
	return sampleStep(n, most*longText/min(max(len(x.text), longText), 3*longText))
}
