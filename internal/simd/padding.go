package simd

// Padded rounds n up to whole vectors. Rows of that length never reach the
// plain Go loops.
func Padded(n int) int {
	if active.lanes == 0 {
		return n
	}
	return inVectors(n + active.lanes - 1)
}

// Reshape makes m a matrix of zeros, in its own memory if that is enough.
func (m *Matrix) Reshape(rows, columns int) {
	if size := rows * columns; size > cap(m.Values) {
		m.Values = Floats(size + size/4)
	}
	*m = Shape(m.Values, rows, columns)
	clear(m.Values)
}
