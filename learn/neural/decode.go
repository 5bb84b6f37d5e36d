package neural

import (
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Decode finds the binary tree over the words that collects the most
// posterior, labels it, and hangs the punctuation in it.
func (m *member) Decode(tokens []string, posteriors *span.Table) *tree.Node {
	s := m.borrow(tokens)
	defer sentences.Put(s)
	phrases := s.bestPhrases(posteriors)
	states, tagStates := m.classify(s, phrases)

	brackets := make([]tree.Bracket, len(phrases), len(phrases)+1)
	for i, extent := range s.Place(phrases) {
		brackets[i] = tree.Bracket{Label: m.label(states[i]), Span: extent}
	}
	if len(brackets) == 0 {
		brackets = append(brackets, tree.Bracket{Label: model.TopLabel, End: len(tokens)})
	}
	tags := make([]string, len(tokens))
	for i, state := range tagStates {
		tags[i] = m.label(state)
	}
	return tree.Build(tokens, tags, brackets)
}

// poolByWords sums, in wordScores, the posteriors of the spans of tokens that
// hold the same words.
func (s *sentence) poolByWords(posteriors *span.Table) {
	s.resetScores()
	s.wordScores.Pool(posteriors, s.WordsBefore)
}

// bestPhrases returns spans of words, in preorder.
func (s *sentence) bestPhrases(posteriors *span.Table) []tree.Span {
	s.poolByWords(posteriors)
	capped := span.NewTable(len(s.Words))
	for start := range s.Words {
		for end, posterior := range s.wordScores.From(start)[:len(s.Words)+1] {
			capped.From(start)[end] = min(posterior, 1)
		}
	}
	return span.Best(capped)
}

// classify finds the likeliest state of each phrase and of each token, given
// that the tree has these phrases.
func (m *member) classify(s *sentence, phrases []tree.Span) (states, tags []int) {
	s.allowOnly(phrases)
	states, tags = make([]int, len(phrases)), slices.Repeat([]int{m.engine.Phrases}, len(s.tokens))
	if math.IsInf(s.chart.Inside(m.engine, s.symbols, &s.prior), 0) {
		return states, tags
	}
	posteriors := s.chart.Outside()
	for i, phrase := range phrases {
		// The grammar may prefer the phrase with some of the marks around it.
		best := s.TokensOf(phrase)
		for start, tightEnd := best.Start, best.End; start >= 0 && s.WordsBefore[start] == phrase.Start; start-- {
			for end := tightEnd; end <= len(s.tokens) && s.WordsBefore[end] == phrase.End; end++ {
				if posteriors.From(start)[end] > posteriors.From(best.Start)[best.End] {
					best = tree.Span{Start: start, End: end}
				}
			}
		}
		states[i] = s.chart.LikeliestState(best.Start, best.End)
	}
	tagPosteriors := s.chart.Tags()
	for position := range tags {
		tags[position] += indexOfMax(tagPosteriors.Row(position))
	}
	return states, tags
}
