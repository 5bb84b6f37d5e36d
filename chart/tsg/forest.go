package tsg

import (
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/tree"
)

// Forest is a set of trees over one sentence. Each item comes after those that it
// is built from, and the last is over the whole. A forest may be a single tree.
type Forest struct {
	Symbols []Symbol
	Items   []Item
	Edges   []Edge // item by item
}

// Item is a symbol over the words from Start up to End.
type Item struct {
	Symbol, Start, End int32
	First, Last        int32 // its edges are from First up to Last
}

// Edge builds an item by a rule from its tails, of which a word has none.
type Edge struct {
	Rule  int32
	Tails [2]int32 // items, or None
	// Prior is the rule's weight in the guide. At a word it includes the word's,
	// and stands in for a fragment that the grammar lacks.
	Prior float64
}

func (e *Edge) tails() []int32 {
	return e.Tails[:Rule{Left: e.Tails[0], Right: e.Tails[1]}.Arity()]
}

// Close makes an item of the edges added since the last, and returns its number.
func (f *Forest) Close(symbol, start, end int32) int32 {
	item := Item{Symbol: symbol, Start: start, End: end, Last: int32(len(f.Edges))}
	if len(f.Items) > 0 {
		item.First = f.Items[len(f.Items)-1].Last
	}
	f.Items = append(f.Items, item)
	return int32(len(f.Items) - 1)
}

func (f *Forest) goal() int32 { return int32(len(f.Items) - 1) }

// below returns the part of f that builds an item from the edges kept, or nil if
// none does. The items of f may be in any order, so long as they form no cycle.
// It makes room for so many edges.
func (f *Forest) below(goal int32, room int, keep func(edge int32) bool) *Forest {
	const unseen = -2
	part := &Forest{Symbols: f.Symbols, Items: make([]Item, 0, min(room, len(f.Items))), Edges: make([]Edge, 0, room)}
	renumbered := slices.Repeat([]int32{unseen}, len(f.Items))
	var stack []Edge
	var visit func(i int32) int32
	visit = func(i int32) int32 {
		if renumbered[i] != unseen {
			return renumbered[i]
		}
		renumbered[i] = None
		item, base := f.Items[i], len(stack)
	edges:
		for e := item.First; e < item.Last; e++ {
			if !keep(e) {
				continue
			}
			edge := f.Edges[e]
			for side, tail := range edge.tails() {
				if edge.Tails[side] = visit(tail); edge.Tails[side] == None {
					continue edges
				}
			}
			stack = append(stack, edge)
		}
		if len(stack) > base {
			part.Edges, stack = append(part.Edges, stack[base:]...), stack[:base]
			renumbered[i] = part.Close(item.Symbol, item.Start, item.End)
		}
		return renumbered[i]
	}
	if visit(goal) == None {
		return nil
	}
	return part
}

// only returns the tree that has the given edges.
func (f *Forest) only(edges []int32) *Forest {
	edges = distinct(edges)
	return f.below(f.goal(), len(edges), func(edge int32) bool {
		_, found := slices.BinarySearch(edges, edge)
		return found
	})
}

// Posteriors gives the probability of each edge, if a tree weighs the product of
// its edges' priors.
func (f *Forest) Posteriors() []float64 {
	inside, shares := make([]float64, len(f.Items)), make([]float64, len(f.Edges))
	for i, item := range f.Items {
		own, top, sum := shares[item.First:item.Last], math.Inf(-1), 0.0
		for e := range own {
			for _, tail := range f.Edges[int(item.First)+e].tails() {
				own[e] += inside[tail]
			}
			top = max(top, own[e])
		}
		for e := range own {
			own[e] = f.Edges[int(item.First)+e].Prior * math.Exp(own[e]-top)
			sum += own[e]
		}
		for e := range own {
			own[e] /= sum
		}
		inside[i] = top + math.Log(sum)
	}
	mass := lists.Zeroed(inside, len(f.Items))
	mass[f.goal()] = 1
	for i, item := range slices.Backward(f.Items) {
		for e := item.First; e < item.Last; e++ {
			shares[e] *= mass[i]
			for _, tail := range f.Edges[e].tails() {
				mass[tail] += shares[e]
			}
		}
	}
	return shares
}

// Prune keeps the edges whose posteriors reach a threshold, and so that some tree
// is left, the likeliest edge of each item that they need.
func (f *Forest) Prune(posteriors []float64, threshold float64) *Forest {
	keep, kept := make([]bool, len(f.Edges)), 0
	for _, item := range f.Items {
		best := item.First
		for e := item.First; e < item.Last; e++ {
			if posteriors[e] >= threshold {
				keep[e], kept = true, kept+1
			}
			if posteriors[e] > posteriors[best] {
				best = e
			}
		}
		keep[best] = true
	}
	return f.below(f.goal(), kept, func(edge int32) bool { return keep[edge] })
}

// MostCorrect returns the tree whose phrases and tags have the greatest sum of
// posterior less cost (Goodman 1996, "Parsing Algorithms and Metrics"). Symbols with
// one label pool their posteriors. An edge without any is never used.
func (f *Forest) MostCorrect(posteriors []float64, cost float64) *Forest {
	type bracket struct{ coarse, start, end int32 }
	pooled := make(map[bracket]float64, len(f.Items))
	for _, item := range f.Items {
		sum := 0.0
		for _, posterior := range posteriors[item.First:item.Last] {
			sum += posterior
		}
		pooled[bracket{f.Symbols[item.Symbol].Coarse, item.Start, item.End}] += sum
	}
	// Of the trees with the same brackets, that with the likeliest edges wins.
	const tieBreak = 1e-6
	scores, choices := make([]float64, len(f.Items)), make([]int32, len(f.Items))
	for i, item := range f.Items {
		scores[i], choices[i] = math.Inf(-1), item.First
		for e := item.First; e < item.Last; e++ {
			score := tieBreak * posteriors[e]
			for _, tail := range f.Edges[e].tails() {
				score += scores[tail]
			}
			if posteriors[e] > 0 && score > scores[i] {
				scores[i], choices[i] = score, e
			}
		}
		if symbol := &f.Symbols[item.Symbol]; !symbol.Hidden {
			scores[i] += pooled[bracket{symbol.Coarse, item.Start, item.End}] - cost
		}
	}
	return f.only(choices)
}

// Nodes writes out a forest that is one tree, over the given words. There are
// several nodes only if the top ones are hidden.
func (f *Forest) Nodes(words []string) []*tree.Node { return f.appendNodes(nil, f.goal(), words) }

func (f *Forest) appendNodes(nodes []*tree.Node, i int32, words []string) []*tree.Node {
	item := f.Items[i]
	symbol, tails := &f.Symbols[item.Symbol], f.Edges[item.First].tails()
	if len(tails) == 0 {
		return append(nodes, &tree.Node{Label: symbol.Label, Word: words[item.Start]})
	}
	node, siblings := &tree.Node{Label: symbol.Label}, &nodes
	if !symbol.Hidden {
		nodes, siblings = append(nodes, node), &node.Children
	}
	for _, tail := range tails {
		*siblings = f.appendNodes(*siblings, tail, words)
	}
	return nodes
}
