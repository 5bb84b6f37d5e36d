package neural

import (
	"math"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/tree"
)

// The prior multiplies the score of a tree by a weight for each of its phrases.
// Weights are worked out as logarithms over spans of words, in wordScores; a
// span of tokens then takes the weight of the words in it.

// What punctuation adds to the log weight of a span.
const (
	crossesPair  = -5   // it crosses a pair of brackets or quotes
	leavesClause = -1.5 // for each end away from a boundary, if it holds one
	splitsJoint  = -2   // for each end at a hyphen or a slash
)

// resetScores gives every span of words the score 0. The table has room for
// the empty span after the last word.
func (s *sentence) resetScores() { s.wordScores.Reset(len(s.Words) + 1) }

func (s *sentence) scoreGaps() {
	n := len(s.Words)
	for start := range n {
		scores, holdsBoundary := s.wordScores.From(start), false
		for end := start + 2; end <= n; end++ {
			holdsBoundary = holdsBoundary || s.Gaps[end-1] == lexicon.Boundary
			for _, gap := range [2]lexicon.Gap{s.Gaps[start], s.Gaps[end]} {
				if gap == lexicon.Joint {
					scores[end] += splitsJoint
				}
				if holdsBoundary && gap != lexicon.Boundary {
					scores[end] += leavesClause
				}
			}
		}
	}
}

func (s *sentence) scorePairs() {
	for _, pair := range s.Pairs {
		for crossing := range span.Crossing(s.WordsOf(pair), len(s.Words)) {
			s.wordScores.From(crossing.Start)[crossing.End] += crossesPair
		}
	}
}

// spreadScores turns wordScores into the prior over spans of tokens. Single
// words, and the whole sentence, are in every tree and weigh 1.
func (s *sentence) spreadScores() {
	n := len(s.Words)
	s.wordScores.From(0)[n] = 0
	s.prior.Reset(len(s.tokens))
	for start := range s.tokens {
		scores, weights := s.wordScores.From(s.WordsBefore[start]), s.prior.From(start)
		for end := start + 2; end < len(weights); end++ {
			weights[end] = scores[s.WordsBefore[end]]
		}
	}
	simd.Exp(s.prior.Values(), s.prior.Values(), 0)
}

// respectPairs sets the prior for parsing. A grammar has learned what other marks
// do, and counting them again would tie phrases to them too tightly.
func (s *sentence) respectPairs() {
	s.resetScores()
	s.scorePairs()
	s.spreadScores()
}

// steer sets the prior for training on an example, from punctuation and from evidence.
func (s *sentence) steer(e *evidence, of example, strength float32) {
	s.resetScores()
	s.scoreGaps()
	s.scorePairs()
	e.addScores(s, e.glues[of.before:], strength)
	s.spreadScores()
}

// allowOnly sets a prior that rules out every span of words but these.
func (s *sentence) allowOnly(phrases []tree.Span) {
	s.resetScores()
	for start := range s.Words {
		scores := s.wordScores.From(start)
		for end := start + 2; end < len(scores); end++ {
			scores[end] = float32(math.Inf(-1))
		}
	}
	for _, phrase := range phrases {
		s.wordScores.From(phrase.Start)[phrase.End] = 0
	}
	s.spreadScores()
}

// forbid rules out, in the prior, the spans of tokens that cross a bracket.
func (s *sentence) forbid(brackets []tree.Span) {
	for _, bracket := range brackets {
		for crossing := range span.Crossing(bracket, len(s.tokens)) {
			s.prior.From(crossing.Start)[crossing.End] = 0
		}
	}
}
