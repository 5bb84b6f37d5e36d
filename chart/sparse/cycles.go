package sparse

import (
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/grammar"
)

// cycle is the symbols from first up to end, which unary edges join both ways.
type cycle struct {
	first, end int32
	links      []link
	closure    *grammar.Closure
}

// link is a unary edge, between places in a cycle.
type link struct{ child, parent, unary int32 }

func (c *compiler) closeCycles(ends []int32) error {
	first := int32(0)
	for _, end := range ends {
		var links []link
		var edges []grammar.Edge
		for child := first; child < end; child++ {
			for at, u := range c.unaries.All(child) {
				if u.parent < end {
					links = append(links, link{child - first, u.parent - first, at})
					edges = append(edges, grammar.Edge{From: u.parent - first, To: child - first, Weight: c.unaryWeight(u)})
				}
			}
		}
		if len(links) > 0 {
			solve := grammar.NewClosure
			if c.symbols[first].null > 0 {
				solve = criticalClosure
			}
			closure, err := solve(int(end-first), edges)
			loop := &cycle{first, end, links, closure}
			if err != nil {
				return c.divergence(loop)
			}
			for member := first; member < end; member++ {
				c.symbols[member].cycle = loop
			}
		}
		first = end
	}
	return nil
}

func (e *Engine) unaryWeight(u unary) float64 {
	if u.erased == none {
		return e.weight(u.rule)
	}
	return e.weight(u.rule) * e.symbols[u.erased].null
}

// criticalClosure allows for a cycle that loses no weight at all. A sound grammar
// has one where a category is surely empty but its trees have no mean size, as in
// X -> X X [0.5] | [0.5]. No word goes round it.
func criticalClosure(nodes int, edges []grammar.Edge) (*grammar.Closure, error) {
	if closure, err := grammar.NewClosure(nodes, edges); err == nil {
		return closure, nil
	}
	for i := range edges {
		edges[i].Weight *= 1 - 1e-9
	}
	return grammar.NewClosure(nodes, edges)
}

func (c *compiler) divergence(loop *cycle) error {
	const mostNames = 8
	var names []string
	for member := loop.first; member < loop.end && len(names) < mostNames; member++ {
		if !c.isHidden(member) {
			names = append(names, strconv.Quote(c.name(member)))
		}
	}
	rule := int32(len(c.rules))
	for _, l := range loop.links {
		rule = min(rule, c.unaries.Members[l.unary].rule)
	}
	return c.grammar.RuleError(rule, "make the probabilities of each category sum to exactly 1",
		"the weights of the cycle through %s, which adds no word, have no finite sum", strings.Join(names, ", "))
}
