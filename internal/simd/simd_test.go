package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// withEachSet runs test on plain Go and on each kernel set that this processor has.
func withEachSet(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	chosen := active
	defer func() { active = chosen }()
	sets := append(supported(), &plain)
	for _, name := range []string{"AVX512", "AVX2", "NEON", "Go"} {
		t.Run(name, func(t *testing.T) {
			at := slices.IndexFunc(sets, func(set *kernelSet) bool { return set.name == name })
			if at < 0 {
				t.Skip("not on this processor, or built without assembly")
			}
			active = *sets[at]
			test(t, rand.New(rand.NewPCG(1, 2)))
		})
	}
}

// fenced returns n random numbers at a random alignment, and fails the test if
// their neighbours change.
func fenced(t *testing.T, random *rand.Rand, n int) []float32 {
	const sentinel, fence = -12345, 80
	start := fence + random.IntN(16)
	all := slices.Repeat([]float32{sentinel}, start+n+fence)
	for i := range n {
		all[start+i] = float32(random.NormFloat64())
	}
	t.Cleanup(func() {
		if slices.ContainsFunc(slices.Concat(all[:start], all[start+n:]), func(v float32) bool { return v != sentinel }) {
			t.Errorf("a write strayed outside %d numbers", n)
		}
	})
	return all[start : start+n : start+n]
}

func expectNear(t *testing.T, what string, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("%s: got %g, want %g", what, got, want)
	}
}

func TestElementwise(t *testing.T) {
	cases := []struct {
		name string
		run  func(dst, x, y []float32)
		want func(old, x, y float64) float64
	}{
		{"Scale", func(dst, x, _ []float32) { Scale(dst, x, 3) }, func(_, x, _ float64) float64 { return 3 * x }},
		{"AddScaled", func(dst, x, _ []float32) { AddScaled(dst, x, -2) }, func(old, x, _ float64) float64 { return old - 2*x }},
		{"Multiply", func(dst, x, y []float32) { Multiply(dst, x, y, 0.5) }, func(_, x, y float64) float64 { return x * y / 2 }},
		{"AddMultiplied", func(dst, x, y []float32) { AddMultiplied(dst, x, y, -1) }, func(old, x, y float64) float64 { return old - x*y }},
		{"Exp", func(dst, x, _ []float32) { Exp(dst, x, -2) }, func(_, x, _ float64) float64 { return math.Exp(x - 2) }},
		{"Rectify", func(dst, x, _ []float32) { Rectify(dst, x, 0.25) }, func(_, x, _ float64) float64 { return max(x, 0.25) }},
		{"Gate", func(dst, x, y []float32) { Rectify(dst, y, 0); Gate(dst, x, dst) }, func(_, x, y float64) float64 {
			if y > 0 {
				return x
			}
			return 0
		}},
	}
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for _, c := range cases {
			for n := range 70 {
				dst, x, y := fenced(t, random, n), fenced(t, random, n), fenced(t, random, n)
				old := slices.Clone(dst)
				c.run(dst, x, y)
				for i := range dst {
					expectNear(t, c.name, dst[i], c.want(float64(old[i]), float64(x[i]), float64(y[i])), 1e-5)
				}
			}
		}
	})
}

func TestReductions(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for n := 1; n < 140; n++ {
			x, y := fenced(t, random, n), fenced(t, random, n)
			var dot, sum float64
			for i := range x {
				dot += float64(x[i]) * float64(y[i])
				sum += float64(x[i])
			}
			expectNear(t, "Dot", Dot(x, y), dot, 1e-4)
			expectNear(t, "Sum", Sum(x), sum, 1e-4)
			for i := range x {
				x[i] -= 10
			}
			expectNear(t, "Max", Max(x), float64(slices.Max(x)), 0)
		}
	})
}

func TestExpOverItsRange(t *testing.T) {
	withEachSet(t, func(t *testing.T, _ *rand.Rand) {
		exp := func(x float64) float32 {
			values := slices.Repeat([]float32{float32(x)}, 16)
			Exp(values, values, 0)
			return values[0]
		}
		for x := -86.0; x <= 88; x += 1.0 / 64 {
			expectNear(t, "Exp", exp(x), math.Exp(x), 6e-7*math.Exp(x))
		}
		expectNear(t, "Exp(0)", exp(0), 1, 0)
		expectNear(t, "Exp(-100)", exp(-100), 0, 0)
		expectNear(t, "Exp(-Inf)", exp(math.Inf(-1)), 0, 0)
		expectNear(t, "Exp(Inf)", exp(math.Inf(1)), math.Exp(88), 1e-6*math.Exp(88))
		if got := exp(math.NaN()); !math.IsNaN(float64(got)) {
			t.Errorf("Exp(NaN) = %g", got)
		}
	})
}

