package dense

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// branchingGrammar returns a random grammar in which each child is a phrase
// with the given chance. Above one half, some derivations never end.
func branchingGrammar(random *rand.Rand, size Size, branching float64) *Grammar {
	g := NewGrammar(size)
	fill := func(table simd.Matrix, total float64) {
		for column := range table.Columns {
			weights := make([]float64, table.Rows)
			for row := range weights {
				weights[row] = random.ExpFloat64()
			}
			normalize(weights, weights)
			for row, weight := range weights {
				table.Row(row)[column] = float32(weight * total)
			}
		}
	}
	fill(simd.Shape(g.Root, size.States(), 1), 1)
	fill(g.Children.SliceRows(0, size.Phrases), branching)
	fill(g.Children.SliceRows(size.Phrases, size.States()), 1-branching)
	fill(g.Emissions, 1)
	return g
}

func TestPrefixesMatchEnumeration(t *testing.T) {
	// Sentences past this length hold less than 1e-5 of either grammar's mass.
	const longest = 13
	var chart Chart
	for _, branching := range []float64{0.1, 0.9} {
		e := NewEngine(branchingGrammar(rand.New(rand.NewPCG(1, 0)), Size{3, 2, 2}, branching))
		var sumFrom func(prefix []int32) float64
		sumFrom = func(prefix []int32) float64 {
			total := math.Exp(chart.Inside(e, prefix, nil))
			if len(prefix) < longest {
				total += sumFrom(append(prefix, 0)) + sumFrom(append(prefix, 1))
			}
			return total
		}
		sentence := []int32{1, 0, 0}
		for i, logProb := range chart.Prefixes(e, sentence).LogProbs[:len(sentence)] {
			if got, want := math.Exp(logProb), sumFrom(slices.Clone(sentence[:i+1])); math.Abs(got-want) > 1e-5 {
				t.Errorf("branching %v: the prefix of %d symbols has %v, want %v", branching, i+1, got, want)
			}
		}
	}
}

func TestPrefixIsItsSentenceAndItsExtensions(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	var chart Chart
	for _, branching := range []float64{0.3, 0.5, 0.7} {
		size := Size{Phrases: 70, Preterminals: 37, Symbols: 500}
		g := branchingGrammar(random, size, branching)
		e, sentence := NewEngine(g), randomSymbols(random, 130, size.Symbols)
		prefixes := chart.Prefixes(e, sentence)
		if got, want := prefixes.LogProbs[len(sentence)], chart.Inside(e, sentence, nil); got != want || math.Exp(got) != 0 || math.IsInf(got, 0) {
			t.Errorf("the sentence has %v, want %v, which is finite and below the range of float64", got, want)
		}

		// A phrase ends with the least z for which z = (bz + 1 - b)².
		finishing := min(1, (1-branching)*(1-branching)/(branching*branching))
		want := float64(simd.Sum(g.Root[:size.Phrases]))*finishing + float64(simd.Sum(g.Root[size.Phrases:]))
		next, before := make([]float32, size.Symbols+1), 0.0
		for step, symbol := range append(sentence, int32(size.Symbols)) {
			prefixes.Next(step, next)
			if total := float64(simd.Sum(next)); math.Abs(total-want) > 1e-3 {
				t.Fatalf("branching %v: step %d sums to %v, want %v", branching, step, total, want)
			}
			if got, want := math.Log(float64(next[symbol])), prefixes.LogProbs[step]-before; math.Abs(got-want) > 1e-4 {
				t.Fatalf("branching %v: step %d gives its own symbol %v, want %v", branching, step, got, want)
			}
			want, before = 1, prefixes.LogProbs[step]
		}
	}
}

func TestPrefixesOfASparseGrammar(t *testing.T) {
	// S -> S b [1/4] | a b [3/4], and the unproductive U -> U b, at the root with 1/2.
	g := NewGrammar(Size{Phrases: 2, Preterminals: 2, Symbols: 2})
	copy(g.Root, []float32{0.5, 0.5})
	copy(g.Children.Values, []float32{0.25, 0, 0, 0 /**/, 0, 1, 0, 0 /**/, 0.75, 0, 0, 0 /**/, 0, 0, 1, 1})
	copy(g.Emissions.Values, []float32{1, 0, 0, 1})
	var chart Chart
	for i, logProb := range chart.Prefixes(NewEngine(g), []int32{0, 1, 1, 0, 1}).LogProbs {
		if want := []float64{0.5, 0.5, 0.125, 0, 0, 0}[i]; !(math.Abs(math.Exp(logProb)-want) < 1e-6) {
			t.Errorf("step %d has %v, want %v", i, math.Exp(logProb), want)
		}
	}
	next := make([]float32, 3)
	if chart.Prefixes(NewEngine(g), nil).Next(0, next); !slices.Equal(next, []float32{0.5, 0, 0}) {
		t.Errorf("sentences begin with %v", next)
	}
}

func BenchmarkPrefixes(b *testing.B) {
	random := rand.New(rand.NewPCG(3, 0))
	size := Size{Phrases: 64, Preterminals: 128, Symbols: 1600}
	e, sentence := NewEngine(branchingGrammar(random, size, 0.45)), randomSymbols(random, 25, size.Symbols)
	var chart Chart
	b.Run("inside", func(b *testing.B) {
		for b.Loop() {
			chart.Inside(e, sentence, nil)
		}
	})
	b.Run("prefixes", func(b *testing.B) {
		for b.Loop() {
			chart.Prefixes(e, sentence)
		}
	})
	b.Run("next", func(b *testing.B) {
		next := make([]float32, size.Symbols+1)
		for b.Loop() {
			prefixes := chart.Prefixes(e, sentence)
			for step := range prefixes.LogProbs {
				prefixes.Next(step, next)
			}
		}
	})
}
