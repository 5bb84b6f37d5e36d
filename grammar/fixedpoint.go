package grammar

import (
	"math"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/internal/lists"
)

// NullWeights gives, for each symbol, the summed weight of its trees that have
// no words.
func (g *Grammar) NullWeights() ([]float64, error) { return g.leastFixedPoint(false) }

// Termination gives, for each symbol, the summed weight of all its trees: the
// probability that a derivation from it ends. It is 1 for a word.
func (g *Grammar) Termination() ([]float64, error) { return g.leastFixedPoint(true) }

// leastFixedPoint solves x(A) = Σ weight × Π x(child) over the rules of each A,
// where a word is 1 or else 0. It takes one strongly connected component at a
// time, by Newton's method: plain iteration crawls when a grammar is nearly
// critical (Etessami and Yannakakis 2009).
func (g *Grammar) leastFixedPoint(withWords bool) ([]float64, error) {
	x, derives := make([]float64, len(g.Symbols)), g.deriving(withWords)
	if !slices.Contains(derives, true) {
		return x, nil
	}
	live := g.filter(func(rule int) bool { return g.Rules[rule].within(derives) })
	s := system{Grammar: live, byParent: live.rulesByParent(), x: x, position: slices.Repeat([]int32{-1}, len(x))}
	for _, members := range live.recursions() {
		if first := members[0]; g.Symbols[first].Terminal && withWords {
			x[first] = 1
		} else if derives[first] && !s.solve(members) {
			return nil, live.divergence(members)
		}
	}
	return x, nil
}

// recursions groups the symbols that can occur in one another's trees,
// children first.
func (g *Grammar) recursions() [][]int32 {
	return components(len(g.Symbols), lists.Gather(len(g.Symbols), func(add func(key, member int32)) {
		for _, rule := range g.Rules {
			for _, child := range rule.Children {
				add(rule.Parent, child)
			}
		}
	}))
}

func (g *Grammar) divergence(cycle []int32) error {
	line := 0
	if i := slices.IndexFunc(g.Rules, func(rule Rule) bool { return rule.Parent == cycle[0] }); i >= 0 {
		line = g.Rules[i].Line
	}
	return g.fault(line, "make the probabilities of each category sum to exactly 1",
		"the weights of the recursive rules for %s have no finite sum", g.list(cycle, g.quote))
}

// list names the first few of some symbols.
func (g *Grammar) list(symbols []int32, name func(int32) string) string {
	const most = 8
	var names []string
	for _, symbol := range symbols[:min(len(symbols), most)] {
		names = append(names, name(symbol))
	}
	if len(symbols) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// system is the equations of leastFixedPoint, with the solution so far.
type system struct {
	*Grammar
	byParent lists.Groups[int32]
	x        []float64
	position []int32 // of each symbol in the component being solved, or -1
	jacobian []Edge
	suffixes []float64
}

// solve finds x for one component, and reports whether it is finite.
func (s *system) solve(members []int32) bool {
	for i, member := range members {
		s.position[member] = int32(i)
	}
	defer func() {
		for _, member := range members {
			s.position[member] = -1
		}
	}()
	set := func(value float64) {
		for _, member := range members {
			s.x[member] = value
		}
	}

	// Most grammars are consistent, and then the answer is exactly 1.
	set(1)
	values := s.evaluate(members)
	oneSolves := !slices.ContainsFunc(values, func(value float64) bool { return math.Abs(value-1) > 1e-12 })
	if len(s.jacobian) == 0 {
		if !oneSolves {
			set(values[0])
		}
		return true
	}
	if oneSolves {
		if _, err := NewClosure(len(members), s.jacobian); err == nil {
			return true
		}
	}
	set(0)
	if !s.newton(members) {
		return false
	}
	// At a double root Newton's method gets only half the digits.
	if oneSolves && !slices.ContainsFunc(members, func(member int32) bool { return s.x[member] < 1-1e-7 }) {
		set(1)
	}
	return true
}

// newton climbs from zero to the least solution.
func (s *system) newton(members []int32) bool {
	for range 200 + len(members) {
		step, largest := s.evaluate(members), 0.0
		for i, member := range members {
			if value := step[i]; value > 0 {
				step[i] = max(value-s.x[member], 0)
				largest = max(largest, step[i]/value)
			}
		}
		if largest < 1e-15 {
			return true
		}
		closure, err := NewClosure(len(members), s.jacobian)
		if err != nil {
			return largest < 1e-12
		}
		closure.Solve(step)
		largest = 0
		for i, member := range members {
			if s.x[member] += step[i]; step[i] > 0 {
				largest = max(largest, step[i]/s.x[member])
			}
		}
		if largest < 1e-11 {
			return true // the next step would be this one squared
		}
	}
	return false
}

// evaluate returns the right side of each member's equation at x, and leaves
// their derivatives by one another in s.jacobian.
func (s *system) evaluate(members []int32) []float64 {
	values := make([]float64, len(members))
	s.jacobian = s.jacobian[:0]
	for i, member := range members {
		for _, number := range s.byParent.Of(member) {
			rule := &s.Rules[number]
			s.suffixes = append(s.suffixes[:0], 1) // products of the last children
			for _, child := range slices.Backward(rule.Children) {
				s.suffixes = append(s.suffixes, s.suffixes[len(s.suffixes)-1]*s.x[child])
			}
			prefix := rule.Weight
			for k, child := range rule.Children {
				if to := s.position[child]; to >= 0 {
					s.jacobian = append(s.jacobian, Edge{int32(i), to, prefix * s.suffixes[len(rule.Children)-1-k]})
				}
				prefix *= s.x[child]
			}
			values[i] += prefix
		}
	}
	return values
}

// Conditioned gives each rule its probability among the derivations that end.
// The result is trimmed, its probabilities sum to one, and every tree's weight
// is divided by the start's Termination.
func (g *Grammar) Conditioned() (*Grammar, error) {
	g = g.Trim()
	ends, err := g.Termination()
	if err != nil {
		return nil, err
	}
	return g.conditionedBy(ends), nil
}

func (g *Grammar) conditionedBy(ends []float64) *Grammar {
	rules := slices.Clone(g.Rules)
	for i, rule := range rules {
		for _, child := range rule.Children {
			rules[i].Weight *= ends[child]
		}
	}
	return g.WithRules(rules).normalizeInPlace()
}
