package grammar

import (
	"slices"
)

// The transforms of this file and of leftcorner.go serve syntaxes that match
// characters and have no weights. They keep the language, and no more.

// overCharacters returns a grammar of the same sentences written out, with
// separator between their words. No rule is empty but for one of a start symbol
// that no rule uses, and unary rules make no cycle.
func (g *Grammar) overCharacters(separator string) (*Grammar, error) {
	if g = g.Trim(); len(g.Rules) == 0 {
		return nil, g.emptyLanguage()
	}
	takesEmpty := g.Nullable()[g.Start]
	g = g.withoutEmptyRules().withoutUnaryCycles()

	b := Builder{File: g.File, Symbols: slices.Clone(g.Symbols), Start: g.Start}
	gap := int32(len(b.Symbols))
	b.Symbols = append(b.Symbols, Symbol{Name: separator, Terminal: true})
	var spaced []int32
	for _, rule := range g.Rules {
		spaced = spaced[:0]
		for i, child := range rule.Children {
			if i > 0 && separator != "" {
				spaced = append(spaced, gap)
			}
			spaced = append(spaced, child)
		}
		b.Add(1, rule.Parent, spaced...)
	}
	if takesEmpty {
		b.Start = b.addCategory(g.Symbols[g.Start].Name + " or nothing")
		b.Add(1, b.Start, g.Start)
		b.Add(1, b.Start)
	}
	return b.Build().Trim(), nil
}

// mostOptional bounds the children that a rule may lose, since it turns into a
// rule for each subset of them.
const mostOptional = 4

// withoutEmptyRules has each symbol derive what it did, but for the empty string.
func (g *Grammar) withoutEmptyRules() *Grammar {
	nullable := g.Nullable()
	optional := func(rule Rule) (count int) {
		for _, child := range rule.Children {
			if nullable[child] {
				count++
			}
		}
		return count
	}
	if slices.ContainsFunc(g.Rules, func(rule Rule) bool { return optional(rule) > mostOptional }) {
		own := len(g.Symbols)
		g = g.binarize()
		newNamer(g, own)
		nullable = g.Nullable()
	}
	b := Builder{File: g.File, Symbols: g.Symbols, Start: g.Start}
	var kept []int32
	for _, rule := range g.Rules {
		for subset := range uint(1) << optional(rule) {
			kept = kept[:0]
			for _, child := range rule.Children {
				if !nullable[child] || subset&1 == 0 {
					kept = append(kept, child)
				}
				if nullable[child] {
					subset >>= 1
				}
			}
			if len(kept) > 0 {
				b.Add(1, rule.Parent, kept...)
			}
		}
	}
	return b.Build().Trim()
}

// withoutUnaryCycles makes one category of those that derive one another.
func (g *Grammar) withoutUnaryCycles() *Grammar {
	var edges []Edge
	for _, rule := range g.Rules {
		if len(rule.Children) == 1 {
			edges = append(edges, Edge{From: rule.Parent, To: rule.Children[0]})
		}
	}
	merged := make([]int32, len(g.Symbols))
	for _, component := range Components(len(g.Symbols), edges) {
		first := slices.Min(component)
		for _, symbol := range component {
			merged[symbol] = first
		}
	}
	b := Builder{File: g.File, Symbols: g.Symbols, Start: merged[g.Start]}
	var children []int32
	for _, rule := range g.Rules {
		children = children[:0]
		for _, child := range rule.Children {
			children = append(children, merged[child])
		}
		if len(children) != 1 || children[0] != merged[rule.Parent] {
			b.Add(1, merged[rule.Parent], children...)
		}
	}
	return b.Build()
}
