package dependency

import (
	"math"

	"github.com/espalier-nlp/espalier/chart/span"
)

// Chart is the split-head chart of Eisner and Satta 1999, "Efficient Parsing for
// Bilexical Context-Free Grammars and Head Automaton Grammars". It keeps its
// memory from one sentence to the next. The zero value is ready for use.
type Chart struct {
	words            int
	values, adjoints [2]halves
	fences           [2]fences

	weights *Scores
	scale   float64 // multiplies every arc, to keep sums in range
	total   float64
	logs    Scores
}

// halves holds what heads have gathered on one side. For the left side words count
// from the end, so that both sides grow rightward under one piece of code. Each
// table is laid out so that the sums read it in order.
type halves struct {
	open   []float64 // [head][end]: dependents up to end, and perhaps more to come
	linked []float64 // [head][dependent]: those, then an arc and the dependent's near half
	sealed []float64 // [end][head]: open, and then stopped
	facing []float64 // [head][end]: the other side's sealed halves, which reach back

	memory []float64
}

func (h *halves) reset(words int) {
	h.memory = carve(h.memory, words*words, &h.open, &h.linked, &h.sealed, &h.facing)
}

// place turns a side's index into a table of so many entries into the sentence's own.
func place(side, at, entries int) int {
	if side == Left {
		return entries - 1 - at
	}
	return at
}

func (c *Chart) reset(words int, fragments Fragments) {
	c.words = words
	for side := range 2 {
		c.values[side].reset(words)
		c.fences[side].set(fragments, words, side)
	}
}

func (c *Chart) seal(side, head, end int, value float64) {
	n := c.words
	c.values[side].sealed[end*n+head] = value
	c.values[1-side].facing[n*n-1-(head*n+end)] = value
}

// whole returns the two halves of a root.
func (c *Chart) whole(of *[2]halves, root int) (left, right *float64) {
	n := c.words
	return &of[Right].facing[root*n], &of[Right].sealed[(n-1)*n+root]
}

// Inside returns the logarithm of the sum over trees of the product of their
// weights, or -Inf if no tree has any. There is at least one word.
func (c *Chart) Inside(weights *Scores, fragments Fragments) float64 {
	c.weights = weights
	return span.InRange(weights.Words-1, func(scale float64) float64 {
		c.reset(weights.Words, fragments)
		c.scale = scale
		return c.inside()
	}, func() float64 {
		c.logs.SetLogs(weights)
		_, best := c.Best(&c.logs, fragments)
		return best
	})
}

func (c *Chart) inside() float64 {
	n, w := c.words, c.weights
	for side := range 2 {
		for head := range n {
			c.seal(side, head, head, w.Stop[side][Bare][place(side, head, n)])
		}
	}
	for width := 1; width < n; width++ {
		for side := range 2 {
			v, fences, stops := &c.values[side], &c.fences[side], w.Stop[side][Taken]
			for head, end := 0, width; end < n; head, end = head+1, end+1 {
				own, other, arc := head*n, end*n, place(side, head*n+end, n*n)
				near := fences.nearEnd(head, end)
				later := dot(v.open[own+head+1:own+near], v.facing[other+head+2:])
				v.linked[own+end] = c.scale * (w.Arc[Bare][arc]*v.facing[other+head+1] + w.Arc[Taken][arc]*later)

				from, to := fences.dependents(head, end)
				open := dot(v.linked[own+from:own+to], v.sealed[other+from:])
				v.open[own+end] = open
				c.seal(side, head, end, open*stops[place(side, head, n)])
			}
		}
	}
	c.total = 0
	for root, weight := range w.Root {
		left, right := c.whole(&c.values, root)
		c.total += weight * *left * *right
	}
	return c.total
}

