// Package span works on numbers attached to the spans of one sentence: it
// holds them and finds the tree that collects the most.
package span

import (
	"iter"
	"slices"

	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/tree"
)

// Table holds one number for each span of a sentence. The zero value is a
// table for no tokens.
type Table struct {
	tokens int
	values []float32
}

// NewTable returns a table of zeros for a sentence of so many tokens.
func NewTable(tokens int) *Table {
	t := new(Table)
	t.Reset(tokens)
	return t
}

// Reset makes t a table of zeros for so many tokens, reusing its memory.
func (t *Table) Reset(tokens int) {
	t.tokens = tokens
	t.values = lists.Zeroed(t.values, tokens*(tokens+1))
}

// Clone returns a copy of t.
func (t *Table) Clone() *Table { return &Table{t.tokens, slices.Clone(t.values)} }

// Tokens is the length of the sentence.
func (t *Table) Tokens() int { return t.tokens }

// From returns the numbers of the spans that begin at start, indexed by end.
func (t *Table) From(start int) []float32 {
	return t.values[start*(t.tokens+1):][:t.tokens+1]
}

// Values returns all the numbers, for arithmetic on whole tables of one size.
func (t *Table) Values() []float32 { return t.values }

// Pool adds the number of each span of two or more tokens to that of the words in it.
// WordsBefore says how many precede each token, and the end.
func (t *Table) Pool(tokens *Table, wordsBefore []int) {
	for start := range tokens.tokens {
		if wordsBefore[start] == t.tokens {
			return
		}
		pooled := t.From(wordsBefore[start])
		for end := start + 2; end <= tokens.tokens; end++ {
			pooled[wordsBefore[end]] += tokens.From(start)[end]
		}
	}
}

// Fill gives every span the same number.
func (t *Table) Fill(value float32) {
	for i := range t.values {
		t.values[i] = value
	}
}

// Crossing yields the spans of a sentence that cross bracket. Any part of the
// bracket beyond the sentence is ignored.
func Crossing(bracket tree.Span, tokens int) iter.Seq[tree.Span] {
	return func(yield func(tree.Span) bool) {
		for inner := max(bracket.Start+1, 1); inner < min(bracket.End, tokens); inner++ {
			for start := range bracket.Start {
				if !yield(tree.Span{Start: start, End: inner}) {
					return
				}
			}
			for end := bracket.End + 1; end <= tokens; end++ {
				if !yield(tree.Span{Start: inner, End: end}) {
					return
				}
			}
		}
	}
}
