package grammar

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(a, b, tolerance float64) bool {
	return a == b || math.Abs(a-b) <= tolerance*math.Max(math.Abs(a), math.Abs(b))
}

func TestTerminationAndNullWeights(t *testing.T) {
	for _, test := range []struct {
		text       string
		ends, null float64
	}{
		{"S -> S S [0.6] | 'a' [0.4]", 2.0 / 3, 0},
		{"S -> S S [0.5] | 'a' [0.5]", 1, 0},
		{"S -> S S [0.5] | [0.5]", 1, 1},
		{"T -> T T T [0.5] | 'x' [0.5]", (math.Sqrt(5) - 1) / 2, 0},
		{"S -> S S [0.3] | 'a' [0.5] | [0.2]", 1, (1 - math.Sqrt(0.76)) / 0.6},
		{"S -> O O 'z' [1.0]; O -> 'o' [0.25] | [0.75]", 1, 0},
		{"S -> O O; O -> 'o' [0.25] | [0.75]", 1, 0.5625},
		{"S -> 'u' S", 0, 0},
		{"S -> A | 'a'; A -> B; B -> A", 0.5, 0},
		{"S -> 'a' [0.5] | 'b' [0.3]", 0.8, 0},
	} {
		g := MustParse(test.text)
		ends, err := g.Termination()
		null, nullErr := g.NullWeights()
		if err := errors.Join(err, nullErr); err != nil {
			t.Fatalf("%s: %v", test.text, err)
		}
		if !near(ends[g.Start], test.ends, 1e-12) || !near(null[g.Start], test.null, 1e-12) {
			t.Errorf("%s: ends %v and is empty %v, want %v and %v", test.text, ends[g.Start], null[g.Start], test.ends, test.null)
		}
	}
	if _, err := MustParse("S -> S S [0.504] | 'a' [0.504]").Termination(); err == nil {
		t.Error("weights with no finite sum were taken")
	}
}

// randomMatrix has rows that sum to radius, and a cycle through every node.
func randomMatrix(random *rand.Rand, nodes int, radius float64) []Edge {
	var edges []Edge
	for from := range int32(nodes) {
		share := random.Float64()
		edges = append(edges, Edge{from, (from + 1) % int32(nodes), radius * share}, Edge{from, random.Int32N(int32(nodes)), radius * (1 - share)})
	}
	return edges
}

func TestClosureSolvesItsEquation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, nodes := range []int{1, 2, 7, 60, largestInverted + 1, 2000} {
		for _, radius := range []float64{0.3, 0.9, 0.99999} {
			edges := randomMatrix(random, nodes, radius)
			if radius < 0.5 { // several components
				edges = slices.DeleteFunc(edges, func(Edge) bool { return random.IntN(3) == 0 })
			}
			closure, err := NewClosure(nodes, edges)
			if err != nil {
				t.Fatalf("%d nodes, radius %v: %v", nodes, radius, err)
			}
			x := make([]float64, nodes)
			for range 1 + nodes/10 {
				x[random.IntN(nodes)] = random.Float64()
			}
			y, transposed := slices.Clone(x), slices.Clone(x)
			closure.Solve(y)
			closure.SolveTransposed(transposed)
			want, wantTransposed := slices.Clone(x), slices.Clone(x)
			for _, edge := range edges {
				want[edge.From] += edge.Weight * y[edge.To]
				wantTransposed[edge.To] += edge.Weight * transposed[edge.From]
			}
			for i := range x {
				if !near(y[i], want[i], 1e-11) || !near(transposed[i], wantTransposed[i], 1e-11) {
					t.Fatalf("%d nodes, radius %v, entry %d: %v and %v, want %v and %v", nodes, radius, i, y[i], transposed[i], want[i], wantTransposed[i])
				}
			}
		}
		for _, radius := range []float64{1, 1.5} {
			_, err := NewClosure(nodes, randomMatrix(random, nodes, radius))
			if divergence, _ := errors.AsType[*DivergenceError](err); divergence == nil || len(divergence.Cycle) != nodes {
				t.Errorf("%d nodes, radius %v: got %v, want divergence", nodes, radius, err)
			}
		}
	}
}

func TestComponentsAgreeWithReachability(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const nodes = 9
	for range 500 {
		var edges []Edge
		var reaches [nodes][nodes]bool
		for range random.IntN(18) {
			edge := Edge{From: random.Int32N(nodes), To: random.Int32N(nodes)}
			edges, reaches[edge.From][edge.To] = append(edges, edge), true
		}
		for via := range nodes {
			for pair := range nodes * nodes {
				from, to := pair/nodes, pair%nodes
				reaches[from][to] = from == to || reaches[from][to] || reaches[from][via] && reaches[via][to]
			}
		}
		var number [nodes]int
		for i, members := range Components(nodes, edges) {
			for _, member := range members {
				number[member] = i + 1
			}
		}
		for pair := range nodes * nodes {
			from, to := pair/nodes, pair%nodes
			if (number[from] == number[to]) != (reaches[from][to] && reaches[to][from]) || reaches[from][to] && number[to] > number[from] {
				t.Fatalf("%v: components %v", edges, number)
			}
		}
	}
}
