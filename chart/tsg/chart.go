package tsg

import (
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/internal/lists"
)

// Chart parses one forest with a grammar. It reuses its memory from one sentence
// to the next, and the zero value is ready for Load.
//
// An item has a vector with a slot for each piece that has the item's symbol. Slot
// zero is the site: the sum over the pieces, each times its weight.
type Chart struct {
	grammar *Grammar
	words   []int32

	// What the sentence can use of the grammar, symbol by symbol and rule by rule.
	symbols    []stretch // of the slots below
	blocks     []stretch // of each rule, within its parent's
	left       []int32   // the slot of the left child, or the word
	right      []int32
	weights    []float64
	logWeights []float64

	selection
	forest    *Forest
	offsets   []int // of each item's vector
	values    []float64
	exponents []int
	adjoints  []float64
}

type stretch struct{ first, count int32 }

// selection is what Load works with.
type selection struct {
	table   Table
	sums    []float64 // the weight of each piece in table
	slots   []int32
	numbers []int32 // in table, plus one, of each of the grammar's pieces; zeros between calls
	taken   []int32 // the pieces that have a number
	used    []bool  // of each rule
}

// Load keeps those of the listed pieces that can stand somewhere in a forest over
// the given words. In an implicit grammar, pieces that differ only in what cannot
// become one.
func (c *Chart) Load(g *Grammar, forest *Forest, words []int32, needed [][]int32) {
	c.grammar, c.words = g, words
	c.table.Reset()
	c.sums, c.logWeights, c.taken = c.sums[:0], c.logWeights[:0], c.taken[:0]
	c.numbers, c.used = lists.Resized(c.numbers, len(g.Pieces)), lists.Zeroed(c.used, len(g.Rules))
	for _, edge := range forest.Edges {
		c.used[edge.Rule] = true
	}
	for _, list := range needed {
		for _, piece := range list {
			if c.used[g.Pieces[piece].Rule] {
				c.selectPiece(piece)
			}
		}
	}
	for _, piece := range c.taken {
		c.numbers[piece] = 0
	}
	for _, item := range forest.Items {
		for _, edge := range forest.Edges[item.First:item.Last] {
			if edge.Tails[0] == None && int(c.table.Add(Piece{edge.Rule, [2]int32{words[item.Start], Site}})) == len(c.sums) {
				c.sums = append(c.sums, edge.Prior)
			}
		}
	}
	c.layOut()
}

func (c *Chart) selectPiece(number int32) {
	g := c.grammar
	piece := g.Pieces[number]
	rule := g.Rules[piece.Rule]
	for side := range rule.Arity() {
		if child := piece.Children[side]; child != Site {
			if c.numbers[child] == 0 && (!g.Implicit || g.Symbols[rule.Child(side)].Bound) {
				return
			}
			piece.Children[side] = c.numbers[child] - 1
		}
	}
	own := int32(len(c.sums))
	if g.Implicit || rule.Lexical() {
		own = c.table.Add(piece)
	} else {
		c.table.append(piece)
	}
	if int(own) == len(c.sums) {
		c.sums = append(c.sums, 0)
	}
	c.sums[own] += g.Weights[number]
	c.numbers[number], c.taken = own+1, append(c.taken, number)
}

func (c *Chart) layOut() {
	g, pieces := c.grammar, c.table.Pieces
	c.symbols, c.blocks, c.slots = lists.Zeroed(c.symbols, len(g.Symbols)), lists.Zeroed(c.blocks, len(g.Rules)), lists.Resized(c.slots, len(pieces))
	for i, piece := range pieces {
		c.slots[i] = c.blocks[piece.Rule].count
		c.blocks[piece.Rule].count++
	}
	for r := range c.blocks {
		symbol := &c.symbols[g.Rules[r].Parent]
		c.blocks[r].first = 1 + symbol.count
		symbol.count += c.blocks[r].count
	}
	total := int32(0)
	for s := range c.symbols {
		c.symbols[s] = stretch{total, 1 + c.symbols[s].count}
		total += c.symbols[s].count
	}
	c.left, c.right, c.weights = lists.Zeroed(c.left, int(total)), lists.Zeroed(c.right, int(total)), lists.Zeroed(c.weights, int(total))
	for i, piece := range pieces {
		rule := g.Rules[piece.Rule]
		c.slots[i] += c.blocks[piece.Rule].first
		at := c.symbols[rule.Parent].first + c.slots[i]
		c.weights[at] = c.sums[i]
		if rule.Lexical() {
			c.left[at] = piece.Children[0]
			continue
		}
		if child := piece.Children[0]; child != Site {
			c.left[at] = c.slots[child]
		}
		if child := piece.Children[1]; child != Site {
			c.right[at] = c.slots[child]
		}
	}
}

