package forest

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCoverIsTheBestOfAllSegmentations(t *testing.T) {
	const tokens = 7
	for seed := range uint64(200) {
		random, costs := rand.New(rand.NewPCG(seed, 0)), map[[2]int]int{}
		for range 9 {
			start := random.IntN(tokens)
			costs[[2]int{start, min(tokens, start+1+random.IntN(3))}] = random.IntN(5)
		}
		// Bare tokens, parts and cost, in order of importance.
		add := func(total []int, start, end int) []int {
			if cost, found := costs[[2]int{start, end}]; found {
				return []int{total[0], total[1] + 1, total[2] + cost}
			}
			return []int{total[0] + end - start, total[1] + end - start, total[2]}
		}
		var all [][]int
		for cuts := 1 << (tokens - 1); cuts < 1<<tokens; cuts++ {
			total, start := []int{0, 0, 0}, 0
			for end := 1; end <= tokens; end++ {
				if cuts>>(end-1)&1 == 1 {
					total, start = add(total, start, end), end
				}
			}
			all = append(all, total)
		}

		got, position := []int{0, 0, 0}, 0
		for _, part := range Cover(tokens, func(end int, offer func([2]int, int, float64)) {
			for start := range end {
				if cost, found := costs[[2]int{start, end}]; found {
					offer([2]int{start, end}, start, -float64(cost))
				}
			}
		}) {
			if part.Start != position || part.Bare == (part.Item == [2]int{part.Start, part.End}) {
				t.Fatalf("seed %d: %+v comes at %d", seed, part, position)
			}
			got, position = add(got, part.Start, part.End), part.End
		}
		if want := slices.MinFunc(all, slices.Compare); position != tokens || !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v up to %d, want %v", seed, got, position, want)
		}
	}
}
