package grammar

import "slices"

// Productive marks the symbols that derive some string, perhaps the empty one.
// Here and below, a rule of weight 0 is as good as absent.
func (g *Grammar) Productive() []bool { return g.deriving(true) }

// Nullable marks the symbols that derive the empty string.
func (g *Grammar) Nullable() []bool { return g.deriving(false) }

func (g *Grammar) deriving(withWords bool) []bool {
	derives := make([]bool, len(g.Symbols))
	var found []int32
	mark := func(symbol int32) {
		if !derives[symbol] {
			derives[symbol], found = true, append(found, symbol)
		}
	}
	for i, symbol := range g.Symbols {
		if symbol.Terminal && withWords {
			mark(int32(i))
		}
	}
	waiting := make([]int32, len(g.Rules))
	for i, rule := range g.Rules {
		if waiting[i] = int32(len(rule.Children)); waiting[i] == 0 && rule.Weight > 0 {
			mark(rule.Parent)
		}
	}
	if len(found) == 0 {
		return derives
	}
	uses := g.rulesByChild()
	for ; len(found) > 0; found = found[1:] {
		for _, i := range uses.Of(found[0]) {
			if waiting[i]--; waiting[i] == 0 && g.Rules[i].Weight > 0 {
				mark(g.Rules[i].Parent)
			}
		}
	}
	return derives
}

// within reports whether a rule has weight and all its children are in a set.
func (r *Rule) within(set []bool) bool {
	return r.Weight > 0 && !slices.ContainsFunc(r.Children, func(child int32) bool { return !set[child] })
}

// reachable marks the symbols that the start leads to, by the rules that usable
// accepts.
func (g *Grammar) reachable(usable func(rule int32) bool) []bool {
	reached, byParent := make([]bool, len(g.Symbols)), g.rulesByParent()
	reached[g.Start] = true
	for queue := []int32{g.Start}; len(queue) > 0; queue = queue[1:] {
		for _, i := range byParent.Of(queue[0]) {
			if !usable(i) {
				continue
			}
			for _, child := range g.Rules[i].Children {
				if !reached[child] {
					reached[child], queue = true, append(queue, child)
				}
			}
		}
	}
	return reached
}

// Useful marks the rules that occur in the tree of some sentence.
func (g *Grammar) Useful() []bool {
	productive, useful := g.Productive(), make([]bool, len(g.Rules))
	g.reachable(func(rule int32) bool {
		useful[rule] = g.Rules[rule].within(productive)
		return useful[rule]
	})
	return useful
}

// Trim keeps the Useful rules, in order, and every symbol. Each sentence keeps
// its trees and their weights.
func (g *Grammar) Trim() *Grammar {
	useful := g.Useful()
	if !slices.Contains(useful, false) {
		return g
	}
	return g.filter(func(rule int) bool { return useful[rule] })
}

// filter asks twice, since rules that outgrew their slice would be most of the memory.
func (g *Grammar) filter(keep func(rule int) bool) *Grammar {
	kept := 0
	for i := range g.Rules {
		if keep(i) {
			kept++
		}
	}
	if kept == len(g.Rules) {
		return g.WithRules(g.Rules)
	}
	rules := slices.Grow([]Rule(nil), kept)
	for i, rule := range g.Rules {
		if keep(i) {
			rules = append(rules, rule)
		}
	}
	return g.WithRules(rules)
}