// Size is how many numbers a pass over a forest holds.
func (c *Chart) Size(forest *Forest) (size int) {
	for _, item := range forest.Items {
		size += int(c.symbols[item.Symbol].count)
	}
	return size
}

func (c *Chart) begin(forest *Forest) {
	c.forest, c.offsets = forest, append(c.offsets[:0], 0)
	for i, item := range forest.Items {
		c.offsets = append(c.offsets, c.offsets[i]+int(c.symbols[item.Symbol].count))
	}
	c.values = lists.Resized(c.values, c.offsets[len(forest.Items)])
}

func (c *Chart) vector(all []float64, item int32) []float64 {
	return all[c.offsets[item]:c.offsets[item+1]]
}

func (c *Chart) slotsOf[T any](all []T, symbol int32) []T {
	return all[c.symbols[symbol].first:][:c.symbols[symbol].count]
}

// pieces returns the first slot of a rule's pieces, and their children's slots.
func (c *Chart) pieces(rule int32) (first int32, left, right []int32) {
	block := c.blocks[rule]
	at := c.symbols[c.grammar.Rules[rule].Parent].first + block.first
	return block.first, c.left[at:][:block.count], c.right[at:][:block.count]
}

// wordSlot is the slot of the piece that has an item's word under a lexical rule.
func (c *Chart) wordSlot(item Item, rule int32) int32 {
	first, words, _ := c.pieces(rule)
	return first + int32(slices.Index(words, c.words[item.Start]))
}

// halvings is how often an edge halves the weight of a fragment.
func (c *Chart) halvings(edge *Edge) int {
	if rule := c.grammar.Rules[edge.Rule]; c.grammar.Halving && rule.Parent != Start {
		return c.grammar.FreeChildren(rule)
	}
	return 0
}

// canCut reports whether a piece at an item may give way to a site there.
func (c *Chart) canCut(item int32) bool {
	return c.grammar.Implicit && !c.grammar.Symbols[c.forest.Items[item].Symbol].Bound
}

// Inside returns the logarithm of the weight of all of a forest's derivations. The
// forest is the one loaded, or a part of it.
//
// Where a piece may be cut, its slot is left holding its own score plus the site's,
// so that listed and implicit grammars share the inner loops.
func (c *Chart) Inside(forest *Forest) float64 {
	c.begin(forest)
	c.exponents = lists.Resized(c.exponents, len(forest.Items))
	for i, item := range forest.Items {
		values, edges := c.vector(c.values, int32(i)), forest.Edges[item.First:item.Last]
		clear(values)
		c.exponents[i] = emptyCell
		for e := range edges {
			c.exponents[i] = max(c.exponents[i], c.exponent(&edges[e]))
		}
		for e := range edges {
			c.addEdge(int32(i), &edges[e], values)
		}
		site, largest := 0.0, 0.0
		for slot, weight := range c.slotsOf(c.weights, item.Symbol) {
			site += weight * values[slot]
			if values[slot] > largest {
				largest = values[slot]
			}
		}
		values[0] = site
		c.rescale(i, values, largest)
		if c.canCut(int32(i)) {
			site = values[0]
			for slot := 1; slot < len(values); slot++ {
				values[slot] += site
			}
		}
	}
	return math.Log(c.vector(c.values, forest.goal())[0]) + math.Ln2*float64(c.exponents[forest.goal()])
}

