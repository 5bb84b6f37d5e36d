package tsg

import (
	"slices"

	"github.com/espalier-nlp/espalier/internal/lists"
)

// Index finds the pieces that a sentence may be able to use.
type Index struct {
	implicit bool
	// The pieces that need no word, and then those whose last required word is 0, 1...
	groups lists.Groups[int32]
}

// NewIndex files the pieces of a grammar over so many words.
func NewIndex(g *Grammar, words int) *Index {
	return &Index{implicit: g.Implicit, groups: lists.GroupNumbers(words+1, g.keys())}
}

// keys gives each piece the last in number of the words that it needs, counting from
// one. That serves best if the commonest words come first.
func (g *Grammar) keys() []int32 {
	keys := make([]int32, len(g.Pieces))
	for i, piece := range g.Pieces {
		if g.Rules[piece.Rule].Lexical() {
			keys[i] = piece.Children[0] + 1
		}
		for _, child := range g.Parts(int32(i)) {
			if child != Site && !g.Implicit {
				keys[i] = max(keys[i], keys[child])
			}
		}
	}
	return keys
}

// filingOrder lists the pieces, each after its parts, so that those which a sentence
// needs lie together. Fetching them would otherwise take longer than parsing.
func (g *Grammar) filingOrder() []int32 {
	keys := make([]int32, len(g.Pieces))
	if !g.Implicit {
		keys = g.keys()
	}
	return lists.GroupNumbers(int(slices.Max(append(keys, 0)))+1, keys).Members
}

// For lists the pieces for some words, each piece after its parts. Words below zero
// are unknown.
func (x *Index) For(words []int32) (needed [][]int32) {
	for _, word := range distinct(words) {
		if word >= 0 {
			needed = append(needed, x.groups.Of(word+1))
		}
	}
	if x.implicit {
		return append(needed, x.groups.Of(0))
	}
	return append([][]int32{x.groups.Of(0)}, needed...)
}

func distinct(numbers []int32) []int32 {
	return slices.Compact(slices.Sorted(slices.Values(numbers)))
}
