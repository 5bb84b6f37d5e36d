package simd

import "math"

// Walk is a run of evenly spaced rows in a table whose rows each stand for
// their values times a power of two.
type Walk struct {
	Values    []float32 // row r begins at r × Stride
	Exponents []int32   // one for each row
	Stride    int
	Row, Step int // the first row, and the positive distance to each next
}

const (
	// productColumns is how many sums the wide kernel keeps in registers.
	productColumns = 64

	// A term weighing 2^-weightBits or less is dropped: it is far below
	// rounding error, and would lead to denormal numbers.
	weightBits = 48
)

// SumProducts sets dst to the sum, over count ≥ 1 pairs of rows, of
//
//	x ⊙ y × 2^(x's exponent + y's exponent + shift).
//
// No such power may pass 2^127.
func SumProducts(dst []float32, x, y *Walk, count int, shift int32) {
	xLast, yLast := x.Row+(count-1)*x.Step, y.Row+(count-1)*y.Step
	_, _ = x.Values[xLast*x.Stride+len(dst)-1], x.Exponents[xLast]
	_, _ = y.Values[yLast*y.Stride+len(dst)-1], y.Exponents[yLast]

	done := 0
	for vectors := inVectors(len(dst)); done < vectors; {
		kernel, columns := active.wideSumProducts, productColumns
		if vectors-done < columns {
			kernel, columns = active.narrowSumProducts, active.lanes
		}
		kernel(&dst[done], &x.Values[x.Row*x.Stride+done], &y.Values[y.Row*y.Stride+done],
			&x.Exponents[x.Row], &y.Exponents[y.Row],
			x.Step*x.Stride*floatBytes, y.Step*y.Stride*floatBytes, x.Step*floatBytes, y.Step*floatBytes,
			count, shift+weightBits)
		done += columns
	}
	if done == len(dst) {
		return
	}

	clear(dst[done:])
	for k := range count {
		xRow, yRow := x.Row+k*x.Step, y.Row+k*y.Step
		addTerm(dst[done:], x.Values[xRow*x.Stride+done:], y.Values[yRow*y.Stride+done:], x.Exponents[xRow]+y.Exponents[yRow]+shift)
	}
}

// Term names a pair of rows for SumListed.
type Term struct {
	Exponent int32 // of the row of x
	Row      int32 // in x
	Index    int32 // how many steps along y
}

// SumListed is SumProducts over the pairs in a list, which may be empty. Along
// the list neither Row nor Index may both rise and fall, as only its ends are
// checked against the tables.
func SumListed(dst []float32, x *Matrix, y *Walk, terms []Term, shift int32) {
	done := 0
	if len(terms) > 0 {
		for _, term := range [2]*Term{&terms[0], &terms[len(terms)-1]} {
			yRow := y.Row + int(term.Index)*y.Step
			_, _, _ = x.Values[int(term.Row)*x.Stride+len(dst)-1], y.Values[yRow*y.Stride+len(dst)-1], y.Exponents[yRow]
		}
		for vectors := inVectors(len(dst)); done < vectors; {
			kernel, columns := active.wideSumListed, productColumns
			if vectors-done < columns {
				kernel, columns = active.narrowSumListed, active.lanes
			}
			kernel(&dst[done], &x.Values[done], &y.Values[y.Row*y.Stride+done], &terms[0], &y.Exponents[y.Row],
				x.Stride*floatBytes, y.Step*y.Stride*floatBytes, y.Step*floatBytes, len(terms), shift+weightBits)
			done += columns
		}
	}
	if done == len(dst) {
		return
	}

	clear(dst[done:])
	for _, term := range terms {
		yRow := y.Row + int(term.Index)*y.Step
		addTerm(dst[done:], x.Row(int(term.Row))[done:], y.Values[yRow*y.Stride+done:], term.Exponent+y.Exponents[yRow]+shift)
	}
}

func addTerm(dst, x, y []float32, power int32) {
	if power > -weightBits {
		weight := PowerOfTwo(power)
		for i := range dst {
			dst[i] += x[i] * weight * y[i]
		}
	}
}

// PowerOfTwo is 2^power, for a power from -126 to 127.
func PowerOfTwo(power int32) float32 { return math.Float32frombits(uint32(power+127) << 23) }
