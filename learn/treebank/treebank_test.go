package treebank

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, text string) (sentences []corpus.Sentence, trees []*tree.Node) {
	reader, err := corpus.NewReader(strings.NewReader(text), "trees", corpus.ReadOptions{Format: corpus.Brackets})
	check(t, err)
	for sentence, err := range reader.All() {
		check(t, err)
		sentences, trees = append(sentences, sentence), append(trees, Normalize(sentence.Source))
	}
	return sentences, trees
}

func train(t *testing.T, bank Treebank, horizontal, vertical int) *Model {
	learned, err := Train(t.Context(), bank, model.Options{Horizontal: &horizontal, Vertical: vertical}, model.Run{})
	check(t, err)
	return learned.(*Model)
}

func TestNormalize(t *testing.T) {
	_, trees := read(t, "( (S (NP-SBJ=2 (NP (-LRB- -LRB-) (N x-ray)) (SBAR (-NONE- 0))) (ADVP|PRT (ADVP up))))")
	if got := trees[0].String(); got != "(S (NP (-LRB- -LRB-) (N x-ray)) (ADVP (ADVP up)))" {
		t.Errorf("got %s", got)
	}
}

func TestMarkovizedRules(t *testing.T) {
	_, trees := read(t, "(A (B b) (C c) (D d) (E e))")
	for _, test := range []struct {
		horizontal, vertical int
		want                 string
	}{
		{1, 1, "A>B,@A/B @A/B>C,@A/C @A/C>D,E ROOT>A"},
		{0, 1, "A>B,@A @A>C,@A @A>D,E ROOT>A"},
		{2, 2, "A^ROOT>B,@A^ROOT/B @A^ROOT/B>C,@A^ROOT/B/C @A^ROOT/B/C>D,E ROOT>A^ROOT"},
		{model.WholeRules, 1, "A>B,C,D,E ROOT>A"},
	} {
		m := newMarkovizer(Markovization{test.horizontal, test.vertical})
		m.count(trees[0])
		var rules []string
		for _, rule := range m.Rules {
			var children []string
			for _, child := range rule.Children {
				children = append(children, m.Symbols[child].Name)
			}
			rules = append(rules, m.Symbols[rule.Parent].Name+">"+strings.Join(children, ","))
		}
		if got := strings.Join(rules, " "); got != test.want {
			t.Errorf("h=%d v=%d: got %s", test.horizontal, test.vertical, got)
		}
	}
}

// randomTree has labels that look like the grammar's own symbols, and a word for
// each tag. No chain of only children is longer than one.
func randomTree(random *rand.Rand, depth int, only bool) *tree.Node {
	if only || depth == 0 || depth < 2 && random.IntN(2) == 0 {
		tag := []string{"n", "v", "@A/n"}[random.IntN(3)]
		return &tree.Node{Label: tag, Word: tag}
	}
	node, children := &tree.Node{Label: []string{"A", "B", "A^B", "@A"}[random.IntN(4)]}, 1+random.IntN(4)
	for range children {
		node.Children = append(node.Children, randomTree(random, depth-1, children == 1))
	}
	return node
}

// relativeFrequency is the log probability of a tree by the rules of some trees.
func relativeFrequency(root *tree.Node, trees []*tree.Node) (logProb float64) {
	counts := map[string]float64{}
	eachRule := func(root *tree.Node, use func(parent, rule string)) {
		occurrences(&tree.Node{Label: "top", Children: []*tree.Node{root}}, func(kind int, key string) {
			if parent, _, _ := strings.Cut(key, "\x00"); kind == rules {
				use(parent, key)
			}
		})
	}
	for _, other := range trees {
		eachRule(other, func(parent, rule string) { counts[parent]++; counts[rule]++ })
	}
	eachRule(root, func(parent, rule string) { logProb += math.Log(counts[rule] / counts[parent]) })
	return logProb
}

func TestEveryTrainingTreeComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		trees := []*tree.Node{randomTree(random, 2, false), randomTree(random, 2, false), randomTree(random, 2, false)}
		horizontal, vertical := random.IntN(5)-1, 1+random.IntN(2)
		m := train(t, Treebank{Trees: trees, Tags: true}, horizontal, vertical)
		for _, want := range trees {
			seen, found := map[string]bool{}, false
			for parse := range m.Parses(want.Words()) {
				got := parse.Tree.String()
				if parse.Status != model.OK || seen[got] {
					t.Fatalf("h=%d v=%d: %s is a fallback or a repeat", horizontal, vertical, got)
				}
				if seen[got], found = true, got == want.String(); found {
					keepsRules := horizontal == model.WholeRules && vertical == 1
					if logProb := relativeFrequency(want, trees); keepsRules && math.Abs(parse.LogProb-logProb) > 1e-9 {
						t.Errorf("%s has %v, not %v", got, parse.LogProb, logProb)
					}
					break
				}
			}
			if !found {
				t.Fatalf("h=%d v=%d: %s is lost", horizontal, vertical, want)
			}
		}
	}
}

const animals = `(S (NP (D the) (N dogs)) (VP (V bark)))
(S (NP (N cats)) (VP (V slept)))
(S (NP (D the) (N hens)) (VP (V watched) (NP (N foxes))))
(S (NP (D the) (N owls)) (VP (V hooted)))
(S (NP (N dogs)) (VP (V jumped)))`

