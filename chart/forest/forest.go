// Package forest ranks the derivations of a packed forest, best first, doing
// only the work that each next one needs (Huang and Chiang 2005, "Better k-best
// Parsing", algorithm 3). Where there is none, it covers the sentence with parts.
//
// The forest is never built. A parser fills its chart with best scores, and is
// then asked for the edges of the few items that the derivations pass through.
package forest

import (
	"container/heap"
	"iter"
	"math"
)

// Graph is a chart of best scores, which are logarithms. It may have cycles, so
// long as none gains weight.
type Graph[Item comparable] interface {
	// AppendEdges appends every way to build an item, always in the same
	// order. Of equally good edges the earlier wins.
	AppendEdges(edges []Edge[Item], item Item) []Edge[Item]
}

// Edge builds an item from the first Arity of Tails.
type Edge[Item comparable] struct {
	Score float64 // the edge's own weight plus the best score of each tail
	Tails [2]Item
	Arity int32
	Label int32 // the graph's to choose
}

// Derivation is one way to build an item. Derivations share their parts.
type Derivation[Item comparable] struct {
	Item  Item
	Label int32
	Score float64
	Tails [2]*Derivation[Item] // nil past the edge's arity
}

// Best returns the best derivation of an item, or nil if it has none.
func Best[Item comparable](graph Graph[Item], root Item) *Derivation[Item] {
	for derivation := range Ranked(graph, root) {
		return derivation
	}
	return nil
}

// Ranked yields the derivations of an item, best first. Round a cycle they never
// end.
func Ranked[Item comparable](graph Graph[Item], root Item) iter.Seq[*Derivation[Item]] {
	return func(yield func(*Derivation[Item]) bool) {
		r := ranker[Item]{graph: graph, lists: make(map[Item]*list[Item], 128)}
		for rank := 0; ; rank++ {
			if derivation := r.find(root, rank); derivation == nil || !yield(derivation) {
				return
			}
		}
	}
}

type ranker[Item comparable] struct {
	graph Graph[Item]
	lists map[Item]*list[Item]
	stack []Edge[Item] // the edges of the items whose best derivation is being sought
}

// list is what is known of one item. Most items are asked only for their best
// derivation, and keep neither edges nor candidates.
type list[Item comparable] struct {
	best       Derivation[Item]
	hasBest    bool
	rest       []*Derivation[Item]
	last       candidate // the one taken most recently
	edges      []Edge[Item]
	candidates candidates
	exhausted  bool
}

// find returns the derivation of a rank, from 0, or nil if there are fewer.
func (r *ranker[Item]) find(item Item, rank int) *Derivation[Item] {
	l := r.lists[item]
	if l == nil {
		l = r.begin(item)
	}
	if !l.hasBest {
		return nil
	}
	if rank == 0 {
		return &l.best
	}
	for len(l.rest) < rank && !l.exhausted {
		r.extend(item, l)
	}
	if len(l.rest) < rank {
		return nil
	}
	return l.rest[rank-1]
}

// begin finds an item's best derivation. Rounding can make a way round a cycle
// look as good as the way out, so an edge that leads back to an item in hand is
// passed over.
func (r *ranker[Item]) begin(item Item) *list[Item] {
	l, base := &list[Item]{}, len(r.stack)
	r.lists[item] = l
	r.stack = r.graph.AppendEdges(r.stack, item)
	for !l.hasBest {
		edges := r.stack[base:]
		l.last.score = math.Inf(-1)
		for i := range edges {
			if edges[i].Score > l.last.score {
				l.last.edge, l.last.score = i, edges[i].Score
			}
		}
		if math.IsInf(l.last.score, -1) {
			delete(r.lists, item)
			break
		}
		l.best, l.hasBest = r.derive(item, edges[l.last.edge], l.last)
		r.stack[base+l.last.edge].Score = math.Inf(-1)
	}
	r.stack = r.stack[:base]
	return l
}

func (r *ranker[Item]) derive(item Item, edge Edge[Item], c candidate) (derivation Derivation[Item], found bool) {
	derivation = Derivation[Item]{Item: item, Label: edge.Label, Score: c.score}
	for i, tail := range edge.Tails[:edge.Arity] {
		if derivation.Tails[i] = r.find(tail, c.ranks[i]); derivation.Tails[i] == nil {
			return derivation, false
		}
	}
	return derivation, true
}

// extend finds an item's next derivation. The successors of the last are looked
// for only now. They need only what follows its own parts, which were found
// before it, and so the recursion ends even in a cycle.
func (r *ranker[Item]) extend(item Item, l *list[Item]) {
	if l.edges == nil {
		l.edges = r.graph.AppendEdges(nil, item)
		for i, edge := range l.edges {
			if i != l.last.edge {
				l.candidates = append(l.candidates, candidate{score: edge.Score, edge: i})
			}
		}
		heap.Init(&l.candidates)
	}

	edge := l.edges[l.last.edge]
	for tail := edge.Arity - 1; tail >= 0; tail-- {
		next := l.last
		if next.ranks[tail]++; r.find(edge.Tails[tail], next.ranks[tail]) != nil {
			next.score = edge.Score
			for i, item := range edge.Tails[:edge.Arity] {
				next.score += r.find(item, next.ranks[i]).Score - r.find(item, 0).Score
			}
			heap.Push(&l.candidates, next)
		}
		if l.last.ranks[tail] > 0 {
			break // so that each pair of ranks is reached one way
		}
	}

	for len(l.candidates) > 0 {
		l.last = heap.Pop(&l.candidates).(candidate)
		if derivation, found := r.derive(item, l.edges[l.last.edge], l.last); found {
			l.rest = append(l.rest, &derivation)
			return
		}
	}
	l.exhausted = true
}
