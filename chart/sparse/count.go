package sparse

import (
	"math"
	"math/big"

	"github.com/espalier-nlp/espalier/model"
)

// Count is the number of a sentence's trees, which is zero if it is rejected.
//
// A chart of big integers would take many times the memory of any other. So a count
// too large for a float64 is found modulo enough primes, and put together by the
// Chinese remainder theorem.
func (e *Engine) Count(s Sentence) (model.Count, error) {
	if s.unknown() >= 0 {
		return model.Count{}, nil
	}
	if mark, err := e.marking().total(s); err != nil || mark != 0 {
		return model.Count{Infinite: mark > 0}, err
	}
	estimate, err := e.counting().total(s)
	if err != nil || estimate < 1<<53 {
		return model.Count{Trees: big.NewInt(int64(estimate))}, err
	}
	bits := math.Log2(estimate)
	if !(estimate <= math.MaxFloat64) {
		estimate, err := newCountingPass(e, wideNumbers{}).total(s)
		if err != nil {
			return model.Count{}, err
		}
		bits = wideNumbers{}.log(estimate, 0) / math.Ln2
	}

	trees, modulus := new(big.Int), big.NewInt(1)
	for prime := range largePrimes {
		if float64(modulus.BitLen()) > bits+2 {
			break
		}
		p := newCountingPass(e, residues{prime.Uint64()})
		p.charts = &e.residueCharts
		residue, err := p.total(s)
		if err != nil {
			return model.Count{}, err
		}
		// Add the multiple of the modulus so far that gives this residue too.
		multiple := new(big.Int).SetUint64(residue)
		multiple.Sub(multiple, trees).Mul(multiple, new(big.Int).ModInverse(modulus, prime)).Mod(multiple, prime)
		trees.Add(trees, multiple.Mul(multiple, modulus))
		modulus.Mul(modulus, prime)
	}
	return model.Count{Trees: trees}, nil
}

// total is the value of a whole sentence.
func (p *pass[V]) total(s Sentence) (total V, err error) {
	err = p.fill(s, 0, func(c *chart[V]) error {
		total = c.whole()
		return nil
	})
	return total, err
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

// unweighted counts trees in a semiring of numbers. It is for a sentence that has no
// cycle's symbol in any tree, and drops them.
type unweighted[V comparable] struct{ semiring[V] }

func newCountingPass[V comparable](e *Engine, numbers semiring[V]) *pass[V] {
	return newPass(e, unweighted[V]{numbers}, func(p *pass[V]) { p.sweepNulls() })
}

func (u unweighted[V]) of(float64) V           { return u.semiring.of(1) }
func (unweighted[V]) close(_ *cycle, _, x []V) { clear(x) }
