package ccm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/learn/dmv"
	"github.com/espalier-nlp/espalier/model"
)

// Describe lists the yields that are most often constituents, and then the tags.
func (m *Model) Describe() model.Description {
	const yieldsShown = 100
	description := model.Description{Categories: m.Categories(nil)}
	if len(m.heads) > 0 {
		description = dmv.NewGrammar(dmv.Layout(m.tags), dmv.Form{}, m.heads).Describe(m.Tagger)
	}
	description.Facts = append(description.Facts, model.Fact{Name: "yields", Value: strconv.Itoa(m.yields.Len())})

	var phrases []int32
	var total float64
	for number := range int32(m.yields.Len()) {
		if shorter, _ := m.yields.At(number); shorter != none && m.counts[m.yield(number)] > 0 {
			phrases, total = append(phrases, number), total+float64(m.counts[m.yield(number)])
		}
	}
	slices.SortStableFunc(phrases, func(a, b int32) int { return cmp.Compare(m.counts[m.yield(b)], m.counts[m.yield(a)]) })
	var categories []model.Category
	for rank, number := range phrases[:min(len(phrases), yieldsShown)] {
		categories = append(categories, model.Category{
			Label: "Y" + strconv.Itoa(rank+1), Phrasal: true, Share: float64(m.counts[m.yield(number)]) / total, Examples: []string{m.spell(number)},
		})
	}
	description.Categories = append(categories, description.Categories...)
	return description
}

func (m *Model) spell(yield int32) string {
	var names []string
	for yield != none {
		var tag int32
		yield, tag = m.yields.At(yield)
		names = append(names, m.Name(tag))
	}
	slices.Reverse(names)
	return strings.Join(names, " ")
}
