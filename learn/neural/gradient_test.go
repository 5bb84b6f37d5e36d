package neural

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Every block of weights is checked by itself, so that a large gradient in one
// cannot hide a wrong one in another.
func TestGradientEqualsFiniteDifferences(t *testing.T) {
	text := new(lexicon.Text)
	for _, line := range []string{"the cat naps , and the dog ( a pug ) naps .", "hush", "a dog sees the cat", "cats nap"} {
		text.Add(strings.Fields(line), nil)
	}
	text.Add(strings.Fields("the pug sees a cat"), []tree.Span{{Start: 1, End: 3}})
	m := newMaterial(text, lexicon.Options{}, text.Tokens())
	m.chooseExamples(40, false)
	m.evidence = m.gatherEvidence(model.HeadFirst)
	l := newLearner(m, recipe{phrases: 16, preterminals: 24, width: 16, batch: 6, steps: 1}, 1, 0)
	n := l.network

	blocks := map[string]parameter{"states": n.states, "symbols": n.symbols, "root": n.root}
	layers := map[string]*linear{
		"parent": n.parent.layers[0], "left": n.children[0].vectors.layers[0], "right": n.children[1].vectors.layers[0],
		"tag input": n.tagInput, "tag 1a": n.tagBlocks[0].layers[0], "tag 1b": n.tagBlocks[0].layers[1],
		"tag 2a": n.tagBlocks[1].layers[0], "tag 2b": n.tagBlocks[1].layers[1],
	}
	for name, layer := range layers {
		blocks[name+" weight"], blocks[name+" bias"] = layer.weight, layer.bias
	}
	checked := 0
	for name, block := range blocks {
		values := block.value.Values
		checked += len(values)
		l.gradient(0)
		// Along the gradient itself with random lengths, so that the slope
		// stands well above float32's noise.
		random := rand.New(rand.NewPCG(2, 3))
		direction, norm := make([]float64, len(values)), 0.0
		for i, slope := range block.slope.Values {
			direction[i] = math.Copysign(random.Float64(), float64(slope))
			norm += direction[i] * direction[i]
		}
		original := slices.Clone(values)
		at := func(distance float64) float64 {
			for i := range values {
				values[i] = original[i] + float32(distance*direction[i]/math.Sqrt(norm))
			}
			return l.gradient(0)
		}
		// The slope is averaged along the way, as rectifiers put kinks in it.
		const distance, points = 0.02, 32
		var analytic float64
		for point := range points {
			at(distance * (float64(point) + 0.5) / points)
			for i, slope := range block.slope.Values {
				analytic += float64(slope) * direction[i] / math.Sqrt(norm) / points
			}
		}
		numeric := (at(distance) - at(0)) / distance
		if !(math.Abs(numeric-analytic) < 0.01*analytic) {
			t.Errorf("%s: the gradient gives slope %.4f, finite differences %.4f", name, analytic, numeric)
		}
	}
	if checked != len(n.values) {
		t.Errorf("checked %d of %d weights", checked, len(n.values))
	}
}

func TestSoftmaxOfScoresPastTheRangeOfExp(t *testing.T) {
	items, contexts := simd.Shape([]float32{200, 201, 0}, 3, 1), simd.Shape([]float32{1, -1}, 2, 1)
	s := newSoftmax(simd.NewMatrix(3, 2), []float32{1, 1, 1}, 1e-20, 1)
	s.forward(items, contexts)
	for i, want := range []float64{1 / (1 + math.E), 1e-20, math.E / (1 + math.E), 1e-20, 1e-20, 1} {
		if got := float64(s.table.Values[i]); math.Abs(got-want) > 1e-5*want {
			t.Errorf("entry %d: got %g, want %g", i, got, want)
		}
	}
}
