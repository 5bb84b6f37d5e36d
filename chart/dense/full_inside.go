package dense

import (
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/tree"
)

// Sentence is one or more symbols, and the brackets that no phrase may cross.
type Sentence struct {
	Symbols  []int32
	Brackets []tree.Span
}

// FullChart is a Chart for a FullGrammar, with the same scaling. The zero
// value is ready, and keeps its memory from one sentence to the next.
type FullChart struct {
	engine  *FullEngine
	tokens  int
	words   []int      // of each token, its index in symbols
	crossed span.Table // not zero where a span crosses a bracket
	total   float32    // the sentence's score, in the scale of its span

	// The words of several sentences are prepared together, each once. These
	// have an entry or a row for each word.
	symbols                        []int32
	wordExponent                   []int32
	emitted, tagSlopes             simd.Matrix
	upward, downward, upwardSlopes simd.Matrix

	// These have a row for each start and end.
	inside, outside simd.Matrix
	exponent        []int32
	top             []int32 // the scale in which the span's splits were added

	// These have a row for each span of the width in hand.
	pairs, pairSlopes simd.Matrix

	scaled simd.Matrix // a row for each split of the span in hand

	// The gradient by the engine's tables, over the sentences so far.
	upwardGradient, pairGradient simd.Matrix
}

func (c *FullChart) cell(start, end int) int { return start*(c.tokens+1) + end }

// cells views so many rows of a table, step apart, from that of one span.
func (c *FullChart) cells(table simd.Matrix, start, end, rows, step int) simd.Matrix {
	return simd.Matrix{Values: table.Values[c.cell(start, end)*table.Stride:], Rows: rows, Columns: table.Columns, Stride: step * table.Stride}
}

func (c *FullChart) ofWidth(table simd.Matrix, width int) simd.Matrix {
	return c.cells(table, 0, width, c.tokens-width+1, c.tokens+2)
}

// parts views the left and right parts of each split of a span into two phrases.
func (c *FullChart) parts(table simd.Matrix, start, end int) (lefts, rights simd.Matrix) {
	return c.cells(table, start, start+2, end-start-3, 1), c.cells(table, start+2, end, end-start-3, c.tokens+1)
}

// splitWeight brings the product of a split's parts to the scale of its span.
func (c *FullChart) splitWeight(start, split, end int) float32 {
	power := c.exponent[c.cell(start, split)] + c.exponent[c.cell(split, end)] - c.top[c.cell(start, end)]
	if power < -64 { // far below rounding error
		return 0
	}
	return simd.PowerOfTwo(power)
}

// enoughWords keeps the words' matrices in the second-level cache.
const enoughWords = 64

// prepareWords readies the chart for the first of the sentences, and for more
// until there are enoughWords. It returns for how many.
func (c *FullChart) prepareWords(e *FullEngine, sentences []Sentence) (taken int) {
	c.engine, c.symbols, c.wordExponent = e, c.symbols[:0], c.wordExponent[:0]
	for ; taken < len(sentences) && len(c.symbols) < enoughWords; taken++ {
		for _, symbol := range sentences[taken].Symbols {
			if !slices.Contains(c.symbols, symbol) {
				c.symbols = append(c.symbols, symbol)
			}
		}
	}
	c.emitted.Reshape(len(c.symbols), e.tagColumns)
	for word, symbol := range c.symbols {
		c.wordExponent = append(c.wordExponent, rescale(c.emitted.Row(word), e.emissions.Row(int(symbol)), 1, 0))
	}
	c.upward.Reshape(len(c.symbols), e.upward.Columns)
	simd.Product(c.upward, c.emitted.SliceColumns(0, e.Preterminals), e.upward)
	return taken
}

func (c *FullChart) reset(sentence Sentence) {
	e, n := c.engine, len(sentence.Symbols)
	c.tokens, c.words = n, c.words[:0]
	c.crossed.Reset(n)
	for _, bracket := range sentence.Brackets {
		for crossing := range span.Crossing(bracket, n) {
			c.crossed.From(crossing.Start)[crossing.End] = 1
		}
	}
	cells := n * (n + 1)
	if cells > len(c.exponent) {
		c.exponent, c.top = make([]int32, 2*cells), make([]int32, 2*cells)
	}
	for i, symbol := range sentence.Symbols {
		c.words = append(c.words, slices.Index(c.symbols, symbol))
		c.exponent[c.cell(i, i+1)] = c.wordExponent[c.words[i]]
	}
	c.inside.Reshape(cells, e.phraseColumns)
	c.pairs.Reshape(n, e.fromPairs.Rows)
	c.scaled.Reshape(n, max(e.phraseColumns, e.tagColumns))
}

