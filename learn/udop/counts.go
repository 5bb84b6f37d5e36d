package udop

import (
	"slices"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/tree"
)

// Every node has the one label X.
const phrase = 1

const startRule, phraseRule, wordRule = 0, 1, 2

var (
	symbols = []tsg.Symbol{tsg.Start: {Hidden: true}, phrase: {Label: tree.Placeholder, Coarse: phrase}}
	rules   = []tsg.Rule{
		startRule:  {Parent: tsg.Start, Left: phrase, Right: tsg.None},
		phraseRule: {Parent: phrase, Left: phrase, Right: phrase},
		wordRule:   {Parent: phrase, Left: tsg.None, Right: tsg.None},
	}
	startPiece  = tsg.Piece{Rule: startRule, Children: [2]int32{tsg.Site, tsg.Site}}
	phrasePiece = tsg.Piece{Rule: phraseRule, Children: [2]int32{tsg.Site, tsg.Site}}
)

func wordPiece(word int32) tsg.Piece {
	return tsg.Piece{Rule: wordRule, Children: [2]int32{word, tsg.Site}}
}

// counts are a grammar in the making, weighed by relative frequency.
type counts struct {
	tsg.Tally
	total float64
	spare tsg.Tally // memory for thinning
}

// mostFragments bounds memory, and the time that a model takes to load.
const mostFragments = 1_000_000

func newCounts() *counts {
	const trace = 1e-12 // lets any sentence have a tree
	c := &counts{total: trace}
	c.Count(phrasePiece, trace)
	return c
}

// add takes the fragments of a sentence. When there are too many, the rarer half go.
func (c *counts) add(sentence *tsg.Tally) {
	c.Merge(rules, sentence, 0)
	for _, count := range sentence.Counts {
		c.total += count
	}
	if len(c.Pieces) > mostFragments {
		c.thin()
	}
}

func (c *counts) thin() {
	const stride = 101
	var sample []float64
	for piece := 0; piece < len(c.Counts); piece += stride {
		sample = append(sample, c.Counts[piece])
	}
	slices.Sort(sample)
	kept := c.spare
	kept.Reset()
	kept.Count(phrasePiece, 0)
	kept.Merge(rules, &c.Tally, sample[len(sample)/2])
	kept.Counts[0], c.Tally, c.spare = c.Counts[0], kept, c.Tally
}

func (c *counts) weigh(piece tsg.Piece) (number int32, weight float64, found bool) {
	if number, found = c.Find(piece); found {
		weight = c.Counts[number] / c.total
	}
	return number, weight, found
}

// grammar ends the counting.
func (c *counts) grammar() *tsg.Grammar {
	g, total := &tsg.Grammar{Symbols: symbols, Rules: rules}, 0.0
	for _, count := range c.Counts {
		total += count
	}
	for _, count := range c.Counts {
		g.Weights = append(g.Weights, count/total)
	}
	g.Pieces, g.Counts, g.Weights = append(c.Pieces, startPiece), append(c.Counts, 1), append(g.Weights, 1)
	return g
}
