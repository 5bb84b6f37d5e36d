package emile

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/espalier-nlp/espalier/learn/internal/yield"
	"github.com/espalier-nlp/espalier/tree"
)

// widest is the longest expression, in words, short of a whole sentence.
const widest = 8

// split is a sentence cut into an expression and its context.
type split struct {
	tree.Span
	context, expression yield.Hash
}

// splits yields each split of a sentence, the whole included.
func splits(sentence []int32, frames *yield.Frames) iter.Seq[split] {
	return func(emit func(split) bool) {
		frames.Set(sentence)
		n := len(sentence)
		if n > widest && !emit(split{tree.Span{End: n}, frames.Around(0, n), yield.Of(sentence)}) {
			return
		}
		for start := range n {
			var expression yield.Hash
			for end := start + 1; end <= min(n, start+widest); end++ {
				expression = expression.Then(sentence[end-1])
				if !emit(split{tree.Span{Start: start, End: end}, frames.Around(start, end), expression}) {
					return
				}
			}
		}
	}
}

// matrix says which expressions the text has in which contexts. A context with only
// one shows no substitution, and is left out.
type matrix struct {
	// Contexts are numbered from the empty one, and then from the one with most expressions.
	contexts, expressions map[yield.Hash]int32
	rows                  [][]int32 // the expressions of each context, in order
	columns               [][]int32 // the contexts of each expression, in order
}

// emptyContext is that of whole sentences.
const emptyContext = 0

// newMatrix takes distinct sentences.
func newMatrix(ctx context.Context, sentences [][]int32) (*matrix, error) {
	type cell struct{ context, expression yield.Hash }
	var frames yield.Frames
	var repeated yield.Repeats
	most := 0
	for _, sentence := range sentences {
		most += len(sentence) * min(len(sentence), widest)
	}
	repeated.Reset(most)
	var cells []cell
	for _, gather := range []bool{false, true} {
		for _, sentence := range sentences {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for s := range splits(sentence, &frames) {
				if !gather {
					repeated.Meet(s.context)
				} else if repeated.May(s.context) || s.Len() == len(sentence) {
					cells = append(cells, cell{s.context, s.expression})
				}
			}
		}
	}
	slices.SortFunc(cells, func(a, b cell) int {
		return cmp.Or(cmp.Compare(a.context, b.context), cmp.Compare(a.expression, b.expression))
	})

	frames.Set(nil)
	rows := [][]cell{emptyContext: nil}
	for row := range yield.Runs(cells, func(c cell) yield.Hash { return c.context }) {
		if row[0].context == frames.Around(0, 0) {
			rows[emptyContext] = row
		} else if len(row) > 1 {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows[emptyContext+1:], func(a, b []cell) int { return cmp.Compare(len(b), len(a)) })

	m := &matrix{contexts: map[yield.Hash]int32{}, expressions: map[yield.Hash]int32{}, rows: make([][]int32, len(rows))}
	for number, row := range rows {
		m.contexts[row[0].context] = int32(number)
		for _, c := range row {
			expression, found := m.expressions[c.expression]
			if !found {
				expression = int32(len(m.columns))
				m.expressions[c.expression], m.columns = expression, append(m.columns, nil)
			}
			m.rows[number], m.columns[expression] = append(m.rows[number], expression), append(m.columns[expression], int32(number))
		}
		slices.Sort(m.rows[number])
	}
	return m, nil
}
