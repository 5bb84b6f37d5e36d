package adios

// confine returns a copy of folded paths in which exceptions stay where they were seen.
//
// A rare state that joins a busy one may bring a way on that is its own alone: the
// end of the sentence after "her fish", say, which then follows every noun phrase. So
// a way on is for all only if the edges that it was seen after bring most of the
// state's visits. Otherwise each of those edges gets a twin, whose unit is negated,
// and which leads to a state of its own.
func confine(g *graph, old *state) *state {
	const leastSupport = 0.9
	type turn struct {
		after *edge // nil at the start of a path
		next  *edge
	}
	seen, support, starts := map[turn]bool{}, map[*edge]float64{}, 0.0
	for range g.paths() {
		starts++
	}
	for _, path := range g.paths() {
		var t turn
		for at, i := old, 0; at != nil; at, i = t.next.to, i+1 {
			if t = (turn{t.next, at.edge(unitOrEnd(path, i))}); at.settled && !seen[t] {
				if seen[t] = true; t.after == nil {
					support[t.next] += starts
				} else {
					support[t.next] += t.after.count
				}
			}
		}
	}

	root := new(state)
	copies := map[*state]*state{old: root}
	for _, path := range g.paths() {
		at, original := root, old
		for i, u := range path {
			original = original.edge(u).to
			isException := original.settled && support[original.edge(unitOrEnd(path, i+1))] < leastSupport*original.visits
			if isException {
				u = -u
			}
			e := at.count(u, 1)
			if e.to == nil {
				if e.to = copies[original]; e.to == nil || isException {
					e.to = new(state)
				}
				if !isException {
					copies[original] = e.to
				}
				e.to.entries++
			}
			at = e.to
		}
		at.count(boundary, 1)
	}
	return root
}

func unitOrEnd(path []int32, at int) int32 {
	if at < len(path) {
		return path[at]
	}
	return boundary
}

// after follows a path's unit, or its twin if the next unit calls for that.
func (s *state) after(u, next int32) *state {
	if twin := s.edge(-u); twin != nil && (twin.to.edge(next) != nil || twin.to.edge(-next) != nil) {
		return twin.to
	}
	return s.edge(u).to
}
