package mdl

import (
	"cmp"
	"maps"
	"slices"

	"github.com/espalier-nlp/espalier/learn/internal/yield"
)

// change is a step that has been worked out, but not yet taken.
type change struct {
	removed []int32 // in order
	added   []Rule
	arena   []int32 // the children of the added rules
}

func (c *change) reset() { c.removed, c.added, c.arena = c.removed[:0], c.added[:0], c.arena[:0] }

// TryUnion works out what happens if some sequences become one category, and returns
// the bits that it saves. Those that are categories are merged. Each of the others
// becomes a rule, and is replaced wherever it stands, from the left and longest
// first. One sequence alone makes a chunk.
func (g *Grammar) TryUnion(sequences ...[]int32) (saved float64) {
	c := &g.change
	c.reset()
	union := int32(g.Symbols())
	for _, sequence := range sequences {
		if g.IsCategory(sequence) {
			union = min(union, sequence[0])
		}
	}
	members := slices.DeleteFunc(slices.Clone(sequences), func(s []int32) bool { return len(s) == 1 && s[0] == union })
	slices.SortStableFunc(members, func(a, b []int32) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(len(b), len(a))) })
	for i, member := range slices.Backward(members) {
		g.roles[member[0]].firstMember = int32(i + 1)
		if g.IsCategory(member) {
			g.roles[member[0]].merged = true
		}
	}
	renamed := func(symbol int32) int32 {
		if g.roles[symbol].merged {
			return union
		}
		return symbol
	}

	uses := make([]int, len(members))
	for _, index := range g.rulesWithAny(members) {
		rule, start := g.rules[index], len(c.arena)
		for rest := rule.Children; len(rest) > 0; {
			if i := g.memberAt(rest, members); i >= 0 {
				c.arena, rest = append(c.arena, union), rest[len(members[i]):]
				uses[i] += rule.Count
			} else {
				c.arena, rest = append(c.arena, rest[0]), rest[1:]
			}
		}
		if g.roles[rule.Parent].merged || !slices.Equal(c.arena[start:], rule.Children) {
			c.replace(index, Rule{renamed(rule.Parent), c.arena[start:], rule.Count})
		} else {
			c.arena = c.arena[:start]
		}
	}
	for i, member := range members {
		if uses[i] > 0 && !g.IsCategory(member) {
			start := len(c.arena)
			for _, symbol := range member {
				c.arena = append(c.arena, renamed(symbol))
			}
			c.added = append(c.added, Rule{union, c.arena[start:], uses[i]})
		}
	}
	for _, member := range members {
		g.roles[member[0]] = role{}
	}
	return g.saving()
}

// role is what a symbol has to do with the union being tried.
type role struct {
	firstMember int32 // that begins with the symbol, counting from 1
	merged      bool
}

// memberAt returns the longest member that some symbols begin with, or -1.
func (g *Grammar) memberAt(symbols []int32, members [][]int32) int {
	for i := int(g.roles[symbols[0]].firstMember) - 1; 0 <= i && i < len(members) && members[i][0] == symbols[0]; i++ {
		if len(members[i]) <= len(symbols) && slices.Equal(symbols[:len(members[i])], members[i]) {
			return i
		}
	}
	return -1
}

// TryUnchunk works out what happens if the only rule of a category is written out
// wherever the category stands, and returns the bits that it saves. If the category
// has other rules, or is Start, nothing happens.
func (g *Grammar) TryUnchunk(category int32) (saved float64) {
	c := &g.change
	c.reset()
	affected := g.rulesWithAny([][]int32{{category}})
	own := slices.IndexFunc(affected, func(index int32) bool { return g.rules[index].Parent == category })
	if category == g.Start || own < 0 || g.rules[affected[own]].Count < g.totals[category] {
		return 0
	}
	expansion := g.rules[affected[own]].Children
	for _, index := range affected {
		rule, start := g.rules[index], len(c.arena)
		if rule.Parent == category {
			c.removed = append(c.removed, index)
			continue
		}
		for _, child := range rule.Children {
			if child == category {
				c.arena = append(c.arena, expansion...)
			} else {
				c.arena = append(c.arena, child)
			}
		}
		c.replace(index, Rule{rule.Parent, c.arena[start:], rule.Count})
	}
	return g.saving()
}

// replace drops the new rule too if it rewrites a category as itself.
func (c *change) replace(index int32, rule Rule) {
	c.removed = append(c.removed, index)
	if len(rule.Children) > 1 || rule.Children[0] != rule.Parent {
		c.added = append(c.added, rule)
	}
}

// rulesWithAny lists, in order, the rules that may hold one of the sequences.
func (g *Grammar) rulesWithAny(sequences [][]int32) (rules []int32) {
	for _, sequence := range sequences {
		rarest := slices.MinFunc(sequence, func(a, b int32) int { return cmp.Compare(len(g.mentions[a]), len(g.mentions[b])) })
		g.mentions[rarest] = slices.DeleteFunc(g.mentions[rarest], func(index int32) bool { return g.rules[index].Count == 0 })
		rules = append(rules, g.mentions[rarest]...)
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// saving is how much shorter the change makes the description.
func (g *Grammar) saving() (saved float64) {
	c := &g.change
	pooled, totals := make(map[yield.Hash]int, len(c.added)), map[int32]int{}
	size, symbols := g.size, g.symbols
	for _, index := range c.removed {
		rule := g.rules[index]
		size -= len(rule.Children) + 1
		totals[rule.Parent] -= rule.Count
		saved -= Spread(rule.Count)
	}
	for _, rule := range c.added {
		key := rule.key()
		before, found := pooled[key]
		if index, stands := g.byKey[key]; !found && stands {
			if _, isGone := slices.BinarySearch(c.removed, index); !isGone {
				before = g.rules[index].Count
			}
		}
		if before == 0 {
			size += len(rule.Children) + 1
		}
		pooled[key] = before + rule.Count
		totals[rule.Parent] += rule.Count
		saved += Spread(before+rule.Count) - Spread(before)
	}
	for _, category := range slices.Sorted(maps.Keys(totals)) {
		before := 0
		if int(category) < len(g.totals) {
			before = g.totals[category]
		}
		after := before + totals[category]
		symbols += min(after, 1) - min(before, 1)
		saved -= Spread(after) - Spread(before)
	}
	return saved + float64(g.size)*g.SymbolBits() - float64(size)*symbolBits(symbols)
}

// Commit makes the change that was last tried.
func (g *Grammar) Commit() {
	for _, index := range g.change.removed {
		g.remove(index)
	}
	if slices.ContainsFunc(g.change.added, func(rule Rule) bool { return int(rule.Parent) == g.Symbols() }) {
		g.totals, g.mentions, g.roles = append(g.totals, 0), append(g.mentions, nil), append(g.roles, role{})
	}
	for _, rule := range g.change.added {
		g.add(rule)
	}
	g.change.reset()
	g.compact()
}
