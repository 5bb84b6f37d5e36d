package sparse

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/chart/forest"
	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/tree"
)

// Derivation is a tree in the grammar's own rules. One without children is a
// token, with the symbol that it was read as, or else, over no tokens, an empty rule.
type Derivation struct {
	Symbol int32
	tree.Span
	Children []*Derivation
}

// Scored is a derivation and the natural logarithm of its weight.
type Scored struct {
	*Derivation
	LogProb float64
}

// Best returns the derivation of greatest weight.
func (e *Engine) Best(s Sentence) (best Scored, err error) {
	for best, err = range e.Ranked(s) {
		break
	}
	return best, err
}

// Ranked yields a sentence's derivations, best first, or else one error. With a
// unary cycle they may never end.
func (e *Engine) Ranked(s Sentence) iter.Seq2[Scored, error] {
	return func(yield func(Scored, error) bool) {
		err := ErrRejected
		if s.unknown() < 0 {
			err = e.viterbi().fill(s, 0, func(c *chart[float64]) error {
				if c.whole() == c.zero {
					return ErrRejected
				}
				c.endTurn() // the caller may ask for another chart while it has this one
				g := graph{c}
				for d := range forest.Ranked(g, nodeItem(c.start, 0, c.end())) {
					if !yield(g.scored(d), nil) {
						break
					}
				}
				return nil
			})
		}
		if err != nil {
			yield(Scored{LogProb: math.Inf(-1)}, err)
		}
	}
}

// Tree labels a derivation, and puts the tokens at its leaves. A category over
// just a word is that word's tag.
func (e *Engine) Tree(d *Derivation, tokens []string) *tree.Node {
	if d.Symbol == none {
		return &tree.Node{Word: tokens[d.Start]}
	}
	symbols := e.grammar.Symbols
	node := &tree.Node{}
	if !symbols[d.Symbol].Terminal {
		node.Label = symbols[d.Symbol].Name
	}
	if d.Len() == 1 && (len(d.Children) == 0 || len(d.Children) == 1 && symbols[d.Children[0].Symbol].Terminal) {
		node.Word = tokens[d.Start]
		return node
	}
	node.Children = slices.Grow(node.Children, len(d.Children))
	for _, child := range d.Children {
		node.Children = append(node.Children, e.Tree(child, tokens))
	}
	return node
}

// graph shows a chart of best scores as a forest.
type graph struct{ *chart[float64] }

// item is a node over a span or, if node is none, the sum of the rules that wait
// at its end in one row. Only such a sum needs its row to be named.
type item struct {
	node, row  int32
	start, end int32
}

func nodeItem(node, start, end int32) item { return item{node: node, start: start, end: end} }

// AppendEdges labels an edge with its lexical rule, if it is one.
func (g graph) AppendEdges(edges []forest.Edge[item], it item) []forest.Edge[item] {
	add := func(score float64, label int32, tails ...item) {
		if score > g.zero {
			edge := forest.Edge[item]{Score: score, Label: label, Arity: int32(len(tails))}
			copy(edge.Tails[:], tails)
			edges = append(edges, edge)
		}
	}
	start, end := it.start, it.end
	here := &g.columns[end]

	if it.node == none {
		first, _ := slices.BinarySearchFunc(here.finishes, it.row, func(op simd.RowOp, row int32) int { return cmp.Compare(op.Dst, row) })
		for _, op := range here.finishes[first:] {
			if op.Dst != it.row {
				break
			}
			add(g.values[op.Src+start]+g.ofRule[op.Factor], none, nodeItem(g.rules[op.Factor].left, start, end))
		}
		return edges
	}

	if start == end {
		for _, rule := range g.nullRules.Of(it.node) {
			r := g.rules[rule]
			children := []item{nodeItem(r.left, end, end), nodeItem(r.right, end, end)}
			add(g.ofNullRule(rule), none, slices.DeleteFunc(children, func(child item) bool { return child.node == none })...)
		}
		return edges
	}

	left, right := int32(none), int32(none) // a state has but one way to be made
	if g.isState(it.node) {
		left, right = g.state(it.node).left, g.state(it.node).right
	}
	for split := start + 1; split < end; split++ {
		// Both lists are in order of symbols, so one walk pairs them.
		there, children := &g.columns[split], here.symbols
		for _, waiters := range there.groups {
			if right != none && waiters.child != right {
				continue
			}
			for len(children) > 0 && children[0].node < waiters.child {
				children = children[1:]
			}
			if len(children) == 0 || children[0].node != waiters.child || g.values[children[0].row+split] == g.zero {
				continue
			}
			row := rowIn(there.waiting[waiters.from:waiters.to], it.node)
			if score := g.values[row+start]; score > g.zero {
				before := item{node: left, start: start, end: split}
				if left == none {
					before.row = row
				}
				add(score+g.values[children[0].row+split], none, before, nodeItem(waiters.child, split, end))
			}
		}
	}
	if g.isState(it.node) {
		return edges
	}

	for _, s := range here.seeds {
		if s.symbol == it.node && end-start == 1 {
			add(s.value, s.rule)
		}
	}
	for _, at := range g.unariesTo.Of(it.node) {
		u := g.unaries.Members[at]
		score, child := g.values[g.row(u.child, end)+start]+g.ofUnary[at], nodeItem(u.child, start, end)
		switch {
		case u.erased == none:
			add(score, none, child)
		case u.erasedFirst:
			add(score, none, nodeItem(u.erased, start, start), child)
		default:
			add(score, none, child, nodeItem(u.erased, end, end))
		}
	}
	return edges
}

func (g graph) scored(d *forest.Derivation[item]) Scored {
	return Scored{g.splice(nil, d)[0], d.Score}
}

// splice appends a derivation or, if its top is not the grammar's own, its parts.
func (g graph) splice(siblings []*Derivation, d *forest.Derivation[item]) []*Derivation {
	if d == nil {
		return siblings
	}
	it := d.Item
	if it.node == none || g.isState(it.node) || g.isHidden(it.node) {
		return g.splice(g.splice(siblings, d.Tails[0]), d.Tails[1])
	}
	own := &Derivation{Symbol: g.symbols[it.node].source, Start: int(it.start), End: int(it.end)}
	own.Children = g.splice(g.splice(nil, d.Tails[0]), d.Tails[1])
	if d.Label != none {
		own.Children = []*Derivation{{Symbol: g.grammar.Rules[d.Label].Children[0], Span: own.Span}}
	}
	return append(siblings, own)
}
