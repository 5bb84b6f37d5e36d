// Package simd has the float32 routines that charts and learners spend their
// time in, for AVX-512, AVX2 and NEON, chosen at start-up.
//
// Each routine hands whole vectors to a kernel and finishes with a plain Go
// loop, which is thus both its specification and its fallback. Results never
// depend on addresses or on threads, but kernels round differently from one
// another.
package simd

//go:generate go run ./gen

// A kernelSet is the assembly for one instruction set. Kernels take at least
// one vector, and steps in bytes.
type kernelSet struct {
	name     string
	lanes    int // float32s in a vector, a power of two; 0 for plain Go
	wideTile int // columns of a wide tile; a narrow one has lanes

	wideTiles, narrowTiles [tileRows]tileKernel // by rows, less one

	wideSumProducts, narrowSumProducts func(dst, x, y *float32, xExponent, yExponent *int32,
		xStep, yStep, xExponentStep, yExponentStep, count int, bias int32)
	wideSumListed, narrowSumListed func(dst, x, y *float32, terms *Term, yExponent *int32,
		xStep, yStep, yExponentStep, count int, bias int32)

	scale, addScaled, multiply, addMultiplied, exp, rectify, gate mappingKernel
	dot, sum, largest                                             func(x, y *float32, n int) float32

	adam func(weights, gradient, mean, square *float32, n int,
		gain, floor, meanDecay, squareDecay, rate, epsilon, keep float32)

	addRows, maxRows rowKernel
	addRowAdjoints   rowAdjointKernel

	contract func(dst, tensor *Block, x, y *float32, xLength, yLength int) float32
	project  func(dst *float32, tensor *Block, y *float32, weights *Block, dstLength, yLength, dstStep, yStep int)
	addOuter func(tensor *Block, x, y *float32, z *Block, xLength, yLength int)

	contractSparse func(blocks *Block, pairs *Pair, count int, x, y, dst *Block, base float32)
	projectSparse  func(blocks *Block, pairs *Pair, count int, x, y, z, xSum, ySum *Block)

	remember     func(gates, previous, cell, output *float32, n, gateBytes int)
	rememberBack func(gates, previous, cell, output, carry *float32, n, gateBytes int)
	rectifiedDot func(x, y, weights *float32, n int) float32
}

type (
	tileKernel    func(c, a, b *float32, cRow, aRow, aColumn, bRow, depth, tiles, accumulate int)
	mappingKernel func(dst, x, y *float32, n int, scalar float32)
)

const floatBytes = 4

var (
	plain  = kernelSet{name: "Go"}
	active = *append(supported(), &plain)[0]
)

// Name is the instruction set in use.
func Name() string { return active.name }

// inVectors is how many of n elements fill whole vectors.
func inVectors(n int) int { return n & -active.lanes }
