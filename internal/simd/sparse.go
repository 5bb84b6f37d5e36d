package simd

// Pair names a lane of each of two blocks. The kernels do not check that both are
// under BlockSize.
type Pair struct{ X, Y uint8 }

// Sparse is a tensor of which only some blocks are not zero: Blocks[k] goes with the
// lanes of x and y that Pairs[k] names. It may be empty.
type Sparse struct {
	Blocks []Block
	Pairs  []Pair
}

// Contract sets each lane of dst, which is no input, to base plus the sum of
// x[i] × y[j] × tensor[i,j].
func (t Sparse) Contract(dst, x, y *Block, base float32) {
	if active.contractSparse != nil && len(t.Pairs) > 0 {
		active.contractSparse(&t.Blocks[:len(t.Pairs)][0], &t.Pairs[0], len(t.Pairs), x, y, dst, base)
		return
	}
	for lane := range dst {
		dst[lane] = base
	}
	for k, pair := range t.Pairs {
		AddScaled(dst[:], t.Blocks[k][:], x[pair.X]*y[pair.Y])
	}
}

// Project adds the derivatives of the contraction's product with z, by x and by y,
// to xSum and ySum, which are no inputs.
func (t Sparse) Project(xSum, ySum, x, y, z *Block) {
	if active.projectSparse != nil && len(t.Pairs) > 0 {
		active.projectSparse(&t.Blocks[:len(t.Pairs)][0], &t.Pairs[0], len(t.Pairs), x, y, z, xSum, ySum)
		return
	}
	for k, pair := range t.Pairs {
		dot := Dot(t.Blocks[k][:], z[:])
		xSum[pair.X] += dot * y[pair.Y]
		ySum[pair.Y] += dot * x[pair.X]
	}
}
