package dense

import (
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// A span less likely than this adds nothing to the counts, which keeps denormal
// numbers out of the products. It is tiny because a rule that EM once leaves
// without a count is gone for good.
const uncounted = 1e-10

// Gradients are summed in single precision over at most this many sentences.
const gradientSentences = 128

// AddCounts adds to counts how often each rule is expected to be used in the
// sentences: the E step of inside-outside, within any brackets (Pereira and
// Schabes 1992, "Inside-Outside Reestimation from Partially Bracketed
// Corpora"). It returns what Inside gives for each sentence; one that gets
// -Inf adds nothing. A call should have dozens of sentences, as it ends with a
// pass over all the rules.
func (c *FullChart) AddCounts(counts *FullGrammar, e *FullEngine, sentences []Sentence) []float64 {
	logProbs := make([]float64, 0, len(sentences))
	for batch := range slices.Chunk(sentences, gradientSentences) {
		c.upwardGradient.Reshape(e.upward.Rows, e.upward.Columns)
		c.pairGradient.Reshape(e.Phrases, e.fromPairs.Rows)
		for len(batch) > 0 {
			taken := c.prepareWords(e, batch)
			c.prepareSlopes()
			for _, sentence := range batch[:taken] {
				logProb := c.fill(sentence)
				if logProbs = append(logProbs, logProb); !math.IsInf(logProb, -1) {
					c.addGradient()
					c.countRoot(counts)
				}
			}
			c.countWords(counts)
			batch = batch[taken:]
		}
		c.countBinary(counts)
	}
	return logProbs
}

// prepareSlopes follows prepareWords.
func (c *FullChart) prepareSlopes() {
	e, words := c.engine, len(c.symbols)
	c.tagSlopes.Reshape(words, e.tagColumns)
	c.upwardSlopes.Reshape(words, e.upward.Columns)
	c.downward.Reshape(words, e.downward.Columns)
	simd.Product(c.downward, c.emitted.SliceColumns(0, e.Preterminals), e.downward)
}

// addGradient is the outside pass: it runs fill backwards.
func (c *FullChart) addGradient() {
	e, n := c.engine, c.tokens
	c.outside.Reshape(c.inside.Rows, c.inside.Columns)
	c.pairSlopes.Reshape(n, e.toPairs.Columns)
	whole, firstState := c.whole(c.tagSlopes, c.outside)
	simd.AddScaled(whole, e.root[firstState:], 1/c.total)
	for width := n; width >= 2; width-- {
		for start := range n - width + 1 {
			c.passToWords(start, start+width)
		}
		if width >= 4 {
			c.passToPairs(width)
		}
	}
}

// passToWords undoes finish. It marks a span that has nothing to pass on as
// impossible.
func (c *FullChart) passToWords(start, end int) {
	e, cell := c.engine, c.cell(start, end)
	slopes := c.outside.Row(cell)
	if c.exponent[cell] == impossible || simd.Dot(slopes, c.inside.Row(cell)) < uncounted {
		clear(slopes)
		c.top[cell] = impossible
		return
	}
	simd.Scale(slopes, slopes, simd.PowerOfTwo(c.top[cell]-c.exponent[cell]))
	pass := func(token, split int, other sibling, otherScores, otherSlopes []float32) {
		weight := c.splitWeight(start, split, end)
		if weight == 0 {
			return
		}
		scaled := c.times(slopes, weight)
		simd.AddTransposedProduct(c.block(c.upwardSlopes, token, other), simd.Shape(otherScores, 1, other.count), scaled)
		downward := simd.Shape(c.downward.Row(c.words[token]), e.Phrases, e.siblingColumns())
		simd.AddProduct(simd.Shape(otherSlopes, 1, len(otherSlopes)),
			scaled.SliceColumns(0, e.Phrases), downward.SliceColumns(other.column, other.column+len(otherSlopes)))
	}
	if end-start == 2 {
		pass(start, start+1, e.wordAfter(), c.emitted.Row(c.words[start+1]), c.tagSlopes.Row(c.words[start+1]))
		return
	}
	after, before := c.cell(start+1, end), c.cell(start, end-1)
	pass(start, start+1, e.phraseAfter(), c.inside.Row(after), c.outside.Row(after))
	pass(end-1, end-1, e.phraseBefore(), c.inside.Row(before), c.outside.Row(before))
}

// passToPairs undoes the splits into two phrases. It sums the pairs again, as
// keeping them would take memory for Phrases² numbers a span.
func (c *FullChart) passToPairs(width int) {
	e, m := c.engine, c.engine.Phrases
	slopes := c.ofWidth(c.outside, width).SliceColumns(0, m)
	simd.AddTransposedProduct(c.pairGradient, slopes, c.sumPairs(width))
	pairSlopes := c.pairSlopes.SliceRows(0, slopes.Rows)
	simd.Product(pairSlopes, slopes, e.toPairs)
	for start := range slopes.Rows {
		end := start + width
		if c.top[c.cell(start, end)] == impossible {
			continue
		}
		bothWays := simd.Shape(pairSlopes.Row(start), 2*m, e.phraseColumns)
		lefts, rights := c.parts(c.inside, start, end)
		leftSlopes, rightSlopes := c.parts(c.outside, start, end)
		simd.AddProduct(rightSlopes, c.weigh(lefts, start, end).SliceColumns(0, m), bothWays.SliceRows(0, m))
		simd.AddProduct(leftSlopes, c.weigh(rights, start, end).SliceColumns(0, m), bothWays.SliceRows(m, 2*m))
	}
}

func (c *FullChart) countRoot(counts *FullGrammar) {
	whole, firstState := c.whole(c.emitted, c.inside)
	for i, score := range whole {
		counts.Root[firstState+i] += float64(score) * float64(c.engine.root[firstState+i]) / float64(c.total)
	}
}

// countWords runs prepareWords backwards, and counts the emissions.
func (c *FullChart) countWords(counts *FullGrammar) {
	simd.AddTransposedProduct(c.upwardGradient, c.emitted.SliceColumns(0, counts.Preterminals), c.upwardSlopes)
	simd.AddProduct(c.tagSlopes, c.upwardSlopes, c.engine.byTag)
	for i, symbol := range c.symbols {
		slopes := c.tagSlopes.Row(i)
		for preterminal, score := range c.emitted.Row(i)[:counts.Preterminals] {
			if score > 0 { // or else the slope has no bound
				counts.Words(preterminal)[symbol] += float64(score * slopes[preterminal])
			}
		}
	}
}

// countBinary counts each binary rule as its probability times its gradient.
func (c *FullChart) countBinary(counts *FullGrammar) {
	e, m, columns := c.engine, c.engine.Phrases, c.engine.phraseColumns
	states := e.States()
	for left, right := range e.childPairs() {
		var probabilities, gradient []float32
		step := 1
		if left < m && right < m {
			probabilities = e.fromPairs.Row(left*columns + right)
			gradient, step = c.pairGradient.Values[left*columns+right:], c.pairGradient.Stride
		} else {
			preterminal, other, state := e.byWord(left, right)
			at := (other.first + state) * columns
			probabilities, gradient = e.upward.Row(preterminal)[at:], c.upwardGradient.Row(preterminal)[at:]
		}
		for parent, probability := range probabilities[:m] {
			if probability > 0 { // or else the gradient has no bound
				counts.Binary[(parent*states+left)*states+right] += float64(probability) * float64(gradient[parent*step])
			}
		}
	}
}
