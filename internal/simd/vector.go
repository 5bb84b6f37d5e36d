package simd

import "math"

// In this file every input is at least as long as dst, and may be dst itself.

// over runs the kernel on the whole vectors of dst, and returns how many
// elements that was.
func (kernel mappingKernel) over(dst, x, y []float32, scalar float32) int {
	n := inVectors(len(dst))
	if n > 0 {
		_, _ = x[n-1], y[n-1]
		kernel(&dst[0], &x[0], &y[0], n, scalar)
	}
	return n
}

// Scale sets dst to factor × x.
func Scale(dst, x []float32, factor float32) {
	for i := active.scale.over(dst, x, x, factor); i < len(dst); i++ {
		dst[i] = x[i] * factor
	}
}

// AddScaled adds factor × x to dst.
func AddScaled(dst, x []float32, factor float32) {
	for i := active.addScaled.over(dst, dst, x, factor); i < len(dst); i++ {
		dst[i] += x[i] * factor
	}
}

// Multiply sets dst to factor × x × y, element by element.
func Multiply(dst, x, y []float32, factor float32) {
	for i := active.multiply.over(dst, x, y, factor); i < len(dst); i++ {
		dst[i] = x[i] * y[i] * factor
	}
}

// AddMultiplied adds factor × x × y to dst, element by element.
func AddMultiplied(dst, x, y []float32, factor float32) {
	for i := active.addMultiplied.over(dst, x, y, factor); i < len(dst); i++ {
		dst[i] += x[i] * y[i] * factor
	}
}

// Exp sets dst to e^(x+shift). It saturates at e^88, and gives zero from about
// e^-87 down.
func Exp(dst, x []float32, shift float32) {
	for i := active.exp.over(dst, x, x, shift); i < len(dst); i++ {
		if power := x[i] + shift; power < -87 {
			dst[i] = 0
		} else {
			dst[i] = float32(math.Exp(float64(min(power, 88))))
		}
	}
}

// Rectify sets dst to x, raised to floor where it is less.
func Rectify(dst, x []float32, floor float32) {
	for i := active.rectify.over(dst, x, x, floor); i < len(dst); i++ {
		dst[i] = max(x[i], floor)
	}
}

// Gate sets dst to x, and to zero where open is zero. Open is never negative.
func Gate(dst, x, open []float32) {
	for i := active.gate.over(dst, x, open, 0); i < len(dst); i++ {
		dst[i] = x[i] * min(open[i]*0x1p126, 1)
	}
}

// Dot is the sum of x × y.
func Dot(x, y []float32) (total float32) {
	y = y[:len(x)]
	n := inVectors(len(x))
	if n > 0 {
		total = active.dot(&x[0], &y[0], n)
	}
	for i := n; i < len(x); i++ {
		total += x[i] * y[i]
	}
	return total
}

// Sum is the sum of x.
func Sum(x []float32) (total float32) {
	n := inVectors(len(x))
	if n > 0 {
		total = active.sum(&x[0], nil, n)
	}
	for _, value := range x[n:] {
		total += value
	}
	return total
}

// Max is the largest of x, which holds no NaN; -Inf if x is empty.
func Max(x []float32) float32 {
	largest := float32(math.Inf(-1))
	n := inVectors(len(x))
	if n > 0 {
		largest = active.largest(&x[0], nil, n)
	}
	for _, value := range x[n:] {
		largest = max(largest, value)
	}
	return largest
}

// AdamStep is the constants of one update by Adam. Its moments are decayed
// sums, not averages, so Rate and Epsilon carry all corrections.
type AdamStep struct {
	Gain                   float32 // multiplies the gradient
	MeanDecay, SquareDecay float32
	Rate, Epsilon          float32
	Keep                   float32 // multiplies the weights: 1 for no weight decay
}

// gradientFloor is added to each gradient, so that the moments of an unused
// weight never decay into denormal numbers, on which some processors crawl.
const gradientFloor = 1e-15

// Ascend moves weights up the gradient and updates their moments.
func (s AdamStep) Ascend(weights, gradient, mean, square []float32) {
	gradient, mean, square = gradient[:len(weights)], mean[:len(weights)], square[:len(weights)]
	n := inVectors(len(weights))
	if n > 0 {
		active.adam(&weights[0], &gradient[0], &mean[0], &square[0], n,
			s.Gain, gradientFloor, s.MeanDecay, s.SquareDecay, s.Rate, s.Epsilon, s.Keep)
	}
	for i := n; i < len(weights); i++ {
		g := gradient[i]*s.Gain + gradientFloor
		mean[i] = mean[i]*s.MeanDecay + g
		square[i] = square[i]*s.SquareDecay + g*g
		weights[i] = weights[i]*s.Keep + s.Rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+s.Epsilon)
	}
}
