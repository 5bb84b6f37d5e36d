package sparse

import (
	"cmp"
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/model"
)

// chart is filled from left to right, a column for each place where spans end.
// Within a column each node that is found has a row, with a lane for each start.
// So one vector operation takes a child into all the items that wait for it,
// wherever they began, and one test of the next token rules out a whole row.
//
// Rules are applied once for each column, not once for each split. All those with
// the same parent and the same last child are summed into one row, which then
// waits for that child.
type chart[V comparable] struct {
	*pass[V]
	zero, one V
	sentence  Sentence
	keep      detail

	columns []column[V] // up to the one in hand
	crossed span.Table  // not zero where a span crosses a bracket

	// Rows lie end to end in values, and are known by where they begin. Row 0 is
	// no row. From used on, values holds zeros.
	values []V
	used   int32
	blank  []V

	otherBytes    int // what counts towards the limit besides values
	full, hasTurn bool
	freePages     func() // nil unless the chart is large

	// shift is the power of two by which the seeds so far have been scaled, in all.
	shift int

	// Of the column in hand:
	width  int32   // of its rows, padding included
	rowOf  []int32 // of each node
	found  []int32 // the nodes that have rows
	live   bitset  // the symbols among them
	viable bitset  // the lookahead of the token after it
	wanted bitset  // the states that may get rows

	ops     []simd.RowOp
	members []V

	// For the outside and prefix passes.
	adjoints, ruleAdjoints, expectations []V
}

// detail asks a chart to keep more than the inside pass needs.
type detail int

const (
	withTape      detail = 1 << iota // the operations, to run them backwards
	withAllStates                    // also those that the next token rules out
)

type column[V comparable] struct {
	seeds   []seed[V] // from the token that ends here
	symbols []placed  // in order

	// What waits here for a child, grouped by that child. Each entry has the row of
	// what came before, and the node that the child will make of it; a group is in
	// order of those nodes.
	groups   []group
	waiting  []placed
	finishes []simd.RowOp // make the waiting rows whose nodes are symbols, in order

	// The operations of the cell that starts at i are tape[cuts[i+1]:cuts[i]].
	tape []simd.RowOp
	cuts []int32
}

type (
	placed struct{ node, row int32 }
	group  struct{ child, from, to int32 }
)

// seed is a symbol over one token, by a lexical rule or, if rule is none, as read.
type seed[V comparable] struct {
	symbol, rule int32
	value        V
}

// fill makes the chart of a sentence, and lends it to use.
func (p *pass[V]) fill(s Sentence, keep detail, use func(*chart[V]) error) error {
	return p.begin(s, keep, func(c *chart[V]) error {
		for range s.Tokens {
			if err := c.advance(); err != nil {
				return err
			}
		}
		return use(c)
	})
}

// begin lends use a chart that has read no token yet.
func (p *pass[V]) begin(s Sentence, keep detail, use func(*chart[V]) error) error {
	n := len(s.Tokens)
	if n > model.MaxTokens {
		return ErrTooLong
	}
	c, reused := p.charts.Get().(*chart[V])
	if !reused {
		c = &chart[V]{
			zero: p.ring.zero(), one: p.ring.of(1), blank: slices.Repeat([]V{p.ring.zero()}, blankLanes),
			rowOf: make([]int32, p.nodes()), live: newBitset(len(p.symbols)), viable: newBitset(p.nodes()),
		}
	}
	defer c.release()

	c.pass, c.sentence, c.keep, c.otherBytes, c.full, c.shift = p, s, keep, 0, false, 0
	c.values, c.used = append(c.values[:0], c.blank...), blankLanes
	c.columns = slices.Grow(c.columns[:0], n+2)[:1]
	c.forgetRows()
	c.lookAhead(0)
	c.crossed.Reset(0)
	if len(s.Brackets) > 0 {
		c.crossed.Reset(n)
		for _, bracket := range s.Brackets {
			for crossing := range span.Crossing(bracket, n) {
				c.crossed.From(crossing.Start)[crossing.End] = 1
			}
		}
	}
	return use(c)
}

// end is the number of tokens read.
func (c *chart[V]) end() int32 { return int32(len(c.columns) - 1) }

func (c *chart[V]) isCrossed(start, end int32) bool {
	return c.crossed.Tokens() > 0 && c.crossed.From(int(start))[end] != 0
}

// whole is the value of the tokens read, as a sentence.
func (c *chart[V]) whole() V {
	if c.end() == 0 {
		return c.ofNull[c.start]
	}
	return c.values[c.row(c.start, c.end())]
}

// row finds a symbol's row in a finished column. Row 0 holds zeros.
func (c *chart[V]) row(symbol, end int32) int32 { return rowIn(c.columns[end].symbols, symbol) }

func rowIn(list []placed, node int32) int32 {
	if at, found := slices.BinarySearchFunc(list, node, func(p placed, node int32) int { return cmp.Compare(p.node, node) }); found {
		return list[at].row
	}
	return 0
}

// newRow returns a row of zeros. Past the limit it gives row 0, so that the cell in
// hand can be finished without checks, and thrown away.
func (c *chart[V]) newRow() int32 {
	if int(c.used+c.width) > len(c.values) && !c.grow() {
		return 0
	}
	c.used += c.width
	return c.used - c.width
}

func (c *chart[V]) grow() bool {
	if !c.reserve(len(c.values) + blankLanes) {
		return false
	}
	c.values = append(c.values, c.blank...)
	return true
}

// place gives a node its row in the column in hand.
func (c *chart[V]) place(node int32) int32 {
	row := c.newRow()
	if row != 0 {
		c.rowOf[node], c.found = row, append(c.found, node)
		if !c.isState(node) {
			c.live.add(node)
		}
	}
	return row
}

// at is where values holds a symbol from start to the column in hand.
func (c *chart[V]) at(symbol, start int32) int32 {
	if row := c.rowOf[symbol]; row != 0 {
		return row + start
	}
	return c.place(symbol) + start
}

func (c *chart[V]) forgetRows() {
	for _, node := range c.found {
		c.rowOf[node] = 0
	}
	c.found = c.found[:0]
	clear(c.live)
}
