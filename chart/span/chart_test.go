package span

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/espalier-nlp/espalier/tree"
)

func treesOver(start, end int) (trees [][]tree.Span) {
	if end == start+1 {
		return [][]tree.Span{nil}
	}
	for split := start + 1; split < end; split++ {
		for _, left := range treesOver(start, split) {
			for _, right := range treesOver(split, end) {
				trees = append(trees, slices.Concat([]tree.Span{{Start: start, End: end}}, left, right))
			}
		}
	}
	return trees
}

func TestChartAgreesWithEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var chart Chart
	for trial := range 70 {
		n := 1 + trial%7
		weights, posteriors := NewTable(n), new(Table)
		// The extremes take the total out of range, unless it is scaled.
		size := []float32{1, 1e-36, 1e36}[trial%3]
		for i := range weights.values {
			weights.values[i] = size * (0.1 + random.Float32())
		}
		total, want := 0.0, map[tree.Span]float64{}
		for _, phrases := range treesOver(0, n) {
			weight := 1.0
			for _, p := range phrases {
				weight *= float64(weights.From(p.Start)[p.End])
			}
			total += weight
			for _, p := range phrases {
				want[p] += weight
			}
		}
		if got := chart.Inside(weights); !(math.Abs(got-math.Log(total)) < 1e-9) {
			t.Fatalf("%d tokens: the total is %v, want %v", n, got, math.Log(total))
		}
		chart.Expect(posteriors)
		for p, weight := range want {
			if got := float64(posteriors.From(p.Start)[p.End]); !(math.Abs(got-weight/total) < 1e-6) {
				t.Fatalf("%v has the posterior %v, want %v", p, got, weight/total)
			}
		}
	}
}
