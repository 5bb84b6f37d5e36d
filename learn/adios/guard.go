package adios

import (
	"math"
	"slices"
)

// guard keeps apart units that cannot replace each other. A window sees only a few
// neighbours, and would put "sings" and "sing" in one class. The guard looks at all
// the places of both, for company that one keeps and the other never does.
type guard struct {
	index    *index
	profiles []*profile // by unit, made when first needed
	verdicts map[[2]int32]bool
	scratch  []int64
}

// A view is one thing to note about a place: the unit at an offset, or at two.
var views = [...][2]int{{-1, 0}, {1, 0}, {-1, 1}, {-2, 0}, {2, 0}, {-3, 0}, {3, 0}, {-4, 0}, {4, 0}}

const (
	farthest   = 4    // of the views' offsets
	mostPlaces = 1000 // the sample taken of a unit's places
)

// profile is the company that a unit keeps.
type profile struct {
	places  float64
	tallies [len(views)][]tally // in rising order of what was seen; made when first needed
}

type tally struct {
	seen  int64
	count float64
}

func newGuard(x *index) *guard {
	return &guard{index: x, profiles: make([]*profile, len(x.starts)), verdicts: map[[2]int32]bool{}}
}

// company tallies one view of a sample of a unit's places, and says how many those are.
func (g *guard) company(u int32, view int) (tallies []tally, sampled float64) {
	if g.profiles[u] == nil {
		g.profiles[u] = new(profile)
	}
	p := g.profiles[u]
	if p.tallies[view] == nil {
		seen, places := g.scratch[:0], g.index.places(u)
		for i, step := 0, sampleStep(len(places), mostPlaces); i < len(places); i += step {
			seen = append(seen, g.neighbour(places[i], views[view][0])<<32|g.neighbour(places[i], views[view][1]))
		}
		slices.Sort(seen)
		for i, company := range seen {
			if i == 0 || company != seen[i-1] {
				p.tallies[view] = append(p.tallies[view], tally{seen: company})
			}
			p.tallies[view][len(p.tallies[view])-1].count++
		}
		p.places, g.scratch = float64(len(seen)), seen
	}
	return p.tallies[view], p.places
}

// neighbour is the unit at an offset, or the boundary if the path ends before it or
// the offset is 0.
func (g *guard) neighbour(place int32, offset int) int64 {
	step, u := max(-1, min(offset, 1)), int32(boundary)
	for i := step; i != 0 && i != offset+step; i += step {
		if u = g.index.text[int(place)+i]; u == boundary {
			break
		}
	}
	return int64(u)
}

// compare visits the counts of each thing that either unit has in a view.
func (g *guard) compare(u, v int32, view int, visit func(ofU, ofV float64)) {
	a, _ := g.company(u, view)
	b, _ := g.company(v, view)
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].seen < b[0].seen:
			visit(a[0].count, 0)
			a = a[1:]
		case len(a) == 0 || b[0].seen < a[0].seen:
			visit(0, b[0].count)
			b = b[1:]
		default:
			visit(a[0].count, b[0].count)
			a, b = a[1:], b[1:]
		}
	}
}

func (g *guard) sampled(u int32) float64 {
	_, places := g.company(u, 0)
	return places
}

// admits reports whether chance can explain the gaps in the company of two units.
func (g *guard) admits(u, v int32) bool {
	pair := [2]int32{min(u, v), max(u, v)}
	verdict, found := g.verdicts[pair]
	if !found {
		verdict = true
		for view := 0; view < len(views) && verdict; view++ {
			var test gapTest
			test.weigh(g.sampled(pair[0]), g.sampled(pair[1]))
			g.compare(pair[0], pair[1], view, test.add)
			verdict = test.passes()
		}
		g.verdicts[pair] = verdict
	}
	return verdict
}

// gapTest asks whether two samples allow the same things. It minds gaps, where one
// sample has a thing and the other has not, and no other difference in frequency:
// only a gap lets a join of the two generate what the source would not.
//
// If the samples are alike, all n cases of a thing fall to the one with share p of
// the data with probability pⁿ. The test sums the surprise, -n log p, of the gaps.
type gapTest struct {
	shares, surprises [2]float64 // of one case, in each sample
	excess, variance  float64    // of the sum, over its mean
	worst             float64
}

// weigh gives the sizes of the samples that add will compare.
func (t *gapTest) weigh(a, b float64) {
	t.shares = [2]float64{a / (a + b), b / (a + b)}
	t.surprises = [2]float64{-math.Log(t.shares[0]), -math.Log(t.shares[1])}
}

// add takes the counts of one thing in the two samples.
func (t *gapTest) add(a, b float64) {
	for side, other := range [2]float64{b, a} {
		surprise, chance := (a+b)*t.surprises[side], t.shares[side]
		if other == 0 {
			t.excess, t.worst = t.excess+surprise, max(t.worst, surprise)
		}
		if surprise > 20 {
			continue // too unlikely to move the mean
		}
		if a+b > 1 {
			chance = math.Exp(-surprise)
		}
		t.excess -= surprise * chance
		t.variance += surprise * surprise * chance * (1 - chance)
	}
}

func (t *gapTest) passes() bool {
	const worstGap, deviations, slack = 8, 2.5, 1.5
	return t.worst < worstGap && t.excess < deviations*math.Sqrt(t.variance)+slack
}
