package emile

import (
	"cmp"
	"context"
	"slices"

	"github.com/espalier-nlp/espalier/learn/internal/yield"
	"github.com/espalier-nlp/espalier/model"
)

// The least shares of a block, and of each of its rows and columns, that the text must fill.
const blockSupport, lineSupport = 0.75, 0.5

// longestLine bounds the cells of a row or column that a search reads, which keeps
// the time linear in the text. Columns list the richest contexts first.
const longestLine = 1000

// block is contexts and expressions that nearly all go together, each in order.
type block struct{ contexts, expressions []int32 }

func (b block) cells() int { return len(b.contexts) * len(b.expressions) }

// blocks grows a block from each context, but for those that earlier blocks cover.
// It returns the largest first, and leaves out the empty context.
func (m *matrix) blocks(ctx context.Context, run model.Run) ([]block, error) {
	var blocks []block
	covered, tried := make([]bool, len(m.rows)), map[yield.Hash]bool{}
	hits := tally{counts: make([]int32, max(len(m.rows), len(m.columns)))}
	stage := run.Begin("finding types", len(m.rows)-1)
	for seed := emptyContext + 1; seed < len(m.rows); seed++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		row := yield.Of(m.rows[seed])
		if covered[seed] || tried[row] {
			continue
		}
		tried[row] = true
		b := m.grow(int32(seed), &hits)
		for _, context := range b.contexts {
			covered[context] = covered[context] || shared(m.rows[context], b.expressions) == len(m.rows[context])
		}
		if len(b.expressions) > 1 {
			blocks = append(blocks, b)
		}
		stage.Reach(seed)
	}
	slices.SortStableFunc(blocks, func(a, b block) int { return cmp.Compare(b.cells(), a.cells()) })
	return blocks, nil
}

// grow takes the contexts that fit a seed's expressions, then the expressions that
// fit those contexts, and then drops lines that are left with too little support.
func (m *matrix) grow(seed int32, hits *tally) block {
	b := block{expressions: m.rows[seed]}
	hits.count(m.columns, b.expressions)
	hits.counts[emptyContext] = 0
	if b.contexts = hits.densest(len(b.expressions)); len(b.contexts) < 2 {
		return block{[]int32{seed}, m.rows[seed]}
	}
	hits.count(m.rows, b.contexts)
	b.expressions = hits.densest(len(b.contexts))
	for before := 0; b.cells() != before; {
		before = b.cells()
		b.contexts = supported(m.rows, b.contexts, b.expressions)
		b.expressions = supported(m.columns, b.expressions, b.contexts)
	}
	return b
}

// supported keeps the lines that enough of those across them meet.
func supported(cells [][]int32, lines, across []int32) []int32 {
	return slices.DeleteFunc(lines, func(line int32) bool {
		return float64(shared(cells[line], across)) < max(lineSupport*float64(len(across)), 1)
	})
}

// shared counts what two ordered sets have in common.
func shared(a, b []int32) (count int) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, member := range a {
		if has(b, member) {
			count++
		}
	}
	return count
}

func has(set []int32, member int32) bool {
	_, found := slices.BinarySearch(set, member)
	return found
}

// tally counts how many of some sets hold each number.
type tally struct{ counts, met []int32 }

func (t *tally) count(sets [][]int32, chosen []int32) {
	for _, member := range t.met {
		t.counts[member] = 0
	}
	t.met = t.met[:0]
	for _, set := range chosen {
		for _, member := range sets[set][:min(len(sets[set]), longestLine)] {
			if t.counts[member]++; t.counts[member] == 1 {
				t.met = append(t.met, member)
			}
		}
	}
}

// densest takes the fullest lines of a given length, while they and the block that
// they make have enough support. One cell alone shows nothing.
func (t *tally) densest(length int) (lines []int32) {
	for _, line := range t.met {
		if float64(t.counts[line]) >= max(lineSupport*float64(length), 2) {
			lines = append(lines, line)
		}
	}
	slices.SortFunc(lines, func(a, b int32) int { return cmp.Or(cmp.Compare(t.counts[b], t.counts[a]), cmp.Compare(a, b)) })
	filled := 0
	for i, line := range lines {
		if filled += int(t.counts[line]); float64(filled) < blockSupport*float64((i+1)*length) {
			lines = lines[:i]
			break
		}
	}
	slices.Sort(lines)
	return lines
}
