package sparse

import (
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/tree"
)

// Counts gathers how often each rule is expected to be used in some sentences: the
// E step of inside-outside. It is not safe for concurrent use.
type Counts struct {
	engine *Engine
	rules  []float64
	erased []float64 // of each symbol, the empty trees that hang from a tree with words
}

// NewCounts returns counts of zero.
func (e *Engine) NewCounts() *Counts {
	return &Counts{engine: e, rules: make([]float64, len(e.rules)), erased: make([]float64, len(e.symbols))}
}

// Add counts the rules of a sentence, and returns what LogProb would.
func (c *Counts) Add(s Sentence) (logProb float64, err error) {
	return c.engine.runOutside(s, findings{counts: c})
}

// Drain adds the count of each of the grammar's rules to totals, and starts afresh.
func (c *Counts) Drain(totals []float64) {
	e := c.engine
	if len(e.nullRules.Members) > 0 {
		p := e.probable()
		for symbol, null := range p.ofNull {
			if null > 0 {
				c.erased[symbol] /= null
			}
		}
		e.nullClosure().SolveTransposed(c.erased)
		for _, rule := range e.nullRules.Members {
			c.rules[rule] += c.erased[e.rules[rule].parent] * p.ofNullRule(rule)
		}
	}
	for rule, count := range c.rules[:len(e.grammar.Rules)] {
		totals[rule] += count
	}
	clear(c.rules)
	clear(c.erased)
}

// newNullClosure inverts the derivative of the equations for the empty trees'
// weights, which is the unary edges between symbols that have such trees.
func (e *Engine) newNullClosure() *grammar.Closure {
	var edges []grammar.Edge
	for _, u := range e.unaries.Members {
		if e.symbols[u.child].null > 0 {
			edges = append(edges, grammar.Edge{From: u.parent, To: u.child, Weight: e.unaryWeight(u)})
		}
	}
	closure, _ := criticalClosure(len(e.symbols), edges) // Compile has closed each of its cycles
	return closure
}

// Posteriors says how likely each span of two tokens or more is to be a phrase.
type Posteriors struct {
	Phrases *span.Table
	labels  []string // indexed as the Values of Phrases are
}

// Label is the likeliest topmost category over a span, or empty if there is none.
func (p Posteriors) Label(phrase tree.Span) string {
	return p.labels[phrase.Start*(p.Phrases.Tokens()+1)+phrase.End]
}

// Posteriors gives the probabilities of a sentence's spans. If it fails, they are zero.
func (e *Engine) Posteriors(s Sentence) (Posteriors, error) {
	p := Posteriors{Phrases: span.NewTable(len(s.Tokens))}
	p.labels = make([]string, len(p.Phrases.Values()))
	_, err := e.runOutside(s, findings{posteriors: &p})
	return p, err
}

// findings are what an outside pass is run for. Either may be nil.
type findings struct {
	counts     *Counts
	posteriors *Posteriors
}

func (e *Engine) runOutside(s Sentence, f findings) (float64, error) {
	logProb := math.Inf(-1)
	err := e.sum(s, withTape,
		func(c *chart[float64]) { logProb = outside[float64]{c, probabilities{}, f}.run() },
		func(c *chart[wide]) { logProb = outside[wide]{c, wideNumbers{}, f}.run() })
	return logProb, err
}

// outside runs the inside pass backwards. An adjoint is the derivative of the
// sentence's log probability by a value, so their product is an expected count.
type outside[V comparable] struct {
	*chart[V]
	numbers field[V]
	findings
}

func (o outside[V]) run() (logProb float64) {
	total := o.whole()
	o.adjoints = lists.Zeroed(o.adjoints, int(o.used))
	o.ruleAdjoints = slices.Grow(o.ruleAdjoints[:0], len(o.rules))[:len(o.rules)] // left at zero by each use
	if o.end() > 0 {
		o.adjoints[o.row(o.start, o.end())] = o.numbers.invert(total)
	} else if o.counts != nil {
		o.counts.erased[o.start]++
	}

	for end := o.end(); end > 0; end-- {
		here := &o.columns[end]
		o.forgetRows()
		for _, p := range here.symbols {
			o.rowOf[p.node], o.found = p.row, append(o.found, p.node)
		}
		if end < o.end() {
			o.undoFinishes(end)
		}
		for start := range end {
			o.numbers.addRowAdjoints(o.values, o.values, here.tape[here.cuts[start+1]:here.cuts[start]], int(start), o.adjoints, o.adjoints)
			if o.posteriors != nil && end-start > 1 {
				o.weighSpan(start, end)
			}
			o.undoUnaries(start, end)
		}
		for _, s := range here.seeds {
			if s.rule != none && o.counts != nil {
				o.counts.rules[s.rule] += o.expect(o.adjoints[o.rowOf[s.symbol]+end-1], s.value)
			}
		}
	}
	return o.numbers.log(total, o.shift)
}

