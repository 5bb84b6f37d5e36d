package grammar

import (
	"encoding/json/v2"
	"math"
	"slices"
)

// Report is what can be known of a grammar without parsing anything.
type Report struct {
	Rules      int `json:"rules"`
	Categories int `json:"categories"`
	Words      int `json:"words"`

	Undefined    []string `json:"undefined"`    // categories that are used and have no rules
	Unproductive []string `json:"unproductive"` // categories whose rules derive nothing
	Unreachable  []string `json:"unreachable"`  // categories that the start does not lead to
	Unnormalized []Sum    `json:"unnormalized"` // categories whose weights, as written, do not sum to one

	// Ends is the probability that a derivation ends: the sum over all
	// sentences. It is +Inf if the weights have no finite sum.
	Ends Figure `json:"ends"`

	// These are of the derivations that end. They are +Inf where the mean size
	// of a tree is infinite, and 0 if Ends is 0 or +Inf.
	MeanLength Figure `json:"mean_length"` // in words
	Entropy    Figure `json:"entropy"`     // of the trees, in bits

	// Uses is how often each symbol occurs in a tree, on average; nil unless
	// the mean size of a tree is finite.
	Uses []float64 `json:"-"`
}

// Figure is a number that may be +Inf.
type Figure float64

var infinite = Figure(math.Inf(1))

// MarshalJSON writes infinity, which JSON lacks, as the string "inf".
func (f Figure) MarshalJSON() ([]byte, error) {
	if f == infinite {
		return json.Marshal("inf")
	}
	return json.Marshal(float64(f))
}

// Sum is the total weight of a category's rules.
type Sum struct {
	Category string  `json:"category"`
	Weight   float64 `json:"sum"`
	Rescaled bool    `json:"rescaled"` // the reader divided the weights by it
}

// Report analyses the grammar.
func (g *Grammar) Report() Report {
	f := g.flaws(1e-6)
	r := Report{Rules: len(g.Rules), Undefined: g.names(f.undefined), Unproductive: g.names(f.unproductive), Unreachable: g.names(f.unreachable)}
	sums := g.Sums()
	for _, symbol := range f.unnormalized {
		r.Unnormalized = append(r.Unnormalized, Sum{g.Symbols[symbol].Name, f.sums[symbol], math.Abs(sums[symbol]-1) <= arithmeticSlack})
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
		r.Ends = infinite
	} else if r.Ends = Figure(ends[g.Start]); r.Ends > 0 {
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
	edges := make([]Edge, 0, g.size())
	for _, rule := range g.Rules {
		for _, child := range rule.Children {
			edges = append(edges, Edge{rule.Parent, child, rule.Weight})
		}
	}
	descendants, err := NewClosure(len(g.Symbols), edges)
	if err != nil {
		r.Entropy = infinite
		if slices.ContainsFunc(edges, func(edge Edge) bool { return g.Symbols[edge.To].Terminal }) {
			r.MeanLength = infinite
		}
		return
	}
	r.Uses = make([]float64, len(g.Symbols))
	r.Uses[g.Start] = 1
	descendants.SolveTransposed(r.Uses)
	for i, symbol := range g.Symbols {
		if symbol.Terminal {
			r.MeanLength += Figure(r.Uses[i])
		}
	}
	for _, rule := range g.Rules {
		if rule.Weight > 0 {
			r.Entropy -= Figure(r.Uses[rule.Parent] * rule.Weight * math.Log2(rule.Weight))
		}
	}
}
