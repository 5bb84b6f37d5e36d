package simd

import (
	"iter"
	"unsafe"
)

// Matrix is a view of numbers in rows. Row r begins at Values[r×Stride].
type Matrix struct {
	Values                []float32
	Rows, Columns, Stride int
}

const cacheLine = 64

// Floats returns n zeros that begin on a cache line, so that no vector load
// from them straddles two.
func Floats(n int) []float32 {
	values := make([]float32, n+cacheLine/floatBytes)
	skip := int(-uintptr(unsafe.Pointer(&values[0]))%cacheLine) / floatBytes
	return values[skip : skip+n : skip+n]
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, columns int) Matrix { return Shape(Floats(rows*columns), rows, columns) }

// Shape views the start of values as a matrix with no gaps between its rows.
func Shape(values []float32, rows, columns int) Matrix {
	return Matrix{values[:rows*columns], rows, columns, columns}
}

// Row returns row r.
func (m Matrix) Row(r int) []float32 { return m.Values[r*m.Stride:][:m.Columns] }

// Runs yields all the values, in as few slices as the gaps between rows allow.
func (m Matrix) Runs() iter.Seq[[]float32] {
	return func(yield func([]float32) bool) {
		if m.Stride == m.Columns {
			yield(m.Values[:m.Rows*m.Columns])
			return
		}
		for r := 0; r < m.Rows && yield(m.Row(r)); r++ {
		}
	}
}

// SliceRows returns a view of the rows from first up to end.
func (m Matrix) SliceRows(first, end int) Matrix {
	return Matrix{m.Values[first*m.Stride : min(end*m.Stride, len(m.Values))], end - first, m.Columns, m.Stride}
}

// SliceColumns returns a view of the columns from first up to end.
func (m Matrix) SliceColumns(first, end int) Matrix {
	return Matrix{m.Values[first:], m.Rows, end - first, m.Stride}
}

// Transpose sets dst to the transpose of src.
func Transpose(dst, src Matrix) {
	if dst.Rows != src.Columns || dst.Columns != src.Rows {
		panic("simd: transposing into the wrong shape")
	}
	r := 0
	for ; r+4 <= src.Rows; r += 4 {
		first, second, third, fourth := src.Row(r), src.Row(r+1), src.Row(r+2), src.Row(r+3)
		for c, at := 0, r; c < len(first); c, at = c+1, at+dst.Stride {
			out := dst.Values[at : at+4 : at+4]
			out[0], out[1], out[2], out[3] = first[c], second[c], third[c], fourth[c]
		}
	}
	for ; r < src.Rows; r++ {
		for c, value := range src.Row(r) {
			dst.Values[c*dst.Stride+r] = value
		}
	}
}
