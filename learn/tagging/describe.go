package tagging

import (
	"cmp"
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

// Shares gives each tag its share of the text's tokens. One that the text lacks counts once.
func (t *Tagger) Shares() []float64 {
	shares := make([]float64, t.Count())
	for word, count := range t.lexicon.Counts {
		shares[t.TagOf(int32(word))] += float64(count)
	}
	var total float64
	for tag := range shares {
		shares[tag] = max(shares[tag], 1)
		total += shares[tag]
	}
	for tag := range shares {
		shares[tag] /= total
	}
	return shares
}

// Categories presents the tags that words have by their commonest words. Rules may be nil.
func (t *Tagger) Categories(rules func(tag int32) []model.Rule) []model.Category {
	const examples = 30
	categories := make([]model.Category, t.Count())
	for tag, share := range t.Shares() {
		categories[tag] = model.Category{Label: t.Name(int32(tag)), Share: share}
		if rules != nil {
			categories[tag].Rules = rules(int32(tag))
		}
	}
	for word, token := range t.look(t.lexicon.Words) {
		if c := &categories[t.TagOf(int32(word))]; !token.Punctuation && len(c.Examples) < examples {
			c.Examples = append(c.Examples, t.lexicon.Words[word])
		}
	}
	slices.SortStableFunc(categories, func(a, b model.Category) int { return cmp.Compare(b.Share, a.Share) })
	return slices.DeleteFunc(categories, func(c model.Category) bool { return c.Examples == nil })
}
