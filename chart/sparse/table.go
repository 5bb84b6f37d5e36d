package sparse

import (
	"cmp"
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

// Chart lists the categories found over each span of one token or more: narrowest
// span first, then from the left, then by label.
func (e *Engine) Chart(s Sentence, kind model.ChartKind) ([]model.ChartEntry, error) {
	if kind == model.Viterbi {
		return table(e.viterbi(), s, func(score float64) float64 { return score })
	}
	return table(e.wide(), s, func(sum wide) float64 { return wideNumbers{}.log(sum, 0) })
}

func table[V comparable](p *pass[V], s Sentence, log func(V) float64) (entries []model.ChartEntry, err error) {
	err = p.fill(s, 0, func(c *chart[V]) error {
		for end, column := range c.columns {
			for _, found := range column.symbols {
				for start, value := range c.values[found.row:][:end] {
					if value != c.zero && c.isCategory(found.node) {
						entries = append(entries, model.ChartEntry{Start: start, End: end, Label: c.name(found.node), LogProb: log(value)})
					}
				}
			}
		}
		return nil
	})
	slices.SortFunc(entries, func(a, b model.ChartEntry) int {
		return cmp.Or((a.End-a.Start)-(b.End-b.Start), a.Start-b.Start, cmp.Compare(a.Label, b.Label))
	})
	return entries, err
}