func (o outside[V]) expect(adjoint, value V) float64 {
	return o.numbers.float(o.numbers.addProduct(o.zero, adjoint, value))
}

func (o outside[V]) undoFinishes(end int32) {
	finishes := o.columns[end].finishes
	o.numbers.addRowAdjoints(o.values, o.ofRule, finishes, int(end), o.adjoints, o.ruleAdjoints)
	for _, op := range finishes {
		if adjoint := o.ruleAdjoints[op.Factor]; adjoint != o.zero && o.counts != nil {
			o.counts.rules[op.Factor] += o.expect(adjoint, o.ofRule[op.Factor])
		}
		o.ruleAdjoints[op.Factor] = o.zero
	}
}

// undoUnaries turns the adjoints of a cell's closed values into those of its
// values before the unary edges, and counts the edges.
func (o outside[V]) undoUnaries(start, end int32) {
	crossed := o.isCrossed(start, end)
	for _, p := range slices.Backward(o.columns[end].symbols) {
		at := p.row + start
		value := o.values[at]
		if value == o.zero {
			o.adjoints[at] = o.zero
		}
		loop, outer := o.symbols[p.node].cycle, int32(0)
		if loop != nil && !crossed {
			outer = loop.end
		}
		for i, u := range o.unaries.All(p.node) {
			if value == o.zero {
				break
			}
			if u.parent >= outer && (!crossed || o.isHidden(u.parent)) {
				o.adjoints[at] = o.numbers.addProduct(o.adjoints[at], o.countUnary(i, start, value), o.one)
			}
		}
		if outer > 0 && p.node == loop.first {
			o.undoCycle(loop, start)
		}
	}
}

// countUnary counts the uses of an edge whose parent has its last adjoint, and
// returns what the edge passes down to its child.
func (o outside[V]) countUnary(at, start int32, child V) (passed V) {
	u := &o.unaries.Members[at]
	adjoint := o.adjoints[o.rowOf[u.parent]+start]
	if adjoint == o.zero {
		return o.zero
	}
	passed = o.times(adjoint, o.ofUnary[at])
	if o.counts != nil {
		uses := o.expect(passed, child)
		o.counts.rules[u.rule] += uses
		if u.erased != none {
			o.counts.erased[u.erased] += uses
		}
	}
	return passed
}

func (o outside[V]) undoCycle(loop *cycle, start int32) {
	o.members = o.members[:0]
	needed := false
	for _, row := range o.rowOf[loop.first:loop.end] {
		o.members = append(o.members, o.adjoints[row+start])
		needed = needed || o.adjoints[row+start] != o.zero
	}
	if !needed {
		return
	}
	o.numbers.apply(loop.closure.SolveTransposed, o.members)
	for i, row := range o.rowOf[loop.first:loop.end] {
		o.adjoints[row+start] = o.members[i]
	}
	for _, l := range loop.links {
		o.countUnary(l.unary, start, o.values[o.rowOf[loop.first+l.child]+start])
	}
}

// weighSpan sums over the topmost category of a span, so that a chain of unary
// rules counts once.
func (o outside[V]) weighSpan(start, end int32) {
	sum, best := 0.0, 0.0
	for _, p := range o.columns[end].symbols {
		if value := o.values[p.row+start]; value != o.zero && o.isCategory(p.node) {
			probability := o.expect(o.adjointAsTop(p.node, start), value)
			if sum += probability; probability > best {
				best, o.posteriors.labels[start*(o.end()+1)+end] = probability, o.name(p.node)
			}
		}
	}
	o.posteriors.Phrases.From(int(start))[end] = float32(sum)
}

// adjointAsTop is what reaches a symbol through no category over the same span.
func (o outside[V]) adjointAsTop(symbol, start int32) V {
	adjoint := o.adjoints[o.rowOf[symbol]+start]
	for i, u := range o.unaries.All(symbol) {
		if o.isHidden(u.parent) {
			adjoint = o.numbers.addProduct(adjoint, o.adjointAsTop(u.parent, start), o.ofUnary[i])
		}
	}
	return adjoint
}
