package grammar

import (
	"math"
	"slices"
)

// Report is what can be known of a grammar without parsing anything.
type Report struct {
	Categories, Words int

	Undefined    []string // categories that are used and have no rules
	Unproductive []string // categories whose rules derive nothing
	Unreachable  []string // categories that the start does not lead to
	Unnormalized []Sum    // categories whose weights, as written, do not sum to one

	// Ends is the probability that a derivation ends: the sum over all
	// sentences. It is +Inf if the weights have no finite sum.
	Ends float64

	// These are of the derivations that end. They are +Inf where the mean size
	// of a tree is infinite, and 0 if Ends is 0 or +Inf.
	MeanLength float64 // in words
	Entropy    float64 // of the trees, in bits

	// Uses is how often each symbol occurs in a tree, on average; nil unless
	// MeanLength is finite.
	Uses []float64
}

// Sum is the total weight of a category's rules.
type Sum struct {
	Category string
	Weight   float64
}

// Report analyses the grammar.
func (g *Grammar) Report() Report {
	f := g.flaws(1e-6)
	r := Report{Undefined: g.names(f.undefined), Unproductive: g.names(f.unproductive), Unreachable: g.names(f.unreachable)}
	for _, symbol := range f.unnormalized {
		r.Unnormalized = append(r.Unnormalized, Sum{g.Symbols[symbol].Name, f.sums[symbol]})
	}
	used := make([]bool, len(g.Symbols))
	for _, rule := range g.Rules {
		used[rule.Parent] = true
		for _, child := range rule.Children {
			used[child] = true
		}
	}
	for i, symbol := range g.Symbols {
		if used[i] && symbol.Terminal {
			r.Words++
		} else if used[i] {
			r.Categories++
		}
	}

	trimmed := g.Trim()
	ends, err := trimmed.Termination()
	if err != nil {
		r.Ends = math.Inf(1)
	} else if r.Ends = ends[g.Start]; r.Ends > 0 {
		r.average(trimmed.conditionedBy(ends))
	}
	return r
}

func (g *Grammar) names(symbols []int32) (names []string) {
	for _, symbol := range symbols {
		names = append(names, g.Symbols[symbol].Name)
	}
	return names
}

// average finds the means of a consistent grammar. The expected children of
// each symbol make a matrix, whose closure holds its expected descendants.
func (r *Report) average(g *Grammar) {
	var edges []Edge
	for _, rule := range g.Rules {
		for _, child := range rule.Children {
			edges = append(edges, Edge{rule.Parent, child, rule.Weight})
		}
	}
	descendants, err := NewClosure(len(g.Symbols), edges)
	if err != nil {
		r.Entropy = math.Inf(1)
		if slices.ContainsFunc(edges, func(edge Edge) bool { return g.Symbols[edge.To].Terminal }) {
			r.MeanLength = math.Inf(1)
		}
		return
	}
	r.Uses = make([]float64, len(g.Symbols))
	r.Uses[g.Start] = 1
	descendants.SolveTransposed(r.Uses)
	for i, symbol := range g.Symbols {
		if symbol.Terminal {
			r.MeanLength += r.Uses[i]
		}
	}
	for _, rule := range g.Rules {
		if rule.Weight > 0 {
			r.Entropy -= r.Uses[rule.Parent] * rule.Weight * math.Log2(rule.Weight)
		}
	}
}
