package dense

import (
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/simd"
)

// leastNegligible is about the rounding error of a posterior.
const leastNegligible = 1e-6

// backward is the part of a chart that Outside fills. A slope is the gradient
// of the sentence's log score.
type backward struct {
	// A span is live if its posterior is at least Negligible, or leastNegligible
	// if that is more. Only live spans pass anything down to their parts, which
	// spares most of the backward pass under a trained grammar.
	Negligible float32

	// These have a row for each live span, widest first.
	live        int
	liveInside  simd.Matrix
	childSlopes simd.Matrix // by its scores as a left, then as a right child
	outside     simd.Matrix // by its inside scores, times the prior

	// The live spans, by where they start and by where they end.
	byStart, byEnd [][]simd.Term

	leftSiblings, rightSiblings simd.Walk

	wordSlopes, tags simd.Matrix // for each token: like childSlopes, and see Tags
	posteriors       span.Table
	arrivals         []int // the starts of the live spans of one width
}

// Outside follows an Inside that was finite. It returns the posterior of each
// span of two or more tokens, valid until the chart's next use.
func (c *Chart) Outside() *span.Table {
	n, m := c.tokens, c.engine.Phrases
	c.wordSlopes.Resize(n, 2*m)
	c.tags.Resize(n, c.engine.Preterminals)
	c.liveInside.Resize(c.phrases.Rows, m)
	c.childSlopes.Resize(c.phrases.Rows, 2*m)
	c.outside.Resize(c.phrases.Rows, m)
	for len(c.byStart) <= n {
		c.byStart, c.byEnd = append(c.byStart, nil), append(c.byEnd, nil)
	}
	for i := range n + 1 {
		c.byStart[i], c.byEnd[i] = c.byStart[i][:0], c.byEnd[i][:0]
	}
	c.posteriors.Reset(n)
	if c.live = 0; n == 1 {
		return &c.posteriors
	}

	negligible := max(c.Negligible, leastNegligible)
	c.leftSiblings, c.rightSiblings = c.left.walk(n+1), c.right.walk(n+1)
	c.posteriors.From(0)[n] = 1
	simd.Scale(c.outside.Row(0), c.engine.Root, 1/c.total)
	c.admit(0, n)
	for width := n - 1; width >= 2; width-- {
		c.arrivals = c.arrivals[:0]
		for start, end := 0, width; end <= n; start, end = start+1, end+1 {
			slope := c.childSlopes.Row(c.live + len(c.arrivals))
			if !c.gather(slope, start, end) {
				continue
			}
			posterior := simd.Dot(slope[:m], c.left.scores.Row(c.cell(start, end))) + simd.Dot(slope[m:], c.right.scores.Row(c.cell(end, start)))
			if c.posteriors.From(start)[end] = posterior; posterior >= negligible {
				c.arrivals = append(c.arrivals, start)
			}
		}
		if first, end := c.live, c.live+len(c.arrivals); end > first {
			simd.Product(c.outside.SliceRows(first, end), c.childSlopes.SliceRows(first, end), c.engine.parents.SliceColumns(0, m))
		}
		for _, start := range c.arrivals {
			c.admit(start, start+width)
		}
	}
	return &c.posteriors
}

// gather sets a span's slope as a child, from its live parents and its
// siblings. If it has none it reports false, and leaves slope alone.
func (c *Chart) gather(slope []float32, start, end int) bool {
	exponent := c.exponentOf(start, end)
	if exponent == impossible || len(c.byStart[start])+len(c.byEnd[end]) == 0 {
		return false
	}
	m := c.engine.Phrases
	c.rightSiblings.Row, c.leftSiblings.Row = end, start
	simd.SumListed(slope[:m], &c.outside, &c.rightSiblings, c.byStart[start], exponent)
	simd.SumListed(slope[m:], &c.outside, &c.leftSiblings, c.byEnd[end], exponent)
	return true
}

// admit makes a span the next live one. Its outside scores are in place.
func (c *Chart) admit(start, end int) {
	weight, exponent := c.weight(start, end)
	outside := c.outside.Row(c.live)
	simd.Scale(outside, outside, weight)
	copy(c.liveInside.Row(c.live), c.phrases.Row(c.phrasesUpTo(end-start-1)+start))
	exponent -= c.exponentOf(start, end)
	c.byStart[start] = append(c.byStart[start], simd.Term{Exponent: exponent, Row: int32(c.live), Index: int32(end)})
	c.byEnd[end] = append(c.byEnd[end], simd.Term{Exponent: exponent, Row: int32(c.live), Index: int32(start)})
	c.live++
}

// Tags follows Outside. It returns the posterior of each preterminal, a row
// for each token, valid until the chart's next use.
func (c *Chart) Tags() simd.Matrix {
	e := c.engine
	if c.tokens == 1 {
		simd.Scale(c.tags.Values, e.Root[e.Phrases:], 1/c.total)
	} else {
		for i := range c.tokens {
			if !c.gather(c.wordSlopes.Row(i), i, i+1) {
				clear(c.wordSlopes.Row(i))
			}
		}
		simd.Product(c.tags, c.wordSlopes, e.parents.SliceColumns(e.Phrases, e.States()))
	}
	simd.Multiply(c.tags.Values, c.tags.Values, c.emitted.Values, 1)
	return c.tags
}

// LikeliestState follows Outside. It returns the phrase state most likely to
// cover a span, given that the span is a phrase; 0 if that is out of the question.
func (c *Chart) LikeliestState(start, end int) int {
	at := slices.IndexFunc(c.byStart[start], func(term simd.Term) bool { return int(term.Index) == end })
	if at < 0 {
		return 0
	}
	row := int(c.byStart[start][at].Row)
	best, bestScore, outside := 0, float32(0), c.outside.Row(row)
	for state, inside := range c.liveInside.Row(row) {
		if score := inside * outside[state]; score > bestScore {
			best, bestScore = state, score
		}
	}
	return best
}

// AddGradient follows an Inside that was finite, in place of Outside. It adds
// the gradient of that result by the grammar's Root and Children to the tables
// of the same shape, and returns Tags. An entry of the gradient times its
// probability is the rule's expected count.
func (c *Chart) AddGradient(root []float32, children simd.Matrix) simd.Matrix {
	m := c.engine.Phrases
	c.Outside()
	tags := c.Tags()
	whole, firstState := c.whole()
	simd.AddScaled(root[firstState:][:len(whole)], whole, 1/c.total)
	if c.tokens > 1 {
		simd.AddTransposedProduct(children.SliceRows(m, children.Rows), c.emitted, c.wordSlopes)
	}
	if c.live > 1 { // the first is the whole sentence, which is nobody's child
		simd.AddTransposedProduct(children.SliceRows(0, m), c.liveInside.SliceRows(1, c.live), c.childSlopes.SliceRows(1, c.live))
	}
	return tags
}
