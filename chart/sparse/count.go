package sparse

import (
	"math/big"
	"math/bits"

	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/model"
)

// Count is the number of a sentence's trees, which is zero if it is rejected.
func (e *Engine) Count(s Sentence) (model.Count, error) {
	var result model.Count
	err := e.counting().fill(s, 0, func(c *chart[count]) error {
		if total := c.whole(); total.large == infinite {
			result.Infinite = true
		} else {
			result.Trees = new(big.Int).Set(total.exact())
		}
		return nil
	})
	return result, err
}

// count is a natural number or infinity. What large points to never changes.
type count struct {
	small uint64
	large *big.Int // if not nil, the number
}

// infinite is known by its address.
var infinite = new(big.Int)

func (c count) exact() *big.Int {
	if c.large != nil {
		return c.large
	}
	return new(big.Int).SetUint64(c.small)
}

type counts struct{}

func (e *Engine) newCountingPass() *pass[count] {
	return newPass(e, counts{}, func(p *pass[count]) {
		for i, symbol := range e.symbols {
			if symbol.cycle != nil && symbol.null > 0 {
				p.ofNull[i].large = infinite
			}
		}
		p.sweepNulls()
	})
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
	switch {
	case x == count{} || y == count{}:
		return sum
	case sum.large == infinite || x.large == infinite || y.large == infinite:
		return count{large: infinite}
	}
	total := new(big.Int).Mul(x.exact(), y.exact())
	return count{large: total.Add(total, sum.exact())}
}

func (c counts) addRows(values, factors []count, ops []simd.RowOp, lanes int) {
	addRows(c, values, factors, ops, lanes)
}

// close is called only if some member is found, and so then is every other.
func (counts) close(_ *cycle, _, x []count) {
	for i := range x {
		x[i] = count{large: infinite}
	}
}
