package dense

import (
	"math"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// Prefixes is what a grammar expects at each step of a sentence: at each
// symbol, and at the end. It outlives the chart's next use.
type Prefixes struct {
	// LogProbs has, for each symbol, the log probability of all the sentences
	// that begin as this one does, up to and including that symbol. Derivations
	// that never end are no sentences. The last entry is what Inside returns.
	LogProbs []float64

	engine *Engine

	// These have a row for each step. Starting weighs all the ways in which each
	// state can begin there, times a power of two.
	starting simd.Matrix
	exponent []int32
	whole    []float64 // the log probability of the symbols before it as a sentence

	next     simd.Matrix // Symbols × steps from nextFrom, in the scale of starting
	nextFrom int
}

// Prefixes reads a sentence, which may be empty, from the left. Beyond Inside,
// it takes only quadratic time: a phrase that began at one step and whose left
// child ends at another has its right child, and all its left corners, begin there.
func (c *Chart) Prefixes(e *Engine, symbols []int32) *Prefixes {
	n, m, corners := len(symbols), e.Phrases, e.corners()
	p := &Prefixes{
		LogProbs: make([]float64, n+1), engine: e,
		starting: simd.NewMatrix(n+1, e.States()), exponent: make([]int32, n+1), whole: make([]float64, n+1),
	}
	p.whole[0], p.exponent[0] = math.Inf(-1), rescale(p.starting.Row(0), corners.ofRoot, 1, 0)
	if n > 0 {
		c.Inside(e, symbols, nil)
		c.offer(n)
	}

	waiting := simd.NewMatrix(1, m)
	parents := simd.Walk{Values: p.starting.Values, Exponents: p.exponent, Stride: e.States(), Step: 1}
	leftChildren := c.left.walk(n + 1)
	for end := 1; end <= n; end++ {
		scores, root := c.emitted.Row(0), e.Root[m:]
		if end > 1 {
			scores, root = c.phrasesOfWidth(end).Row(0), e.Root
		}
		p.whole[end] = logOf(simd.Dot(scores, root), c.exponentOf(0, end))
		p.LogProbs[end-1] = logOf(simd.Dot(c.emitted.Row(end-1), p.starting.Row(end - 1)[m:]), p.exponent[end-1]+c.exponentOf(end-1, end))

		leftChildren.Row = c.cell(0, end)
		top := topExponent(p.exponent[:end], c.right.exponent[c.cell(end, 0):], 1)
		if top < impossible/2 {
			p.exponent[end] = impossible
			continue
		}
		simd.SumProducts(waiting.Values, &parents, &leftChildren, end, -top)
		simd.Product(p.starting.SliceRows(end, end+1), waiting, corners.ofRightChild)
		p.exponent[end] = rescale(p.starting.Row(end), p.starting.Row(end), 1, top)
	}
	p.LogProbs[n] = p.whole[n]
	return p
}

func logOf(score float32, exponent int32) float64 {
	return math.Log(float64(score)) + math.Ln2*float64(exponent)
}

// stepsAtOnce is how many steps share one pass over the emissions.
const stepsAtOnce = 32

// Next sets the probability of each symbol, and last that of the end, at a step
// whose earlier symbols are possible. Those of step 0 sum to the chance that a
// derivation ends, and the others to one. It is fastest with steps in order.
func (p *Prefixes) Next(step int, probabilities []float32) {
	e := p.engine
	if first := step - step%stepsAtOnce; p.next.Rows == 0 || first != p.nextFrom {
		starting := p.starting.SliceRows(first, min(first+stepsAtOnce, p.starting.Rows)).SliceColumns(e.Phrases, e.States())
		tags := simd.NewMatrix(e.Preterminals, simd.Padded(starting.Rows))
		simd.Transpose(tags.SliceColumns(0, starting.Rows), starting)
		p.next.Reshape(e.Symbols, tags.Columns)
		simd.Product(p.next, e.Emissions, tags)
		p.nextFrom = first
	}
	var before float64
	if step > 0 {
		before = p.LogProbs[step-1]
	}
	scale := float32(math.Exp(logOf(1, p.exponent[step]) - before))
	for symbol := range e.Symbols {
		probabilities[symbol] = scale * p.next.Values[symbol*p.next.Stride+step-p.nextFrom]
	}
	probabilities[e.Symbols] = float32(math.Exp(p.whole[step] - before))
}