// Inside returns the logarithm of the summed probability of the sentence's
// trees that cross none of its brackets.
func (c *FullChart) Inside(e *FullEngine, sentence Sentence) float64 {
	c.prepareWords(e, []Sentence{sentence})
	return c.fill(sentence)
}

// fill is Inside, for a sentence whose words are prepared.
func (c *FullChart) fill(sentence Sentence) float64 {
	c.reset(sentence)
	e, n := c.engine, c.tokens
	for width := 2; width <= n; width++ {
		for start, end := 0, width; end <= n; start, end = start+1, end+1 {
			top := topExponent(c.exponent[c.cell(start, start+1):][:width-1], c.exponent[c.cell(start+1, end):], n+1)
			if top < impossible/2 || c.crossed.From(start)[end] != 0 {
				top = impossible
			}
			c.top[c.cell(start, end)] = top
		}
		if width >= 4 {
			simd.Product(c.ofWidth(c.inside, width), c.sumPairs(width), e.fromPairs)
		}
		for start := range n - width + 1 {
			c.finish(start, start+width)
		}
	}

	whole, firstState := c.whole(c.emitted, c.inside)
	c.total = simd.Dot(whole, e.root[firstState:])
	return logOf(c.total, c.exponent[c.cell(0, n)])
}

// whole returns the sentence's row from the table of words or that of phrases,
// and the state of its first entry.
func (c *FullChart) whole(words, phrases simd.Matrix) (scores []float32, firstState int) {
	if c.tokens == 1 {
		return words.Row(c.words[0])[:c.engine.Preterminals], c.engine.Phrases
	}
	return phrases.Row(c.cell(0, c.tokens))[:c.engine.Phrases], 0
}

// sumPairs returns, for each span of a width, the score of each pair of phrase
// states summed over the splits.
func (c *FullChart) sumPairs(width int) simd.Matrix {
	e, pairs := c.engine, c.pairs.SliceRows(0, c.tokens-width+1)
	for start := range pairs.Rows {
		end := start + width
		if c.top[c.cell(start, end)] == impossible {
			clear(pairs.Row(start))
			continue
		}
		lefts, rights := c.parts(c.inside, start, end)
		simd.TransposedProduct(simd.Shape(pairs.Row(start), e.Phrases, e.phraseColumns),
			lefts.SliceColumns(0, e.Phrases), c.weigh(rights, start, end))
	}
	return pairs
}

// weigh returns one of a span's parts, each row times its split's weight.
func (c *FullChart) weigh(parts simd.Matrix, start, end int) simd.Matrix {
	scaled := simd.Shape(c.scaled.Values, parts.Rows, parts.Columns)
	for i := range parts.Rows {
		simd.Scale(scaled.Row(i), parts.Row(i), c.splitWeight(start, start+2+i, end))
	}
	return scaled
}

// times returns a copy of scores, times a factor, as a matrix of one row.
func (c *FullChart) times(scores []float32, factor float32) simd.Matrix {
	scaled := simd.Shape(c.scaled.Values, 1, len(scores))
	simd.Scale(scaled.Values, scores, factor)
	return scaled
}

// block views the rows for one kind of sibling in a token's upward matrix.
func (c *FullChart) block(table simd.Matrix, token int, other sibling) simd.Matrix {
	columns := c.engine.phraseColumns
	return simd.Shape(table.Row(c.words[token])[other.first*columns:], other.count, columns)
}

// finish adds the splits that leave a single word on one side, and rescales.
func (c *FullChart) finish(start, end int) {
	e, cell := c.engine, c.cell(start, end)
	if c.top[cell] == impossible {
		c.exponent[cell] = impossible
		return
	}
	scores := simd.Shape(c.inside.Row(cell), 1, e.phraseColumns)
	add := func(token, split int, other sibling, otherScores []float32) {
		if weight := c.splitWeight(start, split, end); weight > 0 {
			simd.AddProduct(scores, c.times(otherScores, weight).SliceColumns(0, other.count), c.block(c.upward, token, other))
		}
	}
	if end-start == 2 {
		add(start, start+1, e.wordAfter(), c.emitted.Row(c.words[start+1]))
	} else {
		add(start, start+1, e.phraseAfter(), c.inside.Row(c.cell(start+1, end)))
		add(end-1, end-1, e.phraseBefore(), c.inside.Row(c.cell(start, end-1)))
	}
	c.exponent[cell] = rescale(scores.Values, scores.Values, 1, c.top[cell])
}
