package grammar

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/tree"
)

// language weighs every string of up to so many one-letter words, by rewriting
// until nothing changes.
func language(g *Grammar, longest int) map[string]float64 {
	weights := make([]map[string]float64, len(g.Symbols))
	for changed := true; changed; {
		next := make([]map[string]float64, len(g.Symbols))
		for i, symbol := range g.Symbols {
			if next[i] = map[string]float64{}; symbol.Terminal {
				next[i][symbol.Name] = 1
			}
		}
		for _, rule := range g.Rules {
			made := map[string]float64{"": rule.Weight}
			for _, child := range rule.Children {
				longer := map[string]float64{}
				for prefix, weight := range made {
					for suffix, childWeight := range weights[child] {
						if len(prefix+suffix) <= longest {
							longer[prefix+suffix] += weight * childWeight
						}
					}
				}
				made = longer
			}
			for text, weight := range made {
				next[rule.Parent][text] += weight
			}
		}
		changed = !slices.EqualFunc(weights, next, func(a, b map[string]float64) bool { return sameWeights(a, b, 1e-13) })
		weights = next
	}
	return weights[g.Start]
}

func sameWeights(a, b map[string]float64, tolerance float64) bool {
	return maps.EqualFunc(a, b, func(x, y float64) bool { return near(x, y, tolerance) })
}

// randomGrammar has empty, unary, long and mixed rules, and may lose weight.
func randomGrammar(random *rand.Rand) *Grammar {
	var b Builder
	symbols := []int32{b.Category("S"), b.Category("A"), b.Category("B"), b.Word("a"), b.Word("b")}
	for range 4 + random.IntN(6) {
		children := make([]int32, []int{0, 1, 1, 1, 2, 2, 3, 4}[random.IntN(8)])
		for i := range children {
			children[i] = symbols[random.IntN(len(symbols))]
		}
		b.Add(0.2+random.Float64(), symbols[random.IntN(3)], children...)
	}
	return b.Build().Normalize()
}

func eachRandomGrammar(t *testing.T, check func(g *Grammar, want map[string]float64)) {
	random, checked := rand.New(rand.NewPCG(5, 6)), 0
	for checked < 150 && !t.Failed() {
		if g := randomGrammar(random); g.Productive()[g.Start] {
			check(g, language(g, 4))
			checked++
		}
	}
}

func TestCNFKeepsProbabilities(t *testing.T) {
	eachRandomGrammar(t, func(g *Grammar, want map[string]float64) {
		cnf, err := g.CNF()
		if err != nil {
			t.Fatalf("%s: %v", g, err)
		}
		cnf = MustParse(cnf.String()) // names must not collide
		if got := language(cnf, 4); !sameWeights(got, want, 1e-8) || len(cnf.Report().Unnormalized) > 0 {
			t.Errorf("%s\nbecame\n%s\n got %v\nwant %v", g, cnf, got, want)
		}
		for _, rule := range cnf.Rules {
			shape := ""
			for _, child := range rule.Children {
				shape += map[bool]string{true: "w", false: "C"}[cnf.Symbols[child].Terminal]
			}
			startIsUnused := len(cnf.rulesByChild().Of(cnf.Start)) == 0
			if shape != "w" && shape != "CC" && (shape != "" || rule.Parent != cnf.Start || !startIsUnused) {
				t.Errorf("not in normal form:\n%s", cnf)
			}
		}
	})
}

func TestSentencesAreTheLanguage(t *testing.T) {
	eachRandomGrammar(t, func(g *Grammar, weights map[string]float64) {
		table, err := NewLengthTable(g)
		if err != nil {
			t.Fatalf("%s: %v", g, err)
		}
		delete(weights, "")
		want := slices.Sorted(maps.Keys(weights))
		slices.SortStableFunc(want, func(a, b string) int { return len(a) - len(b) })
		var got []string
		for words, err := range table.Sentences(0, 4) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, strings.Join(words, ""))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\n got %v\nwant %v", g, got, want)
		}
	})
}

