package sparse

import "github.com/espalier-nlp/espalier/chart/forest"

// Cover returns the fewest constituents that together have all of a sentence's
// tokens, from left to right, and among those the heaviest. It uses the categories
// that admit accepts, or all if it is nil. A token in none of them is a piece of
// its own, whose Symbol is -1.
func (e *Engine) Cover(s Sentence, admit func(category int32) bool) (pieces []*Derivation, err error) {
	err = e.viterbi().fill(s, 0, func(c *chart[float64]) error {
		parts := forest.Cover(int(c.end()), func(end int, offer func(item, int, float64)) {
			for _, p := range c.columns[end].symbols {
				if !e.isCategory(p.node) || admit != nil && !admit(e.symbols[p.node].source) {
					continue
				}
				for start, score := range c.values[p.row:][:end] {
					if score > c.zero {
						offer(nodeItem(p.node, int32(start), int32(end)), start, score)
					}
				}
			}
		})
		for _, part := range parts {
			if g := (graph{c}); part.Bare {
				pieces = append(pieces, &Derivation{Symbol: none, Start: part.Start, End: part.End})
			} else {
				pieces = g.splice(pieces, forest.Best(g, part.Item))
			}
		}
		return nil
	})
	return pieces, err
}
