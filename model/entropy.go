package model

import "math"

// Entropy gathers that of a distribution from weights that need not sum to one.
type Entropy struct{ total, weighed float64 }

// Plus adds outcomes that have this weight in all. The caller gives log₂ of the
// weight of one, or its mean over them, and so chooses how exact that is.
func (e Entropy) Plus(weight, log2 float64) Entropy {
	if weight <= 0 {
		return e
	}
	return Entropy{e.total + weight, e.weighed - weight*log2}
}

// Bits is the entropy of the outcomes so far.
func (e Entropy) Bits() float64 {
	if e.total == 0 {
		return 0
	}
	return max(e.weighed/e.total+math.Log2(e.total), 0)
}
