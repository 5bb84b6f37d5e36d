package emile

import (
	"cmp"
	"slices"
)

// typing is the blocks that count as types, and the type of each context.
type typing struct {
	blocks       []block // by type: the start type, and then the largest first
	ofExpression [][]int32
	ofContext    []int32
}

const (
	startType = 0
	noType    = -1
)

// newTyping makes a type of each block whose expressions are not mostly those of a
// larger one. A sparse text shows most types again and again in part.
func newTyping(m *matrix, blocks []block) *typing {
	t := &typing{ofExpression: make([][]int32, len(m.columns)), ofContext: make([]int32, len(m.rows))}
	t.add(block{[]int32{emptyContext}, m.rows[emptyContext]})
	hits := tally{counts: make([]int32, len(blocks)+1)}
	for _, b := range blocks {
		if t.holder(b.expressions, &hits) == noType {
			t.add(b)
		}
	}
	for context, row := range m.rows {
		t.ofContext[context] = t.holder(row, &hits)
	}
	for number, b := range slices.Backward(t.blocks) {
		for _, context := range b.contexts {
			if t.ofContext[context] == noType {
				t.ofContext[context] = int32(number)
			}
		}
	}
	return t
}

func (t *typing) add(b block) {
	for _, expression := range b.expressions {
		t.ofExpression[expression] = append(t.ofExpression[expression], int32(len(t.blocks)))
	}
	t.blocks = append(t.blocks, b)
}

// typeSupport is the least share of some expressions that a type must have to hold them.
const typeSupport = 0.6

// holder returns the type that has most of some expressions, if it has enough.
// Of equals it takes the narrowest, which claims least.
func (t *typing) holder(expressions []int32, hits *tally) int32 {
	hits.count(t.ofExpression, expressions)
	if len(hits.met) == 0 {
		return noType
	}
	best := slices.MinFunc(hits.met, func(a, b int32) int {
		return cmp.Or(cmp.Compare(hits.counts[b], hits.counts[a]),
			cmp.Compare(len(t.blocks[a].expressions), len(t.blocks[b].expressions)), cmp.Compare(a, b))
	})
	if float64(hits.counts[best]) < typeSupport*float64(len(expressions)) {
		return noType
	}
	return best
}

// of returns the type of an expression within a sentence: that of its context, or
// else its own if it is characteristic, which is to be of one type alone. Being a
// sentence is too little: many begin or end longer ones without being phrases there.
func (t *typing) of(m *matrix, s split) int32 {
	expression, found := m.expressions[s.expression]
	if !found {
		return noType
	}
	types := t.ofExpression[expression]
	if context, found := m.contexts[s.context]; found && has(types, t.ofContext[context]) {
		return t.ofContext[context]
	}
	if len(types) == 1 && types[0] != startType {
		return types[0]
	}
	return noType
}
