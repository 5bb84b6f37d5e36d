package dense

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/espalier-nlp/espalier/tree"
)

// listedTree is a tree as the positions of its rules among a grammar's Values.
type listedTree []int

func listFullTrees(g *FullGrammar, sentence Sentence, state, start, end int) (trees []listedTree) {
	states := g.States()
	if state >= g.Phrases {
		if end-start > 1 {
			return nil
		}
		return []listedTree{{states + len(g.Binary) + (state-g.Phrases)*g.Symbols + int(sentence.Symbols[start])}}
	}
	for _, b := range sentence.Brackets {
		if start < b.Start && b.Start < end && end < b.End || b.Start < start && start < b.End && b.End < end {
			return nil
		}
	}
	for split := start + 1; split < end; split++ {
		for left, right := range g.childPairs() {
			rights := listFullTrees(g, sentence, right, split, end)
			for _, first := range listFullTrees(g, sentence, left, start, split) {
				for _, second := range rights {
					trees = append(trees, slices.Concat(first, second, listedTree{states + (state*states+left)*states + right}))
				}
			}
		}
	}
	return trees
}

func countByListing(g, counts *FullGrammar, sentence Sentence) (logProb float64) {
	uses, total := make([]float64, len(g.values)), 0.0
	for root := range g.States() {
		for _, rules := range listFullTrees(g, sentence, root, 0, len(sentence.Symbols)) {
			rules, probability := append(rules, root), 1.0
			for _, rule := range rules {
				probability *= g.values[rule]
			}
			for _, rule := range rules {
				uses[rule] += probability
			}
			total += probability
		}
	}
	for rule, use := range uses {
		if use > 0 {
			counts.values[rule] += use / total
		}
	}
	return math.Log(total)
}

func randomSymbols(random *rand.Rand, length, symbols int) []int32 {
	sentence := make([]int32, length)
	for i := range sentence {
		sentence[i] = random.Int32N(int32(symbols))
	}
	return sentence
}

func TestFullCountsMatchEnumeration(t *testing.T) {
	var chart FullChart
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 0))
		size, longest := []Size{{2, 2, 3}, {3, 1, 2}, {1, 3, 3}, {2, 1, 2}}[seed%4], []int{5, 5, 5, 6}[seed%4]
		g := RandomFullGrammar(size, random)
		for i := range g.values {
			if seed%3 == 0 && random.IntN(3) == 0 {
				g.values[i] = 0
			}
		}
		var sentences []Sentence
		var wantLogProbs []float64
		want, got := NewFullGrammar(size), NewFullGrammar(size)
		for length := longest; length > 0; length-- {
			sentence := Sentence{Symbols: randomSymbols(random, length, size.Symbols)}
			for range random.IntN(3) {
				start := random.IntN(length)
				sentence.Brackets = append(sentence.Brackets, tree.Span{Start: start, End: start + 1 + random.IntN(length-start)})
			}
			sentences, wantLogProbs = append(sentences, sentence), append(wantLogProbs, countByListing(g, want, sentence))
		}
		logProbs := chart.AddCounts(got, NewFullEngine(g), sentences)
		if diff := cmp.Diff([][]float64{wantLogProbs, want.values}, [][]float64{logProbs, got.values}, cmpopts.EquateApprox(1e-4, 1e-6)); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

// Enumeration cannot reach grammars that fill several vectors, or sentences
// that would underflow.
func TestFullCountsAreTheGradient(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	size := Size{Phrases: 19, Preterminals: 35, Symbols: 5000}
	g, counts := RandomFullGrammar(size, random), NewFullGrammar(size)
	sentence := Sentence{Symbols: randomSymbols(random, 100, size.Symbols)}
	var chart FullChart
	logProb := chart.AddCounts(counts, NewFullEngine(g), []Sentence{sentence})[0]
	if math.IsInf(logProb, 0) || math.Exp(logProb) != 0 {
		t.Fatalf("the log probability is %v, want a finite one that float64 cannot hold as a probability", logProb)
	}

	const step = 0.01
	above, below, want := NewFullGrammar(size), NewFullGrammar(size), 0.0
	for i, probability := range g.values {
		direction := random.Float64()
		above.values[i], below.values[i] = probability*math.Exp(step*direction), probability*math.Exp(-step*direction)
		want += direction * counts.values[i]
	}
	got := (chart.Inside(NewFullEngine(above), sentence) - chart.Inside(NewFullEngine(below), sentence)) / (2 * step)
	if math.Abs(got-want) > 2e-3 {
		t.Errorf("finite differences give %v, and the counts %v", got, want)
	}
}

func TestFullCountsOfSentencesAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	size := Size{Phrases: 3, Preterminals: 5, Symbols: 2 * enoughWords}
	e, apart, together := NewFullEngine(RandomFullGrammar(size, random)), NewFullGrammar(size), NewFullGrammar(size)
	var chart FullChart
	sentences := make([]Sentence, 2*gradientSentences+1)
	for i := range sentences {
		sentences[i].Symbols = randomSymbols(random, 1+random.IntN(8), size.Symbols)
		chart.AddCounts(apart, e, sentences[i:i+1])
	}
	chart.AddCounts(together, e, sentences)
	if diff := cmp.Diff(apart.values, together.values, cmpopts.EquateApprox(1e-4, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestFullEMNeverLowersTheLikelihood(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	size := Size{Phrases: 5, Preterminals: 4, Symbols: 2}
	var sentences []Sentence
	for range 150 {
		half := 1 + random.IntN(5)
		sentences = append(sentences, Sentence{Symbols: append(make([]int32, half), slices.Repeat([]int32{1}, half)...)})
	}
	g, previous := RandomFullGrammar(size, random), math.Inf(-1)
	var chart FullChart
	for pass := range 100 {
		counts, likelihood := NewFullGrammar(size), 0.0
		for _, logProb := range chart.AddCounts(counts, NewFullEngine(g), sentences) {
			likelihood += logProb
		}
		if !(likelihood > previous-1e-3) {
			t.Fatalf("pass %d took the likelihood from %v to %v", pass, previous, likelihood)
		}
		previous = likelihood
		g.Reestimate(counts)
	}
	// Five lengths are equally likely, and a sentence has six words on average.
	if perSentence := previous / 150; perSentence < -3 {
		t.Errorf("aⁿbⁿ has a mean log probability of %v, want near %v", perSentence, -math.Log(5))
	}
}

func BenchmarkFullPass(b *testing.B) {
	for name, lengths := range map[string][2]int{"short": {4, 10}, "long": {11, 40}} {
		b.Run(name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(3, 0))
			size := Size{Phrases: 15, Preterminals: 30, Symbols: 36}
			sentences := make([]Sentence, 500)
			for i := range sentences {
				sentences[i].Symbols = randomSymbols(random, lengths[0]+random.IntN(lengths[1]-lengths[0]+1), size.Symbols)
			}
			g, counts := RandomFullGrammar(size, random), NewFullGrammar(size)
			var chart FullChart
			for b.Loop() {
				clear(counts.values)
				chart.AddCounts(counts, NewFullEngine(g), sentences)
				g.Reestimate(counts)
			}
		})
	}
}
