package forest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// table lists each item's edges, with their best scores.
type table [][]Edge[int]

func (t table) AppendEdges(edges []Edge[int], item int) []Edge[int] { return append(edges, t[item]...) }

func scores(graph table, root, most int) (found []float64) {
	for d := range Ranked(graph, root) {
		if found = append(found, d.Score); len(found) == most {
			break
		}
	}
	return found
}

func TestRankedListsEveryDerivationInOrder(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		graph, all := make(table, 4), make([][]float64, 4) // every score of each item, best first
		for item := range graph {
			for range 1 + random.IntN(3) {
				edge := Edge[int]{Score: -float64(random.IntN(8)), Arity: random.Int32N(min(3, int32(1+2*item)))}
				sums := []float64{edge.Score}
				for i := range edge.Arity {
					edge.Tails[i] = random.IntN(item)
					edge.Score += all[edge.Tails[i]][0]
					var longer []float64
					for _, sum := range sums {
						for _, score := range all[edge.Tails[i]] {
							longer = append(longer, sum+score)
						}
					}
					sums = longer
				}
				graph[item], all[item] = append(graph[item], edge), append(all[item], sums...)
			}
			slices.Sort(all[item])
			slices.Reverse(all[item])
		}
		if got := scores(graph, 3, math.MaxInt); !slices.Equal(got, all[3]) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, all[3])
		}
	}
}

func TestCycles(t *testing.T) {
	unary := func(score float64, tail int) Edge[int] { return Edge[int]{Score: score, Tails: [2]int{tail}, Arity: 1} }
	losing := table{{unary(-3, 1), {Score: -1}}, {unary(-2, 0)}}
	if got := scores(losing, 0, 4); !slices.Equal(got, []float64{-1, -3, -5, -7}) {
		t.Errorf("round a losing cycle: %v", got)
	}

	// The way round comes first, and seems to lose nothing.
	free := table{{unary(-1, 1), {Score: -1, Label: 7}}, {unary(-1, 0)}}
	if best := Best(free, 0); best.Label != 7 {
		t.Errorf("the best is %+v", best)
	}
	if got := scores(free, 1, 3); !slices.Equal(got, []float64{-1, -1, -1}) {
		t.Errorf("round a free cycle: %v", got)
	}
	if best := Best(table{{unary(0, 0)}}, 0); best != nil {
		t.Errorf("with no way out, the best is %+v", best)
	}
}
