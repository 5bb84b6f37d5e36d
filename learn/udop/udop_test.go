package udop

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/learn/dop"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

type inducer = func(context.Context, *lexicon.Text, model.Options, model.Run) (model.Model, error)

func induced(t *testing.T, induce inducer, options model.DopOptions, sentences ...string) *Model {
	t.Helper()
	text := new(lexicon.Text)
	for _, sentence := range sentences {
		text.Add(strings.Fields(sentence), nil)
	}
	m, err := induce(t.Context(), text, model.Options{DopOptions: options}, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	return m.(*Model)
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-6*math.Max(a, b) }

func TestWorkedExample(t *testing.T) {
	m, tokens := induced(t, Induce, model.DopOptions{EveryTree: true}, "a b c", "a b"), 0.0
	for _, fragment := range m.Describe().Fragments {
		tokens += fragment.Count
	}
	if !near(tokens, 40) {
		t.Errorf("%g fragments, want 40", tokens)
	}
	for _, objective := range []string{"constituents", "parse", "sample"} {
		parse := m.Choosing(objective).Parse([]string{"a", "b", "c"})
		if parse.Tree.String() != "(X (X a b) c)" || !near(math.Exp(parse.LogProb), 345237./10240000) {
			t.Errorf("%s: got %v with %g", objective, parse.Tree, math.Exp(parse.LogProb))
		}
	}
	words, _ := m.wordsOf([]string{"a", "b", "c"})
	if got, want := new(chart).posteriors(words, nil, m.Frontier, m.weigh).From(1)[3], 336957./(345237+336957); !near(float64(got), want) {
		t.Errorf("(a (b c)) has the posterior %g, want %g", got, want)
	}
}

func allTrees(words []string) (trees []*tree.Node) {
	if len(words) == 1 {
		return []*tree.Node{{Label: "X", Word: words[0]}}
	}
	for split := 1; split < len(words); split++ {
		for _, left := range allTrees(words[:split]) {
			for _, right := range allTrees(words[split:]) {
				trees = append(trees, &tree.Node{Label: "X", Children: []*tree.Node{left, right}})
			}
		}
	}
	return trees
}

func TestCountsEqualThoseOfATreebankOfAllTrees(t *testing.T) {
	sentences := []string{"a b a b c", "c a b", "b b b b", "a", "c a b"}
	var bank treebank.Treebank
	for _, sentence := range sentences {
		bank.Trees = append(bank.Trees, allTrees(strings.Fields(sentence))...)
	}
	supervised, err := dop.Train(t.Context(), bank, model.Options{Vertical: 1, Estimator: model.RelativeFrequency}, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]model.Fragment{}
	for _, fragment := range supervised.(model.Describer).Describe().Fragments {
		want[fragment.Tree] = fragment
	}
	got := induced(t, Induce, model.DopOptions{EveryTree: true, MaxFrontier: 5}, sentences...).Describe().Fragments
	if len(got) != len(want) {
		t.Errorf("%d fragments, want %d", len(got), len(want))
	}
	for _, fragment := range got {
		if other := want[fragment.Tree]; !near(fragment.Count, other.Count) || !near(fragment.Weight, other.Weight) {
			t.Errorf("got %+v, want %+v", fragment, other)
		}
	}
}

func TestThinningKeepsTheCommonerHalf(t *testing.T) {
	c := newCounts()
	for word := range int32(10_000) {
		c.Count(wordPiece(word), float64(word))
	}
	c.thin()
	_, hasRare := c.Find(wordPiece(4500))
	common, hasCommon := c.Find(wordPiece(5500))
	if _, hasRule := c.Find(phrasePiece); hasRare || !hasRule || !hasCommon || c.Counts[common] != 5500 {
		t.Errorf("%d pieces are left", len(c.Pieces))
	}
}

// Alignment offers both "give me" and "me flights" in the last.
var requests = []string{
	"book me flights", "find me flights", "give him seats", "give my bags",
	"show flights", "give me tea", "give me flights",
}

func TestFragmentsChooseOnlyAmongHypotheses(t *testing.T) {
	for _, incremental := range []bool{false, true} {
		m := induced(t, InduceAligned, model.DopOptions{Incremental: incremental}, requests...)
		if got := m.Parse(strings.Fields("book me flights")).Tree.String(); incremental && got != "(X book me flights)" {
			t.Errorf("the first sentence has nothing to align with, and got %s", got)
		}
		got := m.Parse(strings.Fields("give me flights")).Tree.String()
		if got != "(X give (X me flights))" && got != "(X (X give me) flights)" {
			t.Errorf("incremental %v: got %s", incremental, got)
		}
	}
	m := induced(t, InduceAligned, model.DopOptions{}, "she saw the old dog", "she saw a red cat")
	if got := m.Parse(strings.Fields("she saw a red cat .")).Tree.String(); got != "(X she saw (X a red cat) .)" {
		t.Errorf("got %s", got)
	}
}

func TestLaterSentencesChangeNoEarlierChoice(t *testing.T) {
	whole := induced(t, InduceAligned, model.DopOptions{Incremental: true}, requests...)
	for last, sentence := range requests {
		sofar, tokens := induced(t, InduceAligned, model.DopOptions{Incremental: true}, requests[:last+1]...), strings.Fields(sentence)
		if then, now := sofar.Parse(tokens).Tree.String(), whole.Parse(tokens).Tree.String(); then != now {
			t.Errorf("%s became %s", then, now)
		}
	}
}

func TestEverySentenceGetsATree(t *testing.T) {
	for _, induce := range []inducer{Induce, InduceAligned} {
		for _, text := range [][]string{requests, {"hush"}, {"!"}} {
			m := induced(t, induce, model.DopOptions{}, text...)
			for _, sentence := range []string{"Yaks", "? !", "give Yaks , me flights .", strings.Repeat("give me ", 35)} {
				for _, objective := range m.Objectives() {
					tokens := strings.Fields(sentence)
					if parse := m.Choosing(objective).Parse(tokens); !slices.Equal(parse.Tree.Words(), tokens) || (parse.Status == model.OK) != (len(tokens) <= maxWords) {
						t.Errorf("%v, %s: got %+v", text, objective, parse)
					}
				}
			}
		}
	}
}
