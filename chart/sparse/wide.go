package sparse

import (
	"math"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// wide is fraction × 2^(wideStep × scale), which cannot underflow. The fraction of
// any number but zero is within 2^(wideStep/2) of 1. Steps are large so that most
// sums need no aligning.
type wide struct {
	fraction float64
	scale    int
}

const (
	wideStep         = 256
	wideUp, wideDown = 0x1p256, 0x1p-256
)

func (w wide) normal() wide {
	if w.fraction == 0 {
		return wide{}
	}
	for w.fraction < 0x1p-128 {
		w.fraction, w.scale = w.fraction*wideUp, w.scale-1
	}
	for w.fraction >= 0x1p128 && w.fraction <= math.MaxFloat64 {
		w.fraction, w.scale = w.fraction*wideDown, w.scale+1
	}
	return w
}

type wideNumbers struct{}

func (wideNumbers) zero() wide             { return wide{} }
func (wideNumbers) of(weight float64) wide { return wide{weight, 0}.normal() }
func (wideNumbers) invert(x wide) wide     { return wide{1 / x.fraction, -x.scale}.normal() }
func (wideNumbers) float(x wide) float64   { return math.Ldexp(x.fraction, x.scale*wideStep) }

func (wideNumbers) log(x wide, shift int) float64 {
	return math.Log(x.fraction) + float64(x.scale*wideStep-shift)*math.Ln2
}

func (wideNumbers) addProduct(sum, x, y wide) wide {
	term := wide{x.fraction * y.fraction, x.scale + y.scale}
	switch {
	case term.fraction == 0:
		return sum
	case sum.fraction == 0 || sum.scale < term.scale-1:
		sum = term
	case sum.scale == term.scale:
		sum.fraction += term.fraction
	case sum.scale == term.scale-1:
		sum.fraction += term.fraction * wideUp
	case sum.scale == term.scale+1:
		sum.fraction += term.fraction * wideDown
	}
	return sum.normal()
}

func (w wideNumbers) dot(x, y []wide) (sum wide) {
	for i, value := range x {
		sum = w.addProduct(sum, value, y[i])
	}
	return sum
}

// alignments bring a term to the scale of a sum, from one step above it downwards.
var alignments = [...]float64{wideUp, 1, wideDown, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}

func (w wideNumbers) addRows(values, factors []wide, ops []simd.RowOp, lanes int) {
	for _, op := range ops {
		dst, factor := values[op.Dst:][:lanes], factors[op.Factor]
		for i, value := range values[op.Src:][:lanes] {
			// Most terms are absent, or fit a sum that is already there.
			sum := &dst[i]
			if value.fraction == 0 {
				continue
			}
			if gap := uint(sum.scale - value.scale - factor.scale + 1); gap < uint(len(alignments)) && sum.fraction != 0 {
				if total := sum.fraction + value.fraction*factor.fraction*alignments[gap]; total < 0x1p128 {
					sum.fraction = total
					continue
				}
			}
			*sum = w.addProduct(*sum, value, factor)
		}
	}
}

func (w wideNumbers) addRowAdjoints(values, factors []wide, ops []simd.RowOp, lanes int, adjoints, factorAdjoints []wide) {
	one := w.of(1)
	for _, op := range ops {
		back := [1]simd.RowOp{{Dst: op.Src, Src: op.Dst, Factor: op.Factor}}
		w.addRows(adjoints, factors, back[:], lanes)
		factorAdjoints[op.Factor] = w.addProduct(factorAdjoints[op.Factor], w.dot(values[op.Src:][:lanes], adjoints[op.Dst:]), one)
	}
}

func (w wideNumbers) close(loop *cycle, _, x []wide) { w.apply(loop.closure.Solve, x) }

// apply maps the entries of each scale on their own, and adds up the results.
func (w wideNumbers) apply(linear func([]float64), x []wide) {
	sum, band := make([]wide, len(x)), make([]float64, len(x))
	for _, first := range x {
		if first.fraction == 0 {
			continue
		}
		clear(band)
		for i, value := range x {
			if value.scale == first.scale {
				band[i], x[i] = value.fraction, wide{}
			}
		}
		linear(band)
		for i, value := range band {
			sum[i] = w.addProduct(sum[i], w.of(value), wide{1, first.scale})
		}
	}
	copy(x, sum)
}
