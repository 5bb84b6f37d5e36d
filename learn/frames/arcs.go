package frames

import (
	"math"
	"slices"
)

// feature is a site with some of its parts ignored. It has one weight or, if
// perLabel, a row of them: one for each label that the site's arcs put in.
type feature struct {
	site
	perLabel bool
}

func (f feature) key() uint64 {
	if f.perLabel {
		return f.site.key() | 1<<48
	}
	return f.site.key()
}

const ignored byte = 255

// parts says what a feature heeds of a site.
type parts byte

const (
	withSide parts = 1 << iota
	withLeft
	withRight
	withLabels
)

var (
	surroundings = []parts{0, withSide, withSide | withLeft, withSide | withRight, withSide | withLeft | withRight}
	substituted  = []parts{withSide, withSide | withLeft, withSide | withRight, withLabels, withSide | withLabels}
)

func (s site) heeding(p parts, perLabel bool) feature {
	f := feature{site{s.kind, ignored, ignored, ignored, ignored, ignored}, perLabel}
	if p&withSide != 0 {
		f.side = s.side
	}
	if p&withLeft != 0 {
		f.left = s.left
	}
	if p&withRight != 0 {
		f.right = s.right
	}
	if p&withLabels != 0 {
		f.label, f.other = s.label, s.other
	}
	return f
}

func (s site) appendFeatures(features []feature) []feature {
	if s.kind == halt {
		return append(features, s.heeding(0, false), s.heeding(withLabels, false))
	}
	for i, p := range surroundings {
		features = append(features, s.heeding(p, false))
		if s.kind == insert {
			features = append(features, s.heeding(p, true))
		} else {
			features = append(features, s.heeding(p|withLabels, false))
		}
		if s.kind == substitute {
			features = append(features, s.heeding(substituted[i], true))
		}
	}
	return features
}

// commonFeatures lists those of at least a few places in the graph's frames.
func (g *graph) commonFeatures() (features []feature) {
	const leastPlaces = 3
	places := make([]int, len(g.sites))
	for _, sites := range g.frameSites {
		for _, number := range sites {
			places[number]++
		}
	}
	counts := map[feature]int{}
	var buffer []feature
	for number, s := range g.sites {
		buffer = s.appendFeatures(buffer[:0])
		for _, f := range buffer {
			if counts[f] == 0 {
				features = append(features, f)
			}
			counts[f] += places[number]
		}
	}
	return slices.DeleteFunc(features, func(f feature) bool { return f.kind != halt && counts[f] < leastPlaces })
}

func (f feature) width(labels int) int {
	if f.perLabel {
		return labels
	}
	return 1
}

// arcs gives each arc out of a vertex a probability in proportion to the
// exponential of the sum of its features' weights.
type arcs struct {
	*graph
	single, rows [][]int32 // of each site: where its features' weights begin

	factors    []float64 // the exponential of each weight
	weights    []float64 // of each arc
	siteTotals []float64
	totals     []float64 // of the arcs out of each vertex
	halts      []float64 // the probability of halting at each vertex
	moves      []float64 // that of each link
	// A first edit is not up against halting, so it is likelier by this factor. By vertex.
	boosts []float64
}

// newArcs lays out the features' weights one after another.
func newArcs(g *graph, features []feature) *arcs {
	offsets, size := make(map[uint64]int32, len(features)), 0
	for _, f := range features {
		offsets[f.key()] = int32(size)
		size += f.width(g.labels)
	}
	a := &arcs{
		graph: g, single: make([][]int32, len(g.sites)), rows: make([][]int32, len(g.sites)),
		factors: make([]float64, size), weights: make([]float64, g.firstArc[len(g.sites)]), siteTotals: make([]float64, len(g.sites)),
		totals: make([]float64, len(g.frames)), halts: make([]float64, len(g.frames)), moves: make([]float64, len(g.links)),
		boosts: make([]float64, len(g.frames)),
	}
	var buffer []feature
	single, rows := make([]int32, 0, 10*len(g.sites)), make([]int32, 0, 2*len(g.sites))
	for number, s := range g.sites {
		buffer, single, rows = s.appendFeatures(buffer[:0]), single[len(single):], rows[len(rows):]
		for _, f := range buffer {
			if offset, found := offsets[f.key()]; found && f.perLabel {
				rows = append(rows, offset)
			} else if found {
				single = append(single, offset)
			}
		}
		a.single[number], a.rows[number] = single, rows
	}
	return a
}

func (a *arcs) ofSite(values []float64, number int) []float64 {
	return values[a.firstArc[number]:a.firstArc[number+1]]
}

// weigh sets every probability from the weights of the features.
func (a *arcs) weigh(theta []float64) {
	for i, weight := range theta {
		a.factors[i] = math.Exp(weight)
	}
	for number, s := range a.sites {
		common, weights := 1.0, a.ofSite(a.weights, number)
		for _, offset := range a.single[number] {
			common *= a.factors[offset]
		}
		for label := range weights {
			weights[label] = common
		}
		for _, offset := range a.rows[number] {
			for label, factor := range a.factors[offset:][:len(weights)] {
				weights[label] *= factor
			}
		}
		if s.kind == substitute {
			weights[s.label] = 0
		}
		a.siteTotals[number] = sum(weights)
	}
	for vertex, sites := range a.frameSites {
		edits := 0.0
		for _, number := range sites[1:] {
			edits += a.siteTotals[number]
		}
		total := a.siteTotals[sites[0]] + edits
		a.totals[vertex], a.halts[vertex], a.boosts[vertex] = total, a.siteTotals[sites[0]]/total, total/edits
	}
	for i, l := range a.links {
		a.moves[i] = a.move(l)
	}
}

func (a *arcs) move(l link) float64 { return a.weights[l.arc] / a.totals[l.from] }

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

// usage is how often walks are expected to take each link, and to halt at each
// vertex by choice.
type usage struct {
	moves, halts       []float64
	arcs, sites, exits []float64 // for addGradient
}

func (a *arcs) newUsage() *usage {
	vector := func(length int) []float64 { return make([]float64, length) }
	return &usage{vector(len(a.moves)), vector(len(a.halts)), vector(len(a.weights)), vector(len(a.sites)), vector(len(a.halts))}
}

// addGradient adds, for each feature, how much more it is used than the
// probabilities of the arcs would have it.
func (a *arcs) addGradient(gradient []float64, u *usage) {
	clear(u.arcs)
	clear(u.sites)
	copy(u.exits, u.halts)
	for i, l := range a.links {
		u.arcs[l.arc] += u.moves[i]
		u.exits[l.from] += u.moves[i]
	}
	for vertex, sites := range a.frameSites {
		u.arcs[a.firstArc[sites[0]]] += u.halts[vertex]
		share := u.exits[vertex] / a.totals[vertex]
		for _, number := range sites {
			u.sites[number] += share
		}
	}
	for number, share := range u.sites {
		if share == 0 {
			continue
		}
		excess, total := a.ofSite(u.arcs, number), 0.0
		for label, weight := range a.ofSite(a.weights, number) {
			excess[label] -= share * weight
			total += excess[label]
		}
		for _, offset := range a.single[number] {
			gradient[offset] += total
		}
		for _, offset := range a.rows[number] {
			row := gradient[offset:][:len(excess)]
			for label, value := range excess {
				row[label] += value
			}
		}
	}
}
