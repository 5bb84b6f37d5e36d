package adios

import (
	"math"
)

// descriptionLength is the nats that it takes to state a learner's choices, at its
// states and in its classes, and then the text by them. A learner that has joined
// what it should not pays in the text, and one that has joined too little in the choices.
// A price below 1 makes choices cheaper, and so favours the second.
func descriptionLength(g *graph, root *state, price float64) (nats float64) {
	naming := price * math.Log(float64(len(g.Units)))
	choice := func(count, total float64) { nats += naming + count*math.Log(total/count) }
	for _, u := range g.Units {
		total := 0.0
		for _, count := range u.Counts {
			total += float64(count)
		}
		for _, count := range u.Counts {
			choice(float64(count), total)
		}
		if !u.isClass() {
			nats += naming * float64(len(u.Parts))
		}
	}
	for seen, pending := map[*state]bool{root: true}, []*state{root}; len(pending) > 0; {
		s := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, e := range s.edges {
			if choice(e.count, s.visits); e.to != nil && !seen[e.to] {
				seen[e.to], pending = true, append(pending, e.to)
			}
		}
	}
	return nats
}
