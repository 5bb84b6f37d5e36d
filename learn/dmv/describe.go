package dmv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/model"
)

const likeliestShown = 6

// Describe gives the likeliest roots and, for each tag, its likeliest nearest dependents.
// The head of such a rule is in square brackets.
func (g *Grammar) Describe(tagger *tagging.Tagger) model.Description {
	likeliest := func(rules []model.Rule) []model.Rule {
		slices.SortStableFunc(rules, func(a, b model.Rule) int { return cmp.Compare(b.Probability, a.Probability) })
		rules = slices.DeleteFunc(rules, func(rule model.Rule) bool { return rule.Probability < 0.01 })
		return slices.Clone(rules[:min(len(rules), likeliestShown)])
	}
	var roots []model.Rule
	for tag, probability := range g.probabilities[:g.Layout] {
		roots = append(roots, model.Rule{Children: []string{tagger.Name(int32(tag))}, Probability: probability})
	}
	var listed []string
	for _, root := range likeliest(roots) {
		listed = append(listed, fmt.Sprintf("%s (%.0f%%)", root.Children[0], 100*root.Probability))
	}
	return model.Description{
		Facts: []model.Fact{{Name: "roots", Value: strings.Join(listed, ", ")}},
		Categories: tagger.Categories(func(head int32) []model.Rule {
			var rules []model.Rule
			for side := range 2 {
				for tag, probability := range g.arcs[g.attach(head, side, dependency.Bare):][:g.Layout] {
					children := make([]string, 2)
					children[side], children[1-side] = tagger.Name(int32(tag)), "["+tagger.Name(head)+"]"
					rules = append(rules, model.Rule{Children: children, Probability: probability})
				}
			}
			return likeliest(rules)
		}),
	}
}

// Describe presents the grammar without its biases, and names its leaves.
func (m *Model) Describe() model.Description {
	description := NewGrammar(Layout(m.Count()), m.Form, m.counts).Describe(m.Tagger)
	var leaves []string
	for tag, b := range m.Biases {
		if b.Head == leafWeight {
			leaves = append(leaves, m.Name(int32(tag)))
		}
	}
	if leaves != nil {
		description.Facts = append(description.Facts, model.Fact{Name: "leaves", Value: strings.Join(leaves, " ")})
	}
	return description
}
