package tsg

import (
	"cmp"
	"slices"

	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/internal/simd"
)

// descent takes the place of an outside pass. Posterior mass flows down from the
// goal, and only the few items that get enough pass theirs on.
type descent struct {
	mass    []float32 // laid out as the inside scores
	numbers []int32   // likewise: an item's number in found plus one, or zero
	reached []bool    // for each cell, whether it has any mass
	found   Forest    // with its items in no order

	total      []float32 // in the cell at hand, with the mass that unary rules bring
	candidates []candidate
	unary      []candidate
}

// candidate is an edge in the cell at hand.
type candidate struct {
	rule      int32
	split     int32
	posterior float32
}

func (s *Survey) descend(goal int32, start, end int, threshold float64) *Forest {
	// Each descent leaves mass, numbers and reached as zeros.
	s.mass, s.numbers, s.reached = lists.Resized(s.mass, len(s.inside)), lists.Resized(s.numbers, len(s.inside)), lists.Resized(s.reached, len(s.exponents))
	s.found = Forest{Symbols: s.guide.symbols, Items: s.found.Items[:0], Edges: s.found.Edges[:0]}
	s.give(goal, start, end, 1)
	top := s.item(goal, start, end)
	for length := end - start; length > 0; length-- {
		for from := start; from+length <= end; from++ {
			if cell := cellOf(from, from+length); s.reached[cell] {
				s.expandCell(from, from+length, float32(threshold))
				s.reached[cell] = false
			}
		}
	}
	return s.found.below(top, len(s.found.Edges), func(int32) bool { return true })
}

func (s *Survey) give(symbol int32, start, end int, mass float32) {
	cell := cellOf(start, end)
	s.mass[cell*s.guide.width+int(symbol)] += mass
	s.reached[cell] = true
}

// item returns the number of an item that an edge needs.
func (s *Survey) item(symbol int32, start, end int) int32 {
	number := &s.numbers[cellOf(start, end)*s.guide.width+int(symbol)]
	if *number == 0 {
		s.found.Items = append(s.found.Items, Item{Symbol: symbol, Start: int32(start), End: int32(end)})
		*number = int32(len(s.found.Items))
	}
	return *number - 1
}

func (s *Survey) expandCell(start, end int, threshold float32) {
	u, cell := s.guide, cellOf(start, end)
	mass, numbers := s.mass[cell*u.width:][:u.width], s.numbers[cell*u.width:][:u.width]
	s.keepUnaries(start, end, threshold)
	for symbol, total := range s.total {
		if numbers[symbol] == 0 && total < threshold {
			continue
		}
		// An item that no edge needs still hands its mass down.
		s.listEdges(int32(symbol), start, end, total, threshold)
		if numbers[symbol] == 0 {
			continue
		}
		first := len(s.found.Edges)
		for _, c := range s.unary {
			if u.rules[c.rule].Parent == int32(symbol) {
				s.candidates = append(s.candidates, c)
			}
		}
		for _, c := range s.candidates {
			rule := &u.rules[c.rule]
			edge := Edge{Rule: c.rule, Tails: [2]int32{None, None}, Prior: float64(rule.prior)}
			switch rule.Arity() {
			case 0:
				edge.Prior *= s.words[start][c.split].Weight
			case 1:
				edge.Tails[0] = s.item(rule.Left, start, end)
			default:
				edge.Tails = [2]int32{s.item(rule.Left, start, int(c.split)), s.item(rule.Right, int(c.split), end)}
			}
			s.found.Edges = append(s.found.Edges, edge)
		}
		item := &s.found.Items[numbers[symbol]-1]
		item.First, item.Last = int32(first), int32(len(s.found.Edges))
	}
	clear(mass)
	clear(numbers)
}

