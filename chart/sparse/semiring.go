package sparse

import (
	"math"
	"slices"
	"sync"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// semiring is an arithmetic for charts. The cubic work reaches it in batches.
type semiring[V comparable] interface {
	zero() V
	// of converts the weight of a rule or a reading.
	of(weight float64) V
	addProduct(sum, x, y V) V
	// addRows is simd.AddRows.
	addRows(values, factors []V, ops []simd.RowOp, lanes int)
	// close adds to x, which has a value for each member of a cycle, what comes
	// by every path within the cycle.
	close(loop *cycle, unaryWeights, x []V)
}

// pass is the grammar's weights in one semiring, and the charts that use them.
type pass[V comparable] struct {
	*Engine
	ring semiring[V]
	// The weights of each rule, of each symbol's empty trees, and of each unary edge.
	ofRule, ofNull, ofUnary []V
	charts                  *sync.Pool
	rescale                 func(*chart[V]) // if not nil, it follows each column
}

// newPass weighs the rules, has weighNulls fill ofNull, and weighs the unary edges.
func newPass[V comparable](e *Engine, ring semiring[V], weighNulls func(*pass[V])) *pass[V] {
	p := &pass[V]{Engine: e, ring: ring, charts: new(sync.Pool), ofRule: make([]V, len(e.rules)), ofUnary: make([]V, len(e.unaries.Members))}
	for rule := range p.ofRule {
		p.ofRule[rule] = ring.of(e.weight(int32(rule)))
	}
	p.ofNull = slices.Repeat([]V{ring.zero()}, len(e.symbols))
	weighNulls(p)
	for at, u := range e.unaries.Members {
		p.ofUnary[at] = p.timesNull(p.ofRule[u.rule], u.erased)
	}
	return p
}

func (p *pass[V]) times(x, y V) V { return p.ring.addProduct(p.ring.zero(), x, y) }

// timesNull multiplies x by the weight of a symbol's empty trees, if there is a symbol.
func (p *pass[V]) timesNull(x V, symbol int32) V {
	if symbol == none {
		return x
	}
	return p.times(x, p.ofNull[symbol])
}

// ofNullRule is the weight of the empty trees that have a rule at the top.
func (p *pass[V]) ofNullRule(rule int32) V {
	return p.timesNull(p.timesNull(p.ofRule[rule], p.rules[rule].left), p.rules[rule].right)
}

// sweepNulls weighs each symbol's empty trees from those of its children.
func (p *pass[V]) sweepNulls() (changed bool) {
	one := p.ring.of(1)
	for symbol, old := range p.ofNull {
		sum := p.ring.zero()
		for _, rule := range p.nullRules.Of(int32(symbol)) {
			sum = p.ring.addProduct(sum, p.ofNullRule(rule), one)
		}
		p.ofNull[symbol], changed = sum, changed || sum != old
	}
	return changed
}

// bestScores takes the greatest of sums of logarithms.
type bestScores struct{}

func (e *Engine) newViterbiPass() *pass[float64] {
	return newPass(e, bestScores{}, func(p *pass[float64]) {
		for round := 0; round <= len(e.symbols) && p.sweepNulls(); round++ {
		}
	})
}

func (bestScores) zero() float64                        { return math.Inf(-1) }
func (bestScores) of(weight float64) float64            { return logarithm(weight) }
func (bestScores) addProduct(sum, x, y float64) float64 { return max(sum, x+y) }

func (bestScores) addRows(values, factors []float64, ops []simd.RowOp, lanes int) {
	simd.MaxRows(values, factors, ops, lanes)
}

func (bestScores) close(loop *cycle, unaryWeights, x []float64) {
	for range x {
		changed := false
		for _, l := range loop.links {
			if score := x[l.child] + unaryWeights[l.unary]; score > x[l.parent] {
				x[l.parent], changed = score, true
			}
		}
		if !changed {
			return
		}
	}
}

// logarithm is math.Log, which on amd64 is wrong for denormal numbers.
func logarithm(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}
