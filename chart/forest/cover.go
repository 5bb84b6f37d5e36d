package forest

import "slices"

// Part is an item over the tokens from Start up to End, or else one bare token.
type Part[Item any] struct {
	Item       Item
	Start, End int
	Bare       bool
}

// Cover is for a sentence without a tree. It returns the items that leave the fewest
// tokens bare, from the left: as few as can, and of those the best by the sum of their
// scores. It calls ending for each end, to be offered the items that end there.
func Cover[Item any](tokens int, ending func(end int, offer func(item Item, start int, score float64))) (parts []Part[Item]) {
	type path struct {
		bare, parts int
		score       float64
		last        Part[Item]
	}
	better := func(a, b path) bool {
		return a.bare < b.bare || a.bare == b.bare && (a.parts < b.parts || a.parts == b.parts && a.score > b.score)
	}
	best := make([]path, tokens+1)
	for end := 1; end <= tokens; end++ {
		before := best[end-1]
		best[end] = path{before.bare + 1, before.parts + 1, before.score, Part[Item]{Start: end - 1, End: end, Bare: true}}
		ending(end, func(item Item, start int, score float64) {
			before := best[start]
			if next := (path{before.bare, before.parts + 1, before.score + score, Part[Item]{Item: item, Start: start, End: end}}); better(next, best[end]) {
				best[end] = next
			}
		})
	}
	for end := tokens; end > 0; end = best[end].last.Start {
		parts = append(parts, best[end].last)
	}
	slices.Reverse(parts)
	return parts
}
