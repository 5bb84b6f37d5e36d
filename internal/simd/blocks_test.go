package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSmallTensors(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for range 40 {
			x, y := fenced(t, random, 1+random.IntN(BlockSize)), fenced(t, random, 1+random.IntN(BlockSize))
			z, zSum := (*Block)(fenced(t, random, BlockSize)), (*Block)(fenced(t, random, BlockSize))
			tensor := Blocks(fenced(t, random, len(x)*len(y)*BlockSize))
			xSum, ySum := fenced(t, random, len(x)), fenced(t, random, len(y))
			wantX, wantY, wantZ, wantTensor := slices.Clone(xSum), slices.Clone(ySum), Block{}, slices.Clone(tensor)
			wantTotal := 0.0
			for i := range x {
				for j := range y {
					for k, value := range tensor[i*len(y)+j] {
						wantX[i] += value * y[j] * z[k]
						wantY[j] += value * x[i] * z[k]
						wantZ[k] += value * x[i] * y[j]
						wantTotal += float64(value * x[i] * y[j])
						wantTensor[i*len(y)+j][k] += x[i] * y[j] * z[k]
					}
				}
			}
			expectNear(t, "the total", Contract(zSum, tensor, x, y), wantTotal, 1e-3)
			ProjectOntoX(xSum, tensor, y, z)
			ProjectOntoY(ySum, tensor, x, z)
			AddOuter(tensor, x, y, z)
			want := slices.Concat(wantX, wantY, wantZ[:], Flat(wantTensor))
			for i, got := range slices.Concat(xSum, ySum, zSum[:], Flat(tensor)) {
				expectNear(t, "an element", got, float64(want[i]), 1e-3)
			}
		}
	})
}

func TestSparseTensors(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		block := func() *Block { return (*Block)(fenced(t, random, BlockSize)) }
		for size := range 40 {
			x, y, z, xSum, ySum, zSum, base := block(), block(), block(), block(), block(), block(), random.Float32()
			tensor := Sparse{Blocks: Blocks(fenced(t, random, size*BlockSize))}
			wantX, wantY, wantZ := *xSum, *ySum, slices.Repeat([]float32{base}, BlockSize)
			for _, values := range tensor.Blocks {
				i, j := random.IntN(BlockSize), random.IntN(BlockSize)
				tensor.Pairs = append(tensor.Pairs, Pair{uint8(i), uint8(j)})
				for k, value := range values {
					wantX[i] += value * y[j] * z[k]
					wantY[j] += value * x[i] * z[k]
					wantZ[k] += value * x[i] * y[j]
				}
			}
			tensor.Contract(zSum, x, y, base)
			tensor.Project(xSum, ySum, x, y, z)
			want := slices.Concat(wantX[:], wantY[:], wantZ)
			for i, got := range slices.Concat(xSum[:], ySum[:], zSum[:]) {
				expectNear(t, "an element", got, float64(want[i]), 1e-3)
			}
		}
	})
}

// memoryStep is one unit of Remember, with the true tanh. Its inputs are the four
// gates and the previous cell.
func memoryStep(in [5]float64) (cell, output float64) {
	logistic := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	cell = in[4]*logistic(in[1]) + logistic(in[0])*math.Tanh(in[3])
	return cell, math.Tanh(cell) * logistic(in[2])
}

func TestMemory(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for n := 1; n < 50; n += 3 {
			gates, previous, cell, output := fenced(t, random, 4*n), fenced(t, random, n), fenced(t, random, n), fenced(t, random, n)
			outputAdjoint, carry := fenced(t, random, n), fenced(t, random, n)
			Scale(gates, gates, 3)
			inputs, cellAdjoint := slices.Concat(gates, previous), slices.Clone(carry)
			Remember(gates, previous, cell, output)
			RememberBack(gates, previous, cell, outputAdjoint, carry)
			adjoints := slices.Concat(gates, carry)
			for unit := range n {
				var in [5]float64
				for i := range in {
					in[i] = float64(inputs[i*n+unit])
				}
				wantCell, wantOutput := memoryStep(in)
				expectNear(t, "the cell", cell[unit], wantCell, 5e-3)
				expectNear(t, "the output", output[unit], wantOutput, 5e-3)
				for i := range in {
					const step = 1e-6
					moved := in
					moved[i] += step
					movedCell, movedOutput := memoryStep(moved)
					slope := ((movedCell-wantCell)*float64(cellAdjoint[unit]) + (movedOutput-wantOutput)*float64(outputAdjoint[unit])) / step
					expectNear(t, "an adjoint", adjoints[i*n+unit], slope, 2e-2)
				}
			}
		}
	})
}

func TestRectifiedDot(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for n := range 70 {
			x, y, weights, want := fenced(t, random, n), fenced(t, random, n), fenced(t, random, n), 0.0
			for i := range n {
				if x[i] > -y[i] {
					want += float64(weights[i] * (x[i] + y[i]))
				}
			}
			expectNear(t, "the sum", RectifiedDot(x, y, weights), want, 1e-4)
		}
	})
}
