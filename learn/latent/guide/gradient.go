package guide

import (
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/tree"
)

// Example is a sentence with its binary tree.
type Example struct {
	Words Sentence
	Tags  []int32
	Nodes []Node // every word is one
}

// Node is a span with its label.
type Node struct{ Start, End, Label int32 }

// negligible is an error too small to learn from. Most spans soon have no more.
const negligible = 1e-3

// backward finds the gradient of the log likelihood of an encoded batch.
type backward struct {
	encoding
	gradient parameters
	masks    [layers + 1][]float32 // what each input was multiplied by

	// After run, the adjoint of each word's sum of features.
	words simd.Matrix

	edgeAdjoints, gapAdjoints, carry, transposed simd.Matrix
	scores, vectors, vectorAdjoints              simd.Matrix
	spans                                        []tree.Span
	targets                                      []int32
	chart                                        span.Chart
	weights, errors                              span.Table
}

func (b *backward) run(examples []*Example) {
	clear(b.gradient.values)
	b.edgeAdjoints.Reshape(b.spanEdges.Rows, b.spanEdges.Columns)
	b.learnLabels(examples)
	for s, example := range examples {
		b.learnNodes(example, b.firstGap[s])
		for position, tag := range example.Tags {
			toError(b.tagScores.Row(b.firstRow[position]+s), b.Tags, tag)
		}
	}
	b.through(&b.words, b.inputs[layers], b.tagScores, b.tags, b.gradient.tags)
	b.through(&b.gapAdjoints, b.gaps, b.edgeAdjoints, b.edges, b.gradient.edges)
	b.besideGaps(b.words, b.gapAdjoints, func(word, gap []float32) { simd.AddScaled(word, gap, 1) })
	for layer := layers - 1; layer >= 0; layer-- {
		simd.Multiply(b.words.Values, b.words.Values, b.masks[layer+1], 1)
		for direction := range directions {
			b.recurBack(layer, direction)
		}
		b.through(&b.words, b.inputs[layer], b.gates[layer], b.feed[layer], b.gradient.feed[layer])
	}
	simd.Multiply(b.words.Values, b.words.Values, b.masks[0], 1)
}

// toError replaces scores by the gradient of the log probability of the right one.
func toError(scores []float32, count int, right int32) {
	softmax(scores, count)
	simd.Scale(scores, scores, -1)
	scores[right]++
}

// through passes an adjoint back through a mapping, to its input and its gradient.
func (b *backward) through(inputAdjoint *simd.Matrix, input, adjoint simd.Matrix, mapping, gradient affine) {
	simd.AddTransposedProduct(gradient.weights, input, adjoint)
	for row := range adjoint.Rows {
		simd.AddScaled(gradient.bias, adjoint.Row(row), 1)
	}
	inputAdjoint.Resize(input.Rows, input.Columns)
	simd.Product(*inputAdjoint, adjoint, b.transpose(mapping.weights))
}

func (b *backward) transpose(m simd.Matrix) simd.Matrix {
	b.transposed.Resize(m.Columns, m.Rows)
	simd.Transpose(b.transposed, m)
	return b.transposed
}

// throughSpan passes factor × adjoint back from a span's vector, which it spoils.
func (b *backward) throughSpan(between tree.Span, vector, adjoint []float32, factor float32) {
	simd.Gate(vector, adjoint, vector)
	start, end := parts(&b.edgeAdjoints, between)
	simd.AddScaled(start, vector, factor)
	simd.AddScaled(end, vector, factor)
}

func (b *backward) learnLabels(examples []*Example) {
	b.spans, b.targets = b.spans[:0], b.targets[:0]
	for s, example := range examples {
		for _, node := range example.Nodes {
			b.spans = append(b.spans, tree.Span{Start: b.firstGap[s] + int(node.Start), End: b.firstGap[s] + int(node.End)})
			b.targets = append(b.targets, node.Label)
		}
	}
	b.labelScores(&b.scores, &b.vectors, b.spans...)
	for i, label := range b.targets {
		toError(b.scores.Row(i), b.Labels, label)
	}
	b.through(&b.vectorAdjoints, b.vectors, b.scores, b.labels, b.gradient.labels)
	for i, between := range b.spans {
		b.throughSpan(between, b.vectors.Row(i), b.vectorAdjoints.Row(i), 1)
	}
}

// learnNodes moves the weight of all binary trees towards the example's.
func (b *backward) learnNodes(example *Example, firstGap int) {
	words, vector := len(example.Words), b.vectors.Row(0)
	b.weights.Reset(words)
	b.addNodeScores(&b.weights, firstGap, 1)
	if !weighTrees(&b.chart, &b.weights) {
		return
	}
	b.chart.Expect(&b.errors)
	for _, node := range example.Nodes {
		b.errors.From(int(node.Start))[node.End]--
	}
	for start := range words {
		for end := start + 2; end <= words; end++ {
			slope := -b.errors.From(start)[end]
			if -negligible < slope && slope < negligible {
				continue
			}
			between := tree.Span{Start: firstGap + start, End: firstGap + end}
			b.spanVector(vector, between)
			simd.AddScaled(b.gradient.node, vector, slope)
			b.throughSpan(between, vector, b.node, slope)
		}
	}
}

// recurBack takes the adjoints of a layer's states from words, and leaves those of
// its gates in their place.
func (b *backward) recurBack(layer, direction int) {
	gates, cells, states := half(b.gates[layer], direction), half(b.cells[layer], direction), half(b.states[layer], direction)
	adjoints, transposed := half(b.words, direction), b.transpose(b.recurrent[layer][direction])
	b.carry.Reshape(len(b.batch), b.Width)
	for number := range slices.Backward(b.batch[0]) {
		s := b.step(direction, number)
		for word := range s.words {
			row := s.first + word
			simd.RememberBack(gates.Row(row), b.previousCell(cells, s, word), cells.Row(row), adjoints.Row(row), b.carry.Row(word))
		}
		if s.following > 0 {
			following := gates.SliceRows(s.first, s.first+s.following)
			simd.AddProduct(adjoints.SliceRows(s.previous, s.previous+s.following), following, transposed)
			simd.AddTransposedProduct(b.gradient.recurrent[layer][direction], states.SliceRows(s.previous, s.previous+s.following), following)
		}
	}
}
