package neural

import (
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// softmax gives each context a distribution over items, a column of table:
//
//	p(item | context) ∝ base[item] × exp(item's vector · context's vector)
type softmax struct {
	table           simd.Matrix // items × contexts
	base            []float32
	floor           float32 // under each probability
	items, contexts simd.Matrix
	transposed      simd.Matrix
	totals          []float32
}

func newSoftmax(table simd.Matrix, base []float32, floor float32, width int) *softmax {
	return &softmax{table: table, base: base, floor: floor, transposed: simd.NewMatrix(width, table.Columns), totals: simd.Floats(table.Columns)}
}

// blockItems is how many rows of a table go through several operations at a
// time, so that they stay in the cache from one to the next.
const blockItems = 48

func (s *softmax) forward(items, contexts simd.Matrix) {
	s.items, s.contexts = items, contexts
	simd.Transpose(s.transposed, contexts)
	// Scores are nearly always within the range of Exp as they are.
	if s.exponentiate(nil); slices.Min(s.totals) < 1e-15 || slices.Max(s.totals) > 1e15 {
		s.exponentiate(s.topScores())
	}
	for context, total := range s.totals {
		s.totals[context] = 1 / total
	}
	for item, base := range s.base {
		row := s.table.Row(item)
		simd.Multiply(row, row, s.totals, base)
		simd.Rectify(row, row, s.floor)
	}
}

// exponentiate fills table with exp(score - offset), and totals with the sum of
// each column by base. Offsets, if any, has one for each context.
func (s *softmax) exponentiate(offsets []float32) {
	clear(s.totals)
	for first := 0; first < s.items.Rows; first += blockItems {
		end := min(first+blockItems, s.items.Rows)
		block := s.table.SliceRows(first, end)
		simd.Product(block, s.items.SliceRows(first, end), s.transposed)
		for row := 0; offsets != nil && row < block.Rows; row++ {
			simd.AddScaled(block.Row(row), offsets, -1)
		}
		for run := range block.Runs() {
			simd.Exp(run, run, 0)
		}
		simd.AddProduct(simd.Shape(s.totals, 1, block.Columns), simd.Shape(s.base[first:], 1, block.Rows), block)
	}
}

// topScores finds each context's largest score. It overwrites table.
func (s *softmax) topScores() []float32 {
	simd.Product(s.table, s.items, s.transposed)
	tops := slices.Clone(s.table.Row(0))
	for item := range s.table.Rows {
		for context, score := range s.table.Row(item) {
			tops[context] = max(tops[context], score)
		}
	}
	return tops
}

// backward takes the expected count of each entry, and leaves zeros there. It
// sets itemSlope and adds to contextSlope.
func (s *softmax) backward(itemSlope, contextSlope, counts simd.Matrix) {
	sumRows(s.totals, counts)
	for first := 0; first < counts.Rows; first += blockItems {
		end := min(first+blockItems, counts.Rows)
		block := counts.SliceRows(first, end)
		for row := range block.Rows {
			simd.AddMultiplied(block.Row(row), s.table.Row(first+row), s.totals, -1)
		}
		simd.Product(itemSlope.SliceRows(first, end), block, s.contexts)
		simd.AddTransposedProduct(contextSlope, block, s.items.SliceRows(first, end))
		for run := range block.Runs() {
			clear(run)
		}
	}
}
