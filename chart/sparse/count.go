package sparse

import (
	"math/big"
	"math/bits"

	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/model"
)

// Count is the number of a sentence's trees, which is zero if it is rejected.
func (e *Engine) Count(s Sentence) (result model.Count, err error) {
	if s.unknown() >= 0 {
		return result, nil
	}
	// A large grammar usually has cycles, and then this spares all the big integers.
	rejected := false
	err = e.marking().fill(s, 0, func(c *chart[float64]) error {
		rejected, result.Infinite = c.whole() == c.zero, c.whole() > 0
		return nil
	})
	if err != nil || rejected || result.Infinite {
		return result, err
	}
	err = e.counting().fill(s, 0, func(c *chart[count]) error {
		result.Trees = new(big.Int).Set(c.whole().exact())
		return nil
	})
	return result, err
}

// cycleMarks scores a tree above zero if it has a symbol from which a cycle leads
// back to itself over the same words. Such a tree has endless variants.
type cycleMarks struct{ bestScores }

func (e *Engine) newMarkingPass() *pass[float64] {
	return newPass(e, cycleMarks{}, func(p *pass[float64]) {
		for i, symbol := range e.symbols {
			if symbol.cycle != nil && symbol.null > 0 {
				p.ofNull[i] = 1
			}
		}
		p.sweepNulls()
	})
}

func (cycleMarks) of(float64) float64 { return 0 }

// close is called only if some member is found, and so then is every other.
func (cycleMarks) close(_ *cycle, _, x []float64) {
	for i := range x {
		x[i] = 1
	}
}

// count is a natural number. What large points to never changes.
type count struct {
	small uint64
	large *big.Int // if not nil, the number
}

func (c count) exact() *big.Int {
	if c.large != nil {
		return c.large
	}
	return new(big.Int).SetUint64(c.small)
}

// counts is for a sentence that has no cycle's symbol in any tree, and drops them.
type counts struct{}

func (e *Engine) newCountingPass() *pass[count] {
	return newPass(e, counts{}, func(p *pass[count]) { p.sweepNulls() })
}

func (counts) zero() count      { return count{} }
func (counts) of(float64) count { return count{small: 1} }

func (counts) addProduct(sum, x, y count) count {
	if sum.large == nil && x.large == nil && y.large == nil {
		high, low := bits.Mul64(x.small, y.small)
		if total, carry := bits.Add64(sum.small, low, 0); high|carry == 0 {
			return count{small: total}
		}
	}
	if x == (count{}) || y == (count{}) {
		return sum
	}
	total := new(big.Int).Mul(x.exact(), y.exact())
	return count{large: total.Add(total, sum.exact())}
}

func (c counts) addRows(values, factors []count, ops []simd.RowOp, lanes int) {
	for _, op := range ops {
		dst, factor := values[op.Dst:][:lanes], factors[op.Factor]
		for i, value := range values[op.Src:][:lanes] {
			if value != (count{}) {
				dst[i] = c.addProduct(dst[i], value, factor)
			}
		}
	}
}

func (counts) close(_ *cycle, _, x []count) { clear(x) }
