package dense

import (
	"math"
	"sync"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/simd"
)

// Engine is a grammar made ready for charts, which may share it.
type Engine struct {
	*Grammar
	parents simd.Matrix // Children, transposed
	corners func() *leftCorners
}

// NewEngine prepares g.
func NewEngine(g *Grammar) *Engine {
	e := &Engine{Grammar: g, parents: simd.NewMatrix(2*g.Phrases, g.States())}
	e.Refresh()
	return e
}

// Refresh must follow any change to the grammar's Children.
func (e *Engine) Refresh() {
	simd.Transpose(e.parents, e.Children)
	e.corners = sync.OnceValue(e.findLeftCorners)
}

// Chart holds the scores of one sentence's spans. The zero value is ready, and
// keeps its memory from one sentence to the next.
//
// Each span's vector stands for itself times a power of two, chosen so that it
// sums to about one. Rescaling is thus exact, sentences of any length stay in
// range, and there is no exp or log in the loops.
type Chart struct {
	engine *Engine
	tokens int
	prior  *span.Table
	total  float32 // the sentence's score, in the scale of its span
	memory []float32

	// These have a row for each span, narrowest first, so that the spans of one
	// width are a matrix. See row.
	emitted     simd.Matrix // words only: their inside scores
	inside      simd.Matrix // phrases only
	childSlopes simd.Matrix // the gradient of the log score by asChild
	tags        simd.Matrix // words only: the posterior of each preterminal

	// These have a row for each start and end, so that the parts and the
	// parents of a span are evenly spaced. See cell.
	asChild           simd.Matrix // inside scores as the left, then the right child of each state
	outside           simd.Matrix // the gradient of the log score by inside, times the prior
	exponent, negated []int32     // the scales of asChild and of outside

	posteriors span.Table
}

// impossible is the exponent of a span that scores zero. Three of them add up
// without overflow.
const impossible = -1 << 28

func (c *Chart) cell(start, end int) int { return start*(c.tokens+1) + end }

// row is where the spans of a width begin among all spans.
func (c *Chart) row(width int) int { return (width - 1) * (2*c.tokens - width + 2) / 2 }

// ofWidth picks the spans of a width from a table that has a row for each cell.
func (c *Chart) ofWidth(table simd.Matrix, width int) simd.Matrix {
	return simd.Matrix{
		Values: table.Values[width*table.Stride:], Stride: (c.tokens + 2) * table.Stride,
		Rows: c.tokens - width + 1, Columns: table.Columns,
	}
}

func (c *Chart) phrasesOfWidth(width int) simd.Matrix {
	return c.inside.SliceRows(c.row(width)-c.tokens, c.row(width+1)-c.tokens)
}

func (c *Chart) reset(e *Engine, tokens int, prior *span.Table) {
	c.engine, c.tokens, c.prior = e, tokens, prior
	spans, cells := c.row(tokens+1), tokens*(tokens+1)
	tables := [...]struct {
		matrix        *simd.Matrix
		rows, columns int
	}{
		{&c.emitted, tokens, e.Preterminals},
		{&c.inside, spans - tokens, e.Phrases},
		{&c.asChild, cells, 2 * e.Phrases},
		{&c.tags, tokens, e.Preterminals},
		{&c.childSlopes, spans, 2 * e.Phrases},
		{&c.outside, cells, e.Phrases},
	}
	size := 0
	for _, table := range tables {
		size += table.rows * table.columns
	}
	if size > len(c.memory) {
		c.memory = simd.Floats(size + size/4)
	}
	if cells > len(c.exponent) {
		c.exponent, c.negated = make([]int32, 2*cells), make([]int32, 2*cells)
	}
	free := c.memory
	for _, table := range tables {
		*table.matrix = simd.Shape(free, table.rows, table.columns)
		free = free[table.rows*table.columns:]
	}
}

// weight is a span's prior, as a factor from 1 to 2, or 0, and an exponent.
func (c *Chart) weight(start, end int) (factor float32, exponent int32) {
	if c.prior == nil {
		return 1, 0
	}
	return split(c.prior.From(start)[end])
}

// split is like math.Frexp, with a factor from 1 to 2. Tiny numbers give 0.
func split(x float32) (factor float32, exponent int32) {
	if !(x > 0x1p-120) {
		return 0, 0
	}
	exponent = int32(math.Float32bits(x)>>23) - 127
	return math.Float32frombits(math.Float32bits(x)&(1<<23-1) | 127<<23), exponent
}

// Inside returns the logarithm of the sum, over all trees of a sentence of
// symbols, of the tree's probability times the prior of each of its phrases.
// With a nil prior that is the sentence's log probability.
func (c *Chart) Inside(e *Engine, symbols []int32, prior *span.Table) float64 {
	n, m := len(symbols), e.Phrases
	c.reset(e, n, prior)
	for i, symbol := range symbols {
		c.exponent[c.cell(i, i+1)] = rescale(c.emitted.Row(i), e.Emissions.Row(int(symbol)), 1, 0)
	}
	simd.Product(c.ofWidth(c.asChild, 1), c.emitted, e.Children.SliceRows(m, e.States()))

	left := simd.Walk{Values: c.asChild.Values, Exponents: c.exponent, Stride: 2 * m, Step: 1}
	right := simd.Walk{Values: c.asChild.Values[m:], Exponents: c.exponent, Stride: 2 * m, Step: n + 1}
	for width := 2; width <= n; width++ {
		phrases := c.phrasesOfWidth(width)
		for start := range phrases.Rows {
			end, scores := start+width, phrases.Row(start)
			left.Row, right.Row = c.cell(start, start+1), c.cell(start+1, end)
			weight, weightExponent := c.weight(start, end)
			top := topExponent(c.exponent[left.Row:][:width-1], c.exponent[right.Row:], n+1)
			if weight == 0 || top < impossible/2 {
				clear(scores)
				c.exponent[c.cell(start, end)] = impossible
				continue
			}
			simd.SumProducts(scores, &left, &right, width-1, -top)
			c.exponent[c.cell(start, end)] = rescale(scores, scores, weight, top+weightExponent)
		}
		if width < n {
			simd.Product(c.ofWidth(c.asChild, width), phrases, e.Children.SliceRows(0, m))
		}
	}

	whole, firstState := c.whole()
	c.total = simd.Dot(whole, e.Root[firstState:])
	return math.Log(float64(c.total)) + math.Ln2*float64(c.exponent[c.cell(0, n)])
}

// whole returns the inside scores of the sentence, and the state of the first.
func (c *Chart) whole() (scores []float32, firstState int) {
	if c.tokens == 1 {
		return c.emitted.Row(0), c.engine.Phrases
	}
	return c.inside.Row(c.inside.Rows - 1), 0
}

// topExponent is the largest scale among the splits of a span.
func topExponent(left, right []int32, rightStep int) int32 {
	top := int32(2 * impossible)
	for i, exponent := range left {
		top = max(top, exponent+right[i*rightStep])
	}
	return top
}

// rescale writes weight × scores × 2^exponent as dst and a new exponent.
func rescale(dst, scores []float32, weight float32, exponent int32) int32 {
	total, shift := split(simd.Sum(scores) * weight)
	if total == 0 {
		clear(dst)
		return impossible
	}
	simd.Scale(dst, scores, weight*simd.PowerOfTwo(-shift))
	return exponent + shift
}
