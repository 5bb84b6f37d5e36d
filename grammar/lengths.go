package grammar

import (
	"container/heap"
	"math"
	"slices"
)

// never is the length of the shortest string of a symbol that derives none.
// Lengths stop one short of it, and a sum of two fits an int.
const never = math.MaxInt32 / 2

// shortestYields gives the fewest words that each symbol derives, by Knuth's
// generalisation of Dijkstra's algorithm.
func (g *Grammar) shortestYields() []int {
	shortest, uses := slices.Repeat([]int{never}, len(g.Symbols)), g.rulesByChild()
	waiting, lengths := make([]int, len(g.Rules)), make([]int, len(g.Rules))
	offered := slices.Clone(shortest)
	var agenda yields
	offer := func(symbol int32, length int) {
		if length < offered[symbol] {
			offered[symbol] = length
			heap.Push(&agenda, symbolYield{symbol, length})
		}
	}
	for i, symbol := range g.Symbols {
		if symbol.Terminal && symbol.Name != "" {
			offer(int32(i), 1)
		}
	}
	for i, rule := range g.Rules {
		if waiting[i] = len(rule.Children); waiting[i] == 0 && rule.Weight > 0 {
			offer(rule.Parent, 0)
		}
	}
	for len(agenda) > 0 {
		next := heap.Pop(&agenda).(symbolYield)
		if shortest[next.symbol] != never {
			continue
		}
		shortest[next.symbol] = next.length
		for _, i := range uses.Of(next.symbol) {
			lengths[i] = min(lengths[i]+next.length, never-1)
			if waiting[i]--; waiting[i] == 0 && g.Rules[i].Weight > 0 {
				offer(g.Rules[i].Parent, lengths[i])
			}
		}
	}
	return shortest
}

type symbolYield struct {
	symbol int32
	length int
}

// yields is a heap, shortest first.
type yields []symbolYield

func (y yields) Len() int           { return len(y) }
func (y yields) Less(i, j int) bool { return y[i].length < y[j].length }
func (y yields) Swap(i, j int)      { y[i], y[j] = y[j], y[i] }
func (y *yields) Push(item any)     { *y = append(*y, item.(symbolYield)) }

func (y *yields) Pop() any {
	last := (*y)[len(*y)-1]
	*y = (*y)[:len(*y)-1]
	return last
}
