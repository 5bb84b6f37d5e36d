package dop

import (
	"cmp"
	"context"
	"slices"

	"github.com/espalier-nlp/espalier/chart/tsg"
)

// mostDiscounted is the highest count that Katz's method distrusts.
const mostDiscounted = 5

// katz returns the share of its mass that a fragment with some count keeps.
func (l *listing) katz() func(count float64) float64 {
	var types [mostDiscounted + 2]float64
	g := l.unweighted()
	for piece, count := range g.Counts {
		if count < float64(len(types)) && g.IsFree(int32(piece)) && g.Root(int32(piece)) != tsg.Start {
			types[int(count)]++
		}
	}
	return func(count float64) float64 {
		if count <= mostDiscounted {
			if kept := (count + 1) * types[int(count)+1] / (count * types[int(count)]); kept > 0 && kept <= 1 {
				return kept
			}
		}
		return 1
	}
}

// cut is a fragment in two: the bottom fills a site of the top.
type cut struct{ top, bottom int32 }

// backOff has each fragment, from the largest down, pass a part of its mass to the
// pairs that compose it (after Sima'an and Buratto 2003, "Backoff Parameter
// Estimation for the DOP Model").
func (l *listing) backOff(ctx context.Context, mass []float64, kept func(count float64) float64) ([]float64, error) {
	g := l.unweighted()
	var order []int32
	for piece := range int32(len(mass)) {
		if g.Counts[piece] > 0 && g.IsFree(piece) && kept(g.Counts[piece]) < 1 {
			order = append(order, piece)
		}
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(l.shapes[b].rules, l.shapes[a].rules), cmp.Compare(a, b))
	})
	mass, frequencies := slices.Clone(mass), shares(g, g.Counts)
	var cuts []cut
	for _, piece := range order {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		cuts = l.appendCuts(cuts[:0], g, piece)
		sum := 0.0
		for _, c := range cuts {
			sum += frequencies[c.top] * frequencies[c.bottom]
		}
		if sum == 0 {
			continue
		}
		given := mass[piece] * (1 - kept(g.Counts[piece]))
		mass[piece] -= given
		for _, c := range cuts {
			share := given * frequencies[c.top] * frequencies[c.bottom] / sum
			mass[c.top] += share
			mass[c.bottom] += share
		}
	}
	return shares(g, mass), nil
}

// appendCuts appends those whose tops are listed.
func (l *listing) appendCuts(cuts []cut, g *tsg.Grammar, piece int32) []cut {
	for side, child := range g.Parts(piece) {
		if child == tsg.Site {
			continue
		}
		end := len(cuts)
		if cuts = l.appendCuts(cuts, g, child); g.IsFree(child) {
			cuts = append(cuts, cut{tsg.Site, child})
		}
		for _, inner := range cuts[end:] {
			whole := g.Pieces[piece]
			whole.Children[side] = inner.top
			if top, found := l.fragments.Find(whole); found {
				cuts[end] = cut{top, inner.bottom}
				end++
			}
		}
		cuts = cuts[:end]
	}
	return cuts
}
