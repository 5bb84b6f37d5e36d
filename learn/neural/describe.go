package neural

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

const (
	rulesShown        = 3
	smallestRuleShown = 0.02
)

// Describe presents the states that the survey met, by their typical phrases
// and words.
func (m *member) Describe() model.Description {
	g := m.engine.Grammar
	phrases, tags := m.categories(0, g.Phrases), m.categories(g.Phrases, g.States())
	return model.Description{
		Facts: []model.Fact{
			{Name: "direction", Value: string(m.survey.Direction)},
			{Name: "words", Value: fmt.Sprintf("%d; %d stand alone, the rest share %d classes by shape and ending",
				len(m.lexicon.Words), m.lexicon.Common, len(m.lexicon.Classes))},
			{Name: "phrase categories", Value: fmt.Sprintf("%d in use, of %d", len(phrases), g.Phrases)},
			{Name: "word categories", Value: fmt.Sprintf("%d in use, of %d", len(tags), g.Preterminals)},
		},
		Categories: append(phrases, tags...),
	}
}

// categories lists those of the states from first to end that are in use,
// commonest first.
func (m *member) categories(first, end int) (categories []model.Category) {
	total := 0
	for _, usage := range m.survey.States[first:end] {
		total += usage.Count
	}
	for state := first; state < end; state++ {
		usage := m.survey.States[state]
		if usage.Count == 0 {
			continue
		}
		category := model.Category{
			Label: m.label(state), Phrasal: state < m.engine.Phrases,
			Share: float64(usage.Count) / float64(total), Examples: usage.Examples,
		}
		if category.Phrasal {
			category.Rules = m.likeliestRules(state)
		}
		categories = append(categories, category)
	}
	slices.SortStableFunc(categories, func(a, b model.Category) int { return cmp.Compare(b.Share, a.Share) })
	return categories
}

func (m *member) likeliestRules(parent int) (rules []model.Rule) {
	m.eachRule(parent, smallestRuleShown, func(left, right int, probability float64) {
		rules = append(rules, model.Rule{Children: []string{m.label(left), m.label(right)}, Probability: probability})
	})
	slices.SortStableFunc(rules, func(a, b model.Rule) int { return cmp.Compare(b.Probability, a.Probability) })
	return rules[:min(len(rules), rulesShown)]
}
