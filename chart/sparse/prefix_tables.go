package sparse

import (
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/lists"
)

// prefixTables hold the rules as a prefix sees them. The children after the one
// that has the prefix's last word may be anything, so each weighs what all its trees
// weigh together (Jelinek and Lafferty 1991; Stolcke 1995).
type prefixTables struct {
	continuations lists.Groups[continuation] // by left, then by parent
	// leftCorners leads from each symbol to those that can have its first word.
	leftCorners *grammar.Closure
	tinyWeights bool
}

// continuation sums a parent's rules that begin with a node and go on with a symbol.
type continuation struct {
	left, parent, next int32
	weight             float64
}

func (e *Engine) newPrefixTables() (*prefixTables, error) {
	g := e.grammar.Trim()
	tables, err := e.weighPrefixes(e.grammar, g)
	if err != nil {
		// Weights rounded upwards can have no finite sum. Any positive weights tell
		// where a sentence dies, and give surprisals that add up.
		return e.weighPrefixes(e.grammar.Normalize(), g.Normalize())
	}
	return tables, nil
}

// weighPrefixes takes the weights of g, and those of its useful rules.
func (e *Engine) weighPrefixes(g, trimmed *grammar.Grammar) (*prefixTables, error) {
	termination, err := trimmed.Termination()
	if err != nil {
		return nil, err
	}
	ends := make([]float64, len(e.symbols))
	for i, symbol := range e.symbols {
		if symbol.source != none {
			ends[i] = termination[symbol.source]
		}
	}
	for _, hidden := range e.rules[len(g.Rules):] {
		ends[hidden.parent] = ends[hidden.left] * ends[hidden.right]
	}

	var continuations, corners []continuation
	for i, r := range e.rules {
		if r.right == none {
			continue
		}
		weight, at := 1.0, r.pair
		if i < len(g.Rules) {
			weight = g.Rules[i].Weight
		}
		for at.left != none {
			continuations = append(continuations, continuation{at.left, r.parent, at.right, weight})
			if e.isState(at.left) {
				weight, at = weight*ends[at.right], e.state(at.left)
				continue
			}
			if null := e.symbols[at.left].null; null > 0 {
				corners = append(corners, continuation{0, r.parent, at.right, weight * null})
			}
			weight, at = weight*ends[at.right], pair{none, at.left}
		}
		corners = append(corners, continuation{0, r.parent, at.right, weight})
	}

	t := &prefixTables{continuations: e.merge(continuations)}
	var edges []grammar.Edge
	for _, corner := range e.merge(corners).Members {
		edges = append(edges, grammar.Edge{From: corner.parent, To: corner.next, Weight: corner.weight})
		t.tinyWeights = t.tinyWeights || corner.weight < leastFactor
	}
	for _, c := range t.continuations.Members {
		t.tinyWeights = t.tinyWeights || c.weight < leastFactor
	}
	t.leftCorners, err = criticalClosure(len(e.symbols), edges)
	return t, err
}

// merge sorts continuations, and adds up those that differ only in weight.
func (e *Engine) merge(all []continuation) lists.Groups[continuation] {
	byLeft := func(c continuation) int32 { return c.left }
	all = lists.Group(len(e.symbols), all, func(c continuation) int32 { return c.next }).Members
	all = lists.Group(len(e.symbols), all, func(c continuation) int32 { return c.parent }).Members
	all = lists.Group(e.nodes(), all, byLeft).Members
	merged := all[:0]
	for _, c := range all {
		if last := len(merged) - 1; last >= 0 && c.left == merged[last].left && c.parent == merged[last].parent && c.next == merged[last].next {
			merged[last].weight += c.weight
		} else {
			merged = append(merged, c)
		}
	}
	return lists.Group(e.nodes(), merged, byLeft)
}
