// Package tsg parses with tree-substitution grammars, whose fragments are listed
// or are all those of a treebank.
//
// A [Guide] prunes a sentence to a [Forest] of anchored rules. A [Chart] then keeps
// what the sentence can use of the [Grammar], and walks the forest with a vector for
// each item: one number for each piece of a fragment that could stand there.
package tsg

import (
	"errors"
	"math"
)

// None is a child that a rule lacks, and Site is one that a piece leaves open.
const (
	None = -1
	Site = -1
)

// Start is the symbol over every sentence. Its rules are unary, and the child of
// each of its pieces is a site.
const Start = 0

// Symbol is a category of a binarised treebank.
type Symbol struct {
	Label   string `json:"label,omitzero"`
	Context string `json:"context,omitzero"` // what else it remembers, as in ^S/DT
	Hidden  bool   `json:"hidden,omitzero"`  // trees have its children in its place
	// Bound makes it a part of its parent's rule, where no fragment starts or ends.
	Bound bool `json:"bound,omitzero"`
	// Coarse is its number in the guide's first pass, where contexts are forgotten.
	Coarse int32 `json:"coarse"`
}

// Rule rewrites a symbol as two, as Left alone, or with neither as a word.
type Rule struct{ Parent, Left, Right int32 }

// Lexical reports whether the rule gives a word.
func (r Rule) Lexical() bool { return r.Left == None }

// Arity is the number of symbols that the rule gives.
func (r Rule) Arity() int {
	switch {
	case r.Left == None:
		return 0
	case r.Right == None:
		return 1
	}
	return 2
}

// Child is Left for side 0 and Right for side 1.
func (r Rule) Child(side int) int32 { return [2]int32{r.Left, r.Right}[side] }

// Piece is a rule with, under each child, an earlier piece or a Site. Under a
// lexical rule the first child is the number of a word.
type Piece struct {
	Rule     int32
	Children [2]int32
}

// Grammar is fragments that share their pieces.
type Grammar struct {
	Symbols []Symbol
	Rules   []Rule
	Pieces  []Piece
	Weights []float64 // of each piece as a fragment; zero if it is only a part of others
	Counts  []float64 // how often the treebank has each

	// Implicit lets a piece stand for every fragment that is made by cutting it
	// short, each with the piece's weight (Goodman 1996, "Efficient Algorithms for
	// Parsing the DOP Model"; Bansal and Klein 2010, "Simple, Accurate Parsing with
	// an All-Fragments Grammar").
	Implicit bool
	// Halving halves a fragment's weight for each of its nodes below the root.
	Halving bool
}

// Root is the symbol at the top of a piece.
func (g *Grammar) Root(piece int32) int32 { return g.Rules[g.Pieces[piece].Rule].Parent }

// Parts are the children of a piece, which a word is not.
func (g *Grammar) Parts(piece int32) []int32 {
	p := &g.Pieces[piece]
	return p.Children[:g.Rules[p.Rule].Arity()]
}

// IsFree reports whether a fragment may start or end at the top of a piece.
func (g *Grammar) IsFree(piece int32) bool { return !g.Symbols[g.Root(piece)].Bound }

// FreeChildren counts the children of a rule at which a fragment could end.
func (g *Grammar) FreeChildren(rule Rule) (count int) {
	for side := range rule.Arity() {
		if !g.Symbols[rule.Child(side)].Bound {
			count++
		}
	}
	return count
}

// ErrDamaged says that the parts of a grammar do not fit one another.
var ErrDamaged = errors.New("the fragments and their rules do not fit one another")

// IsWeight reports whether a number is finite and not negative.
func IsWeight(number float64) bool { return number >= 0 && number <= math.MaxFloat64 }

// check refuses a grammar that would make a chart fail, given the number of words.
func (g *Grammar) check(words int) error {
	within := func(n int32, low, end int) bool { return int(n) >= low && int(n) < end }
	symbols := len(g.Symbols)
	ok := symbols > 0 && len(g.Weights) == len(g.Pieces) && len(g.Counts) == len(g.Pieces)
	for i, symbol := range g.Symbols {
		ok = ok && within(symbol.Coarse, 0, symbols) && (i == Start) == (symbol.Coarse == Start)
	}
	for _, rule := range g.Rules {
		ok = ok && within(rule.Parent, 0, symbols) && within(rule.Left, None, symbols) && within(rule.Right, None, symbols) &&
			(rule.Left != None || rule.Right == None) && rule.Left != Start && rule.Right != Start &&
			(rule.Parent != Start || rule.Arity() == 1)
	}
	for i := 0; ok && i < len(g.Pieces); i++ {
		piece := g.Pieces[i]
		if !within(piece.Rule, 0, len(g.Rules)) || !IsWeight(g.Weights[i]) || !IsWeight(g.Counts[i]) {
			return ErrDamaged
		}
		rule := g.Rules[piece.Rule]
		ok = (!rule.Lexical() || within(piece.Children[0], 0, words)) && (rule.Arity() == 2 || piece.Children[1] == Site)
		for side, child := range g.Parts(int32(i)) {
			ok = ok && within(child, Site, i) && (child == Site || g.Root(child) == rule.Child(side))
		}
	}
	if !ok {
		return ErrDamaged
	}
	return nil
}
