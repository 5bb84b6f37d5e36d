package sparse

import (
	"slices"

	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/internal/simd"
)

// advance reads one more token.
func (c *chart[V]) advance() error {
	c.await()
	c.forgetRows()
	c.columns = c.columns[:len(c.columns)+1]
	end := c.end()
	here := &c.columns[end]
	c.width = (end + simd.RowLanes - 1) &^ (simd.RowLanes - 1)
	for _, s := range here.seeds {
		at := c.at(s.symbol, end-1)
		c.values[at] = c.ring.addProduct(c.values[at], s.value, c.one)
	}
	c.lookAhead(end)

	// Growing a long tape step by step would leave several times its size in garbage.
	here.tape = slices.Grow(here.tape[:0], len(c.columns[end-1].tape))
	here.cuts = lists.Zeroed(here.cuts, int(end)+1)
	for start := end - 1; start >= 0 && !c.full; start-- {
		c.closeCell(start)
		c.complete(start)
		if c.keep&withTape != 0 {
			here.tape = append(here.tape, c.ops...)
			here.cuts[start] = int32(len(here.tape))
		}
	}
	here.symbols = here.symbols[:0]
	for symbol := c.live.next(0); symbol != none; symbol = c.live.next(symbol + 1) {
		here.symbols = append(here.symbols, placed{symbol, c.rowOf[symbol]})
	}
	if c.otherBytes += len(here.tape)*opBytes + len(here.symbols)*placedBytes; !c.reserve(len(c.values)) {
		return ErrChartFull
	}
	if c.rescale != nil {
		c.rescale(c)
	}
	return nil
}

// nextSeeds are those of the token after the column in hand.
func (c *chart[V]) nextSeeds() *[]seed[V] { return &c.columns[:len(c.columns)+1][len(c.columns)].seeds }

// lookAhead finds the seeds of a token, if the sentence has it, and what they let go on.
func (c *chart[V]) lookAhead(token int32) {
	seeds := (*c.nextSeeds())[:0]
	if int(token) < len(c.sentence.Tokens) {
		for _, reading := range c.sentence.Tokens[token] {
			if !(reading.Weight > 0) {
				continue
			}
			weight := c.ring.of(reading.Weight)
			if symbol := c.symbolOf[reading.Symbol]; symbol != none {
				seeds = append(seeds, seed[V]{symbol, none, weight})
			}
			for _, rule := range c.lexical.Of(reading.Symbol) {
				seeds = append(seeds, seed[V]{c.rules[rule].parent, rule, c.times(c.ofRule[rule], weight)})
			}
		}
	}
	*c.nextSeeds() = seeds

	clear(c.viable)
	for _, s := range seeds {
		if !c.viable.has(s.symbol) { // or else all that it lets go on is there too
			for i, word := range c.lookahead.of(s.symbol) {
				c.viable[i] |= word
			}
		}
	}
	c.wanted = append(c.wanted[:0], c.viable...)
	for i := range c.wanted {
		if c.keep&withAllStates != 0 || i < len(c.live)-1 {
			c.wanted[i] = ^uint64(0)
		}
	}
	c.wanted[len(c.live)-1] |= ^uint64(0) >> (63 - (len(c.symbols)-1)&63) // every symbol is wanted
}

// await lists what the column in hand holds that the next token can continue.
func (c *chart[V]) await() {
	here := &c.columns[c.end()]
	groups, waiting, finishes := here.groups[:0], here.waiting[:0], here.finishes[:0]
	rowOf := c.rowOf
	for child := c.viable.next(0); child != none && !c.isState(child) && len(c.found) > 0; child = c.viable.next(child + 1) {
		from := len(waiting)

		// Whether a node has a row is a toss-up, so these lists are made without
		// branching on it: each entry is written, and kept only if it counts.
		rules, first := c.finishes.Of(child), len(finishes)
		finishes = slices.Grow(finishes, len(rules))[:first+len(rules)]
		kept := first
		for _, f := range rules {
			row := rowOf[f.left]
			finishes[kept] = simd.RowOp{Dst: f.parent, Src: row, Factor: f.rule}
			kept += isPositive(row)
		}
		finishes = finishes[:kept]
		sum := placed{node: none}
		for i := first; i < kept; i++ {
			if parent := finishes[i].Dst; parent != sum.node {
				sum = placed{parent, c.newRow()}
				waiting = append(waiting, sum)
			}
			finishes[i].Dst = sum.row
		}

		steps := c.steps.Of(child)
		kept = len(waiting)
		waiting = slices.Grow(waiting, len(steps))[:kept+len(steps)]
		for _, s := range steps {
			row := rowOf[s.left]
			waiting[kept] = placed{s.state, row}
			kept += isPositive(row)
		}
		if waiting = waiting[:kept]; kept > from {
			groups = append(groups, group{child, int32(from), int32(kept)})
		}
	}
	c.ring.addRows(c.values, c.ofRule, finishes, int(c.end()))
	here.groups, here.waiting, here.finishes = groups, waiting, finishes
	c.otherBytes += len(waiting)*placedBytes + len(finishes)*opBytes
}

// isPositive is 1 for a row, and 0 for none.
func isPositive(row int32) int { return int(uint32(-row) >> 31) }

// closeCell applies the unary edges over the span from start to the column in
// hand. If it crosses a bracket, only hidden categories may stay.
func (c *chart[V]) closeCell(start int32) {
	crossed := c.isCrossed(start, c.end())
	closed := int32(0) // the end of the last cycle closed
	for symbol := c.live.next(0); symbol != none; symbol = c.live.next(symbol + 1) {
		at := c.rowOf[symbol] + start
		if crossed && !c.isHidden(symbol) {
			c.values[at] = c.zero
		}
		value := c.values[at]
		if value == c.zero {
			continue
		}
		if loop := c.symbols[symbol].cycle; loop != nil && symbol >= closed && !crossed {
			c.closeCycle(loop, start)
			closed, symbol = loop.end, loop.first-1
			continue
		}
		for i, u := range c.unaries.All(symbol) {
			if u.parent >= closed && (!crossed || c.isHidden(u.parent)) {
				at := c.at(u.parent, start)
				c.values[at] = c.ring.addProduct(c.values[at], value, c.ofUnary[i])
			}
		}
	}
}

func (c *chart[V]) closeCycle(loop *cycle, start int32) {
	c.members = c.members[:0]
	for member := loop.first; member < loop.end; member++ {
		at := c.at(member, start)
		c.members = append(c.members, c.values[at])
	}
	c.ring.close(loop, c.ofUnary, c.members)
	for i, value := range c.members {
		c.values[c.rowOf[loop.first+int32(i)]+start] = value
	}
}

// complete hands each symbol from start to the column in hand to all that waits for it.
func (c *chart[V]) complete(start int32) {
	there := &c.columns[start]
	ops := slices.Grow(c.ops[:0], len(there.waiting))[:len(there.waiting)]
	rowOf, wanted, kept := c.rowOf, c.wanted, 0
	for _, g := range there.groups {
		child := rowOf[g.child] + start
		if c.values[child] == c.zero {
			continue
		}
		for _, w := range there.waiting[g.from:g.to] {
			ops[kept] = simd.RowOp{Dst: w.node, Src: w.row, Factor: child}
			kept += wanted.bit(w.node)
		}
	}
	ops = ops[:kept]
	for i := range ops {
		node := ops[i].Dst
		if ops[i].Dst = rowOf[node]; ops[i].Dst == 0 {
			ops[i].Dst = c.place(node)
		}
	}
	c.ring.addRows(c.values, c.values, ops, int(start))
	c.ops = ops
}
