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

	// Inside scores. Phrases has a row for each span of two or more tokens,
	// narrowest first, so that the spans of one width are a matrix.
	emitted, phrases simd.Matrix

	// Inside scores as the child of each state: the left child by start and then
	// by end, and the right child by end and then by start. The parts of a span
	// thus lie in order. See cell.
	left, right children

	backward
}

// children is a row of scores for each span, and its exponent.
type children struct {
	scores   simd.Matrix
	exponent []int32
}

func (c *children) walk(step int) simd.Walk {
	return simd.Walk{Values: c.scores.Values, Exponents: c.exponent, Stride: c.scores.Stride, Step: step}
}

// impossible is the exponent of a span that scores zero. Three of them add up
// without overflow.
const impossible = -1 << 28

// cell is cell(start, end) in the left children, and cell(end, start) in the right.
func (c *Chart) cell(major, minor int) int { return major*(c.tokens+1) + minor }

// diagonal picks the spans of one width, from the first, out of a table of children.
func (c *Chart) diagonal(table simd.Matrix, first, width int) simd.Matrix {
	return simd.Matrix{
		Values: table.Values[first*table.Stride:], Stride: (c.tokens + 2) * table.Stride,
		Rows: c.tokens - width + 1, Columns: table.Columns,
	}
}

// phrasesUpTo is the number of spans of two tokens or more, up to a width.
func (c *Chart) phrasesUpTo(width int) int { return (width - 1) * (2*c.tokens - width) / 2 }

func (c *Chart) phrasesOfWidth(width int) simd.Matrix {
	return c.phrases.SliceRows(c.phrasesUpTo(width-1), c.phrasesUpTo(width))
}

func (c *Chart) reset(e *Engine, tokens int, prior *span.Table) {
	c.engine, c.tokens, c.prior = e, tokens, prior
	cells := c.cell(tokens+1, 0)
	c.emitted.Resize(tokens, e.Preterminals)
	c.phrases.Resize(c.phrasesUpTo(tokens), e.Phrases)
	c.left.scores.Resize(cells, e.Phrases)
	c.right.scores.Resize(cells, e.Phrases)
	if cells > len(c.left.exponent) {
		c.left.exponent, c.right.exponent = make([]int32, 2*cells), make([]int32, 2*cells)
	}
}

func (c *Chart) setExponent(start, end int, exponent int32) {
	c.left.exponent[c.cell(start, end)], c.right.exponent[c.cell(end, start)] = exponent, exponent
}

func (c *Chart) exponentOf(start, end int) int32 { return c.left.exponent[c.cell(start, end)] }

// offer turns the inside scores of one width into scores as children.
func (c *Chart) offer(width int) {
	e, m := c.engine, c.engine.Phrases
	scores, rules := c.emitted, e.Children.SliceRows(m, e.States())
	if width > 1 {
		scores, rules = c.phrasesOfWidth(width), e.Children.SliceRows(0, m)
	}
	simd.Product(c.diagonal(c.left.scores, c.cell(0, width), width), scores, rules.SliceColumns(0, m))
	simd.Product(c.diagonal(c.right.scores, c.cell(width, 0), width), scores, rules.SliceColumns(m, 2*m))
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
	n := len(symbols)
	c.reset(e, n, prior)
	for i, symbol := range symbols {
		c.setExponent(i, i+1, rescale(c.emitted.Row(i), e.Emissions.Row(int(symbol)), 1, 0))
	}
	left, right := c.left.walk(1), c.right.walk(1)
	for width := 2; width <= n; width++ {
		c.offer(width - 1)
		phrases := c.phrasesOfWidth(width)
		for start := range phrases.Rows {
			end, scores := start+width, phrases.Row(start)
			left.Row, right.Row = c.cell(start, start+1), c.cell(end, start+1)
			weight, weightExponent := c.weight(start, end)
			top := int32(impossible)
			if weight != 0 {
				top = topExponent(left.Exponents[left.Row:][:width-1], right.Exponents[right.Row:], 1)
			}
			if top < impossible/2 {
				clear(scores)
				c.setExponent(start, end, impossible)
				continue
			}
			simd.SumProducts(scores, &left, &right, width-1, -top)
			c.setExponent(start, end, rescale(scores, scores, weight, top+weightExponent))
		}
	}

	whole, firstState := c.whole()
	c.total = simd.Dot(whole, e.Root[firstState:])
	return math.Log(float64(c.total)) + math.Ln2*float64(c.exponentOf(0, n))
}

// whole returns the inside scores of the sentence, and the state of the first.
func (c *Chart) whole() (scores []float32, firstState int) {
	if c.tokens == 1 {
		return c.emitted.Row(0), c.engine.Phrases
	}
	return c.phrases.Row(c.phrases.Rows - 1), 0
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
