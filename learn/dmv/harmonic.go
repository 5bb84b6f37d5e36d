package dmv

import (
	"math"

	"github.com/espalier-nlp/espalier/chart/dependency"
)

// harmonic sets counts to Klein and Manning's first guess: that a word depends on
// another in inverse proportion to their distance, whatever the others do.
func harmonic(words int, counts *dependency.Scores) {
	n, first, later := words, dependency.Bare, dependency.Taken
	counts.Reset(n)
	nearness := func(a, b int) float64 { return 1 / math.Abs(float64(a-b)) }
	for dependent := range n {
		counts.Root[dependent] = 1 / float64(n)
		var total float64
		for head := range n {
			if head != dependent {
				total += nearness(head, dependent)
			}
		}
		for head := range n {
			if head != dependent {
				counts.Arc[later][head*n+dependent] = (1 - counts.Root[dependent]) * nearness(head, dependent) / total
			}
		}
	}
	for head := range n {
		for side, step := range [2]int{-1, 1} {
			bare := 1.0
			for dependent := head + step; 0 <= dependent && dependent < n; dependent += step {
				arc := counts.Arc[later][head*n+dependent]
				counts.Arc[first][head*n+dependent], counts.Arc[later][head*n+dependent] = arc*bare, arc*(1-bare)
				bare *= 1 - arc
			}
			counts.Stop[side][first][head], counts.Stop[side][later][head] = bare, 1-bare
		}
	}
}