func TestSamplersFollowTheWeights(t *testing.T) {
	const samples = 1500
	random := rand.New(rand.NewPCG(7, 8))
	compare := func(g *Grammar, want map[string]float64, sample func() *tree.Node) {
		got := map[string]float64{}
		for range samples {
			if root := sample(); root != nil {
				got[strings.Join(root.Words(), "")]++
			}
		}
		for text := range got {
			if want[text] == 0 {
				t.Errorf("%s gave %q", g, text)
			}
		}
		for text, p := range want {
			if math.Abs(got[text]-samples*p) > 5*math.Sqrt(samples*p)+3 {
				t.Errorf("%s gave %q %v times, not about %.0f", g, text, got[text], samples*p)
			}
		}
	}
	eachRandomGrammar(t, func(g *Grammar, want map[string]float64) {
		sampler, err := NewSampler(g)
		if err != nil {
			t.Fatal(err)
		}
		if g.Report().Ends > 0.999 {
			compare(g, want, func() *tree.Node { return sampler.Generate(random, 4) })
		}
		maps.DeleteFunc(want, func(text string, _ float64) bool { return len(text) < 2 })
		total := 0.0
		for _, weight := range want {
			total += weight
		}
		for text := range want {
			want[text] /= total
		}
		table, _ := NewLengthTable(g)
		if _, err := table.Sample(random, 2, 4); (err != nil) != (total == 0) {
			t.Errorf("%s: %v, though those lengths weigh %v", g, err, total)
		}
		compare(g, want, func() *tree.Node { root, _ := table.Sample(random, 2, 4); return root })
	})
}

func TestSamplingEnds(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for text, ends := range map[string]float64{"T -> T T T [0.5] | 'x' [0.5]": 0.618, "T -> T T [0.75] | [0.25]": 1.0 / 3, "T -> 'a' [0.5] | U [0.3]": 0.5} {
		sampler, _ := NewSampler(MustParse(text))
		kept := 0.0
		for range 1000 {
			if sampler.Generate(random, 500) != nil {
				kept++
			}
		}
		if math.Abs(kept/1000-ends) > 0.06 {
			t.Errorf("%s: kept %v of 1000", text, kept)
		}
	}
	table, _ := NewLengthTable(MustParse("S -> K | L; K -> 'k' K [0.001] | 'k' [0.999]; L -> 'l' 'l' L [0.99] | [0.01]"))
	if root, err := table.Sample(random, 151, 151); err != nil || root.Len() != 151 {
		t.Errorf("a sentence too unlikely for float64: %v, %v", root, err)
	}
}

func TestReport(t *testing.T) {
	const astronomers = "S -> NP VP; PP -> P NP; P -> 'with'; V -> 'saw'; VP -> V NP [.7] | VP PP [.3]; " +
		"NP -> NP PP [.4] | 'astronomers' [.1] | 'ears' [.18] | 'saw' [.04] | 'stars' [.18] | 'telescopes' [.1]"
	if r := MustParse(astronomers).Report(); r.Ends != 1 || !near(float64(r.MeanLength), 95.0/7, 1e-12) || r.Words != 6 || r.Categories != 6 {
		t.Errorf("astronomers: %+v", r)
	}
	for text, want := range map[string]string{
		"S -> 'a' S | 'a'":                    "[] [] [] [] 1 2 2",
		"3 S --> hi; 1 S --> yo":              "[] [] [] [{S 4 true}] 1 1 0.8113",
		"S -> S S | 'a'":                      "[] [] [] [] 1 +Inf +Inf",
		"S -> S S [0.6] | 'a' [0.4]":          "[] [] [] [] 0.6667 3 4.855",
		"S -> S S [0.504] | 'a' [0.504]":      "[] [] [] [{S 1.008 false}] +Inf 0 0",
		"S -> Noun; noun -> 'elk'":            "[Noun] [S] [noun] [] 0 0 0",
		"S -> 'a' [0.4] | 'b' [0.4] | B [.1]": "[B] [] [] [{S 0.9 false}] 0.8 1 1",
	} {
		r := MustParse(text).Report()
		if got := fmt.Sprintf("%v %v %v %v %.4g %.4g %.4g", r.Undefined, r.Unproductive, r.Unreachable, r.Unnormalized, r.Ends, r.MeanLength, r.Entropy); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
