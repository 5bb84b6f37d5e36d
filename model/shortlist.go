package model

import (
	"cmp"
	"slices"
)

// Shortlist keeps the likeliest of the words offered to it, in memory that
// follows its size and not the vocabulary's. Of equals, the earlier wins.
type Shortlist struct {
	Size int // at least 1

	words []NextWord
	floor float64
}

// Admits reports whether a word of this probability could still be listed.
func (s *Shortlist) Admits(probability float64) bool { return probability > s.floor }

// Offer adds a word, and reports whether it was admitted.
func (s *Shortlist) Offer(word string, probability float64) bool {
	if !s.Admits(probability) {
		return false
	}
	if s.words = append(s.words, NextWord{word, probability}); len(s.words)/2 >= s.Size {
		s.floor = s.Words()[s.Size-1].Probability
	}
	return true
}

// Words returns the list, likeliest first.
func (s *Shortlist) Words() []NextWord {
	s.words = Likeliest(s.words, s.Size)
	return s.words
}

// Likeliest sorts words, likeliest first, and returns up to count of them.
func Likeliest(words []NextWord, count int) []NextWord {
	slices.SortStableFunc(words, func(a, b NextWord) int { return cmp.Compare(b.Probability, a.Probability) })
	return words[:min(max(count, 0), len(words))]
}
