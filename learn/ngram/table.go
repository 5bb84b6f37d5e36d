package ngram

import (
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// Table is an interpolated n-gram model over the symbols from 0 up to End. It
// is safe for concurrent use.
//
// It is a trie in flat arrays: the n-grams of each order are sorted, so those
// that extend one history lie together. The probability of a symbol is its
// share after the history, plus the history's backoff times its probability
// after the history without its first symbol.
type Table struct {
	// Level n has the n-grams. Level 0 is the empty history, and level 1 has
	// every symbol, then End.
	levels []level
}

type level struct {
	symbols []int32   // the last of each n-gram
	shares  []float32 // its discounted count, over the count of its history

	// The top level lacks these. The extensions of n-gram i are those of the
	// next level from first[i] up to first[i+1].
	backoffs []float32
	first    []int32

	discounts [3]float64 // taken from counts of 1, 2, and 3 or more
}

// Order is the most symbols in an n-gram.
func (t *Table) Order() int { return len(t.levels) - 1 }

// End is the symbol that ends every sequence, one more than the largest other.
// In a history it stands for the start.
func (t *Table) End() int32 { return int32(len(t.levels[1].symbols) - 1) }

// History is what a Table keeps of the symbols so far.
type History struct {
	ngrams [MaxOrder]int32 // the last n symbols, as an index in level n
	known  int             // how many of those the table has
}

// Start is the history before a sequence's first symbol.
func (t *Table) Start() History {
	return History{ngrams: [MaxOrder]int32{1: t.End()}, known: min(2, t.Order())}
}

// After is the history of just these symbols, whatever came before them.
func (t *Table) After(symbols ...int32) History {
	history := History{known: 1}
	for _, symbol := range symbols {
		t.Advance(&history, symbol)
	}
	return history
}

// extensions bounds, in level n+1, the n-grams that begin with the last n
// symbols of h.
func (t *Table) extensions(h *History, n int) (first, end int32) {
	return t.levels[n].first[h.ngrams[n]], t.levels[n].first[h.ngrams[n]+1]
}

// Advance returns the probability of a symbol after h, and adds it to h.
func (t *Table) Advance(h *History, symbol int32) float64 {
	probability, next := 1/float64(t.End()+1), History{known: 1}
	for n := range h.known {
		probability *= float64(t.levels[n].backoffs[h.ngrams[n]])
		if next.known <= n {
			continue // no n-gram is present without its suffix
		}
		at, found := symbol, true
		if n > 0 {
			first, end := t.extensions(h, n)
			offset, present := slices.BinarySearch(t.levels[n+1].symbols[first:end], symbol)
			at, found = first+int32(offset), present
		}
		if !found {
			continue
		}
		probability += float64(t.levels[n+1].shares[at])
		if n+1 < t.Order() {
			next.ngrams[n+1], next.known = at, n+2
		}
	}
	*h = next
	return probability
}

// Distribution sets probabilities, of length End+1, to those of each symbol
// after h.
func (t *Table) Distribution(h *History, probabilities []float32) {
	clear(probabilities)
	left := float32(1)
	for n := h.known - 1; n > 0; n-- {
		extended := &t.levels[n+1]
		for at, end := t.extensions(h, n); at < end; at++ {
			probabilities[extended.symbols[at]] += left * extended.shares[at]
		}
		left *= t.levels[n].backoffs[h.ngrams[n]]
	}
	simd.AddScaled(probabilities, t.levels[1].shares, left)
	uniform := left * t.levels[0].backoffs[0] / float32(len(probabilities))
	for symbol := range probabilities {
		probabilities[symbol] += uniform
	}
}

// Sample draws the symbol after h.
func (t *Table) Sample(h *History, random *rand.Rand) int32 {
	for n := h.known - 1; n >= 0; n-- {
		left, extended := random.Float64(), &t.levels[n+1]
		for at, end := t.extensions(h, n); at < end; at++ {
			if left -= float64(extended.shares[at]); left < 0 {
				return extended.symbols[at]
			}
		}
	}
	return random.Int32N(t.End() + 1)
}
