package grammar

import "slices"

// withoutLeftRecursion applies the left-corner transform to each set of
// categories that can begin with one another, and leaves all other rules as they
// are (Moore 2000, "Removing Left Recursion from Context-Free Grammars"). The
// grammar must be as overCharacters leaves it.
func (g *Grammar) withoutLeftRecursion() (*Grammar, error) {
	var edges []Edge
	for _, rule := range g.Rules {
		if len(rule.Children) > 0 {
			edges = append(edges, Edge{From: rule.Parent, To: rule.Children[0]})
		}
	}
	sets, setOf := Components(len(g.Symbols), edges), make([]int, len(g.Symbols))
	for set, members := range sets {
		for _, symbol := range members {
			setOf[symbol] = set
		}
	}
	// A category that is only ever a corner within its set needs no rules.
	recursive, wanted := make([]bool, len(sets)), make([]bool, len(g.Symbols))
	wanted[g.Start] = true
	for _, rule := range g.Rules {
		for i, child := range rule.Children {
			if i == 0 && setOf[child] == setOf[rule.Parent] {
				recursive[setOf[child]] = true
			} else {
				wanted[child] = true
			}
		}
	}

	b := &Builder{File: g.File, Symbols: slices.Clone(g.Symbols), Start: g.Start}
	steps := make([]cornerSteps, len(sets))
	for _, rule := range g.Rules {
		switch set := setOf[rule.Parent]; {
		case !recursive[set]:
			b.Add(1, rule.Parent, rule.Children...)
		case setOf[rule.Children[0]] == set:
			steps[set].add(cornerStep{rule.Children[0], rule.Parent, len(rule.Children) == 1}, rule.Children[1:])
		default:
			steps[set].add(cornerStep{corner: noCorner, parent: rule.Parent}, rule.Children)
		}
	}
	for set, members := range sets {
		steps[set].factor(b)
		for _, goal := range members {
			if recursive[set] && wanted[goal] {
				steps[set].climb(b, goal)
			}
			if len(b.Rules) > MaxCNFRules {
				return nil, g.fault(0, "export less of it with --keep", "without left recursion it would have more than %d rules", MaxCNFRules)
			}
		}
	}
	return b.Build().Trim(), nil
}

// cornerStep leads from a category that has been read to a parent that begins
// with it. From noCorner, it is the parent's rules that leave the set.
type cornerStep struct {
	corner, parent int32
	unary          bool
}

const noCorner = -1

// cornerSteps holds, for each step, the alternatives that it goes on to read.
type cornerSteps struct {
	order []cornerStep
	reads map[cornerStep][][]int32
}

func (s *cornerSteps) add(step cornerStep, rest []int32) {
	if s.reads == nil {
		s.reads = map[cornerStep][][]int32{}
	}
	if s.reads[step] == nil {
		s.order = append(s.order, step)
	}
	s.reads[step] = append(s.reads[step], rest)
}

// factor leaves each step one alternative, so that goals share the rest.
func (s *cornerSteps) factor(b *Builder) {
	for _, step := range s.order {
		alternatives := s.reads[step]
		if len(alternatives) == 1 {
			continue
		}
		name := b.Symbols[step.parent].Name + " base"
		if step.corner != noCorner {
			name = b.Symbols[step.parent].Name + " rest " + b.Symbols[step.corner].Name
		}
		choice := b.addCategory(name)
		for _, alternative := range alternatives {
			b.Add(1, choice, alternative...)
		}
		s.reads[step] = [][]int32{{choice}}
	}
}

// climb adds rules that read goal from its leftmost word up. The category
// "goal after X" is what is left of a goal once an X has been read.
func (s *cornerSteps) climb(b *Builder, goal int32) {
	remainders := map[int32]int32{noCorner: goal}
	after := func(corner int32) int32 {
		if _, found := remainders[corner]; !found {
			remainders[corner] = b.addCategory(b.Symbols[goal].Name + " after " + b.Symbols[corner].Name)
		}
		return remainders[corner]
	}
	for _, step := range s.order {
		b.Add(1, after(step.corner), append(slices.Clip(s.reads[step][0]), after(step.parent))...)
	}
	b.Add(1, after(goal))
}
