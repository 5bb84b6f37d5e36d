package chunkmerge

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/learn/internal/mdl"
)

// strategy is one order in which to take steps. Early steps stick, so that each order
// ends in another grammar.
type strategy struct {
	// A wary search takes the surest merges first, and chunks only if there are none.
	// The other kind takes what saves most.
	wary bool
	// A survey costs far more than a step, so it is followed by all the steps that have
	// this share of the merit of its best.
	share float64
}

// strategies has the quickest first.
var strategies = []strategy{
	{true, 0.5}, {true, 0.8}, {false, 0.95}, {true, 0.7}, {true, 0.9}, {false, 0.5}, {true, 0.95}, {false, 0.8},
}

// A natural text goes on offering small steps for hundreds of rounds. Once its surveys
// have read carefulSymbols, a search turns hasty, and ends with the first round that
// saves less than leastProgress of the bits.
const carefulSymbols, leastProgress = 2_000_000, 0.0005

var hasty = strategy{false, 0.05}

const (
	leastSaving = 1e-3 // more than rounding errors can
	// A step often pays only after others. Where none saves any bits, a search takes the
	// surest merge even so, and stops after this many that lead to nothing better.
	mostGambles = 6
	// Of the merges that are not expected to pay, a round tries so many.
	mostLongShots = 20
)

// shorten changes g, and returns the shortest grammar that it has come upon, even if
// ctx is cancelled. After each round it reports a guess at the share that it has done.
func (how strategy) shorten(ctx context.Context, g *mdl.Grammar, report func(share float64)) *mdl.Grammar {
	const careful = 0.2
	var s survey
	var best *mdl.Grammar
	for gambles := 0; s.symbolsRead < carefulSymbols; report(careful * min(float64(s.symbolsRead)/carefulSymbols, 1)) {
		merges, chunks := s.take(g)
		if how.advance(ctx, g, merges, chunks) {
			continue
		}
		if best == nil || g.Bits() < best.Bits()-leastSaving {
			best, gambles = g.Clone(), 0
		}
		if gambles++; gambles > mostGambles || len(merges) == 0 || ctx.Err() != nil {
			return best
		}
		g.TryUnion(slices.MaxFunc(merges, func(a, b step) int { return cmp.Compare(a.sureness(), b.sureness()) }).sequences...)
		g.Commit()
	}
	for before := math.Inf(1); g.Bits() < (1-leastProgress)*before && ctx.Err() == nil; {
		before = g.Bits()
		merges, chunks := s.take(g)
		hasty.advance(ctx, g, merges, chunks)
		report(careful + (1-careful)*math.Sqrt(leastProgress/max(1-g.Bits()/before, leastProgress)))
	}
	if best != nil && best.Bits() < g.Bits() {
		return best
	}
	return g
}

// advance takes one round's steps, and reports whether another round may find more.
func (how strategy) advance(ctx context.Context, g *mdl.Grammar, merges, chunks []step) (took bool) {
	if how.wary {
		took = how.takeBest(ctx, g, merges, step.sureness) || how.takeBest(ctx, g, chunks, step.profit)
	} else {
		took = how.takeBest(ctx, g, slices.Concat(merges, chunks), step.profit)
	}
	return ctx.Err() == nil && (unchunk(g) || took)
}

// sureness is what a merge gains for each bit that it costs, drawn towards 1 where
// both are small. It is highest for sequences that differ in nothing but spelling.
func (s step) sureness() float64 {
	const doubt = 50 // bits
	return (s.gain + doubt) / (max(s.cost, 0) + doubt)
}

// profit favours merges, since a chunk hides its parts from them.
func (s step) profit() float64 {
	const mergeWeight = 4
	if s.isChunk() {
		return s.gain
	}
	return mergeWeight * (s.gain - s.cost)
}

func (s step) isChunk() bool { return len(s.sequences) == 1 }

// takeBest takes the steps of highest merit that do save bits, but for those whose
// symbols an earlier merge has changed.
func (how strategy) takeBest(ctx context.Context, g *mdl.Grammar, steps []step, merit func(step) float64) (took bool) {
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(merit(b), merit(a)) })
	changed, least, longShots := map[int32]bool{}, 0.0, 0
	for _, step := range steps {
		if merit(step) < least || longShots == mostLongShots || ctx.Err() != nil {
			break
		}
		symbols := slices.Concat(step.sequences...)
		if slices.ContainsFunc(symbols, func(symbol int32) bool { return changed[symbol] }) {
			continue
		}
		if step.gain < step.cost {
			longShots++
		}
		// Earlier chunks may have taken most of this one's places.
		if saved := g.TryUnion(step.sequences...); saved < leastSaving || step.isChunk() && saved < least/2 {
			continue
		}
		g.Commit()
		if !took {
			took, least = true, how.share*merit(step)
		}
		for _, symbol := range symbols {
			changed[symbol] = !step.isChunk()
		}
	}
	return took
}

// unchunk writes out the chunks that no longer pay for their rules.
func unchunk(g *mdl.Grammar) (took bool) {
	uses := make([]int, g.Symbols())
	var chunks []mdl.Rule
	for rule := range g.Rules() {
		for _, child := range rule.Children {
			uses[child]++
		}
		if rule.Count == g.Total(rule.Parent) {
			chunks = append(chunks, rule)
		}
	}
	for _, chunk := range chunks {
		if pricesOf(g).chunkSaving(len(chunk.Children), uses[chunk.Parent]) < 0 && g.TryUnchunk(chunk.Parent) > leastSaving {
			g.Commit()
			took = true
		}
	}
	return took
}
