package sparse

import (
	"math/big"
	"math/bits"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// residues are the integers modulo a prime below 2^62.
type residues struct{ prime uint64 }

// largePrimes yields the primes below 2^62, from the largest down.
func largePrimes(yield func(*big.Int) bool) {
	for candidate := int64(1<<62 - 1); ; candidate -= 2 {
		if prime := big.NewInt(candidate); prime.ProbablyPrime(0) && !yield(prime) { // the test is exact below 2^64
			return
		}
	}
}

func (residues) zero() uint64             { return 0 }
func (residues) of(weight float64) uint64 { return uint64(weight) }

func (residues) close(*cycle, []uint64, []uint64) { panic("a cycle has no sum modulo a prime") }

func (r residues) addProduct(sum, x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	low, carry := bits.Add64(low, sum, 0)
	_, remainder := bits.Div64(high+carry, low, r.prime)
	return remainder
}

// addRows divides once for each row, and then gets each quotient to within one by
// a multiplication, as in Shoup's method.
func (r residues) addRows(values, factors []uint64, ops []simd.RowOp, lanes int) {
	for _, op := range ops {
		dst, factor := values[op.Dst:][:lanes], factors[op.Factor]
		ratio, _ := bits.Div64(factor, 0, r.prime)
		for i, value := range values[op.Src:][:lanes] {
			quotient, _ := bits.Mul64(value, ratio)
			sum := dst[i] + value*factor - quotient*r.prime
			sum = min(sum, sum-r.prime)
			dst[i] = min(sum, sum-r.prime)
		}
	}
}
