package neural

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// Each layer keeps what its backward pass needs from the last forward pass. A
// "slope" is the gradient of the objective by the thing it is named for.

// parameter is a block of weights and its gradient.
type parameter struct{ value, slope simd.Matrix }

// parameters deals out blocks from two flat arrays, which Adam updates whole.
type parameters struct {
	values, slopes []float32
	random         *rand.Rand
}

// add returns a block of weights drawn uniformly from ±limit.
func (p *parameters) add(rows, columns int, limit float64) parameter {
	start, end := len(p.values), len(p.values)+rows*columns
	p.values, p.slopes = p.values[:end], p.slopes[:end]
	for i := start; i < end; i++ {
		p.values[i] = float32(limit * (2*p.random.Float64() - 1))
	}
	return parameter{simd.Shape(p.values[start:], rows, columns), simd.Shape(p.slopes[start:], rows, columns)}
}

// addXavier draws weights as Glorot and Bengio (2010) advise.
func (p *parameters) addXavier(rows, columns int) parameter {
	return p.add(rows, columns, math.Sqrt(6/float64(rows+columns)))
}

// linear maps each row x to x·weight + bias.
type linear struct {
	weight, bias parameter
	in, out      simd.Matrix
	transposed   simd.Matrix
}

func newLinear(p *parameters, rows, width int) *linear {
	return &linear{
		weight: p.addXavier(width, width), bias: p.add(1, width, 0),
		out: simd.NewMatrix(rows, width), transposed: simd.NewMatrix(width, width),
	}
}

func (l *linear) forward(in simd.Matrix) simd.Matrix {
	l.in = in
	for row := range in.Rows {
		copy(l.out.Row(row), l.bias.value.Values)
	}
	simd.AddProduct(l.out, in, l.weight.value)
	return l.out
}

// backward adds to inSlope.
func (l *linear) backward(inSlope, outSlope simd.Matrix) {
	simd.TransposedProduct(l.weight.slope, l.in, outSlope)
	sumRows(l.bias.slope.Values, outSlope)
	simd.Transpose(l.transposed, l.weight.value)
	simd.AddProduct(inSlope, outSlope, l.transposed)
}

func sumRows(dst []float32, m simd.Matrix) {
	ones := simd.Matrix{Values: []float32{1}, Rows: m.Rows, Columns: 1} // every row is the one number
	simd.TransposedProduct(simd.Shape(dst, 1, m.Columns), ones, m)
}

// residual maps x to x + g(x), where g is linear layers, each rectified.
type residual struct {
	layers []*linear
	slopes []simd.Matrix // by each layer's output
	out    simd.Matrix
}

func newResidual(p *parameters, rows, width, depth int) *residual {
	r := &residual{out: simd.NewMatrix(rows, width)}
	for range depth {
		r.layers, r.slopes = append(r.layers, newLinear(p, rows, width)), append(r.slopes, simd.NewMatrix(rows, width))
	}
	return r
}

func (r *residual) forward(in simd.Matrix) simd.Matrix {
	x := in
	for _, layer := range r.layers {
		x = layer.forward(x)
		simd.Rectify(x.Values, x.Values, 0)
	}
	copy(r.out.Values, in.Values)
	simd.AddScaled(r.out.Values, x.Values, 1)
	return r.out
}

// backward turns the slope by the output into the slope by the input, in place.
func (r *residual) backward(slope simd.Matrix) {
	from := slope
	for i, layer := range slices.Backward(r.layers) {
		simd.Gate(r.slopes[i].Values, from.Values, layer.out.Values)
		if from = slope; i > 0 {
			from = r.slopes[i-1]
			clear(from.Values)
		}
		layer.backward(from, r.slopes[i])
	}
}
