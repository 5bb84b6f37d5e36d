package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const testRows = 6

// randomRows returns a table whose first half, padded with zero, is read by ops
// that write its second half. The whole of a row's padding is left to compare too.
func randomRows(random *rand.Rand, lanes int, zero float64) (values, factors []float64, ops []RowOp) {
	width := (lanes + RowLanes - 1) / RowLanes * RowLanes
	values = slices.Repeat([]float64{zero}, 2*testRows*width)
	for i := range values {
		if i%width < lanes || i >= testRows*width {
			values[i] = random.NormFloat64()
		}
	}
	for range testRows {
		factors = append(factors, random.NormFloat64())
	}
	for range 1 + random.IntN(20) {
		ops = append(ops, RowOp{int32((testRows + random.IntN(testRows)) * width), int32(random.IntN(testRows) * width), random.Int32N(testRows)})
	}
	return values, factors, ops
}

func expectDoubles(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return a == b || math.Abs(a-b) < 1e-12 }) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestRowOps(t *testing.T) {
	cases := []struct {
		name string
		run  func(values, factors []float64, ops []RowOp, lanes int)
		zero float64
		want func(dst, src, factor float64) float64
	}{
		{"AddRows", AddRows, 0, func(dst, src, factor float64) float64 { return dst + src*factor }},
		{"MaxRows", MaxRows, math.Inf(-1), func(dst, src, factor float64) float64 { return max(dst, src+factor) }},
	}
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for _, c := range cases {
			for lanes := 1; lanes < 40; lanes++ {
				got, factors, ops := randomRows(random, lanes, c.zero)
				want := slices.Clone(got)
				for _, op := range ops {
					for i := range int32(lanes) {
						want[op.Dst+i] = c.want(want[op.Dst+i], want[op.Src+i], factors[op.Factor])
					}
				}
				c.run(got, factors, ops, lanes)
				expectDoubles(t, c.name, got, want)
			}
		}
	})
}

func TestAddRowAdjoints(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for lanes := 1; lanes < 40; lanes++ {
			values, factors, ops := randomRows(random, lanes, 0)
			got, gotFactors, _ := randomRows(random, lanes, 0)
			want, wantFactors := slices.Clone(got), slices.Clone(gotFactors)
			for _, op := range ops {
				for i := range int32(lanes) {
					want[op.Src+i] += want[op.Dst+i] * factors[op.Factor]
					wantFactors[op.Factor] += want[op.Dst+i] * values[op.Src+i]
				}
			}
			AddRowAdjoints(values, factors, ops, lanes, got, gotFactors)
			for i, value := range values {
				if value == 0 {
					got[i] = want[i] // padding
				}
			}
			expectDoubles(t, "the rows' adjoints", got, want)
			expectDoubles(t, "the factors' adjoints", gotFactors, wantFactors)
		}
	})
}
