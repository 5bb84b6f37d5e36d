package dependency

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/tree"
)

func dominates(heads []int, ancestor, word int) bool {
	for ; word >= 0 && word != ancestor; word = heads[word] - 1 {
	}
	return word == ancestor
}

func isTree(heads []int) bool {
	if (&tree.Dependencies{Heads: heads}).Cycle() != nil || slices.Contains(heads[slices.Index(heads, 0)+1:], 0) {
		return false
	}
	for word, head := range heads {
		for between := min(word, head-1) + 1; head > 0 && between < max(word, head-1); between++ {
			if !dominates(heads, head-1, between) {
				return false
			}
		}
	}
	return true
}

// allTrees tries every head for every word.
func allTrees(words int) (trees [][]int) {
	heads := make([]int, words)
	var choose func(word int)
	choose = func(word int) {
		if word < words {
			for heads[word] = 0; heads[word] <= words; heads[word]++ {
				choose(word + 1)
			}
		} else if isTree(heads) {
			trees = append(trees, slices.Clone(heads))
		}
	}
	choose(0)
	return trees
}

func obeys(heads []int, fragments Fragments) bool {
	together := func(a, b int) bool { return !slices.Contains(fragments.Starts[min(a, b)+1:max(a, b)+1], true) }
	for word, head := range heads {
		for other := range heads {
			if head > 0 && !together(word, head-1) && together(word, other) && !dominates(heads, word, other) ||
				head > 0 && fragments.Closed && together(word, head-1) && !together(word, other) && dominates(heads, word, other) {
				return false
			}
		}
	}
	return true
}

// dependentsOf lists them from the nearest outward.
func dependentsOf(heads []int, head, side int) (dependents []int) {
	for word, step := head, 2*side-1; 0 <= word && word < len(heads); word += step {
		if heads[word] == head+1 {
			dependents = append(dependents, word)
		}
	}
	return dependents
}

func decisions(heads []int, s *Scores) []*float64 {
	made := []*float64{&s.Root[slices.Index(heads, 0)]}
	for head := range heads {
		for side := range 2 {
			valence := Bare
			for _, dependent := range dependentsOf(heads, head, side) {
				made, valence = append(made, &s.Arc[valence][head*len(heads)+dependent]), Taken
			}
			made = append(made, &s.Stop[side][valence][head])
		}
	}
	return made
}

func sumOf(heads []int, s *Scores) (sum float64) {
	for _, score := range decisions(heads, s) {
		sum += *score
	}
	return sum
}

func uniform(words int, weight float64) *Scores {
	s := new(Scores)
	s.Reset(words)
	s.Fill(weight)
	return s
}

func randomScores(random *rand.Rand, words int) (weights, logs *Scores) {
	weights, logs = uniform(words, 0), new(Scores)
	for i := range weights.all {
		weights.all[i] = math.Exp(random.NormFloat64())
	}
	logs.SetLogs(weights)
	return weights, logs
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func TestChartAgreesWithEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var chart Chart
	for words := 1; words <= 6; words++ {
		trees := allTrees(words)
		for trial := range 30 {
			weights, logs := randomScores(random, words)
			fragments := Fragments{Starts: make([]bool, words), Closed: trial%2 == 0}
			for i := range words {
				fragments.Starts[i] = trial > 3 && random.IntN(3) == 0
			}
			want, total, best := uniform(words, 0), 0.0, math.Inf(-1)
			for _, heads := range trees {
				if obeys(heads, fragments) {
					weight := math.Exp(sumOf(heads, logs))
					total, best = total+weight, max(best, math.Log(weight))
					for _, count := range decisions(heads, want) {
						*count += weight
					}
				}
			}
			near(t, "the total", chart.Inside(weights, fragments), math.Log(total))
			var counts Scores
			chart.Expect(&counts)
			for i, count := range counts.all {
				near(t, "a count", count, want.all[i]/total)
			}
			heads, sum := chart.Best(logs, fragments)
			near(t, "the best sum", sum, best)
			near(t, "the best tree's sum", sumOf(heads, logs), best)
		}
	}
}

// derivations visits every order in which the heads of a tree may take their
// dependents, with its weight and phrases.
func derivations(heads []int, order Order, visit func(weight float64, phrases []tree.Span)) {
	var take func(head int, sides []int, weight float64, phrases []tree.Span)
	take = func(head int, sides []int, weight float64, phrases []tree.Span) {
		if head == len(heads) {
			visit(weight, phrases)
			return
		}
		dependents := [2][]int{dependentsOf(heads, head, Left), dependentsOf(heads, head, Right)}
		if len(sides) < len(dependents[Left])+len(dependents[Right]) {
			take(head, append(sides, Left), weight, phrases)
			take(head, append(sides, Right), weight, phrases)
			return
		}
		phrase, turns := tree.Span{Start: head, End: head + 1}, 0
		for i, side := range sides {
			if len(dependents[side]) == 0 {
				return
			}
			for word := range heads {
				if dominates(heads, dependents[side][0], word) {
					phrase = tree.Span{Start: min(phrase.Start, word), End: max(phrase.End, word+1)}
				}
			}
			dependents[side], phrases = dependents[side][1:], append(phrases, phrase)
			turns += index(i > 0 && side != sides[i-1])
		}
		if order == SideBySide {
			weight *= []float64{1, 0.5, 0}[min(turns, 2)]
		}
		take(head+1, nil, weight, phrases)
	}
	take(0, nil, 1, nil)
}

func TestPhraseChartAgreesWithEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var chart PhraseChart
	for words := 1; words <= 6; words++ {
		trees := allTrees(words)
		for trial := range 8 {
			order, spans := Order(trial%2), span.NewTable(words)
			weights, logs := randomScores(random, words)
			for i := range spans.Values() {
				if trial < 4 || i <= words || random.IntN(3) > 0 {
					spans.Values()[i] = 0.1 + 3*random.Float32()
				}
			}
			want, wantSpans, total := uniform(words, 0), map[tree.Span]float64{}, 0.0
			for _, heads := range trees {
				derivations(heads, order, func(weight float64, phrases []tree.Span) {
					weight *= math.Exp(sumOf(heads, logs))
					for _, phrase := range phrases {
						weight *= float64(spans.From(phrase.Start)[phrase.End])
					}
					total += weight
					for _, count := range decisions(heads, want) {
						*count += weight
					}
					for _, phrase := range phrases {
						wantSpans[phrase] += weight
					}
				})
			}
			near(t, "the total", chart.Inside(weights, spans, order), math.Log(total))
			var counts Scores
			var posteriors span.Table
			chart.Expect(&counts, &posteriors)
			for i, count := range counts.all {
				near(t, "a count", count, want.all[i]/total)
			}
			for phrase, weight := range wantSpans {
				if got := float64(posteriors.From(phrase.Start)[phrase.End]); !(math.Abs(got-weight/total) < 1e-6) {
					t.Fatalf("%v has the posterior %v, want %v", phrase, got, weight/total)
				}
			}

			var gains Scores
			gains.SetGains(&counts)
			chosen, best := span.Best(&posteriors), 0.0
			for _, heads := range trees {
				derivations(heads, Interleaved, func(_ float64, phrases []tree.Span) {
					if !slices.ContainsFunc(phrases, func(p tree.Span) bool { return !slices.Contains(chosen, p) }) {
						best = max(best, sumOf(heads, &gains))
					}
				})
			}
			near(t, "the gain within the phrases", sumOf(HeadsWithin(chosen, &gains), &gains), best)
		}
	}
}

func TestFragmentsLeaveSoManyTrees(t *testing.T) {
	for _, c := range []struct {
		words  int
		closed bool
		trees  float64
	}{{4, false, 12}, {4, true, 8}, {5, false, 45}, {5, true, 28}} {
		fragments := Fragments{Starts: []bool{2: true, 4: false}[:c.words], Closed: c.closed}
		near(t, "the count", math.Exp(new(Chart).Inside(uniform(c.words, 1), fragments)), c.trees)
	}
}

// There are C(3n-2, n-1)/n trees, each of 3n decisions.
func TestLongSentencesStayInRange(t *testing.T) {
	logFactorial := func(n int) float64 { value, _ := math.Lgamma(float64(n + 1)); return value }
	for _, weight := range []float64{1e-5, 1, 1e5} {
		want := func(n int) float64 {
			return logFactorial(3*n-2) - logFactorial(n) - logFactorial(2*n-1) + float64(3*n)*math.Log(weight)
		}
		var chart Chart
		near(t, "the total", chart.Inside(uniform(300, weight), Fragments{}), want(300))
		var counts Scores
		chart.Expect(&counts)
		near(t, "the chance of a root", dot(counts.Root, uniform(300, 1).Root), 1)

		ones := span.NewTable(50)
		copy(ones.Values(), slices.Repeat([]float32{1}, len(ones.Values())))
		near(t, "the total with phrases", new(PhraseChart).Inside(uniform(50, weight), ones, SideBySide), want(50))
	}
}

func TestWithoutWeightThereIsStillATree(t *testing.T) {
	var chart Chart
	fragments := Fragments{Starts: []bool{2: true, 5: true, 6: false}, Closed: true}
	if total := chart.Inside(uniform(7, 0), fragments); !math.IsInf(total, -1) {
		t.Errorf("the total is %v", total)
	}
	if heads, _ := chart.Best(uniform(7, math.Inf(-1)), fragments); !isTree(heads) {
		t.Errorf("%v is no tree", heads)
	}
}
