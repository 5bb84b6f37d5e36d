package simd

// RowLanes is the widest vector of float64s. The rows of a RowOp are padded to a
// multiple of it, since a kernel may go on to the next multiple of its own.
const RowLanes = 8

// RowOp adds a multiple of one row of a table to another. Dst and Src are the
// indices where the rows begin, and Factor is an index too.
//
// The kernels do not check these indices: that would cost as much as the work.
type RowOp struct{ Dst, Src, Factor int32 }

type (
	rowKernel        func(values, factors *float64, ops *RowOp, count, rowBytes int)
	rowAdjointKernel func(values, factors *float64, ops *RowOp, count, rowBytes int, adjoints, factorAdjoints *float64)
)

const doubleBytes = 8

// AddRows does dst += src × factor for each op in turn, over so many lanes. Past
// those lanes src is zero.
func AddRows(values, factors []float64, ops []RowOp, lanes int) {
	if active.addRows != nil && len(ops) > 0 {
		active.addRows(&values[0], &factors[0], &ops[0], len(ops), lanes*doubleBytes)
		return
	}
	for _, op := range ops {
		dst, factor := values[op.Dst:][:lanes], factors[op.Factor]
		for i, value := range values[op.Src:][:lanes] {
			dst[i] += value * factor
		}
	}
}

// MaxRows does dst = max(dst, src + factor) for each op in turn, over so many
// lanes. Past those lanes src is -Inf.
func MaxRows(values, factors []float64, ops []RowOp, lanes int) {
	if active.maxRows != nil && len(ops) > 0 {
		active.maxRows(&values[0], &factors[0], &ops[0], len(ops), lanes*doubleBytes)
		return
	}
	for _, op := range ops {
		dst, factor := values[op.Dst:][:lanes], factors[op.Factor]
		for i, value := range values[op.Src:][:lanes] {
			if sum := value + factor; sum > dst[i] {
				dst[i] = sum
			}
		}
	}
}

// AddRowAdjoints is the derivative of AddRows, for ops of which none reads what
// another writes. It passes the adjoint of each dst back to those of its src
// and its factor. It may change the adjoints of src's padding.
func AddRowAdjoints(values, factors []float64, ops []RowOp, lanes int, adjoints, factorAdjoints []float64) {
	if active.addRowAdjoints != nil && len(ops) > 0 {
		active.addRowAdjoints(&values[0], &factors[0], &ops[0], len(ops), lanes*doubleBytes, &adjoints[0], &factorAdjoints[0])
		return
	}
	for _, op := range ops {
		src, srcAdjoints := values[op.Src:][:lanes], adjoints[op.Src:][:lanes]
		factor, dot := factors[op.Factor], 0.0
		for i, adjoint := range adjoints[op.Dst:][:lanes] {
			srcAdjoints[i] += adjoint * factor
			dot += adjoint * src[i]
		}
		factorAdjoints[op.Factor] += dot
	}
}
