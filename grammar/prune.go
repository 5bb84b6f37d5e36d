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
	type use struct {
		count float64
		rule  int32
	}
	uses := make([]use, len(g.Rules))
	for i, rule := range g.Rules {
		if uses[i] = (use{rule.Weight, int32(i)}); report.Uses != nil {
			uses[i].count *= report.Uses[rule.Parent]
		}
	}
	slices.SortFunc(uses, func(a, b use) int { return cmp.Or(cmp.Compare(a.count, b.count), int(a.rule-b.rule)) })

	// A tree is lost no more often than a dropped rule is used, so a budget of
	// 1-keep uses is safe. Long trees take many of those uses with them, so a
	// larger one is tried first.
	for budget := -2 * math.Log(keep); ; budget *= 0.7 {
		dropped, spent := make([]bool, len(g.Rules)), 0.0
		for _, u := range uses {
			if spent += u.count; spent > budget {
				break
			}
			dropped[u.rule] = true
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
