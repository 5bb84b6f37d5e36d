package span

import (
	"math"

	"github.com/espalier-nlp/espalier/internal/lists"
)

// Chart sums over the binary trees of a sentence, each weighing the product of the
// weights of its spans of two or more tokens. It keeps its memory from one sentence
// to the next. The zero value is ready for use.
type Chart struct {
	weights *Table
	scale   float64
	// Sums are kept by start and by end, so that both parts are read in order.
	byStart, byEnd, toStart, toEnd []float64
}

// Inside returns the logarithm of the sum, or -Inf if no tree has any weight.
func (c *Chart) Inside(weights *Table) float64 {
	c.weights = weights
	return InRange(weights.tokens-1, c.inside, func() float64 { return BestLogWeight(weights) })
}

func (c *Chart) inside(scale float64) float64 {
	n, row := c.weights.tokens, c.weights.tokens+1
	c.scale, c.byStart, c.byEnd = scale, lists.Zeroed(c.byStart, row*row), lists.Zeroed(c.byEnd, row*row)
	for start := n - 1; start >= 0; start-- {
		lefts, weights := c.byStart[start*row:][:row], c.weights.From(start)
		lefts[start+1], c.byEnd[(start+1)*row+start] = 1, 1
		for end := start + 2; end <= n; end++ {
			var sum float64
			for i, right := range c.byEnd[end*row+start+1 : end*row+end] {
				sum += lefts[start+1+i] * right
			}
			sum *= scale * float64(weights[end])
			lefts[end], c.byEnd[end*row+start] = sum, sum
		}
	}
	return c.byStart[n]
}

// Expect sets posteriors to the probability that a tree has each span of two or more
// tokens. It follows an Inside whose result was finite.
func (c *Chart) Expect(posteriors *Table) {
	n, row := c.weights.tokens, c.weights.tokens+1
	posteriors.Reset(n)
	c.toStart, c.toEnd = lists.Zeroed(c.toStart, row*row), lists.Zeroed(c.toEnd, row*row)
	c.toStart[n] = 1 / c.byStart[n]
	for start := range n {
		lefts, toLefts := c.byStart[start*row:][:row], c.toStart[start*row:][:row]
		for end := n; end > start+1; end-- {
			adjoint := toLefts[end] + c.toEnd[end*row+start]
			posteriors.From(start)[end] = float32(adjoint * lefts[end])
			adjoint *= c.scale * float64(c.weights.From(start)[end])
			rights, toRights := c.byEnd[end*row:][:end], c.toEnd[end*row:][:end]
			for split := start + 1; split < end; split++ {
				toLefts[split] += adjoint * rights[split]
				toRights[split] += adjoint * lefts[split]
			}
		}
	}
}

// BestLogWeight is the logarithm of the weight of the heaviest binary tree.
func BestLogWeight(weights *Table) (sum float64) {
	logs := weights.Clone()
	for i, weight := range logs.values {
		logs.values[i] = float32(math.Log(float64(weight)))
	}
	for _, phrase := range Best(logs) {
		sum += float64(logs.From(phrase.Start)[phrase.End])
	}
	return sum
}

// InRange returns the logarithm of a chart's total, or -Inf if it has none. Every
// tree takes so many steps, and sum fills the chart with each step multiplied by a
// scale. That is 1 unless the total then comes near the limits of a float64: only
// long sentences pay for a second try, at a scale taken from logBest, the log weight
// of about the heaviest tree.
func InRange(steps int, sum func(scale float64) float64, logBest func() float64) float64 {
	const least, most = 1e-200, 1e200
	total, logScale := sum(1), 0.0
	if !(least < total && total < most) && steps > 0 {
		// The other trees add between nothing and a factor of 7 a step.
		const others = 0.5
		logScale = -logBest()/float64(steps) - others
		total = sum(math.Exp(logScale))
	}
	if !(1e-300 < total && total < 1e300) {
		return math.Inf(-1)
	}
	return math.Log(total) - float64(steps)*logScale
}

// AppendSplits appends the probability that a span of two or more tokens, if a tree
// has it, divides after each token but its last. It follows a finite Inside.
func (c *Chart) AppendSplits(shares []float64, start, end int) []float64 {
	row := c.weights.tokens + 1
	factor := c.scale * float64(c.weights.From(start)[end]) / c.byStart[start*row+end]
	for split := start + 1; split < end; split++ {
		shares = append(shares, c.byStart[start*row+split]*c.byEnd[end*row+split]*factor)
	}
	return shares
}