// keepUnaries sets s.total, and s.unary to the unary edges of a cell that are worth
// keeping, less the weakest edge of each cycle.
func (s *Survey) keepUnaries(start, end int, threshold float32) {
	u, cell := s.guide, cellOf(start, end)
	inside, pending, numbers := s.row(cell), s.mass[cell*u.width:][:u.width], s.numbers[cell*u.width:][:u.width]
	s.total, s.candidates, s.unary = append(s.total[:0], pending...), s.candidates[:0], s.unary[:0]
	for range unarySweeps {
		for _, parent := range slices.Backward(u.unaryOrder) {
			if mass := pending[parent]; mass > 0 {
				pending[parent] = 0
				for _, rule := range u.unaries[parent] {
					share := mass * min(1, rule.prior*inside[rule.Left]/inside[parent])
					pending[rule.Left] += share
					s.total[rule.Left] += share
				}
			}
		}
	}
	for _, parent := range slices.Backward(u.unaryOrder) {
		if s.total[parent] < threshold && numbers[parent] == 0 {
			continue
		}
		for _, rule := range u.unaries[parent] {
			// An item may have nothing but unary edges, so its main ones stay.
			const main = 0.1
			if share := rule.prior * inside[rule.Left] / inside[parent]; share >= main || share*s.total[parent] >= threshold {
				s.candidates = append(s.candidates, candidate{rule: rule.number, posterior: share * s.total[parent]})
				s.item(rule.Left, start, end)
			}
		}
	}
	slices.SortStableFunc(s.candidates, func(a, b candidate) int { return cmp.Compare(b.posterior, a.posterior) })
	for _, c := range s.candidates {
		if rule := u.rules[c.rule]; !s.leadsTo(rule.Left, rule.Parent) {
			s.unary = append(s.unary, c)
		}
	}
}

// leadsTo reports whether the unary edges kept so far lead from one symbol to another.
func (s *Survey) leadsTo(from, to int32) bool {
	return from == to || slices.ContainsFunc(s.unary, func(c candidate) bool {
		rule := &s.guide.rules[c.rule]
		return rule.Parent == from && s.leadsTo(rule.Left, to)
	})
}

// listEdges shares an item's mass among its binary edges' tails, and sets
// s.candidates to the edges that reach the threshold, or else the best. The split
// of a lexical edge is its place among the word's taggings.
func (s *Survey) listEdges(symbol int32, start, end int, mass, threshold float32) {
	u, cell := s.guide, cellOf(start, end)
	s.candidates = s.candidates[:0]
	if end == start+1 {
		for place, tagging := range s.words[start] {
			if rule := u.rules[u.ruleOf[tagging.Rule]]; rule.Parent == symbol {
				s.candidates = append(s.candidates[:0], candidate{rule: rule.number, split: int32(place)})
			}
		}
		return
	}
	const negligible = 1.0 / 64 // of the threshold
	var best candidate
	least := negligible * threshold / mass
	for split := start + 1; split < end; split++ {
		leftCell, rightCell := cellOf(start, split), cellOf(split, end)
		power := s.exponents[leftCell] + s.exponents[rightCell] - s.exponents[cell]
		factor := simd.PowerOfTwo(min(max(power, -leastPower), 2*leastPower)) / s.row(cell)[symbol]
		left, right, rules := s.row(leftCell), s.row(rightCell), u.inner[symbol]
		if split == start+1 || split == end-1 {
			rules = u.binaries[symbol]
		}
		for len(rules) > 0 {
			at, product := firstAbove(rules, left, right, min(least, best.posterior)/factor)
			if at == len(rules) {
				break
			}
			rule, share := &rules[at], factor*product
			if rules = rules[at+1:]; share > best.posterior {
				best = candidate{rule.number, int32(split), share}
			}
			if share < least {
				continue
			}
			posterior := min(share, 1) * mass
			s.give(rule.Left, start, split, posterior)
			s.give(rule.Right, split, end, posterior)
			if posterior >= threshold {
				s.candidates = append(s.candidates, candidate{rule.number, int32(split), posterior})
			}
		}
	}
	if len(s.candidates) == 0 && best.posterior > 0 {
		s.candidates = append(s.candidates, best)
		s.reached[cellOf(start, int(best.split))], s.reached[cellOf(int(best.split), end)] = true, true
	}
}

// firstAbove finds the first rule whose product with its children exceeds a bar. Most
// of a descent is spent here, and a loop of its own keeps to registers.
//
//go:noinline
func firstAbove(rules []coarseRule, left, right []float32, bar float32) (at int, product float32) {
	for at := range rules {
		rule := &rules[at]
		if product := rule.prior * left[rule.Left] * right[rule.Right]; product > bar {
			return at, product
		}
	}
	return len(rules), 0
}