// Expect sets counts to how often a tree makes each decision, in expectation. It
// follows an Inside whose result was finite, and runs its sums backwards.
func (c *Chart) Expect(counts *Scores) {
	n, w := c.words, c.weights
	counts.Reset(n)
	c.adjoints[Left].reset(n)
	c.adjoints[Right].reset(n)
	for root, weight := range w.Root {
		left, right := c.whole(&c.values, root)
		toLeft, toRight := c.whole(&c.adjoints, root)
		*toLeft, *toRight = weight**right/c.total, weight**left/c.total
		counts.Root[root] = *toLeft * *left
	}
	// stop passes a sealed half's adjoint on to the open one.
	stop := func(side, valence, head, end int) float64 {
		adjoint := c.adjoints[side].sealed[end*n+head] + c.adjoints[1-side].facing[n*n-1-(head*n+end)]
		word := place(side, head, n)
		counts.Stop[side][valence][word] += adjoint * c.values[side].sealed[end*n+head]
		return adjoint * w.Stop[side][valence][word]
	}
	for width := n - 1; width > 0; width-- {
		for side := range 2 {
			v, d, fences := &c.values[side], &c.adjoints[side], &c.fences[side]
			for head, end := 0, width; end < n; head, end = head+1, end+1 {
				own, other, arc := head*n, end*n, place(side, head*n+end, n*n)
				from, to := fences.dependents(head, end)
				passBack(d.open[own+end]+stop(side, Taken, head, end),
					v.linked[own+from:own+to], v.sealed[other+from:], d.linked[own+from:], d.sealed[other+from:])

				adjoint := d.linked[own+end] * c.scale
				toFirst := adjoint * w.Arc[Bare][arc]
				d.facing[other+head+1] += toFirst
				passBack(adjoint*w.Arc[Taken][arc],
					v.open[own+head+1:own+fences.nearEnd(head, end)], v.facing[other+head+2:], d.open[own+head+1:], d.facing[other+head+2:])
				first := toFirst * v.facing[other+head+1]
				counts.Arc[Bare][arc], counts.Arc[Taken][arc] = first, max(0, d.linked[own+end]*v.linked[own+end]-first)
			}
		}
	}
	for side := range 2 {
		for head := range n {
			stop(side, Bare, head, head)
		}
	}
}

// Best returns the tree whose scores have the largest sum, and that sum. It
// always returns a tree, even if every sum is -Inf. It undoes an Inside.
func (c *Chart) Best(scores *Scores, fragments Fragments) (heads []int, sum float64) {
	n := scores.Words
	c.reset(n, fragments)
	for side := range 2 {
		for head := range n {
			c.seal(side, head, head, scores.Stop[side][Bare][place(side, head, n)])
		}
	}
	for width := 1; width < n; width++ {
		for side := range 2 {
			v := &c.values[side]
			for head, end := 0, width; end < n; head, end = head+1, end+1 {
				_, v.linked[head*n+end] = c.bestStart(scores, side, head, end)
				_, v.open[head*n+end] = c.bestDependent(side, head, end)
				c.seal(side, head, end, v.open[head*n+end]+scores.Stop[side][Taken][place(side, head, n)])
			}
		}
	}
	root, sum := 0, math.Inf(-1)
	for word, score := range scores.Root {
		if left, right := c.whole(&c.values, word); score+*left+*right > sum {
			root, sum = word, score+*left+*right
		}
	}

	heads = make([]int, n)
	var read func(side, head, end int)
	read = func(side, head, end int) {
		for end > head {
			dependent, _ := c.bestDependent(side, head, end)
			start, _ := c.bestStart(scores, side, head, dependent)
			heads[place(side, dependent, n)] = place(side, head, n) + 1
			read(side, dependent, end)
			read(1-side, n-1-dependent, n-1-start)
			end = start - 1
		}
	}
	read(Right, root, n-1)
	read(Left, n-1-root, n-1)
	return heads, sum
}

// bestStart finds where the phrase of a dependent of head should begin.
func (c *Chart) bestStart(scores *Scores, side, head, dependent int) (start int, sum float64) {
	n, v := c.words, &c.values[side]
	open, facing, arc := v.open[head*n:], v.facing[dependent*n:], place(side, head*n+dependent, n*n)
	at, later := bestPair(open[head+1:c.fences[side].nearEnd(head, dependent)], facing[head+2:])
	first := scores.Arc[Bare][arc] + facing[head+1]
	if later += scores.Arc[Taken][arc]; later > first {
		return head + 2 + at, later
	}
	return head + 1, first
}

// bestDependent finds the outermost dependent in a half of head.
func (c *Chart) bestDependent(side, head, end int) (dependent int, sum float64) {
	n, v := c.words, &c.values[side]
	from, to := c.fences[side].dependents(head, end)
	at, sum := bestPair(v.linked[head*n+from:head*n+to], v.sealed[end*n+from:])
	return from + at, sum
}

func bestPair(x, y []float64) (at int, sum float64) {
	y, sum = y[:len(x)], math.Inf(-1)
	for i, value := range x {
		if both := value + y[i]; both > sum {
			at, sum = i, both
		}
	}
	return at, sum
}
