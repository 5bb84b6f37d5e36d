package ngram

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

const examplesShown = 8

// Describe gives the size and discounts of each order. Its categories are the
// classes of rare words.
func (m *Model) Describe() model.Description {
	words := m.lexicon
	description := model.Description{Facts: []model.Fact{
		{Name: "order", Value: fmt.Sprintf("%d, with interpolated modified Kneser-Ney smoothing", m.table.Order())},
		{Name: "words", Value: fmt.Sprintf("%d, of which the %d met once share classes", len(words.Words), len(words.Words)-words.Common)},
	}}
	for n, ngrams := range m.table.levels[1:] {
		d := ngrams.discounts
		description.Facts = append(description.Facts, model.Fact{
			Name: fmt.Sprintf("%d-grams", n+1), Value: fmt.Sprintf("%d, with discounts %.2f, %.2f and %.2f", len(ngrams.symbols), d[0], d[1], d[2]),
		})
	}

	tokens := 0
	for _, count := range words.Counts {
		tokens += count
	}
	for class, name := range words.Classes {
		symbol := words.Common + class
		category := model.Category{Label: name, Share: float64(words.Count(symbol)) / float64(tokens)}
		members := words.Members(symbol)
		for _, word := range members[:min(len(members), examplesShown)] {
			category.Examples = append(category.Examples, words.Words[word])
		}
		if len(members) > 0 {
			description.Categories = append(description.Categories, category)
		}
	}
	slices.SortStableFunc(description.Categories, func(a, b model.Category) int { return cmp.Compare(b.Share, a.Share) })
	return description
}
