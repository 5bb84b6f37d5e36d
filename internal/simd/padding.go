package simd

// Padded rounds n up to whole vectors. Rows of that length never reach the
// plain Go loops.
func Padded(n int) int {
	if active.lanes == 0 {
		return n
	}
	return inVectors(n + active.lanes - 1)
}

// Resize gives m a new shape, in its own memory if that is enough. Its values
// are then arbitrary.
func (m *Matrix) Resize(rows, columns int) {
	if size := rows * columns; size > cap(m.Values) {
		m.Values = Floats(size + size/4)
	}
	*m = Shape(m.Values, rows, columns)
}

// Reshape is Resize, to a matrix of zeros.
func (m *Matrix) Reshape(rows, columns int) {
	m.Resize(rows, columns)
	clear(m.Values)
}
