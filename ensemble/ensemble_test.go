package ensemble

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// A voter is sure of one phrase, and gives every sentence one probability.
type voter struct {
	Label   string
	Phrase  tree.Span
	LogProb float64
}

func (v voter) Store(into model.Archive) error { return into.Put("voter", v) }
func (v voter) Knows(token string) bool        { return token == v.Label }
func (v voter) Describe() model.Description    { return model.Description{} }

func (v voter) Rules() *grammar.Grammar { return nil }

func (v voter) Score([]string) model.Score {
	if math.IsInf(v.LogProb, -1) {
		return model.Score{Status: model.Rejected, LogProb: v.LogProb}
	}
	return model.Score{Status: model.OK, LogProb: v.LogProb}
}

func (v voter) Posteriors(tokens []string) *span.Table {
	posteriors := span.NewTable(len(tokens))
	posteriors.From(v.Phrase.Start)[v.Phrase.End] = 1
	return posteriors
}

func (v voter) Decode(tokens []string, posteriors *span.Table) *tree.Node {
	var brackets []tree.Bracket
	for _, extent := range span.Best(posteriors) {
		brackets = append(brackets, tree.Bracket{Label: v.Label, Span: extent})
	}
	return tree.Build(tokens, slices.Repeat([]string{"t"}, len(tokens)), brackets)
}

func (v voter) Generate(*rand.Rand, int) *tree.Node {
	tokens := []string{v.Label, "y", "z"}
	return v.Decode(tokens, v.Posteriors(tokens))
}

var (
	left, right = tree.Span{Start: 0, End: 2}, tree.Span{Start: 1, End: 3}
	voters      = []voter{{"A", right, -1000}, {"B", left, -1001}, {"C", left, -2000}}
)

func TestMajorityBracketsAndFirstLabels(t *testing.T) {
	archive := model.NewArchive()
	if err := New(voters).Store(archive); err != nil {
		t.Fatal(err)
	}
	e, err := Load(archive, func(from model.Archive) (voter, error) { return from.Get[voter]("voter") })
	if err != nil {
		t.Fatal(err)
	}
	if got, want := e.Parse([]string{"x", "y", "z"}).Tree.String(), "(A (A (t x) (t y)) (t z))"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !e.Knows("C") || e.Knows("D") {
		t.Error("want the words of every member known, and no others")
	}
}

func TestScoreIsTheMeanProbability(t *testing.T) {
	never := voter{LogProb: math.Inf(-1)}
	got, want := New(append([]voter{never}, voters...)).Score(nil), -1000+math.Log((1+1/math.E)/4)
	if got.Status != model.OK || math.Abs(got.LogProb-want) > 1e-9 {
		t.Errorf("got %+v, want %g", got, want)
	}
	if got := New([]voter{never, never}).Score(nil); got.Status != model.Rejected || !math.IsInf(got.LogProb, -1) {
		t.Errorf("got %+v, want a rejection", got)
	}
}

func TestGenerateKeepsShapeAndRelabels(t *testing.T) {
	random, counts := rand.New(rand.NewPCG(1, 1)), map[string]int{}
	for range 900 {
		counts[New(voters).Generate(random, 10).String()]++
	}
	for _, want := range []string{"(A (t A) (A (t y) (t z)))", "(A (A (t B) (t y)) (t z))", "(A (A (t C) (t y)) (t z))"} {
		if counts[want] < 250 {
			t.Errorf("%s came %d times in 900, want about 300: %v", want, counts[want], counts)
		}
	}
}

func TestLongSentenceIsParsedInPieces(t *testing.T) {
	for length, want := range map[int]model.Status{model.MaxTokens: model.OK, model.MaxTokens + 5: model.Fallback, 3000: model.Fallback} {
		tokens := make([]string, length)
		for i := range tokens {
			tokens[i] = strconv.Itoa(i)
		}
		if got := New(voters).Parse(tokens); got.Status != want || !slices.Equal(got.Tree.Words(), tokens) {
			t.Errorf("%d tokens: got status %s and %d words", length, got.Status, got.Tree.Len())
		}
	}
}
