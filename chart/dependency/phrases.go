package dependency

import (
	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/tree"
)

// Order says in what orders a head may take its dependents. Each attachment makes
// a phrase, so a tree and an order fix a binary phrase tree.
type Order int

// The orders.
const (
	// SideBySide finishes one side before it begins the other, either way round
	// with weight ½ (Klein and Manning 2004).
	SideBySide Order = iota
	// Interleaved allows any order, each with weight 1.
	Interleaved
)

// A course is one way through a head's attachments. One that begins with a side
// cannot return to it.
type course struct{ leftFirst, rightFirst bool }

var courses = [...][]course{SideBySide: {{leftFirst: true}, {rightFirst: true}}, Interleaved: {{}}}

// heads gives the words that may head a phrase by taking its other part: on the
// left from start up to leftEnd, and on the right from rightStart up to end.
func (c course) heads(start, split, end int) (leftEnd, rightStart int) {
	leftEnd, rightStart = split, split
	if c.rightFirst {
		leftEnd = start + 1
	}
	if c.leftFirst {
		rightStart = end - 1
	}
	return leftEnd, rightStart
}

// PhraseChart sums over dependency trees and their phrase trees together. Spans of
// weight zero cost neither time nor memory. The zero value is ready for use.
type PhraseChart struct {
	words   int
	courses []course
	weights *Scores
	spans   *span.Table
	scale   float64
	total   float64

	// Each span in use has a cell: rows indexed by word. The first holds the span
	// stopped under each head inside it, and attached to each head outside it.
	// Then each course has a row for the span still open under each head.
	cells            []int // [start][end]: where the cell begins, or absent
	values, adjoints []float64

	plain Chart
}

const absent = -1

func (c *PhraseChart) cell(start, end int) int { return c.cells[start*(c.words+1)+end] }

// Inside returns the logarithm of the sum over derivations of the product of their
// weights and those of their spans of two or more words, or -Inf if none has any.
func (c *PhraseChart) Inside(weights *Scores, spans *span.Table, order Order) float64 {
	n := weights.Words
	c.words, c.courses, c.weights, c.spans = n, courses[order], weights, spans
	c.cells = lists.Zeroed(c.cells, n*(n+1))
	size := 0
	for start := range n {
		for end := start + 1; end <= n; end++ {
			if c.cells[start*(n+1)+end] = absent; end == start+1 || spans.From(start)[end] > 0 {
				c.cells[start*(n+1)+end] = size
				size += n * (1 + len(c.courses))
			}
		}
	}
	return span.InRange(n-1, func(scale float64) float64 {
		c.scale, c.values = scale, lists.Zeroed(c.values, size)
		return c.inside()
	}, func() float64 {
		c.plain.logs.SetLogs(weights)
		_, best := c.plain.Best(&c.plain.logs, Fragments{})
		return best + span.BestLogWeight(spans)
	})
}

func (c *PhraseChart) inside() float64 {
	n, w, v := c.words, c.weights, c.values
	for width := 1; width <= n; width++ {
		for start, end := 0, width; end <= n; start, end = start+1, end+1 {
			here := c.cell(start, end)
			if here == absent {
				continue
			}
			for split := start + 1; split < end; split++ {
				left, right := c.cell(start, split), c.cell(split, end)
				if left == absent || right == absent {
					continue
				}
				for i, course := range c.courses {
					open := (i + 1) * n
					leftEnd, rightStart := course.heads(start, split, end)
					addProducts(v[here+open+start:here+open+leftEnd], v[left+open+start:], v[right+start:])
					addProducts(v[here+open+rightStart:here+open+end], v[right+open+rightStart:], v[left+rightStart:])
				}
			}
			weight, done := c.weightOf(start, end), v[here:here+n]
			for head := start; head < end; head++ {
				for i := range c.courses {
					open := &v[here+(i+1)*n+head]
					if *open *= weight; width == 1 {
						*open = 1 / float64(len(c.courses))
					}
					done[head] += *open
				}
				done[head] *= c.stops(start, end, head)
			}
			for head := range n {
				if head < start || head >= end {
					done[head] = dot(done[start:end], w.Arc[valence(start, end, head)][head*n+start:])
				}
			}
		}
	}
	if c.total = 0; c.cell(0, n) != absent {
		c.total = dot(w.Root, v[c.cell(0, n):])
	}
	return c.total
}

func (c *PhraseChart) weightOf(start, end int) float64 {
	return c.scale * float64(c.spans.From(start)[end])
}

func (c *PhraseChart) stops(start, end, head int) float64 {
	return c.weights.Stop[Left][index(head > start)][head] * c.weights.Stop[Right][index(head < end-1)][head]
}

