package adios

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

// state is a point in the tree of the final paths' beginnings.
//
// Patterns and classes only ever make a finite language. Joining states from which
// the paths go on alike gives loops, and with them "she says that he says that…" to
// any depth. This is red-blue state merging (Lang, Pearlmutter and Price 1998), with
// the guard's test.
type state struct {
	edges   []edge // in rising order of unit; the boundary's leads nowhere
	visits  float64
	settled bool // it will not be joined to another, though others may be to it
	entries int  // edges that lead here, once it is settled
}

type edge struct {
	unit  int32
	count float64
	to    *state
}

func (s *state) search(u int32) (at int, found bool) {
	return slices.BinarySearchFunc(s.edges, u, func(e edge, u int32) int { return cmp.Compare(e.unit, u) })
}

// edge returns nil if the state has none for the unit.
func (s *state) edge(u int32) *edge {
	if at, found := s.search(u); found {
		return &s.edges[at]
	}
	return nil
}

// count adds to an edge, which it makes if need be.
func (s *state) count(u int32, times float64) *edge {
	at, found := s.search(u)
	if !found {
		s.edges = slices.Insert(s.edges, at, edge{unit: u})
	}
	s.visits += times
	s.edges[at].count += times
	return &s.edges[at]
}

// ends is how often a path stops here.
func (s *state) ends() float64 {
	if e := s.edge(boundary); e != nil {
		return e.count
	}
	return 0
}

func pathTree(g *graph) *state {
	root := new(state)
	for _, path := range g.paths() {
		at := root
		for _, u := range path {
			e := at.count(u, 1)
			if e.to == nil {
				e.to = new(state)
			}
			at = e.to
		}
		at.count(boundary, 1)
	}
	return root
}

const (
	mostHosts    = 200 // states that others may join, which bounds the cost of each
	fewestVisits = 3   // of a state that settles; a rarer one waits for more
)

type folder struct {
	wary    bool // it joins no state that is too rare to test, and allows smaller gaps
	hosts   []*state
	waiting frontier
}

// fold settles some states, and joins those of the trees that grow from them, busiest first.
func (f *folder) fold(settled ...*state) {
	for _, s := range settled {
		s.settled = true
	}
	for _, s := range settled {
		f.settle(s)
	}
	for len(f.waiting) > 0 {
		next := heap.Pop(&f.waiting).(crossing)
		e := next.from.edge(next.unit)
		guest := e.to
		if guest.settled || guest.visits != next.visits {
			continue
		}
		if host := f.hostFor(guest); host != nil {
			e.to = host
			host.entries++
			f.absorb(host, guest)
		} else if guest.visits >= fewestVisits {
			guest.settled, guest.entries = true, 1
			f.settle(guest)
		}
	}
}

func (f *folder) settle(s *state) {
	if len(f.hosts) < mostHosts {
		f.hosts = append(f.hosts, s)
	}
	for _, e := range s.edges {
		f.offer(s, e)
	}
}

func (f *folder) offer(from *state, e edge) {
	if from.settled && e.to != nil && !e.to.settled {
		heap.Push(&f.waiting, crossing{from, e.unit, e.to.visits})
	}
}

func (f *folder) absorb(host, guest *state) {
	for _, e := range guest.edges {
		if own := host.count(e.unit, e.count); own.to == nil {
			own.to = e.to
		} else {
			f.absorb(own.to, e.to)
		}
		f.offer(host, *host.edge(e.unit))
	}
}

// hostFor finds the settled state that best predicts the ways on from a guest, among
// those that already allow most of them and pass the test.
func (f *folder) hostFor(guest *state) (best *state) {
	const waryVisits, waryGap = 8, 3
	if f.wary && guest.visits < waryVisits {
		return nil
	}
	bestScore := math.Inf(-1)
	for _, host := range f.hosts {
		finished, score := follow(host, guest)
		if 2*finished < guest.visits || score <= bestScore {
			continue
		}
		var test gapTest
		if alike(host, guest, &test) && test.passes() && (!f.wary || test.worst < waryGap) {
			best, bestScore = host, score
		}
	}
	return best
}

// follow counts the guest's paths that the host allows to their end, and gives the
// log probability of them all, with a fixed cost for each that breaks off.
func follow(host, guest *state) (finished, score float64) {
	const breakCost = 20
	for _, e := range guest.edges {
		own := host.edge(e.unit)
		if own == nil {
			score -= breakCost * e.count
			continue
		}
		if score += e.count * math.Log(own.count/host.visits); e.to == nil {
			finished += e.count
		} else {
			more, rest := follow(own.to, e.to)
			finished, score = finished+more, score+rest
		}
	}
	return finished, score
}

// alike tests each pair of states that a join would make one, and adds them all to
// a test of the whole.
func alike(host, guest *state, whole *gapTest) bool {
	var gaps gapTest
	gaps.weigh(host.visits, guest.visits)
	whole.weigh(host.visits, guest.visits)
	// A G-test of the frequencies tells apart states that ambiguous words have mixed.
	loss, freedom := 0.0, -1.0
	add := func(a, b float64) {
		gaps.add(a, b, 1)
		whole.add(a, b, 1)
		for side, count := range [2]float64{a, b} {
			if count > 0 {
				loss += count * (math.Log(count/(a+b)) + gaps.surprises[side])
			}
		}
		freedom += min(1, 1.5*(a+b)*min(gaps.shares[0], gaps.shares[1])) // a rare edge adds less
	}
	for _, own := range host.edges {
		if guest.edge(own.unit) == nil {
			add(own.count, 0)
		}
	}
	for _, e := range guest.edges {
		if own := host.edge(e.unit); own == nil {
			add(0, e.count)
		} else {
			add(own.count, e.count)
		}
	}
	if expected := max(freedom, 1) / 2; !gaps.passes() || loss > expected+3*math.Sqrt(expected)+3 {
		return false
	}
	return !slices.ContainsFunc(guest.edges, func(e edge) bool {
		own := host.edge(e.unit)
		return own != nil && e.to != nil && !alike(own.to, e.to, whole)
	})
}

// crossing is an edge from a settled state to one that had so many visits.
type crossing struct {
	from   *state
	unit   int32
	visits float64
}

// frontier is a heap of crossings, busiest first.
type frontier []crossing

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].visits > f[j].visits }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(c any)        { *f = append(*f, c.(crossing)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
