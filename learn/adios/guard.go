package adios

import (
	"iter"
	"math"
	"slices"
)

// guard keeps apart units that cannot replace each other. A window sees only a few
// neighbours, and would put "sings" and "sing" in one class. The guard looks at all
// the places of both, for company that one keeps and the other never does.
//
// A comparison costs little more than the rarer unit has places. Most pairs have a
// rare one, so a longer text makes them little dearer.
type guard struct {
	index    *index
	profiles []*[len(views)]company // by unit; each view is made when first needed
	verdicts map[[2]int32]bool

	seen    []int64
	byCount [mostPlaces + 1]int16 // numbers of things; zero between uses
}

// A view is one thing to note about a place: the unit at an offset, or at two.
var views = [...][2]int{{-1, 0}, {1, 0}, {-1, 1}, {-2, 0}, {2, 0}, {-3, 0}, {3, 0}, {-4, 0}, {4, 0}}

// mostPlaces is the sample taken of a unit's places.
const mostPlaces = 1000

// company is what a sample of a unit's places has in one view.
type company struct {
	things []int64 // in rising order
	counts []int16 // of each
	tiers  []tier
}

// tier says how many things have some count.
type tier struct{ count, things int16 }

func newGuard(x *index) *guard {
	return &guard{index: x, profiles: make([]*[len(views)]company, len(x.starts)), verdicts: map[[2]int32]bool{}}
}

func (g *guard) company(u int32, view int) *company {
	if g.profiles[u] == nil {
		g.profiles[u] = new([len(views)]company)
	}
	c := &g.profiles[u][view]
	if c.things != nil {
		return c
	}
	seen, places := g.seen[:0], g.index.places(u)
	for i, step := 0, g.index.sampleStep(len(places), mostPlaces); i < len(places); i += step {
		seen = append(seen, g.neighbour(places[i], views[view][0])<<32|g.neighbour(places[i], views[view][1]))
	}
	slices.Sort(seen)
	c.counts = make([]int16, 0, len(seen))
	for i, thing := range seen {
		if i == 0 || thing != seen[i-1] {
			c.counts = append(c.counts, 0)
		}
		c.counts[len(c.counts)-1]++
	}
	c.things, g.seen = slices.Clone(slices.Compact(seen)), seen
	for _, count := range c.counts {
		g.byCount[count]++
	}
	for _, count := range c.counts {
		if things := g.byCount[count]; things > 0 {
			c.tiers, g.byCount[count] = append(c.tiers, tier{count, things}), 0
		}
	}
	return c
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

// against yields the count of each of c's things, and the other's count of it.
func (c *company) against(other *company) iter.Seq2[int16, int16] {
	return func(yield func(int16, int16) bool) {
		at, others := 0, other.things
		for i, thing := range c.things {
			// Galloping keeps the search short when the two are of like size.
			step := 1
			for ; at+step <= len(others) && others[at+step-1] < thing; step *= 2 {
				at += step
			}
			for step /= 2; step > 0; step /= 2 {
				if at+step <= len(others) && others[at+step-1] < thing {
					at += step
				}
			}
			count := int16(0)
			if at < len(others) && others[at] == thing {
				count = other.counts[at]
			}
			if !yield(c.counts[i], count) {
				return
			}
		}
	}
}

// sampled is the number of a unit's places that its company comes from.
func (g *guard) sampled(u int32) float64 {
	places := len(g.index.places(u))
	step := g.index.sampleStep(places, mostPlaces)
	return float64((places + step - 1) / step)
}

// admits reports whether chance can explain the gaps in the company of two units.
func (g *guard) admits(u, v int32) bool {
	if g.index.commonerFirst(u, v) < 0 {
		u, v = v, u
	}
	verdict, found := g.verdicts[[2]int32{u, v}]
	if !found {
		var test gapTest
		test.weigh(g.sampled(u), g.sampled(v))
		verdict = true
		for view := 0; view < len(views) && verdict; view++ {
			verdict = g.passes(test, g.company(u, view), g.company(v, view))
		}
		g.verdicts[[2]int32{u, v}] = verdict
	}
	return verdict
}

// passes takes the things that only the commoner unit has a tier at a time.
func (g *guard) passes(test gapTest, rarer, commoner *company) bool {
	for own, other := range rarer.against(commoner) {
		if test.add(float64(own), float64(other), 1); test.hasFailed() {
			break
		}
		g.byCount[other]++
	}
	g.byCount[0] = 0
	for _, t := range commoner.tiers {
		if alone := t.things - g.byCount[t.count]; alone > 0 && !test.hasFailed() {
			test.add(0, float64(t.count), float64(alone))
		}
		g.byCount[t.count] = 0
	}
	return test.passes()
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

// add takes the counts, in the two samples, of each of so many things.
func (t *gapTest) add(a, b, things float64) {
	for side, other := range [2]float64{b, a} {
		surprise := (a + b) * t.surprises[side]
		if other == 0 {
			t.excess, t.worst = t.excess+things*surprise, max(t.worst, surprise)
		}
		if surprise > 20 {
			continue // too unlikely to move the mean
		}
		chance := power(t.shares[side], int(a+b))
		t.excess -= things * surprise * chance
		t.variance += things * surprise * surprise * chance * (1 - chance)
	}
}

// power is several times quicker than math.Pow for the small exponents that are usual here.
func power(base float64, exponent int) float64 {
	product := 1.0
	for ; exponent > 0; exponent, base = exponent/2, base*base {
		if exponent%2 == 1 {
			product *= base
		}
	}
	return product
}

// hasFailed reports whether one gap is too much, whatever else is added.
func (t *gapTest) hasFailed() bool {
	const worstGap = 8
	return t.worst >= worstGap
}

func (t *gapTest) passes() bool {
	const deviations, slack = 2.5, 1.5
	return !t.hasFailed() && t.excess < deviations*math.Sqrt(t.variance)+slack
}
