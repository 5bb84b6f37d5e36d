package frames

import "github.com/espalier-nlp/espalier/internal/lists"

// route is the part of the graph that walks from some frames to some others can
// use. A walk makes one edit or two, and must halt at a frame that is not
// listed, so no probability is lost.
type route struct {
	sources, targets []int32 // vertices
	first, second    []int32 // the links that can be the first edit, and the second
}

// planner finds routes.
type planner struct {
	*graph
	outOf          lists.Groups[int32] // links, by source
	wanted, passed []bool              // by vertex; all false between calls
}

func newPlanner(g *graph) *planner {
	return &planner{graph: g, outOf: g.linksOut(), wanted: make([]bool, len(g.frames)), passed: make([]bool, len(g.frames))}
}

func (p *planner) plan(sources, targets []int32, listed []bool) route {
	r := route{sources: sources, targets: targets}
	if len(sources) == 0 {
		return r
	}
	p.want(targets, listed, true)
	for _, source := range sources {
		for _, i := range p.outOf.Of(source) {
			if to := p.links[i].to; p.wanted[to] {
				r.first, p.passed[to] = append(r.first, i), listed[to]
			}
		}
	}
	for _, target := range targets {
		for i := p.into[target]; i < p.into[target+1]; i++ {
			if p.passed[p.links[i].from] {
				r.second = append(r.second, i)
			}
		}
	}
	p.want(targets, listed, false)
	for _, i := range r.first {
		p.passed[p.links[i].to] = false
	}
	return r
}

// want marks the vertices at which a first edit can usefully end.
func (p *planner) want(targets []int32, listed []bool, wanted bool) {
	for _, target := range targets {
		p.wanted[target] = wanted
		for _, l := range p.linksInto(target) {
			if listed[l.from] {
				p.wanted[l.from] = wanted
			}
		}
	}
}

// walk solves one route at a time. Its vectors are by vertex, and zero between
// uses.
type walk struct {
	*arcs
	mass [3][]float64 // that arrives after 0, 1 and 2 edits
	// worth is the derivative of the objective by mass, and worth[2] also that
	// by what halts.
	worth [3][]float64
}

func newWalk(a *arcs) *walk {
	w := &walk{arcs: a}
	for edits := range w.mass {
		w.mass[edits], w.worth[edits] = make([]float64, len(a.frames)), make([]float64, len(a.frames))
	}
	return w
}

// forward spreads mass[0], which the caller has set at the sources.
func (w *walk) forward(r *route) {
	for _, i := range r.first {
		l := &w.links[i]
		w.mass[1][l.to] += w.mass[0][l.from] * w.boosts[l.from] * w.moves[i]
	}
	for _, i := range r.second {
		l := &w.links[i]
		w.mass[2][l.to] += w.mass[1][l.from] * w.moves[i]
	}
}

// halted is the mass that ends at a target.
func (w *walk) halted(target int32, listed []bool) float64 {
	return w.mass[1][target]*w.haltAt(target, listed) + w.mass[2][target]
}

func (a *arcs) haltAt(vertex int32, listed []bool) float64 {
	if listed[vertex] {
		return a.halts[vertex]
	}
	return 1
}

// backward takes worth[2], which the caller has set at the targets, back to the
// sources, and adds the expected uses of arcs on the way.
func (w *walk) backward(r *route, listed []bool, u *usage) {
	for _, target := range r.targets {
		worth := w.worth[2][target] * w.haltAt(target, listed)
		if w.worth[1][target] = worth; listed[target] {
			u.halts[target] += w.mass[1][target] * worth
		}
	}
	take := func(i int32, edits int, probability float64) {
		l := &w.links[i]
		worth := probability * w.worth[edits+1][l.to]
		w.worth[edits][l.from] += worth
		u.moves[i] += w.mass[edits][l.from] * worth
	}
	for _, i := range r.second {
		take(i, 1, w.moves[i])
	}
	for _, i := range r.first {
		take(i, 0, w.boosts[w.links[i].from]*w.moves[i])
	}
	// To forbid halting is to draw again after each halt, so those draws count too.
	for _, source := range r.sources {
		u.halts[source] += w.mass[0][source] * w.worth[0][source] * (w.boosts[source] - 1)
	}
}

func (w *walk) reset(r *route) {
	for _, source := range r.sources {
		w.mass[0][source], w.worth[0][source] = 0, 0
	}
	for _, i := range r.first {
		middle := w.links[i].to
		w.mass[1][middle], w.worth[1][middle] = 0, 0
	}
	for _, target := range r.targets {
		w.mass[2][target], w.worth[1][target], w.worth[2][target] = 0, 0, 0
	}
}
