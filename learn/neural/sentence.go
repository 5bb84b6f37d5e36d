package neural

import (
	"github.com/espalier-nlp/espalier/chart/dense"
	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/lexicon"
)

// sentence is one sentence and the memory to work on it, kept for the next.
type sentence struct {
	tokens  []lexicon.Token
	symbols []int32
	lexicon.Layout

	places []place
	gaps   []gapScores

	wordScores span.Table // of spans of words
	prior      span.Table // of spans of tokens
	chart      dense.Chart
}

// A span less likely than this sways neither a gradient nor the choice of a tree.
const negligible = 1e-4

func (s *sentence) set(tokens []lexicon.Token) {
	s.tokens, s.symbols = tokens, s.symbols[:0]
	for _, token := range tokens {
		s.symbols = append(s.symbols, token.Symbol)
	}
	s.Read(tokens)
	s.chart.Negligible = negligible
}

// word returns the lexicon's number for the i-th word.
func (s *sentence) word(i int) int32 { return s.tokens[s.Words[i]].Word }
