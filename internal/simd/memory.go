package simd

// squashLimit is where squash reaches 1.
const squashLimit = 3.6467

// squash is a Padé approximant, within 0.0015 of tanh.
func squash(x float32) float32 {
	x = min(max(x, -squashLimit), squashLimit)
	square := x * x
	return x * ((square+105)*square + 945) / ((15*square+420)*square + 945)
}

// Remember takes a step of a long short-term memory (Hochreiter and Schmidhuber
// 1997), from the previous cell to cell and output. Gates is four times as long as
// those: the inputs of the input, forget and output gates and of the candidate,
// which it replaces by their values.
func Remember(gates, previous, cell, output []float32) {
	size := len(cell)
	gates, previous, output = gates[:4*size], previous[:size], output[:size]
	n := inVectors(size)
	if n > 0 {
		active.remember(&gates[0], &previous[0], &cell[0], &output[0], n, size*floatBytes)
	}
	for i := n; i < size; i++ {
		for gate := i; gate < 3*size; gate += size {
			gates[gate] = squash(gates[gate]/2)/2 + 0.5
		}
		gates[3*size+i] = squash(gates[3*size+i])
		cell[i] = previous[i]*gates[size+i] + gates[i]*gates[3*size+i]
		output[i] = squash(cell[i]) * gates[2*size+i]
	}
}

// RememberBack is the derivative of Remember. From the adjoint of its output, and
// that of its cell in carry, it replaces gates by the adjoints of their inputs,
// and carry by that of the previous cell.
func RememberBack(gates, previous, cell, outputAdjoint, carry []float32) {
	size := len(cell)
	gates, previous, outputAdjoint, carry = gates[:4*size], previous[:size], outputAdjoint[:size], carry[:size]
	n := inVectors(size)
	if n > 0 {
		active.rememberBack(&gates[0], &previous[0], &cell[0], &outputAdjoint[0], &carry[0], n, size*floatBytes)
	}
	for i := n; i < size; i++ {
		in, forget, out, candidate, squashed := gates[i], gates[size+i], gates[2*size+i], gates[3*size+i], squash(cell[i])
		adjoint := carry[i] + outputAdjoint[i]*out*(1-squashed*squashed)
		gates[i] = adjoint * candidate * in * (1 - in)
		gates[size+i] = adjoint * previous[i] * forget * (1 - forget)
		gates[2*size+i] = outputAdjoint[i] * squashed * out * (1 - out)
		gates[3*size+i] = adjoint * in * (1 - candidate*candidate)
		carry[i] = adjoint * forget
	}
}

// RectifiedDot is the sum of weights × max(x+y, 0).
func RectifiedDot(x, y, weights []float32) (total float32) {
	y, weights = y[:len(x)], weights[:len(x)]
	n := inVectors(len(x))
	if n > 0 {
		total = active.rectifiedDot(&x[0], &y[0], &weights[0], n)
	}
	for i := n; i < len(x); i++ {
		total += weights[i] * max(x[i]+y[i], 0)
	}
	return total
}
