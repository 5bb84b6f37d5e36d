package guide

import (
	"math"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/tree"
)

// Sentence is the features of each word.
type Sentence [][]int32

// encoding is a network's activations for a batch of sentences, longest first.
// Words are in rows by position, so that one product takes a step in every sentence.
type encoding struct {
	*Network
	batch    []Sentence
	firstRow []int // of each position, and of the end
	firstGap []int // of each sentence, and of the end

	inputs               [layers + 1]simd.Matrix // the last is for the outputs
	gates, cells, states [layers]simd.Matrix
	blank                []float32 // the cell before the first word

	gaps, spanEdges, tagScores simd.Matrix
}

// encode reads the batch. In training, thin drops some of each input.
func (e *encoding) encode(n *Network, batch []Sentence, thin func(input int, values []float32)) {
	e.Network, e.batch = n, batch
	e.firstRow, e.firstGap = append(e.firstRow[:0], 0), append(e.firstGap[:0], 0)
	for position, going := 0, len(batch); position < len(batch[0]); position++ {
		for len(batch[going-1]) <= position {
			going--
		}
		e.firstRow = append(e.firstRow, e.firstRow[position]+going)
	}
	rows := e.firstRow[len(batch[0])]
	e.blank = lists.Zeroed(e.blank, n.Width)

	e.inputs[0].Reshape(rows, n.Width)
	for s, sentence := range batch {
		e.firstGap = append(e.firstGap, e.firstGap[s]+len(sentence)+1)
		for position, features := range sentence {
			for _, feature := range features {
				simd.AddScaled(e.inputs[0].Row(e.firstRow[position]+s), n.embeddings.Row(int(feature)), 1)
			}
		}
	}
	thin(0, e.inputs[0].Values)
	for layer := range layers {
		n.feed[layer].apply(&e.gates[layer], e.inputs[layer])
		e.cells[layer].Resize(rows, n.vector())
		e.states[layer].Resize(rows, n.vector())
		for direction := range directions {
			e.recur(layer, direction)
		}
		e.inputs[layer+1].Resize(rows, n.vector())
		copy(e.inputs[layer+1].Values, e.states[layer].Values)
		thin(layer+1, e.inputs[layer+1].Values)
	}

	e.gaps.Reshape(e.firstGap[len(batch)], n.vector())
	e.besideGaps(e.inputs[layers], e.gaps, func(word, gap []float32) { copy(gap, word) })
	n.edges.apply(&e.spanEdges, e.gaps)
	n.tags.apply(&e.tagScores, e.inputs[layers])
}

// besideGaps pairs the halves of each word with those of the gaps: a gap is what
// has been read up to it from the left, and from the right.
func (e *encoding) besideGaps(words, gaps simd.Matrix, pair func(word, gap []float32)) {
	for s, sentence := range e.batch {
		for position := range sentence {
			word, before := words.Row(e.firstRow[position]+s), e.firstGap[s]+position
			pair(word[:e.Width], gaps.Row(before + 1)[:e.Width])
			pair(word[e.Width:], gaps.Row(before)[e.Width:])
		}
	}
}

// A step reads so many words, in rows from first on. Some have words to follow, in
// rows from previous on.
type step struct{ first, words, previous, following int }

func (e *encoding) step(direction, number int) step {
	position, previous := number, number-1
	if direction == 1 {
		position = len(e.batch[0]) - 1 - number
		previous = position + 1
	}
	s := step{first: e.firstRow[position], words: e.firstRow[position+1] - e.firstRow[position]}
	if number > 0 {
		s.previous, s.following = e.firstRow[previous], min(s.words, e.firstRow[previous+1]-e.firstRow[previous])
	}
	return s
}

// half is the columns of a matrix that belong to one direction.
func half(m simd.Matrix, direction int) simd.Matrix {
	return m.SliceColumns(direction*m.Columns/2, (direction+1)*m.Columns/2)
}

func (e *encoding) previousCell(cells simd.Matrix, s step, word int) []float32 {
	if word < s.following {
		return cells.Row(s.previous + word)
	}
	return e.blank
}

func (e *encoding) recur(layer, direction int) {
	gates, cells, states := half(e.gates[layer], direction), half(e.cells[layer], direction), half(e.states[layer], direction)
	for number := range e.batch[0] {
		s := e.step(direction, number)
		if s.following > 0 {
			simd.AddProduct(gates.SliceRows(s.first, s.first+s.following), states.SliceRows(s.previous, s.previous+s.following), e.recurrent[layer][direction])
		}
		for word := range s.words {
			simd.Remember(gates.Row(s.first+word), e.previousCell(cells, s, word), cells.Row(s.first+word), states.Row(s.first+word))
		}
	}
}

// parts returns the two vectors of a span, whose ends count the batch's gaps.
func parts(edges *simd.Matrix, between tree.Span) (start, end []float32) {
	return edges.Row(between.Start)[:edges.Columns/2], edges.Row(between.End)[edges.Columns/2:]
}

// addNodeScores adds to the log weight of each span of two or more words, in the
// sentence that begins at a gap.
func (e *encoding) addNodeScores(scores *span.Table, firstGap int, share float32) {
	for start := range scores.Tokens() {
		row := scores.From(start)
		for end := start + 2; end < len(row); end++ {
			left, right := parts(&e.spanEdges, tree.Span{Start: firstGap + start, End: firstGap + end})
			row[end] += share * simd.RectifiedDot(left, right, e.node)
		}
	}
}

// weighTrees turns log weights into weights and sums over trees. It fails if they
// are too far apart.
func weighTrees(chart *span.Chart, weights *span.Table) bool {
	const lightest = -60
	simd.Rectify(weights.Values(), weights.Values(), lightest)
	simd.Exp(weights.Values(), weights.Values(), 0)
	return !math.IsInf(chart.Inside(weights), -1)
}

func (e *encoding) spanVector(dst []float32, between tree.Span) {
	start, end := parts(&e.spanEdges, between)
	copy(dst, start)
	simd.AddScaled(dst, end, 1)
	simd.Rectify(dst, dst, 0)
}

// labelScores also leaves the spans' vectors. There is at least one span.
func (e *encoding) labelScores(scores, vectors *simd.Matrix, spans ...tree.Span) {
	vectors.Resize(len(spans), e.vector())
	for i, between := range spans {
		e.spanVector(vectors.Row(i), between)
	}
	e.labels.apply(scores, *vectors)
}

// softmax turns so many scores into probabilities, and the rest into zeros. None
// is less than e^-30 of the largest.
func softmax(scores []float32, count int) {
	for i := count; i < len(scores); i++ {
		scores[i] = scores[0]
	}
	largest := simd.Max(scores)
	simd.Rectify(scores, scores, largest-30)
	simd.Exp(scores, scores, -largest)
	clear(scores[count:])
	simd.Scale(scores, scores, 1/simd.Sum(scores))
}
