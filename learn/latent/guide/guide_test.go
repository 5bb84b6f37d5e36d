package guide

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/espalier-nlp/espalier/tree"
)

var (
	smallShape = Shape{Features: 8, Tags: 3, Labels: 4, Width: 16}
	examples   = []*Example{
		{Words: Sentence{{0, 1}, {2}, {}, {3}}, Tags: []int32{0, 1, 2, 1},
			Nodes: []Node{{0, 1, 0}, {1, 2, 1}, {2, 3, 0}, {3, 4, 0}, {1, 3, 2}, {1, 4, 0}, {0, 4, 3}}},
		{Words: Sentence{{4}, {1}, {2}}, Tags: []int32{2, 0, 1},
			Nodes: []Node{{0, 1, 1}, {1, 2, 0}, {2, 3, 0}, {0, 2, 2}, {0, 3, 3}}},
		{Words: Sentence{{3}}, Tags: []int32{1}, Nodes: []Node{{0, 1, 2}}},
	}
)

// logLikelihood reads each sentence alone, as a parser does.
func logLikelihood(t *testing.T, networks ...*Network) (sum float64) {
	var r Reading
	for _, example := range examples {
		if !r.Read(networks, example.Words) {
			t.Fatal("a short sentence cannot be read")
		}
		for position, tag := range example.Tags {
			sum += math.Log(float64(r.Tags(position)[tag]))
		}
		for _, node := range example.Nodes {
			over := tree.Span{Start: int(node.Start), End: int(node.End)}
			sum += math.Log(float64(r.Labels(over)[node.Label]))
			split := node.Start
			for _, left := range example.Nodes {
				if left.Start == node.Start && left.End < node.End {
					split = max(split, left.End)
				}
			}
			if over.Len() > 1 {
				sum += math.Log(r.Trees.AppendSplits(nil, over.Start, over.End)[split-node.Start-1])
			}
		}
	}
	return sum
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	l := newLearner(smallShape, examples, rand.New(rand.NewPCG(1, 2)))
	for i := range l.embeddings.Values {
		l.embeddings.Values[i] *= 10
	}
	l.encode(l.Network, []Sentence{examples[0].Words, examples[1].Words, examples[2].Words}, func(input int, values []float32) {
		l.masks[input] = slices.Repeat([]float32{1}, len(values))
	})
	l.run(examples)
	l.gatherFeatures()

	parts := func(p parameters) (all [][]float32) {
		for _, mapping := range append(p.feed[:], p.tags, p.edges, p.labels) {
			all = append(all, mapping.weights.Values, mapping.bias)
		}
		for _, layer := range p.recurrent {
			all = append(all, layer[0].Values, layer[1].Values)
		}
		return append(all, p.node)
	}
	gradients := append(parts(l.gradient), l.featureGradient.Values)
	for part, weights := range append(parts(l.parameters), l.embeddings.Values) {
		// The steepest slope of each part stands clear of rounding error.
		at := 0
		for i, slope := range gradients[part] {
			if math.Abs(float64(slope)) > math.Abs(float64(gradients[part][at])) {
				at = i
			}
		}
		const step = 4e-3
		weights[at] += step
		above := logLikelihood(t, l.Network)
		weights[at] -= 2 * step
		below := logLikelihood(t, l.Network)
		weights[at] += step
		if got, want := float64(gradients[part][at]), (above-below)/(2*step); got == 0 || math.Abs(got-want) > 0.04*math.Abs(want) {
			t.Errorf("part %d: the gradient is %g, but the slope is %g", part, got, want)
		}
	}
}

func TestLearningFitsTheExamples(t *testing.T) {
	var done float64
	network := Learn(smallShape, slices.Repeat(examples, 10), 100, rand.New(rand.NewPCG(1, 2)), func(share float64) bool {
		done = share
		return true
	})
	alone := logLikelihood(t, network)
	if alone < -1 || done != 1 {
		t.Errorf("the log likelihood is %g, after %g of the work", alone, done)
	}
	if twice := logLikelihood(t, network, network); math.Abs(twice-alone) > 1e-3 {
		t.Errorf("two copies of a network give %g, and one gives %g", twice, alone)
	}
}
