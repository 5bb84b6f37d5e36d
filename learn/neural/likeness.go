package neural

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
)

const (
	contextSymbols = 512 // the commonest symbols, which count as neighbours on each side
	likenessWidth  = 64
)

// likeness gives each symbol a unit vector, close to those of the symbols that
// have the same neighbours (after Schütze 1995, "Distributional Part-of-Speech
// Tagging").
func (m *material) likeness() simd.Matrix {
	symbols, byCount := len(m.symbolCounts), m.symbolsByCount()
	// Column 0 of each side is the edge of the sentence; rare symbols have none.
	column := slices.Repeat([]int{-1}, symbols)
	for rank, symbol := range byCount[:min(symbols, contextSymbols-1)] {
		column[symbol] = rank + 1
	}

	const columns = 2 * contextSymbols
	counts := make([]int, symbols*columns)
	for s := range m.sample() {
		for position, symbol := range s.symbols {
			for side, neighbour := range [2]int{position - 1, position + 1} {
				context := 0
				if neighbour >= 0 && neighbour < len(s.symbols) {
					context = column[s.symbols[neighbour]]
				}
				if context >= 0 {
					counts[int(symbol)*columns+side*contextSymbols+context]++
				}
			}
		}
	}

	// Each context is weighed against its frequency, flattened so that rare
	// ones do not dominate.
	expected := make([]float32, columns)
	for at, count := range counts {
		expected[at%columns] += float32(count)
	}
	for context, count := range expected {
		expected[context] = float32(math.Pow(float64(count), 0.75))
	}
	simd.Scale(expected, expected, 1/simd.Sum(expected))
	profiles := simd.NewMatrix(symbols, columns)
	for at, count := range counts {
		if count > 0 {
			share := float64(count) / float64(2*m.symbolCounts[at/columns])
			profiles.Values[at] = float32(math.Log1p(share / float64(expected[at%columns])))
		}
	}
	normalizeRows(profiles)
	mean := expected
	sumRows(mean, profiles)
	for symbol := range symbols {
		simd.AddScaled(profiles.Row(symbol), mean, -1/float32(symbols))
	}
	vectors := principalComponents(profiles, likenessWidth)
	normalizeRows(vectors)
	return vectors
}

// principalComponents projects the rows of x on the subspace in which they
// vary most, found by subspace iteration. The axes within it are arbitrary.
func principalComponents(x simd.Matrix, count int) simd.Matrix {
	const iterations = 8
	axes, transposed := simd.NewMatrix(count, x.Columns), simd.NewMatrix(x.Columns, count)
	projected := simd.NewMatrix(x.Rows, count)
	random := rand.New(rand.NewPCG(0, 0))
	for i := range projected.Values {
		projected.Values[i] = float32(random.NormFloat64())
	}
	for range iterations {
		simd.TransposedProduct(axes, projected, x)
		for i := range count {
			axis := axes.Row(i)
			before := simd.Dot(axis, axis)
			for earlier := range i {
				simd.AddScaled(axis, axes.Row(earlier), -simd.Dot(axis, axes.Row(earlier)))
			}
			if simd.Dot(axis, axis) < 1e-8*before {
				clear(axis) // x has fewer dimensions, and this is rounding error
			}
			normalizeRows(axes.SliceRows(i, i+1))
		}
		simd.Transpose(transposed, axes)
		simd.Product(projected, x, transposed)
	}
	return projected
}

func normalizeRows(m simd.Matrix) {
	for row := range m.Rows {
		if square := simd.Dot(m.Row(row), m.Row(row)); square > 0 {
			simd.Scale(m.Row(row), m.Row(row), float32(1/math.Sqrt(float64(square))))
		}
	}
}
