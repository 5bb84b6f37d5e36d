package adios

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// foldWarily folds a learner's paths for precision, at some cost in recall.
//
// An early join is made before its best host exists, and before loops have brought
// it most of its evidence. So each try undoes some joins at random and folds again,
// and is kept if it shortens the description.
func foldWarily(g *graph, random *rand.Rand) (root *state, nats float64) {
	const tries, price = 12, 0.3
	root = pathTree(g)
	(&folder{wary: true}).fold(root)
	nats = descriptionLength(g, root, price)
	for range tries {
		other := refold(g, root, random)
		if shorter := descriptionLength(g, other, price); shorter < nats {
			root, nats = other, shorter
		}
	}
	return confine(g, root), nats
}

// refold sends the paths through a copy of the settled states. From a join that is
// undone they grow a tree, which is then folded.
func refold(g *graph, old *state, random *rand.Rand) *state {
	undone, root := random.Float64()/2, new(state)
	copies, originals, kept := map[*state]*state{old: root}, map[*state]*state{root: old}, []*state{root}
	target := func(from *state, u int32) *state {
		if originals[from] == nil {
			return new(state)
		}
		to := originals[from].edge(u).to
		if isJoin := to.entries > 1 || to == old; !to.settled || isJoin && random.Float64() <= undone {
			return new(state)
		}
		if copies[to] == nil {
			copies[to] = new(state)
			originals[copies[to]], kept = to, append(kept, copies[to])
		}
		copies[to].entries++
		return copies[to]
	}
	for _, path := range g.paths() {
		at := root
		for _, u := range path {
			e := at.count(u, 1)
			if e.to == nil {
				e.to = target(at, u)
			}
			at = e.to
		}
		at.count(boundary, 1)
	}
	slices.SortStableFunc(kept, func(a, b *state) int { return cmp.Compare(b.visits, a.visits) })
	(&folder{wary: true}).fold(kept...)
	return root
}
