package span

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/espalier-nlp/espalier/tree"
)

// allTrees lists each binary tree as its spans in preorder.
func allTrees(start, end int) (trees [][]tree.Span) {
	if end == start+1 {
		return [][]tree.Span{nil}
	}
	for split := start + 1; split < end; split++ {
		for _, left := range allTrees(start, split) {
			for _, right := range allTrees(split, end) {
				trees = append(trees, slices.Concat([]tree.Span{{Start: start, End: end}}, left, right))
			}
		}
	}
	return trees
}

func TestBestEqualsEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 80 {
		scores := NewTable(1 + trial%8)
		for i := range scores.Values() {
			scores.Values()[i] = float32(random.IntN(7) - 2) // whole numbers, so that there are ties
		}
		sum := func(spans []tree.Span) (total int) {
			for _, s := range spans {
				total += int(scores.From(s.Start)[s.End])
			}
			return total
		}
		// Of equals, MaxFunc takes the first: the one with the earliest splits.
		want := slices.MaxFunc(allTrees(0, scores.Tokens()), func(a, b []tree.Span) int { return sum(a) - sum(b) })
		if got := Best(scores); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestCrossingEqualsDefinition(t *testing.T) {
	const tokens = 6
	for first := -2; first <= tokens+1; first++ {
		for last := first; last <= tokens+2; last++ {
			bracket := tree.Span{Start: first, End: last}
			var want []tree.Span
			for start := range tokens {
				for end := start + 1; end <= tokens; end++ {
					if s := (tree.Span{Start: start, End: end}); s.Crosses(tree.Span{Start: max(first, 0), End: min(last, tokens)}) {
						want = append(want, s)
					}
				}
			}
			got := slices.SortedFunc(Crossing(bracket, tokens), func(a, b tree.Span) int {
				return (a.Start-b.Start)*(tokens+1) + a.End - b.End
			})
			if !slices.Equal(got, want) {
				t.Errorf("%v: got %v, want %v", bracket, got, want)
			}
		}
	}
}