func TestAscend(t *testing.T) {
	step := AdamStep{Gain: 0.5, MeanDecay: 0.75, SquareDecay: 0.99, Rate: 0.1, Epsilon: 0.01, Keep: 0.9}
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		const n = 53
		weights, gradient, mean, square := fenced(t, random, n), fenced(t, random, n), fenced(t, random, n), fenced(t, random, n)
		Multiply(square, square, square, 1)
		oldWeights, oldMean, oldSquare := slices.Clone(weights), slices.Clone(mean), slices.Clone(square)
		step.Ascend(weights, gradient, mean, square)
		for i := range n {
			g := float64(gradient[i]) / 2
			wantMean, wantSquare := 0.75*float64(oldMean[i])+g, 0.99*float64(oldSquare[i])+g*g
			expectNear(t, "mean", mean[i], wantMean, 1e-5)
			expectNear(t, "square", square[i], wantSquare, 1e-5)
			expectNear(t, "weight", weights[i], 0.9*float64(oldWeights[i])+0.1*wantMean/(math.Sqrt(wantSquare)+0.01), 1e-5)
		}
	})
}

func TestSumsOfProducts(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for trial := range 400 {
			columns, count := 1+random.IntN(150), 1+random.IntN(9)
			walk := func() *Walk {
				w := &Walk{Stride: columns + random.IntN(5), Row: random.IntN(3), Step: 1 + random.IntN(3)}
				rows := w.Row + count*w.Step
				w.Values = fenced(t, random, rows*w.Stride)
				for range rows {
					w.Exponents = append(w.Exponents, []int32{-1 << 28, 470, 498, 499, 500, 501}[random.IntN(6)])
				}
				return w
			}
			x, y, dst := walk(), walk(), fenced(t, random, columns)
			picked := make([]int, count)
			for k := range picked {
				picked[k] = k
			}
			if trial%2 == 0 {
				SumProducts(dst, x, y, count, -1000)
			} else {
				picked = slices.DeleteFunc(picked, func(int) bool { return random.IntN(2) == 0 })
				var terms []Term
				for _, k := range picked {
					terms = append(terms, Term{x.Exponents[x.Row+k*x.Step], int32(x.Row + k*x.Step), int32(k)})
				}
				SumListed(dst, &Matrix{x.Values, len(x.Exponents), columns, x.Stride}, y, terms, -1000)
			}
			for i := range dst {
				var want, size float64
				for _, k := range picked {
					xRow, yRow := x.Row+k*x.Step, y.Row+k*y.Step
					term := math.Ldexp(float64(x.Values[xRow*x.Stride+i])*float64(y.Values[yRow*y.Stride+i]),
						int(x.Exponents[xRow]+y.Exponents[yRow]-1000))
					want, size = want+term, size+math.Abs(term)
				}
				expectNear(t, "SumProducts", dst[i], want, 1e-6*size+1e-16)
			}
		}
	})
}

func TestProducts(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		matrix := func(rows, columns int) Matrix {
			stride := columns + random.IntN(4)
			return Matrix{fenced(t, random, (rows-1)*stride+columns), rows, columns, stride}
		}
		for trial := range 160 {
			rows, columns, depth := 1+trial/4%20, 1+random.IntN(150), 1+random.IntN(140)
			transposed, adds := trial&2 != 0, trial&1 != 0
			a, b, c := matrix(rows, depth), matrix(depth, columns), matrix(rows, columns)
			operand := a
			if transposed {
				operand = matrix(depth, rows)
				Transpose(operand, a)
			}
			old := slices.Clone(c.Values)
			[]func(c, a, b Matrix){Product, AddProduct, TransposedProduct, AddTransposedProduct}[trial%4](c, operand, b)
			for at, got := range c.Values {
				row, column := at/c.Stride, at%c.Stride
				var want float64
				if adds || column >= columns {
					want = float64(old[at])
				}
				for k := 0; k < depth && column < columns; k++ {
					want += float64(a.Row(row)[k]) * float64(b.Row(k)[column])
				}
				expectNear(t, "product", got, want, 1e-4)
			}
		}
	})
}
