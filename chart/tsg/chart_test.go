package tsg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomGrammar has two symbols that rewrite in every binary way, and as two words.
func randomGrammar(random *rand.Rand, implicit bool) *Grammar {
	g := &Grammar{Symbols: []Symbol{{Hidden: true}, {Label: "A", Coarse: 1}, {Label: "B", Coarse: 2}}, Implicit: implicit, Halving: implicit}
	var table Table
	for parent := int32(1); parent <= 2; parent++ {
		g.Rules = append(g.Rules, Rule{Start, parent, None}, Rule{parent, None, None}, Rule{parent, 1, 1}, Rule{parent, 1, 2}, Rule{parent, 2, 1}, Rule{parent, 2, 2})
	}
	for r, rule := range g.Rules {
		if rule.Lexical() {
			table.Add(Piece{int32(r), [2]int32{0, Site}})
			table.Add(Piece{int32(r), [2]int32{1, Site}})
		} else {
			table.Add(Piece{int32(r), [2]int32{Site, Site}})
		}
	}
	for range 12 {
		left, right := random.Int32N(int32(len(table.Pieces))), random.Int32N(int32(len(table.Pieces)))
		g.Pieces = table.Pieces
		if r := slices.Index(g.Rules, Rule{1 + random.Int32N(2), g.Root(left), g.Root(right)}); r >= 0 {
			table.Add(Piece{int32(r), [2]int32{left, right}})
			table.Add(Piece{int32(r), [2]int32{Site, right}})
		}
	}
	for g.Pieces = table.Pieces; len(g.Weights) < len(g.Pieces); {
		g.Weights = append(g.Weights, 0.1+random.Float64())
	}
	return g
}

// wholeForest has the guide keep every tree.
func wholeForest(g *Grammar, words int) *Forest {
	guide, survey := NewGuide(g, slices.Repeat([]float64{1}, len(g.Rules))), new(Survey)
	taggings := slices.Repeat([][]Tagging{{{Rule: 1, Weight: 1}, {Rule: 7, Weight: 1}}}, words)
	survey.Fill(guide, taggings)
	return guide.Refine(survey.Forest(1e-20), taggings)
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Max(1, math.Abs(b)) }

func TestSumsEqualThoseOfTheListedDerivations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 6 {
		g, words := randomGrammar(random, trial%2 == 0), []int32{random.Int32N(2), random.Int32N(2), random.Int32N(2), 0}
		f, c := wholeForest(g, len(words)), new(Chart)
		c.Load(g, f, words, NewIndex(g, 2).For(words))
		total, last, uses, trees := 0.0, math.Inf(1), make([]float64, len(f.Edges)), ballot{numbers: map[string]int{}}
		for d := range c.Derivations(f, false) {
			if d.Score > last+1e-9 {
				t.Fatalf("%g is ranked after %g", d.Score, last)
			}
			total, last = total+math.Exp(d.Score), d.Score
			edges := appendEdgesOf(nil, d)
			trees.vote(edges, math.Exp(d.Score))
			for _, edge := range edges {
				uses[edge] += math.Exp(d.Score)
			}
		}
		// Five shapes, with either label on each of seven nodes.
		if inside := c.Inside(f); !near(inside, math.Log(total)) || len(trees.contenders) != 5<<7 {
			t.Fatalf("the inside score is %g, and the derivations of %d trees sum to %g", inside, len(trees.contenders), math.Log(total))
		}
		for edge, posterior := range c.Posteriors() {
			if !near(posterior, uses[edge]/total) {
				t.Fatalf("edge %d has the posterior %g, want %g", edge, posterior, uses[edge]/total)
			}
		}
		drawn := make([]float64, len(f.Edges))
		for _, sample := range c.sampled(f) {
			for _, edge := range sample.edges {
				drawn[edge] += sample.votes / derivations
			}
		}
		for edge, share := range drawn {
			if fourErrors := 2 / math.Sqrt(derivations); math.Abs(share-uses[edge]/total) > fourErrors {
				t.Fatalf("edge %d is in %g of the samples, want %g", edge, share, uses[edge]/total)
			}
		}
		checkMostCorrect(t, f, trees.contenders, total, f.MostCorrect(c.Posteriors(), BracketCost))
	}
}

func checkMostCorrect(t *testing.T, f *Forest, trees []contender, total float64, chosen *Forest) {
	t.Helper()
	bracket := func(item Item) [3]int32 { return [3]int32{item.Symbol, item.Start, item.End} }
	posteriors := map[[3]int32]float64{}
	for _, one := range trees {
		for _, item := range f.only(one.edges).Items {
			posteriors[bracket(item)] += one.votes / total
		}
	}
	correct := func(one *Forest) (sum float64) {
		for _, item := range one.Items {
			sum += posteriors[bracket(item)]
		}
		return sum
	}
	for _, one := range trees {
		if other := correct(f.only(one.edges)); other > correct(chosen)+1e-4 {
			t.Fatalf("the chosen tree expects %g brackets correct, and another %g", correct(chosen), other)
		}
	}
}

func TestLongSentencesDoNotUnderflow(t *testing.T) {
	const length = 40
	g, words := randomGrammar(rand.New(rand.NewPCG(2, 2)), false), make([]int32, length)
	f, c := wholeForest(g, length), new(Chart)
	for piece := range g.Pieces {
		if slices.ContainsFunc(g.Parts(int32(piece)), func(part int32) bool { return part != Site }) {
			g.Weights[piece] = 0
		}
	}
	c.Load(g, f, words, NewIndex(g, 2).For(words))
	plain := c.Inside(f)
	for piece := range g.Weights {
		g.Weights[piece] *= 1e-8
	}
	c.Load(g, f, words, NewIndex(g, 2).For(words))
	if got, want := c.Inside(f), plain+2*length*math.Log(1e-8); !near(got, want) {
		t.Errorf("got %g, want %g", got, want)
	}
}
