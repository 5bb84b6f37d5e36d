package guide

import (
	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/tree"
)

// Reading is what some networks of one shape, with their scores averaged, make of
// a sentence. Its zero value is ready, and its memory is used again.
type Reading struct {
	// Trees is the sum over binary trees.
	Trees span.Chart

	weights         span.Table
	encodings       []encoding
	mean            []float32
	scores, vectors simd.Matrix
}

// Read takes a sentence of at least one word. It fails if the sentence is so long
// that the weights of its trees are out of range.
func (r *Reading) Read(networks []*Network, sentence Sentence) bool {
	if len(r.encodings) != len(networks) {
		r.encodings = make([]encoding, len(networks))
	}
	r.weights.Reset(len(sentence))
	for i, network := range networks {
		r.encodings[i].encode(network, []Sentence{sentence}, func(int, []float32) {})
		r.encodings[i].addNodeScores(&r.weights, 0, 1/float32(len(networks)))
	}
	return weighTrees(&r.Trees, &r.weights)
}

// Tags gives the probability of each tag for a word. The result, like that of
// Labels, lasts until the next call of either.
func (r *Reading) Tags(position int) []float32 {
	return r.average(r.encodings[0].Tags, func(e *encoding) []float32 { return e.tagScores.Row(position) })
}

// Labels gives the probability of each label for a span, were it a node.
func (r *Reading) Labels(of tree.Span) []float32 {
	return r.average(r.encodings[0].Labels, func(e *encoding) []float32 {
		e.labelScores(&r.scores, &r.vectors, of)
		return r.scores.Values
	})
}

func (r *Reading) average(count int, scores func(*encoding) []float32) []float32 {
	r.mean = lists.Zeroed(r.mean, inBlocks(count))
	for i := range r.encodings {
		simd.AddScaled(r.mean, scores(&r.encodings[i]), 1/float32(len(r.encodings)))
	}
	softmax(r.mean, count)
	return r.mean[:count]
}
