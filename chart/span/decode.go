package span

import "github.com/espalier-nlp/espalier/tree"

// Best returns the spans of two or more tokens, in preorder, of the binary tree
// whose spans have the largest sum. Over posteriors this is minimum-risk
// decoding: the tree with the most correct phrases in expectation (Goodman
// 1996, "Parsing Algorithms and Metrics"). Ties go to the earlier split.
func Best(scores *Table) []tree.Span {
	n := scores.tokens
	if n < 2 {
		return nil
	}
	// Sums are kept by start and by end, so that both parts are read in order.
	byStart, byEnd := NewTable(n), NewTable(n)
	bestSplit := func(start, end int) (split int, sum float32) {
		lefts, rights := byStart.From(start)[start+1:end], byEnd.From(end - 1)[start+1:end]
		sum = lefts[0] + rights[0]
		for i, left := range lefts {
			if both := left + rights[i]; both > sum {
				split, sum = i, both
			}
		}
		return start + 1 + split, sum
	}
	for width := 2; width <= n; width++ {
		for start, end := 0, width; end <= n; start, end = start+1, end+1 {
			_, sum := bestSplit(start, end)
			sum += scores.From(start)[end]
			byStart.From(start)[end], byEnd.From(end - 1)[start] = sum, sum
		}
	}

	spans := make([]tree.Span, 0, n-1)
	var descend func(start, end int)
	descend = func(start, end int) {
		if end-start >= 2 {
			spans = append(spans, tree.Span{Start: start, End: end})
			split, _ := bestSplit(start, end)
			descend(start, split)
			descend(split, end)
		}
	}
	descend(0, n)
	return spans
}

// Prune zeroes the weights of the spans whose posterior is under least, but for those
// of the best tree, so that one is always left. The two tables may be the same.
func Prune(weights, posteriors *Table, least float32) {
	best := Best(posteriors)
	kept := make([]float32, len(best))
	for i, phrase := range best {
		kept[i] = weights.From(phrase.Start)[phrase.End]
	}
	for i, posterior := range posteriors.values {
		if posterior < least {
			weights.values[i] = 0
		}
	}
	for i, phrase := range best {
		weights.From(phrase.Start)[phrase.End] = max(kept[i], least)
	}
}
