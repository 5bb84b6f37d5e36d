package dop

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/model"
)

// limits say which fragments to list. Zero is no limit, but for the depth.
type limits struct{ depth, words, sites, count int }

// listing is the fragments of a bank, and where each occurs.
type listing struct {
	*bank
	limits limits

	fragments tsg.Tally // the count of one that is too rare ends as zero
	shapes    []shape
	found     [][]occurrence // at each subtree
}

// shape measures a piece. Bound symbols add to neither its depth nor its rules.
type shape struct{ depth, rules, words, sites int32 }

// occurrence is a piece at a subtree. Its parts are places in the lists of the
// subtree's children, or sites.
type occurrence struct {
	piece int32
	parts [2]int32
}

// maxOccurrences bounds the time and memory of a listing, to under 3 GB.
const maxOccurrences = 40_000_000

// list finds fragments level by level. One that is too rare is never extended, as
// nothing that holds it can be commoner.
func (b *bank) list(ctx context.Context, limits limits) (*listing, error) {
	l := &listing{bank: b, limits: limits, found: make([][]occurrence, len(b.Pieces))}
	var choices [2][]choice
	for depth, tried := int32(1), 0; int(depth) <= limits.depth; depth++ {
		known := len(l.shapes)
		for subtree := range int32(len(b.Pieces)) {
			for side := range choices {
				choices[side] = l.appendChoices(choices[side][:0], subtree, side)
			}
			if tried += len(choices[0]) * len(choices[1]); tried > maxOccurrences || len(l.shapes) > tsg.MaxPieces {
				return nil, fmt.Errorf("there are too many fragments of depth %d to list; lower --max-depth, or use --min-count, --max-words or --max-sites", depth)
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			l.combine(subtree, choices, depth)
		}
		if len(l.shapes) == known {
			break
		}
		for piece := known; piece < len(l.shapes) && depth > 1; piece++ {
			if l.fragments.Counts[piece] < float64(limits.count) {
				l.fragments.Counts[piece] = 0
			}
		}
	}
	return l, nil
}

// choice is what a fragment may have under one of its root's children.
type choice struct {
	piece, place int32
	shape
}

func (l *listing) appendChoices(choices []choice, subtree int32, side int) []choice {
	parts := l.Parts(subtree)
	if side >= len(parts) {
		return append(choices, choice{piece: l.Pieces[subtree].Children[side], place: tsg.Site}) // a word, or nothing
	}
	child, step := parts[side], int32(0)
	if child == tsg.Site || l.IsFree(child) {
		choices, step = append(choices, choice{piece: tsg.Site, place: tsg.Site, sites: 1}), 1
	}
	if child == tsg.Site {
		return choices
	}
	for place, o := range l.found[child] {
		if l.fragments.Counts[o.piece] > 0 {
			c := choice{o.piece, int32(place), l.shapes[o.piece]}
			if c.depth, c.rules = c.depth+step, c.rules+step-1; int(c.depth) <= l.limits.depth {
				choices = append(choices, c)
			}
		}
	}
	return choices
}

// combine adds the fragments of one depth that start at a subtree.
func (l *listing) combine(subtree int32, choices [2][]choice, depth int32) {
	rule := l.Pieces[subtree].Rule
	mostWords, mostSites := cmp.Or(l.limits.words, math.MaxInt), cmp.Or(l.limits.sites, math.MaxInt)
	for _, left := range choices[0] {
		for _, right := range choices[1] {
			s := shape{max(1, left.depth, right.depth), 1 + left.rules + right.rules, left.words + right.words, left.sites + right.sites}
			if l.Rules[rule].Lexical() {
				s.words = 1
			}
			if s.depth != depth || depth > 1 && (int(s.words) > mostWords || int(s.sites) > mostSites) {
				continue
			}
			piece := l.fragments.Count(tsg.Piece{Rule: rule, Children: [2]int32{left.piece, right.piece}}, l.Counts[subtree])
			if int(piece) == len(l.shapes) {
				l.shapes = append(l.shapes, s)
			}
			l.found[subtree] = append(l.found[subtree], occurrence{piece, [2]int32{left.place, right.place}})
		}
	}
}

// unweighted is the listed fragments as a grammar, the rare ones still among them.
func (l *listing) unweighted() *tsg.Grammar { return l.with(l.fragments.Pieces, l.fragments.Counts) }

// gather gives each fragment the sum of a number of each subtree at which it starts.
func (l *listing) gather(values []float64) []float64 {
	sums := make([]float64, len(l.shapes))
	for subtree, found := range l.found {
		for _, o := range found {
			if l.fragments.Counts[o.piece] > 0 {
				sums[o.piece] += values[subtree]
			}
		}
	}
	return sums
}

// halve halves a fragment's mass for each of its nodes below the root.
func (l *listing) halve(mass []float64) []float64 {
	for piece, s := range l.shapes {
		mass[piece] = math.Ldexp(mass[piece], -int(s.rules-1+s.sites))
	}
	return mass
}

// weights are those that the reduction has too, here over the listed fragments.
func (l *listing) weights(estimator model.Estimator) []float64 {
	g := l.unweighted()
	switch estimator {
	case model.Bonnema:
		return shares(g, l.halve(l.gather(l.Counts)))
	case model.EqualWeights:
		units := make([]float64, len(l.found))
		for subtree, found := range l.found {
			for _, o := range found {
				units[subtree] += min(1, g.Counts[o.piece])
			}
			units[subtree] = l.Counts[subtree] / units[subtree]
		}
		return shares(g, l.gather(units))
	}
	weights := shares(g, g.Counts)
	if estimator == model.BodWeights {
		nodes := sumByRoot(&l.Grammar, l.Counts)
		nodes[tsg.Start] = 1
		for piece := range weights {
			weights[piece] /= nodes[g.Root(int32(piece))]
		}
	}
	return weights
}

// grammar keeps the fragments that have weight, and their parts.
func (l *listing) grammar(weights []float64) *tsg.Grammar {
	var kept tsg.Table
	numbers := kept.Take(l.Rules, l.fragments.Pieces, func(piece int) bool { return weights[piece] > 0 })
	g := l.with(kept.Pieces, make([]float64, len(kept.Pieces)))
	g.Weights = make([]float64, len(g.Pieces))
	for piece, number := range numbers {
		if number != tsg.None {
			g.Counts[number], g.Weights[number] = l.fragments.Counts[piece], weights[piece]
		}
	}
	return g
}
