package grammar

import (
	"cmp"
	"math"
	"slices"
)

// Prune drops the least used rules, as far as the trees that are left still have
// the share keep of the probability. It returns them, scaled to sum to one, and
// the share that they had.
func (g *Grammar) Prune(keep float64) (pruned *Grammar, kept float64, err error) {
	if g, err = g.Conditioned(); err != nil {
		return nil, 0, err
	}
	if len(g.Rules) == 0 {
		return nil, 0, g.emptyLanguage()
	}
	var report Report
	report.average(g)
	uses, order := make([]float64, len(g.Rules)), make([]int32, len(g.Rules))
	for i, rule := range g.Rules {
		if uses[i], order[i] = rule.Weight, int32(i); report.Uses != nil {
			uses[i] *= report.Uses[rule.Parent]
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(uses[a], uses[b]), cmp.Compare(a, b)) })

	// A tree is lost no more often than a dropped rule is used, so a budget of
	// 1-keep uses is safe. Long trees take many of those uses with them, so a
	// larger one is tried first.
	for budget := -2 * math.Log(keep); ; budget *= 0.7 {
		dropped, spent := make([]bool, len(g.Rules)), 0.0
		for _, i := range order {
			if spent += uses[i]; spent > budget {
				break
			}
			dropped[i] = true
		}
		pruned = g.filter(func(rule int) bool { return !dropped[rule] }).Trim()
		if len(pruned.Rules) == len(g.Rules) {
			return g, 1, nil
		}
		ends, err := pruned.Termination()
		if err != nil {
			return nil, 0, err
		}
		if ends[g.Start] >= keep {
			return pruned.conditionedBy(ends), ends[g.Start], nil
		}
	}
}
