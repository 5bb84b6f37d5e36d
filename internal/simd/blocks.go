package simd

import "unsafe"

// BlockSize is the float32s in the widest vector, and in a cache line.
const BlockSize = 16

// Block is the last dimension of a small tensor. A tensor is a slice of blocks,
// where tensor[i×len(y)+j] goes with x[i] and y[j]; neither x nor y is empty.
type Block [BlockSize]float32

// Blocks views values as blocks, and leaves out any remainder.
func Blocks(values []float32) []Block {
	return unsafe.Slice((*Block)(unsafe.Pointer(unsafe.SliceData(values))), len(values)/BlockSize)
}

// Flat views blocks as their values.
func Flat(blocks []Block) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(blocks))), len(blocks)*BlockSize)
}

// NewBlocks returns n blocks of zeros, each on a cache line.
func NewBlocks(n int) []Block { return Blocks(Floats(n * BlockSize)) }

// Contract sets dst, which is no input, to the sum of x[i] × y[j] × tensor[i,j].
// It returns the sum of dst.
func Contract(dst *Block, tensor []Block, x, y []float32) float32 {
	_ = tensor[len(x)*len(y)-1]
	if active.contract != nil {
		return active.contract(dst, &tensor[0], &x[0], &y[0], len(x), len(y))
	}
	*dst = Block{}
	for i := range x {
		for j := range y {
			AddScaled(dst[:], tensor[i*len(y)+j][:], x[i]*y[j])
		}
	}
	return Sum(dst[:])
}

// ProjectOntoX adds, to each xSum[i], the sum of y[j] × tensor[i,j]·z.
func ProjectOntoX(xSum []float32, tensor []Block, y []float32, z *Block) {
	project(xSum, tensor, y, z, len(y), 1)
}

// ProjectOntoY adds, to each ySum[j], the sum of x[i] × tensor[i,j]·z.
func ProjectOntoY(ySum []float32, tensor []Block, x []float32, z *Block) {
	project(ySum, tensor, x, z, 1, len(ySum))
}

func project(dst []float32, tensor []Block, other []float32, z *Block, dstStep, otherStep int) {
	const blockBytes = BlockSize * floatBytes
	_ = tensor[len(dst)*len(other)-1]
	if active.project != nil {
		active.project(&dst[0], &tensor[0], &other[0], z, len(dst), len(other), dstStep*blockBytes, otherStep*blockBytes)
		return
	}
	for i := range dst {
		for j, factor := range other {
			dst[i] += factor * Dot(tensor[i*dstStep+j*otherStep][:], z[:])
		}
	}
}

// AddOuter adds x[i] × y[j] × z to each tensor[i,j].
func AddOuter(tensor []Block, x, y []float32, z *Block) {
	_ = tensor[len(x)*len(y)-1]
	if active.addOuter != nil {
		active.addOuter(&tensor[0], &x[0], &y[0], z, len(x), len(y))
		return
	}
	for i := range x {
		for j := range y {
			AddScaled(tensor[i*len(y)+j][:], z[:], x[i]*y[j])
		}
	}
}
