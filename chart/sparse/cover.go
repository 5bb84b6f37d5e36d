package sparse

import (
	"slices"

	"github.com/espalier-nlp/espalier/chart/forest"
)

// Cover returns the fewest constituents that together have all of a sentence's
// tokens, from left to right, and among those the heaviest. It uses the categories
// that admit accepts, or all if it is nil. A token in none of them is a piece of
// its own, whose Symbol is -1.
func (e *Engine) Cover(s Sentence, admit func(category int32) bool) (pieces []*Derivation, err error) {
	type path struct {
		bare, pieces int // tokens in no constituent are avoided before all else
		score        float64
		last         item
	}
	better := func(a, b path) bool {
		return a.bare < b.bare || a.bare == b.bare && (a.pieces < b.pieces || a.pieces == b.pieces && a.score > b.score)
	}
	err = e.viterbi().fill(s, 0, func(c *chart[float64]) error {
		best := make([]path, c.end()+1)
		for end := int32(1); end <= c.end(); end++ {
			before := best[end-1]
			best[end] = path{before.bare + 1, before.pieces + 1, before.score, nodeItem(none, end-1, end)}
			for _, p := range c.columns[end].symbols {
				if !e.isCategory(p.node) || admit != nil && !admit(e.symbols[p.node].source) {
					continue
				}
				for start, score := range c.values[p.row:][:end] {
					before := best[start]
					next := path{before.bare, before.pieces + 1, before.score + score, nodeItem(p.node, int32(start), end)}
					if score > c.zero && better(next, best[end]) {
						best[end] = next
					}
				}
			}
		}
		for end := c.end(); end > 0; end = best[end].last.start {
			if last, g := best[end].last, (graph{c}); last.node == none {
				pieces = append(pieces, &Derivation{Symbol: none, Start: int(last.start), End: int(end)})
			} else {
				pieces = g.splice(pieces, forest.Best(g, last))
			}
		}
		slices.Reverse(pieces)
		return nil
	})
	return pieces, err
}
