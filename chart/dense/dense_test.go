package dense

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// randomGrammar has rule probabilities that differ by orders of magnitude.
func randomGrammar(random *rand.Rand, size Size) *Grammar {
	g := NewGrammar(size)
	for _, table := range []simd.Matrix{simd.Shape(g.Root, g.States(), 1), g.Children, g.Emissions} {
		for column := range table.Columns {
			var total float32
			for row := range table.Rows {
				table.Row(row)[column] = float32(math.Exp(2 * random.NormFloat64()))
				total += table.Row(row)[column]
			}
			for row := range table.Rows {
				table.Row(row)[column] /= total
			}
		}
	}
	return g
}

func randomSentence(random *rand.Rand, g *Grammar, tokens int) (symbols []int32, prior *span.Table) {
	prior = span.NewTable(tokens)
	level := 60 * float64(tokens%3-1) // weights far from 1 must cost no accuracy
	for start := range tokens {
		symbols = append(symbols, random.Int32N(int32(g.Symbols)))
		for end := start + 2; end <= tokens; end++ {
			// Some spans are ruled out, but never the right-branching tree.
			if end == tokens || random.IntN(5) > 0 {
				prior.From(start)[end] = float32(math.Exp(level + 2*random.NormFloat64()))
			}
		}
	}
	return symbols, prior
}

// A shape is an unlabelled binary tree.
type shape struct {
	tree.Span
	left, right *shape
}

func allShapes(start, end int) (shapes []*shape) {
	whole := tree.Span{Start: start, End: end}
	if end == start+1 {
		return []*shape{{Span: whole}}
	}
	for split := start + 1; split < end; split++ {
		for _, left := range allShapes(start, split) {
			for _, right := range allShapes(split, end) {
				shapes = append(shapes, &shape{whole, left, right})
			}
		}
	}
	return shapes
}

func (s *shape) has(extent tree.Span) bool {
	return s != nil && (s.Span == extent || s.left.has(extent) || s.right.has(extent))
}

// enumeration scores a sentence tree by tree, in float64. Keep, if set, limits
// the states that a span may have.
type enumeration struct {
	*Grammar
	symbols []int32
	prior   *span.Table
	keep    func(extent tree.Span, state int) bool
}

func (e enumeration) byState(s *shape) []float64 {
	scores := make([]float64, e.States())
	if s.left == nil {
		for tag, probability := range e.Emissions.Row(int(e.symbols[s.Start])) {
			scores[e.Phrases+tag] = float64(probability)
		}
	} else {
		lefts, rights := e.byState(s.left), e.byState(s.right)
		for parent := range e.Phrases {
			var left, right float64
			for child := range scores {
				left += lefts[child] * float64(e.Children.Row(child)[parent])
				right += rights[child] * float64(e.Children.Row(child)[e.Phrases+parent])
			}
			scores[parent] = left * right * float64(e.prior.From(s.Start)[s.End])
		}
	}
	for state := range scores {
		if e.keep != nil && !e.keep(s.Span, state) {
			scores[state] = 0
		}
	}
	return scores
}

// total sums over the trees that have a span.
func (e enumeration) total(having tree.Span) (total float64) {
	for _, s := range allShapes(0, len(e.symbols)) {
		if s.has(having) {
			for state, score := range e.byState(s) {
				total += score * float64(e.Root[state])
			}
		}
	}
	return total
}

func (e enumeration) totalWithState(extent tree.Span, state int) float64 {
	e.keep = func(other tree.Span, otherState int) bool { return other != extent || otherState == state }
	return e.total(extent)
}

func expectNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %g, want %g", what, got, want)
	}
}

// The sizes reach the wide kernels, the narrow ones and the plain loops.
var testSizes = []Size{{3, 2, 4}, {19, 21, 5}, {64, 16, 3}}

func TestChartEqualsEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var chart Chart // reused, as callers do
	for _, size := range testSizes {
		for _, tokens := range []int{5, 1, 2, 3, 4, 6 - size.Phrases/64} {
			g := randomGrammar(random, size)
			symbols, prior := randomSentence(random, g, tokens)
			oracle := enumeration{Grammar: g, symbols: symbols, prior: prior}
			total := oracle.total(tree.Span{End: tokens})

			expectNear(t, "log score", chart.Inside(NewEngine(g), symbols, prior), math.Log(total), 1e-4)
			posteriors := chart.Outside()
			for start := range tokens {
				for end := start + 2; end <= tokens; end++ {
					want := oracle.total(tree.Span{Start: start, End: end}) / total
					expectNear(t, "span posterior", float64(posteriors.From(start)[end]), want, 1e-5)
				}
				tag := random.IntN(g.Preterminals)
				want := oracle.totalWithState(tree.Span{Start: start, End: start + 1}, g.Phrases+tag) / total
				expectNear(t, "tag posterior", float64(chart.Tags().Row(start)[tag]), want, 1e-5)
			}
			if tokens == 3 {
				byState := make([]float64, g.Phrases)
				for state := range byState {
					byState[state] = oracle.totalWithState(tree.Span{Start: 1, End: 3}, state)
				}
				if got, want := chart.LikeliestState(1, 3), slices.Index(byState, slices.Max(byState)); got != want {
					t.Errorf("likeliest state: got %d, want %d", got, want)
				}
			}
		}
	}
}

func TestGradientEqualsFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, size := range testSizes[:2] {
		for tokens := 1; tokens <= 5; tokens++ {
			g, gradient := randomGrammar(random, size), NewGrammar(size)
			symbols, prior := randomSentence(random, g, tokens)
			var chart Chart
			chart.Inside(NewEngine(g), symbols, prior)
			chart.AddGradient(gradient.Root, gradient.Children)

			oracle := enumeration{Grammar: g, symbols: symbols, prior: prior}
			check := func(values, slopes []float32) {
				for range 20 {
					i := random.IntN(len(values))
					original := values[i]
					at := func(value float32) float64 {
						values[i] = value
						return math.Log(oracle.total(tree.Span{End: tokens}))
					}
					above, below := original*1.001, original*0.999
					want := (at(above) - at(below)) / float64(above-below)
					values[i] = original
					expectNear(t, "slope", float64(slopes[i]), want, 1e-4*want+1e-6)
				}
			}
			check(g.Root, gradient.Root)
			check(g.Children.Values, gradient.Children.Values)
		}
	}
}

// S -> S S | S T | T S | T T has a closed form: each of the Catalan(n-1) trees
// has n-2 children that are phrases and n that are words.
func TestLongSentenceStaysInRange(t *testing.T) {
	const tokens, phrase, emission = model.MaxTokens, 0.25, 1e-9
	g := NewGrammar(Size{1, 1, 1})
	g.Root[0], g.Emissions.Values[0] = 1, emission
	copy(g.Children.Values, []float32{phrase, phrase, 1 - phrase, 1 - phrase})
	logFactorial := func(n float64) float64 {
		value, _ := math.Lgamma(n + 1)
		return value
	}
	want := logFactorial(2*(tokens-1)) - logFactorial(tokens-1) - logFactorial(tokens) +
		(tokens-2)*math.Log(phrase) + tokens*math.Log((1-phrase)*emission)

	var chart Chart
	expectNear(t, "log probability", chart.Inside(NewEngine(g), make([]int32, tokens), nil), want, 1e-3)
	expectNear(t, "phrases expected", float64(simd.Sum(chart.Outside().Values())), tokens-1, 0.05)
}

func TestImpossibleSentence(t *testing.T) {
	g := randomGrammar(rand.New(rand.NewPCG(3, 3)), testSizes[1])
	clear(g.Emissions.Row(2))
	for _, symbols := range [][]int32{{2}, {0, 2}, {0, 1, 2, 3}} {
		if got := new(Chart).Inside(NewEngine(g), symbols, nil); !math.IsInf(got, -1) {
			t.Errorf("%v: got %g, want -Inf", symbols, got)
		}
	}
}

func TestSamplesFollowInsideProbabilities(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	g := randomGrammar(random, Size{2, 3, 2})
	copy(g.Root, []float32{0.4, 0.3, 0.1, 0.1, 0.1})
	const samples = 40000
	counts := map[string]float64{}
	for range samples {
		if sampled := g.Sample(random, 3, strconv.Itoa, strconv.Itoa); sampled != nil {
			counts[strings.Join(sampled.Words(), "")]++
		}
	}
	if len(counts) != 2+4+8 {
		t.Errorf("sampled %d sentences of at most three words, want all 14: %v", len(counts), counts)
	}
	for sentence, count := range counts {
		var symbols []int32
		for _, digit := range sentence {
			symbols = append(symbols, digit-'0')
		}
		want := samples * math.Exp(new(Chart).Inside(NewEngine(g), symbols, nil))
		expectNear(t, sentence, count, want, 4*math.Sqrt(want))
	}
}

func TestLoadRefusesDamage(t *testing.T) {
	g := randomGrammar(rand.New(rand.NewPCG(5, 5)), testSizes[0])
	for name, damage := range map[string]func(model.Archive){
		"":             func(model.Archive) {},
		"no array":     func(a model.Archive) { delete(a.Arrays, "root") },
		"wrong size":   func(a model.Archive) { a.Documents["size"] = []byte(`{"phrases":4,"preterminals":2,"symbols":4}`) },
		"not a number": func(a model.Archive) { a.Arrays["children"].Values[1] = float32(math.NaN()) },
	} {
		archive := model.NewArchive()
		if err := g.Clone().Store(archive); err != nil {
			t.Fatal(err)
		}
		damage(archive)
		loaded, err := Load(archive)
		if (err == nil) != (name == "") || err == nil && !reflect.DeepEqual(loaded, g) {
			t.Errorf("damage %q: got %v, %v", name, loaded, err)
		}
	}
}
