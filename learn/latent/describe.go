package latent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Describe presents the treebank's own labels and rules, and what the first grammar
// has split them into.
func (m *Model) Describe() model.Description {
	const shownPhrases, shownTags = 8, 8
	g, substates, symbols := m.grammars[0], 0, make([]int, len(m.Symbols))
	for symbol := range symbols {
		symbols[symbol], substates = symbol, substates+g.substates[symbol]
	}
	slices.SortStableFunc(symbols, func(a, b int) int { return cmp.Compare(m.uses[b], m.uses[a]) })
	var phrases []string
	var tags []model.Fact
	for _, symbol := range symbols {
		switch label := m.Symbols[symbol].Label; {
		case m.Symbols[symbol].Link != absent && len(phrases) < shownPhrases:
			phrases = append(phrases, fmt.Sprint(label, " ", g.substates[symbol]))
		case m.isTag(int32(symbol)) && len(tags) < shownTags && !m.OverTags && !tree.IsPunctuationTag(label):
			if kinds := m.kindsOfWords(g, int32(symbol)); len(kinds) > 1 {
				tags = append(tags, model.Fact{Name: "kinds of " + label, Value: strings.Join(kinds, " · ")})
			}
		}
	}
	return model.Description{Categories: m.Categories, Growth: m.Growth, Facts: append([]model.Fact{
		{Name: "grammars", Value: fmt.Sprintf("%d; the first splits %d symbols into %d substates", m.Grammars, len(symbols), substates)},
		{Name: "networks", Value: fmt.Sprintf("%d, of %d units each way, over %d features of words", m.Networks, m.Width, len(m.Features))},
		{Name: "substates", Value: strings.Join(phrases, ", ")},
	}, tags...)}
}

// kindsOfWords gives the likeliest words of a tag's commonest substates, where they differ.
func (m *Model) kindsOfWords(g *grammar, tag int32) (kinds []string) {
	const shownKinds, shownWords = 5, 2
	type emission struct {
		word    string
		weights *simd.Block
	}
	var emissions []emission
	for word, taggings := range m.Words {
		if t := findTagging(taggings, tag); t != nil && t.rule() != ofClass {
			emissions = append(emissions, emission{m.Lexicon.Words[word], &g.tensor(t.rule()).Blocks[0]})
		}
	}
	for _, substate := range g.byShare(int(tag)) {
		slices.SortStableFunc(emissions, func(a, b emission) int { return cmp.Compare(b.weights[substate], a.weights[substate]) })
		var words []string
		for _, e := range emissions[:min(len(emissions), shownWords)] {
			words = append(words, e.word)
		}
		if kind := strings.Join(words, " "); len(kinds) < shownKinds && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
