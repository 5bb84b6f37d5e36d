package frames

import (
	"encoding/binary"
	"slices"
	"strings"
)

// collins makes each side of a frame as Collins (1997, model 2) does. It chooses
// a bag of arguments, and then emits dependents outward, given the arguments still
// owed and whether the head is adjacent. It stops only when none is owed.
type collins struct {
	isArgument [argumentMark]bool // by label: whether it ever was
	arguments  int                // how many labels were
	counts     counter[uint64]

	outcomes   [2][256]float64 // smoothed counts of dependents and of the edge, by side
	adjunctSum [2]float64
}

// bag is marked labels in falling order, and then zeros. Arguments past its size
// count as adjuncts.
type bag [4]byte

func (b bag) full() bool  { return b[len(b)-1] != 0 }
func (b bag) key() uint64 { return uint64(binary.BigEndian.Uint32(b[:])) }

func (b bag) with(argument byte) bag {
	for i := range b {
		if argument > b[i] {
			b[i], argument = argument, b[i]
		}
	}
	return b
}

func newCollins(t tally, labels int) *collins {
	const smoothing = 0.5
	c := new(collins)
	for _, o := range t {
		for side, dependents := range inward(o.frame) {
			for _, code := range append(dependents, edge) {
				c.outcomes[side][code] += o.count
				if label := code &^ argumentMark; label != code && !c.isArgument[label] {
					c.isArgument[label] = true
					c.arguments++
				}
			}
		}
	}
	for side := range c.outcomes {
		for code := range c.outcomes[side] {
			c.outcomes[side][code] += smoothing
		}
		c.adjunctSum[side] = sum(c.outcomes[side][:labels])
	}
	var steps []step
	for _, o := range t {
		steps = c.steps(steps[:0], o.frame)
		for _, s := range steps {
			c.counts.add(s.context, s.outcome, o.count)
		}
	}
	return c
}

// inward lists each side's dependents from the edge to the head, an order in
// which the bag that is owed only grows.
func inward(frame string) [2][]byte {
	headAt := strings.IndexByte(frame, head)
	after := []byte(frame[headAt+1:])
	slices.Reverse(after)
	return [2][]byte{[]byte(frame[:headAt]), after}
}

// choose backs off to halving the chance for each argument, with all labels alike.
func (c *collins) choose(side int, owed bag) step {
	base, repeats := 1.0, 0
	if c.arguments > 0 {
		base = 1 / (2 - 1/float64(int(1)<<len(owed)))
	}
	for i := 0; i < len(owed) && owed[i] != 0; i++ {
		if repeats++; i > 0 && owed[i] != owed[i-1] {
			repeats = 1
		}
		base *= float64(i+1) / float64(2*repeats*c.arguments)
	}
	context := uint64(4+side) << 32
	return step{context, owed.key(), c.counts.evidence(context, owed.key()), base}
}

// emit backs off to the frequencies of the outcomes that are legal.
func (c *collins) emit(side int, adjacent bool, owed bag, code byte) step {
	legal := c.adjunctSum[side]
	if owed == (bag{}) {
		legal += c.outcomes[side][edge]
	}
	for i, argument := range owed {
		if argument != 0 && (i == 0 || argument != owed[i-1]) {
			legal += c.outcomes[side][argument]
		}
	}
	context := uint64(side)<<32 | owed.key()
	if adjacent {
		context |= 2 << 32
	}
	return step{context, uint64(code), c.counts.evidence(context, uint64(code)), c.outcomes[side][code] / legal}
}

func (c *collins) steps(into []step, frame string) []step {
	for side, dependents := range inward(frame) {
		var owed bag
		into = append(into, c.emit(side, len(dependents) == 0, owed, edge))
		for i, code := range dependents {
			if label := code &^ argumentMark; label != code && c.isArgument[label] && !owed.full() {
				owed = owed.with(code)
			} else {
				code = label
			}
			into = append(into, c.emit(side, i == len(dependents)-1, owed, code))
		}
		into = append(into, c.choose(side, owed))
	}
	return into
}

// probability sums over the ways to mark dependents as arguments.
func (c *collins) probability(frame string, weigh func(step) float64) float64 {
	type marking struct {
		owed bag
		mass float64
	}
	product := 1.0
	for side, dependents := range inward(frame) {
		markings := []marking{{mass: weigh(c.emit(side, len(dependents) == 0, bag{}, edge))}}
		for i, label := range dependents {
			var next []marking
			add := func(mass float64, owed bag, code byte) {
				mass *= weigh(c.emit(side, i == len(dependents)-1, owed, code))
				if same := slices.IndexFunc(next, func(m marking) bool { return m.owed == owed }); same >= 0 {
					next[same].mass += mass
				} else {
					next = append(next, marking{owed, mass})
				}
			}
			for _, m := range markings {
				if add(m.mass, m.owed, label); c.isArgument[label] && !m.owed.full() {
					add(m.mass, m.owed.with(label|argumentMark), label|argumentMark)
				}
			}
			markings = next
		}
		total := 0.0
		for _, m := range markings {
			total += m.mass * weigh(c.choose(side, m.owed))
		}
		product *= total
	}
	return product
}
