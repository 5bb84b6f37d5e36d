package neural

import "github.com/espalier-nlp/espalier/internal/forecast"

// Forecast gives the prefix probabilities of the grammar that Score uses.
func (m *member) Forecast(tokens []string) forecast.Forecast {
	s := m.borrow(tokens)
	defer sentences.Put(s)
	prefixes := s.chart.Prefixes(m.engine, s.symbols)
	return forecast.Forecast{Lexicon: m.lexicon, Tokens: tokens, Words: s.tokens, LogProbs: prefixes.LogProbs, Next: prefixes.Next}
}

// FoldsCase reports whether "The" and "the" are one word.
func (m *member) FoldsCase() bool { return !m.lexicon.KeepCase }
