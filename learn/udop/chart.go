package udop

import (
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/internal/lists"
)

// chart sums over the derivations of all a sentence's binary trees. With one symbol
// there is no PCFG to prune by, so a cell holds just the pieces that match there.
type chart struct {
	words    []int32
	frontier int
	// For each cell, where its states with 1, 2... words and sites begin, and where the
	// last end. The first state is the site.
	bounds  [][MaxFrontier + 1]int32
	order   []filled
	states  []state
	edges   []edge
	stateOf []int32 // of each piece, if that state is in the cell at hand and has the piece

	own      tsg.Tally // the sentence's pieces, when they are counted
	counting bool      // no piece without weight is part of one with it, so it needs no edges
}

type state struct {
	piece                  int32
	weight, value, adjoint float64
}

type edge struct{ parent, left, right int32 }

// filled is a cell that is not empty.
type filled struct {
	start, end         int
	factor             float64
	firstEdge, endEdge int
}

// source numbers and weighs a piece, if it has it.
type source func(tsg.Piece) (number int32, weight float64, found bool)

// unlisted is the piece of a word that the source lacks.
const unlisted = -2

func (c *chart) cell(start, end int) *[MaxFrontier + 1]int32 { return &c.bounds[end*(end-1)/2+start] }

// mostMatches bounds the ways in which fragments can lie over one sentence.
const mostMatches = 500_000

// frontierFor lowers a limit on words and sites until a sentence can afford it.
func frontierFor(words, limit int) int {
	for ; limit > 2; limit-- {
		matches := binaryTrees(limit)
		for i := range limit + 1 {
			matches *= float64(max(0, words+1-i)) / float64(i+1)
		}
		if matches <= mostMatches {
			break
		}
	}
	return limit
}

// binaryTrees counts those over so many words: a Catalan number.
func binaryTrees(words int) float64 {
	trees := 1.0
	for i := 1; i < words; i++ {
		trees = trees * float64(4*i-2) / float64(i+1)
	}
	return trees
}

// fill computes inside and outside scores. A tree's weight is multiplied by the factor
// of each of its spans, which is one if factors is nil.
func (c *chart) fill(words []int32, factors *span.Table, frontier int, pieces source) {
	n := len(words)
	c.words, c.frontier = words, frontierFor(n, frontier)
	c.bounds = lists.Zeroed(c.bounds, n*(n+1)/2)
	c.order, c.states, c.edges = c.order[:0], c.states[:0], c.edges[:0]
	for end := 1; end <= n; end++ {
		c.addWord(end-1, pieces)
		for start := end - 2; start >= 0; start-- {
			if factors == nil {
				c.addPhrase(start, end, 1, pieces)
			} else if factor := factors.From(start)[end]; factor > 0 {
				c.addPhrase(start, end, float64(factor), pieces)
			}
		}
	}
	root := &c.states[c.cell(0, n)[0]]
	root.adjoint = 1 / root.value
	for _, cell := range slices.Backward(c.order) {
		site, own := c.statesOf(cell)
		for i := range own {
			own[i].adjoint += site.adjoint * own[i].weight
		}
		for _, e := range c.edges[cell.firstEdge:cell.endEdge] {
			if adjoint := cell.factor * c.states[e.parent].adjoint; adjoint > 0 {
				left, right := &c.states[e.left], &c.states[e.right]
				left.adjoint += adjoint * right.value
				right.adjoint += adjoint * left.value
			}
		}
	}
}

func (c *chart) statesOf(cell filled) (site *state, pieces []state) {
	bounds := c.cell(cell.start, cell.end)
	return &c.states[bounds[0]], c.states[bounds[0]+1 : bounds[c.frontier]]
}

// addWord divides by the word's weight, which every tree shares, to keep sums in range.
func (c *chart) addWord(position int, pieces source) {
	word := state{piece: unlisted, weight: 1, value: 1}
	if number, weight, found := pieces(wordPiece(c.words[position])); found && weight > 0 {
		word = state{piece: number, weight: weight, value: 1 / weight}
	}
	bounds := c.cell(position, position+1)
	bounds[0] = int32(len(c.states))
	c.states, c.order = append(c.states, state{piece: tsg.Site, value: 1}, word), append(c.order, filled{start: position, end: position + 1})
	for size := 1; size <= c.frontier; size++ {
		bounds[size] = int32(len(c.states))
	}
}

func (c *chart) addPhrase(start, end int, factor float64, pieces source) {
	bounds, cell := c.cell(start, end), filled{start: start, end: end, factor: factor, firstEdge: len(c.edges)}
	site := int32(len(c.states))
	bounds[0], bounds[1], c.states = site, site+1, append(c.states, state{piece: tsg.Site})
	for size := 2; size <= c.frontier; size++ {
		for split := start + 1; split < end; split++ {
			lefts, rights := c.cell(start, split), c.cell(split, end)
			for leftSize := 1; leftSize < size; leftSize++ {
				for left := lefts[leftSize-1]; left < lefts[leftSize]; left++ {
					for right := rights[size-leftSize-1]; right < rights[size-leftSize]; right++ {
						c.addEdge(site, left, right, factor, pieces)
					}
				}
			}
		}
		bounds[size] = int32(len(c.states))
	}
	for _, own := range c.states[site+1:] {
		c.states[site].value += own.weight * own.value
	}
	cell.endEdge = len(c.edges)
	c.order = append(c.order, cell)
}

func (c *chart) addEdge(site, left, right int32, factor float64, pieces source) {
	piece := tsg.Piece{Rule: phraseRule, Children: [2]int32{c.states[left].piece, c.states[right].piece}}
	number, weight, found := pieces(piece)
	if !found {
		return
	}
	if missing := int(number) + 1 - len(c.stateOf); missing > 0 {
		c.stateOf = append(c.stateOf, make([]int32, missing)...)
	}
	parent := c.stateOf[number]
	if parent <= site || int(parent) >= len(c.states) || c.states[parent].piece != number {
		parent = int32(len(c.states))
		c.stateOf[number], c.states = parent, append(c.states, state{piece: number, weight: weight})
	}
	c.states[parent].value += factor * c.states[left].value * c.states[right].value
	if !c.counting || weight > 0 {
		c.edges = append(c.edges, edge{parent, left, right})
	}
}

// posteriors gives the probability of each span under a grammar.
func (c *chart) posteriors(words []int32, factors *span.Table, frontier int, pieces source) *span.Table {
	c.counting = false
	c.fill(words, factors, frontier, pieces)
	posteriors := span.NewTable(len(words))
	for _, cell := range c.order {
		_, own := c.statesOf(cell)
		sum := 0.0
		for _, s := range own {
			sum += s.value * s.adjoint
		}
		posteriors.From(cell.start)[cell.end] = float32(sum)
	}
	return posteriors
}

// count sets c.own to how often each fragment occurs in so many trees of a sentence,
// if trees are as likely as the products of their spans' factors.
func (c *chart) count(words []int32, factors *span.Table, frontier int, trees float64) {
	c.own.Reset()
	c.counting = true
	// Only single rules have weight, so the sites' scores are those of the trees.
	c.fill(words, factors, frontier, func(piece tsg.Piece) (number int32, weight float64, found bool) {
		if piece.Rule == wordRule || piece == phrasePiece {
			weight = 1
		}
		return c.own.Count(piece, 0), weight, true
	})
	for _, cell := range c.order {
		site, own := c.statesOf(cell)
		for _, s := range own {
			c.own.Counts[s.piece] += trees * site.adjoint * s.value
		}
	}
}
