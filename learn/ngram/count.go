package ngram

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
)

// Limits on a Table.
const (
	MaxOrder   = 16            // enough for characters; words gain nothing past 6
	MaxSymbols = 1<<24 - 1     // a model file holds them as float32
	MaxTokens  = math.MaxInt32 // with one more for each sequence
)

// Estimate makes a Table by interpolated modified Kneser-Ney smoothing (Chen
// and Goodman 1998, "An Empirical Study of Smoothing Techniques for Language
// Modeling"), in time linear in the tokens for each order.
//
// Each sequence comes with how often it occurs, which may be a fraction: that
// is read as the chance of one more occurrence (Zhang and Chiang 2014,
// "Kneser-Ney Smoothing on Expected Counts"). Sequences may share memory.
func Estimate(ctx context.Context, sequences iter.Seq2[[]int32, float64], symbols, order int) (*Table, error) {
	switch {
	case order < 1 || order > MaxOrder:
		return nil, fmt.Errorf("an n-gram has 1 to %d words, not %d", MaxOrder, order)
	case symbols < 0 || symbols > MaxSymbols:
		return nil, fmt.Errorf("an n-gram model has at most %d different words, not %d", MaxSymbols, symbols)
	}
	c := counter{boundary: int32(symbols), tokens: []int32{int32(symbols)}}
	for sequence, weight := range sequences {
		if err := c.add(sequence, weight); err != nil {
			return nil, err
		}
	}

	t := &Table{levels: make([]level, order+1)}
	t.levels[0].first = []int32{0, c.boundary + 1}
	counts := c.countSymbols(&t.levels[1])
	for n := 1; n < order; n++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		longer := c.extend(n, &t.levels[n], &t.levels[n+1], counts)
		smooth(&t.levels[n-1], &t.levels[n], counts)
		counts = longer
	}
	smooth(&t.levels[order-1], &t.levels[order], counts)
	return t, nil
}

// counter finds the n-grams of one order after another.
type counter struct {
	boundary int32
	tokens   []int32   // the sequences, with a boundary before, between and after
	weights  []float32 // of each token's sequence; nil while all are 1

	// These are of the order in hand. A position is where an n-gram begins.
	sorted       []int32 // the positions, by n-gram
	ngrams       []int32 // the index of the n-gram at each position
	firstOpening int32   // the index of the first n-gram that starts a sequence

	spare  []int32
	halves []halves
}

// halves is an n-gram as the indices of two that are one symbol shorter.
type halves struct{ prefix, suffix int32 }

func (c *counter) add(sequence []int32, weight float64) error {
	switch {
	case !(weight >= 0 && weight <= math.MaxFloat32):
		return fmt.Errorf("a sequence cannot occur %v times", weight)
	case len(sequence) >= MaxTokens-len(c.tokens):
		return fmt.Errorf("an n-gram model learns from at most %d tokens", MaxTokens)
	case len(sequence) > 0 && (slices.Min(sequence) < 0 || slices.Max(sequence) >= c.boundary):
		return fmt.Errorf("a sequence has a symbol that is not from 0 up to %d", c.boundary)
	case weight == 0:
		return nil
	case weight != 1 && c.weights == nil:
		c.weights = slices.Repeat([]float32{1}, len(c.tokens))
	}
	c.tokens = append(append(c.tokens, sequence...), c.boundary)
	for c.weights != nil && len(c.weights) < len(c.tokens) {
		c.weights = append(c.weights, float32(weight))
	}
	return nil
}

func (c *counter) weight(position int) float32 {
	if c.weights == nil {
		return 1
	}
	return c.weights[position]
}

// sortByToken sorts positions into c.spare by their tokens, keeping ties in
// order, and makes that c.sorted.
func (c *counter) sortByToken(positions []int32) {
	next := make([]int32, c.boundary+2)
	for _, position := range positions {
		next[c.tokens[position]+1]++
	}
	accumulate(next)
	c.sorted, c.spare = c.spare[:len(positions)], positions[:cap(positions)]
	for _, position := range positions {
		token := c.tokens[position]
		c.sorted[next[token]] = position
		next[token]++
	}
}

func accumulate(counts []int32) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

func (c *counter) countSymbols(unigrams *level) []count {
	counts := make([]count, c.boundary+1)
	for symbol := range c.boundary + 1 {
		unigrams.symbols = append(unigrams.symbols, symbol)
	}
	positions := make([]int32, len(c.tokens))
	for position := 1; position < len(positions); position++ {
		positions[position] = int32(position)
		counts[c.tokens[position]].add(c.weight(position))
	}
	c.ngrams, c.spare = slices.Clone(c.tokens), make([]int32, len(c.tokens))
	c.halves, c.firstOpening = make([]halves, len(c.tokens)), c.boundary
	c.sortByToken(positions)
	return counts
}

// extend goes from order n to n+1, and returns the counts of the longer
// n-grams. It turns the counts of the shorter into the number of different
// symbols before each, except where one starts a sequence.
func (c *counter) extend(n int, shorter, longer *level, shorterCounts []count) []count {
	// One step to the left and a stable sort keep the positions sorted.
	positions := c.sorted[:0]
	for _, position := range c.sorted {
		if position > 0 && (n == 1 || c.tokens[position] != c.boundary) {
			positions = append(positions, position-1)
		}
	}
	c.sortByToken(positions)

	// Each loop that reads or writes at random does nothing else, so that its
	// cache misses overlap.
	c.halves = c.halves[:len(c.sorted)]
	for i, position := range c.sorted {
		c.halves[i] = halves{c.ngrams[position], c.ngrams[position+1]}
	}
	found := 0
	for i, position := range c.sorted {
		if i == 0 || c.halves[i] != c.halves[found-1] {
			c.halves[found] = c.halves[i]
			found++
		}
		c.ngrams[position], c.spare[i] = int32(found-1), int32(found-1)
	}
	counts := make([]count, found)
	for i, position := range c.sorted {
		counts[c.spare[i]].add(c.weight(int(position) + 1))
	}

	longer.symbols, shorter.first = make([]int32, found), make([]int32, len(shorterCounts)+1)
	for ngram, parts := range c.halves[:found] {
		longer.symbols[ngram] = shorter.symbols[parts.suffix]
		shorter.first[parts.prefix+1]++
	}
	accumulate(shorter.first)

	// The boundary is the largest symbol, so n-grams that begin with it come last.
	if n == 1 {
		clear(shorterCounts)
	} else {
		clear(shorterCounts[:c.firstOpening])
	}
	c.firstOpening = shorter.first[c.firstOpening]
	for ngram, parts := range c.halves[:found] {
		shorterCounts[parts.suffix].add(counts[ngram].atLeast[0])
	}
	return counts
}
