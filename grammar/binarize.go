package grammar

import (
	"errors"
	"slices"
)

// binarize gives a grammar whose rules have at most two children, and whose
// trees match g's one to one. Symbols and rules keep their numbers. Those after
// them stand for the tails of long rules, and have no names.
func (g *Grammar) binarize() *Grammar {
	b := g.WithRules(slices.Clone(g.Rules))
	b.Symbols = slices.Clip(b.Symbols)
	tails := map[[2]int32]int32{}
	for i, rule := range g.Rules {
		last := len(rule.Children) - 1
		if last < 2 {
			continue
		}
		tail := rule.Children[last]
		for _, child := range slices.Backward(rule.Children[1:last]) {
			pair := [2]int32{child, tail}
			if tail = tails[pair]; tail == 0 {
				tail = int32(len(b.Symbols))
				tails[pair], b.Symbols = tail, append(b.Symbols, Symbol{})
				b.Rules = append(b.Rules, Rule{Parent: tail, Children: []int32{pair[0], pair[1]}, Weight: 1, Line: rule.Line})
			}
		}
		b.Rules[i].Children = []int32{rule.Children[0], tail}
	}
	return b
}

// sameSpanEdges leads from each symbol of a binarized grammar to the children
// that can hold all its words, the other child being empty.
func (g *Grammar) sameSpanEdges(null []float64) (edges []Edge) {
	for _, rule := range g.Rules {
		for i, child := range rule.Children {
			weight := rule.Weight
			if len(rule.Children) == 2 {
				weight *= null[rule.Children[1-i]]
			}
			if weight > 0 {
				edges = append(edges, Edge{rule.Parent, child, weight})
			}
		}
	}
	return edges
}

// explain words a divergence of a closure over g's symbols. Symbols past g's
// own are left out.
func (g *Grammar) explain(err error) error {
	if divergence, ok := errors.AsType[*DivergenceError](err); ok {
		return g.divergence(slices.DeleteFunc(divergence.Cycle, func(symbol int32) bool { return int(symbol) >= len(g.Symbols) }))
	}
	return err
}