func TestUnknownWordsGoByTheirEndings(t *testing.T) {
	_, trees := read(t, animals+"(S (NP (N rats)) (VP (V (V kicked))))(S (N mules))(S (V waited))")
	m := train(t, Treebank{Trees: trees}, 1, 2)
	for word, want := range map[string]string{"yaks": "(S (N yaks))", "yodelled": "(S (V yodelled))"} {
		if got := m.Parse([]string{word}); got.Tree.String() != want || got.Status != model.OK {
			t.Errorf("got %s, want %s", got.Tree, want)
		}
	}
	if known, nonsense := m.Score([]string{"mules"}), m.Score([]string{"ss"}); nonsense.LogProb >= known.LogProb {
		t.Errorf("nonsense has %v, and a rare word %v", nonsense.LogProb, known.LogProb)
	}
}

func TestScoresAreNormalized(t *testing.T) {
	_, trees := read(t, animals)
	m := train(t, Treebank{Trees: trees}, 1, 2)
	if ends := m.Grammar().Report().Ends; ends != 1 {
		t.Errorf("the grammar's sentences sum to %v", ends)
	}
	tokens := strings.Fields("The yaks watched dogs")
	prediction, bits := m.Predict(tokens, model.Detail{Next: 100}), 0.0
	for i, step := range prediction.Steps {
		bits += step.Surprisal
		if step.Unknown != (i == 1) || slices.ContainsFunc(step.Next, func(next model.NextWord) bool { return next.Word != "" && !m.Knows(next.Word) }) {
			t.Errorf("step %d: %+v", i, step)
		}
	}
	if score := m.Score(tokens); math.Abs(bits*math.Ln2+score.LogProb) > 1e-9 {
		t.Errorf("%v bits, but a log probability of %v", bits, score.LogProb)
	}

	sampler, err := grammar.NewSampler(m.RealWords())
	check(t, err)
	for seed := range uint64(200) {
		root := m.Translate(sampler.Generate(rand.New(rand.NewPCG(seed, 0)), 100))
		if root.Label != "S" || slices.ContainsFunc(root.Words(), func(word string) bool { return !m.Knows(word) }) {
			t.Fatalf("generated %s", root)
		}
	}
}

func TestThereIsAlwaysATree(t *testing.T) {
	_, trees := read(t, animals+"(S (NP old red barns) lean)")
	random := rand.New(rand.NewPCG(3, 4))
	for _, tags := range []bool{false, true} {
		m := train(t, Treebank{Trees: trees, Tags: tags}, 1, 2)
		for length := 1; length < 2*model.MaxTokens; length += 1 + length/3 {
			tokens := make([]string, length)
			for i := range tokens {
				tokens[i] = []string{"the", "D", "N", "V", "?", "雨"}[random.IntN(6)]
			}
			parse := m.Parse(tokens)
			accepted := m.Score(tokens).Status == model.OK
			if !slices.Equal(parse.Tree.Words(), tokens) || accepted != (parse.Status == model.OK) || strings.ContainsAny(parse.Tree.String()+parse.Reason, "@^<") {
				t.Fatalf("%q: %+v", tokens, parse)
			}
		}
	}
}

func TestGrowth(t *testing.T) {
	_, trees := read(t, animals)
	point := Growth(trees[:2], trees[2:4])[0]
	if point.Trees != 2 || point.Tokens != 5 || point.Rules.Types != 4 || point.Rules.Expected != 2.0/6 ||
		*point.Rules.Missed != 1.0/7 || *point.TreesMissed != 0.5 || *point.Words.Missed != 5.0/7 || *point.Categories.Missed != 0 {
		t.Errorf("got %+v", point)
	}
	var stops []int
	for _, point := range Growth(slices.Repeat(trees, 24), nil) {
		if stops = append(stops, point.Trees); (point.TreesMissed == nil) != (point.Trees == 120) {
			t.Errorf("at %d trees, held out: %v", point.Trees, point.TreesMissed != nil)
		}
	}
	if !slices.Equal(stops, []int{10, 30, 100, 108, 120}) {
		t.Errorf("stops at %v", stops)
	}
}

func TestAccuracyOnWSJ(t *testing.T) {
	data := os.Getenv("ESPALIER_DATA")
	if data == "" {
		t.Skip("ESPALIER_DATA does not name a folder of corpora")
	}
	load := func(name string) ([]corpus.Sentence, []*tree.Node) {
		text, err := os.ReadFile(filepath.Join(data, "wsj", name))
		check(t, err)
		return read(t, string(text))
	}
	_, trees := load("train.mrg")
	gold, _ := load("dev.mrg")
	m := train(t, Treebank{Trees: trees}, DefaultHorizontal, DefaultVertical)
	var predicted []corpus.Sentence
	for _, sentence := range gold {
		predicted = append(predicted, corpus.Sentence{}.WithTree(m.Parse(sentence.Tokens).Tree))
	}
	report, err := eval.Labels(gold, predicted, eval.LabelOptions{})
	if check(t, err); report.F1 < 73 || report.Tagging < 93 {
		t.Errorf("F1 %s, tagging %s", report.F1, report.Tagging)
	}
}
