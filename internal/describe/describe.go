// Package describe presents a weighted grammar for a person to read.
package describe

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Facts words a grammar's report.
func Facts(g *grammar.Grammar, r grammar.Report) []model.Fact {
	var sums []string
	for _, sum := range r.Unnormalized {
		format := "%s (%.6g)"
		if sum.Rescaled {
			format = "%s (%.6g, rescaled)"
		}
		sums = append(sums, fmt.Sprintf(format, sum.Category, sum.Weight))
	}
	facts := []model.Fact{
		{Name: "grammar", Value: fmt.Sprintf("rules: %d, categories: %d, words: %d; it starts at %s", r.Rules, r.Categories, r.Words, g.Symbols[g.Start].Name)},
		{Name: "no rules", Value: list(r.Undefined)},
		{Name: "unproductive", Value: list(r.Unproductive)},
		{Name: "unreachable", Value: list(r.Unreachable)},
		{Name: "sum is not 1", Value: list(sums)},
	}
	fact := func(name, format string, values ...any) []model.Fact {
		return append(facts, model.Fact{Name: name, Value: fmt.Sprintf(format, values...)})
	}
	among := ""
	switch ends := float64(r.Ends); {
	case ends == 0:
		return fact("derivations", "none ends: the grammar derives nothing")
	case math.IsInf(ends, 1):
		return fact("derivations", "their weights have no finite sum")
	case math.Abs(ends-1) < 1e-9:
		facts = fact("derivations", "all end")
	case ends > 1:
		facts = fact("derivations", "their weights sum to %.9g, which is more than 1", ends)
	default:
		facts, among = fact("derivations", "end with probability %.9g; the rest of the mass is lost", ends), ", among those that end"
	}
	if math.IsInf(float64(r.Entropy), 1) {
		facts = fact("mean length", "infinite%s", among)
		return fact("entropy", "infinite%s", among)
	}
	facts = fact("mean length", "%.6g words%s", r.MeanLength, among)
	return fact("entropy", "%.6g bits a tree%s", r.Entropy, among)
}

func list(names []string) string {
	const most = 20
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], " "), len(names)-most)
	}
	return strings.Join(names, " ")
}

const (
	mostRules    = 10
	mostExamples = 10
)

// Categories lists those that have rules: phrases, then word classes, which are
// the categories that have only single words. Uses is from the grammar's report.
func Categories(g *grammar.Grammar, uses []float64) []model.Category {
	return CategoriesWith(g, uses, samplePhrases(g))
}

// CategoriesWith is Categories with the given examples of phrases, and not samples.
func CategoriesWith(g *grammar.Grammar, uses []float64, examples Examples) []model.Category {
	byParent := make([][]*grammar.Rule, len(g.Symbols))
	for i, rule := range g.Rules {
		byParent[rule.Parent] = append(byParent[rule.Parent], &g.Rules[i])
	}
	var phrases, classes []model.Category
	for symbol, rules := range byParent {
		if rules == nil {
			continue
		}
		slices.SortStableFunc(rules, func(a, b *grammar.Rule) int { return cmp.Compare(b.Weight, a.Weight) })
		category := model.Category{Label: g.Symbols[symbol].Name}
		if uses != nil {
			category.Share = uses[symbol]
		}
		category.Phrasal = slices.ContainsFunc(rules, func(rule *grammar.Rule) bool {
			return len(rule.Children) != 1 || !g.Symbols[rule.Children[0]].Terminal
		})
		if category.Phrasal {
			category.Examples = examples[category.Label]
			for _, rule := range rules[:min(len(rules), mostRules)] {
				category.Rules = append(category.Rules, model.Rule{Children: childNames(g, rule), Probability: rule.Weight})
			}
			phrases = append(phrases, category)
			continue
		}
		for _, rule := range rules[:min(len(rules), mostExamples)] {
			category.Examples = append(category.Examples, g.Symbols[rule.Children[0]].Name)
		}
		classes = append(classes, category)
	}
	return append(byShare(phrases), byShare(classes)...)
}

func childNames(g *grammar.Grammar, rule *grammar.Rule) (names []string) {
	for _, child := range rule.Children {
		name := g.Symbols[child].Name
		if g.Symbols[child].Terminal {
			name = "'" + name + "'"
		}
		names = append(names, name)
	}
	return names
}

// byShare turns uses into shares, and puts the largest first.
func byShare(categories []model.Category) []model.Category {
	total := 0.0
	for _, category := range categories {
		total += category.Share
	}
	for i := range categories {
		categories[i].Share /= cmp.Or(total, 1)
	}
	slices.SortStableFunc(categories, func(a, b model.Category) int { return cmp.Compare(b.Share, a.Share) })
	return categories
}

func samplePhrases(g *grammar.Grammar) Examples {
	const samples, longestSample = 300, 30
	examples := Examples{}
	// A grammar without sentences has no examples, and its report says why.
	if sampler, err := grammar.NewSampler(g); err == nil {
		random := rand.New(rand.NewPCG(1, 0))
		for range samples {
			examples.Add(sampler.Generate(random, longestSample))
		}
	}
	return examples
}

// Examples holds a few short phrases of each label.
type Examples map[string][]string

// Add takes phrases from a tree, which may be nil.
func (e Examples) Add(root *tree.Node) {
	const longest = 8
	words := root.Words()
	for _, bracket := range root.Brackets() {
		if known := e[bracket.Label]; len(known) < mostExamples && bracket.Len() <= longest {
			if phrase := strings.Join(words[bracket.Start:bracket.End], " "); !slices.Contains(known, phrase) {
				e[bracket.Label] = append(known, phrase)
			}
		}
	}
}
