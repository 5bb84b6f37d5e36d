package neural

import (
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// Symbols fall into classes by likeness, so that counts of neighbours are dense
// even in a small text. One more class stands for a boundary.
const (
	wordClasses   = 64
	boundaryClass = wordClasses
)

// classify groups the symbols by spherical k-means, from a fixed start.
func (m *material) classify() []uint8 {
	const iterations = 12
	vectors := m.vectors()
	symbols, byCount := vectors.Rows, m.symbolsByCount()
	centres := simd.NewMatrix(wordClasses, vectors.Columns)
	spacing := min(max(symbols/wordClasses, 1), 3)
	for class := range wordClasses {
		copy(centres.Row(class), vectors.Row(byCount[class*spacing%symbols]))
	}
	classes := make([]uint8, symbols)
	transposed, closeness := simd.NewMatrix(centres.Columns, wordClasses), simd.NewMatrix(symbols, wordClasses)
	for range iterations {
		simd.Transpose(transposed, centres)
		simd.Product(closeness, vectors, transposed)
		clear(centres.Values)
		for symbol := range symbols {
			class := indexOfMax(closeness.Row(symbol))
			classes[symbol] = uint8(class)
			simd.AddScaled(centres.Row(class), vectors.Row(symbol), float32(math.Sqrt(float64(m.symbolCounts[symbol]))))
		}
		normalizeRows(centres)
	}
	return classes
}

func indexOfMax(values []float32) int { return max(0, slices.Index(values, simd.Max(values))) }

// classTable has a number for each ordered pair of classes.
type classTable [wordClasses + 1][wordClasses + 1]float32

// associate turns counts into smoothed pointwise mutual information.
func (t *classTable) associate() {
	const pseudocount, floor = 2, -2.5
	var rows, columns [len(t)]float32
	for i := range t {
		rows[i] = simd.Sum(t[i][:])
		simd.AddScaled(columns[:], t[i][:], 1)
	}
	total := max(simd.Sum(rows[:]), 1)
	for i := range t {
		for j, count := range t[i] {
			t[i][j] = max(floor, log((count+pseudocount)/(rows[i]*columns[j]/total+pseudocount)))
		}
	}
	t[boundaryClass][boundaryClass] = 0
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }
