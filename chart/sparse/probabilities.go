package sparse

import (
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/simd"
)

// field is a semiring of real numbers, in which the outside and prefix passes work.
type field[V comparable] interface {
	semiring[V]
	invert(x V) V
	float(x V) float64
	// log is that of x / 2^shift.
	log(x V, shift int) float64
	dot(x, y []V) V
	// addRowAdjoints is simd.AddRowAdjoints.
	addRowAdjoints(values, factors []V, ops []simd.RowOp, lanes int, adjoints, factorAdjoints []V)
	// apply runs x through a linear map of float64s.
	apply(linear func([]float64), x []V)
}

func newSumPass[V comparable](e *Engine, numbers field[V]) *pass[V] {
	return newPass(e, numbers, func(p *pass[V]) {
		for i, symbol := range e.symbols {
			p.ofNull[i] = numbers.of(symbol.null)
		}
	})
}

// probabilities are plain float64s: fast, but they can underflow.
type probabilities struct{}

func (probabilities) zero() float64                        { return 0 }
func (probabilities) of(weight float64) float64            { return weight }
func (probabilities) addProduct(sum, x, y float64) float64 { return sum + x*y }
func (probabilities) invert(x float64) float64             { return 1 / x }
func (probabilities) float(x float64) float64              { return x }

func (probabilities) log(x float64, shift int) float64 {
	if shift == 0 {
		return math.Log(x)
	}
	fraction, exponent := math.Frexp(x) // so that the result is the same at any shift
	return math.Log(fraction) + float64(exponent-shift)*math.Ln2
}

func (probabilities) apply(linear func([]float64), x []float64) { linear(x) }
func (probabilities) close(loop *cycle, _, x []float64)         { loop.closure.Solve(x) }

func (probabilities) dot(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for i, value := range x {
		sum += value * y[i]
	}
	return sum
}

func (probabilities) addRows(values, factors []float64, ops []simd.RowOp, lanes int) {
	simd.AddRows(values, factors, ops, lanes)
}

func (probabilities) addRowAdjoints(values, factors []float64, ops []simd.RowOp, lanes int, adjoints, factorAdjoints []float64) {
	simd.AddRowAdjoints(values, factors, ops, lanes, adjoints, factorAdjoints)
}

// Underflow takes at most 1e-308 from an item, and in a probabilistic grammar no
// item's outside weight is far above 1. So a result of leastTrusted or more, before
// scaling, has lost nothing. Nor has a chart whose values, as scaled, are all between
// leastFactor and its inverse, since none of its products can leave the range of a
// float64. Other charts are filled again in wide numbers.
const (
	leastTrusted = 1e-250
	leastFactor  = 1e-150
	// safeShift cannot make a probability overflow.
	safeShift = 900
)

func (e *Engine) newProbablePass() *pass[float64] {
	p := newSumPass(e, probabilities{})
	p.rescale = scaleNextToken
	return p
}

// scaleNextToken keeps a long sentence in range. When all that spans the tokens so
// far has become small, it multiplies the next token's seeds by a power of two that
// makes up for it. Every tree has each token once, so all are scaled alike, and exactly.
func scaleNextToken(c *chart[float64]) {
	const small = 0x1p-64
	seeds, greatest := *c.nextSeeds(), 0.0
	for _, node := range c.found {
		if greatest = max(greatest, c.values[c.rowOf[node]]); greatest >= small {
			return
		}
	}
	if greatest > 0 && len(seeds) > 0 {
		_, exponent := math.Frexp(greatest)
		for i := range seeds {
			seeds[i].value = math.Ldexp(seeds[i].value, -exponent)
		}
		c.shift -= exponent
	}
}

// isProbabilistic reports whether the argument above holds for the grammar, with
// room for weights that were rounded.
func (e *Engine) isProbabilistic() bool { return slices.Max(e.grammar.Sums()) <= 1.05 }

func (e *Engine) hasTinyWeights() bool {
	isTiny := func(weight float64) bool { return weight < leastFactor }
	return slices.ContainsFunc(e.grammar.Rules, func(r grammar.Rule) bool { return r.Weight > 0 && isTiny(r.Weight) }) ||
		slices.ContainsFunc(e.unaries.Members, func(u unary) bool { return isTiny(e.unaryWeight(u)) })
}

func isTrusted(result float64, shift int) bool {
	result = math.Ldexp(result, -shift)
	return shift <= safeShift && result >= leastTrusted && result <= 1/leastTrusted
}

// inRange reports whether each value is zero, or between leastFactor and its inverse.
func inRange(values []float64) bool {
	least, greatest := math.Float64bits(leastFactor), math.Float64bits(1/leastFactor)
	for _, value := range values {
		// As integers, with zero wrapping round to the top: the branches are predictable.
		if bits := math.Float64bits(value); bits-1 < least || bits > greatest {
			return false
		}
	}
	return true
}

// lostNothing reports whether no product in a chart can have left the range.
func lostNothing(c *chart[float64]) bool {
	return !c.tinyWeights && inRange(c.values[:c.used])
}

// sum fills a chart of summed weights, in plain numbers if they will do and else
// in wide ones, and hands it to the function for its kind.
func (e *Engine) sum(s Sentence, keep detail, plain func(*chart[float64]), wider func(*chart[wide])) error {
	if s.unknown() >= 0 {
		return ErrRejected
	}
	if e.probabilistic {
		trusted := false
		err := e.probable().fill(s, keep, func(c *chart[float64]) error {
			if trusted = isTrusted(c.whole(), c.shift) || lostNothing(c); !trusted {
				return nil
			}
			if c.whole() == 0 {
				return ErrRejected
			}
			plain(c)
			return nil
		})
		if trusted || err != nil {
			return err
		}
	}
	return e.wide().fill(s, keep, func(c *chart[wide]) error {
		if c.whole() == c.zero {
			return ErrRejected
		}
		wider(c)
		return nil
	})
}

// LogProb is the natural logarithm of the summed weight of a sentence's trees.
func (e *Engine) LogProb(s Sentence) (float64, error) {
	logProb := math.Inf(-1)
	err := e.sum(s, 0,
		func(c *chart[float64]) { logProb = probabilities{}.log(c.whole(), c.shift) },
		func(c *chart[wide]) { logProb = wideNumbers{}.log(c.whole(), c.shift) })
	return logProb, err
}