// rescale brings an item's values back near one, once they have strayed far.
func (c *Chart) rescale(item int, values []float64, largest float64) {
	if largest == 0 {
		c.exponents[item] = emptyCell
	} else if _, power := math.Frexp(largest); power < -64 || power > 64 {
		power = max(power, -1000)
		factor := math.Ldexp(1, -power)
		for slot := range values {
			values[slot] *= factor
		}
		c.exponents[item] += power
	}
}

func (c *Chart) exponent(edge *Edge) int {
	sum := -c.halvings(edge)
	for _, tail := range edge.tails() {
		sum += c.exponents[tail]
	}
	return sum
}

// factor takes the product of an edge's tails to the scale of its item.
func (c *Chart) factor(item int32, edge *Edge) float64 {
	return math.Ldexp(1, min(c.exponent(edge)-c.exponents[item], 1000))
}

// absent is the vector of the child that a unary rule lacks.
var absent = []float64{1}

func (c *Chart) tails(edge *Edge) (left, right []float64) {
	if edge.Tails[1] == None {
		return c.vector(c.values, edge.Tails[0]), absent
	}
	return c.vector(c.values, edge.Tails[0]), c.vector(c.values, edge.Tails[1])
}

func (c *Chart) addEdge(item int32, edge *Edge, values []float64) {
	factor := c.factor(item, edge)
	if edge.Tails[0] == None {
		values[c.wordSlot(c.forest.Items[item], edge.Rule)] += factor
		return
	}
	first, leftSlots, rightSlots := c.pieces(edge.Rule)
	left, right := c.tails(edge)
	values, rightSlots = values[first:][:len(leftSlots)], rightSlots[:len(leftSlots)]
	for k, slot := range leftSlots {
		values[k] += factor * left[slot] * right[rightSlots[k]]
	}
}

// Posteriors gives the probability of each edge of the forest that Inside last
// saw, which must have had a derivation.
func (c *Chart) Posteriors() []float64 {
	forest := c.forest
	posteriors := make([]float64, len(forest.Edges))
	c.adjoints = lists.Zeroed(c.adjoints, len(c.values))
	c.vector(c.adjoints, forest.goal())[0] = 1 / c.vector(c.values, forest.goal())[0]
	for i := forest.goal(); i >= 0; i-- {
		item, adjoints := forest.Items[i], c.vector(c.adjoints, i)
		if c.exponents[i] == emptyCell {
			continue
		}
		site := adjoints[0]
		if c.canCut(i) {
			for _, adjoint := range adjoints[1:] {
				site += adjoint
			}
		}
		for slot, weight := range c.slotsOf(c.weights, item.Symbol) {
			adjoints[slot] += site * weight
		}
		for e := item.First; e < item.Last; e++ {
			posteriors[e] = c.passDown(i, &forest.Edges[e], adjoints)
		}
	}
	return posteriors
}

// passDown is the derivative of addEdge. It returns the edge's posterior.
func (c *Chart) passDown(item int32, edge *Edge, adjoints []float64) (posterior float64) {
	factor := c.factor(item, edge)
	if edge.Tails[0] == None {
		return factor * adjoints[c.wordSlot(c.forest.Items[item], edge.Rule)]
	}
	first, leftSlots, rightSlots := c.pieces(edge.Rule)
	left, right := c.tails(edge)
	leftAdjoints, rightAdjoints := c.vector(c.adjoints, edge.Tails[0]), []float64{0}
	if edge.Tails[1] != None {
		rightAdjoints = c.vector(c.adjoints, edge.Tails[1])
	}
	adjoints, rightSlots = adjoints[first:][:len(leftSlots)], rightSlots[:len(leftSlots)]
	for k, l := range leftSlots {
		r, adjoint := rightSlots[k], factor*adjoints[k]
		toLeft := adjoint * right[r]
		leftAdjoints[l] += toLeft
		rightAdjoints[r] += adjoint * left[l]
		posterior += toLeft * left[l]
	}
	return posterior
}