// valence is that of a head outside a span, as it takes the span.
func valence(start, end, head int) int { return index(head != start-1 && head != end) }

func addProducts(sums, x, y []float64) {
	x, y = x[:len(sums)], y[:len(sums)]
	for i := range sums {
		sums[i] += x[i] * y[i]
	}
}

// Expect sets counts as [Chart.Expect] does, and posteriors to the probability that
// each span of two or more words is a phrase.
func (c *PhraseChart) Expect(counts *Scores, posteriors *span.Table) {
	n, w, v := c.words, c.weights, c.values
	counts.Reset(n)
	posteriors.Reset(n)
	c.adjoints = lists.Zeroed(c.adjoints, len(v))
	d, whole := c.adjoints, c.cell(0, n)
	passBack(1/c.total, w.Root, v[whole:], counts.Root, d[whole:])

	for width := n; width > 0; width-- {
		for start, end := 0, width; end <= n; start, end = start+1, end+1 {
			here := c.cell(start, end)
			if here == absent {
				continue
			}
			for head, adjoint := range d[here : here+n] {
				if adjoint != 0 && (head < start || head >= end) {
					valence, arcs := valence(start, end, head), head*n+start
					passBack(adjoint, v[here+start:here+end], w.Arc[valence][arcs:], d[here+start:], counts.Arc[valence][arcs:])
				}
			}
			weight, posterior := c.weightOf(start, end), 0.0
			for head := start; head < end; head++ {
				stopped := d[here+head] * v[here+head]
				counts.Stop[Left][index(head > start)][head] += stopped
				counts.Stop[Right][index(head < end-1)][head] += stopped
				toOpen := d[here+head] * c.stops(start, end, head)
				for i := range c.courses {
					open := here + (i+1)*n + head
					posterior += (d[open] + toOpen) * v[open]
					d[open] = (d[open] + toOpen) * weight
				}
			}
			if width > 1 {
				posteriors.From(start)[end] = float32(posterior)
			}
			for split := start + 1; split < end; split++ {
				left, right := c.cell(start, split), c.cell(split, end)
				if left == absent || right == absent {
					continue
				}
				for i, course := range c.courses {
					open := (i + 1) * n
					leftEnd, rightStart := course.heads(start, split, end)
					c.passProducts(d[here+open+start:here+open+leftEnd], left+open+start, right+start)
					c.passProducts(d[here+open+rightStart:here+open+end], right+open+rightStart, left+rightStart)
				}
			}
		}
	}
	// So far these are derivatives.
	for i, weight := range w.Root {
		counts.Root[i] *= weight
	}
	for valence, weights := range w.Arc {
		for i, weight := range weights {
			counts.Arc[valence][i] *= weight
		}
	}
}

// passProducts is the derivative of addProducts, whose factors begin at x and y.
func (c *PhraseChart) passProducts(adjoints []float64, x, y int) {
	addProducts(c.adjoints[x:x+len(adjoints)], adjoints, c.values[y:])
	addProducts(c.adjoints[y:y+len(adjoints)], adjoints, c.values[x:])
}

// HeadsWithin gives each phrase of a binary tree a head from one of its parts, so
// that the gains of the root and the arcs have the largest sum. Phrases are as
// [span.Best] returns them, and gains as from [Scores.SetGains].
func HeadsWithin(phrases []tree.Span, gains *Scores) []int {
	n := gains.Words
	// A part has its best sum under each of its words as the head.
	type part struct {
		tree.Span
		sums  []float64
		parts [2]*part
	}
	attach := func(head int, p *part) (dependent int, sum float64) {
		at, sum := bestPair(p.sums, gains.Arc[Bare][head*n+p.Start:])
		return p.Start + at, sum
	}
	var build func(start int) *part
	build = func(start int) *part {
		if len(phrases) == 0 || phrases[0].Start != start {
			return &part{Start: start, End: start + 1, sums: []float64{0}}
		}
		p := &part{Span: phrases[0]}
		phrases = phrases[1:]
		p.parts[Left] = build(start)
		p.parts[Right] = build(p.parts[Left].End)
		for side, own := range p.parts {
			for i, sum := range own.sums {
				_, other := attach(own.Start+i, p.parts[1-side])
				p.sums = append(p.sums, sum+other)
			}
		}
		return p
	}

	heads := make([]int, n)
	var read func(p *part, head int)
	read = func(p *part, head int) {
		for p.Len() > 1 {
			side := index(head >= p.parts[Right].Start)
			dependent, _ := attach(head, p.parts[1-side])
			heads[dependent] = head + 1
			read(p.parts[1-side], dependent)
			p = p.parts[side]
		}
	}
	whole := build(0)
	root, _ := bestPair(whole.sums, gains.Root)
	read(whole, root)
	return heads
}
