package dense

import (
	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/simd"
)

// A span less likely than this passes nothing down to its parts, which keeps
// denormal numbers out of the products.
const negligible = 1e-10

// Outside follows an Inside that was finite. It returns the posterior of each
// span of two or more tokens, valid until the chart's next use.
func (c *Chart) Outside() *span.Table {
	n, m := c.tokens, c.engine.Phrases
	c.posteriors.Reset(n)
	if n == 1 {
		return &c.posteriors
	}
	simd.Scale(c.outside.Row(c.cell(0, n)), c.engine.Root, 1/c.total)
	c.settle(n)
	for width := n - 1; width >= 2; width-- {
		simd.Product(c.ofWidth(c.outside, width), c.gather(width), c.engine.parents.SliceColumns(0, m))
		c.settle(width)
	}
	return &c.posteriors
}

// gather fills and returns the child slopes of one width, from the parents and
// the siblings of each span.
func (c *Chart) gather(width int) simd.Matrix {
	n, m := c.tokens, c.engine.Phrases
	slopes := c.childSlopes.SliceRows(c.row(width), c.row(width+1))
	parents := simd.Walk{Values: c.outside.Values, Exponents: c.negated, Stride: m}
	leftSiblings := simd.Walk{Values: c.asChild.Values, Exponents: c.exponent, Stride: 2 * m, Step: n + 1}
	rightSiblings := simd.Walk{Values: c.asChild.Values[m:], Exponents: c.exponent, Stride: 2 * m, Step: 1}
	for start := range slopes.Rows {
		end, slope := start+width, slopes.Row(start)
		exponent := c.exponent[c.cell(start, end)]
		if end == n || exponent == impossible {
			clear(slope[:m])
		} else {
			parents.Row, parents.Step, rightSiblings.Row = c.cell(start, end+1), 1, c.cell(end, end+1)
			simd.SumProducts(slope[:m], &parents, &rightSiblings, n-end, exponent)
		}
		if start == 0 || exponent == impossible {
			clear(slope[m:])
		} else {
			parents.Row, parents.Step, leftSiblings.Row = c.cell(0, end), n+1, c.cell(0, start)
			simd.SumProducts(slope[m:], &parents, &leftSiblings, start, exponent)
		}
	}
	return slopes
}

// settle reads off the posteriors of one width, and readies its spans to be
// parents.
func (c *Chart) settle(width int) {
	phrases := c.phrasesOfWidth(width)
	for start := range phrases.Rows {
		end := start + width
		cell := c.cell(start, end)
		outside := c.outside.Row(cell)
		posterior := simd.Dot(phrases.Row(start), outside)
		c.posteriors.From(start)[end] = posterior
		if posterior < negligible {
			c.negated[cell] = impossible
			continue
		}
		weight, weightExponent := c.weight(start, end)
		c.negated[cell] = weightExponent - c.exponent[cell]
		simd.Scale(outside, outside, weight)
	}
}

// Tags follows Outside. It returns the posterior of each preterminal, a row
// for each token, valid until the chart's next use.
func (c *Chart) Tags() simd.Matrix {
	e := c.engine
	if c.tokens == 1 {
		simd.Scale(c.tags.Values, e.Root[e.Phrases:], 1/c.total)
	} else {
		simd.Product(c.tags, c.gather(1), e.parents.SliceColumns(e.Phrases, e.States()))
	}
	simd.Multiply(c.tags.Values, c.tags.Values, c.emitted.Values, 1)
	return c.tags
}

// LikeliestState follows Outside. It returns the phrase state most likely to
// cover a span of two or more tokens, given that the span is a phrase.
func (c *Chart) LikeliestState(start, end int) int {
	outside := c.outside.Row(c.cell(start, end))
	best, bestScore := 0, float32(0)
	for state, inside := range c.phrasesOfWidth(end - start).Row(start) {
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
	n, m := c.tokens, c.engine.Phrases
	c.Outside()
	tags := c.Tags()
	whole, firstState := c.whole()
	simd.AddScaled(root[firstState:][:len(whole)], whole, 1/c.total)
	if n > 1 {
		simd.AddTransposedProduct(children.SliceRows(m, children.Rows), c.emitted, c.childSlopes.SliceRows(0, n))
	}
	if n > 2 {
		simd.AddTransposedProduct(children.SliceRows(0, m), c.inside.SliceRows(0, c.row(n)-n), c.childSlopes.SliceRows(n, c.row(n)))
	}
	return tags
}
