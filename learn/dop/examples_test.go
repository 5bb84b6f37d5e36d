package dop

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-6*math.Max(a, b) }

func read(t *testing.T, text string) (trees []*tree.Node) {
	t.Helper()
	reader, err := corpus.NewReader(strings.NewReader(text), "trees", corpus.ReadOptions{Format: corpus.Brackets})
	check(t, err)
	for sentence, err := range reader.All() {
		check(t, err)
		trees = append(trees, treebank.Normalize(sentence.Tree))
	}
	return trees
}

type trainer = func(context.Context, treebank.Treebank, model.Options, model.Run) (model.Model, error)

// textbook leaves the trees as they are written.
func textbook(options model.DopOptions) model.Options {
	return model.Options{Horizontal: new(model.WholeRules), Vertical: 1, DopOptions: options}
}

func trained(t *testing.T, train trainer, trees []*tree.Node, options model.DopOptions) *Model {
	t.Helper()
	return trainedWith(t, train, trees, textbook(options))
}

func trainedWith(t *testing.T, train trainer, trees []*tree.Node, options model.Options) *Model {
	t.Helper()
	m, err := train(t.Context(), treebank.Treebank{Trees: trees}, options, model.Run{})
	check(t, err)
	return m.(*Model)
}

// probability is that of a sentence's best tree.
func probability(m *Model, sentence string) float64 {
	if parse := m.Parse(strings.Fields(sentence)); parse.Weighted {
		return math.Exp(parse.LogProb)
	}
	return 0
}

const (
	twoWords = "(S (A a) (A a))"
	oneWord  = "(S (A a))"
	couples  = "(S (NP john) (VP (V likes) (NP mary))) (S (NP peter) (VP (V hates) (NP susan)))"
)

func TestJohnsonsExample(t *testing.T) {
	for options, want := range map[model.DopOptions][2]float64{
		{Estimator: model.RelativeFrequency}:              {2. / 3, 1. / 3},
		{Estimator: model.Bonnema}:                        {0.5, 0.5},
		{Estimator: model.EqualWeights}:                   {0.5, 0.5},
		{Estimator: model.BodWeights}:                     {4. / 27, 1. / 9},
		{Estimator: model.RelativeFrequency, MaxDepth: 1}: {0.5, 0.5},
	} {
		m := trained(t, Train, read(t, twoWords+oneWord), options)
		if two, one := probability(m, "a a"), probability(m, "a"); !near(two, want[0]) || !near(one, want[1]) {
			t.Errorf("%+v: got %g and %g, want %v", options, two, one, want)
		}
		if types := len(m.Describe().Fragments); options.MaxDepth == 0 && types != 7 {
			t.Errorf("%+v: %d fragments, want 7", options, types)
		}
	}
}

func TestMoreDataLeavesRelativeFrequencyBiased(t *testing.T) {
	const p = 0.25
	for _, copies := range []int{1, 100} {
		trees := read(t, strings.Repeat(twoWords+oneWord+oneWord+oneWord, copies))
		if got := probability(trained(t, Train, trees, model.DopOptions{Estimator: model.RelativeFrequency}), "a a"); !near(got, 2*p/(1+p)) {
			t.Errorf("on %d copies: got %g, want %g", copies, got, 2*p/(1+p))
		}
	}
}

// The words agree, which no PCFG over these labels can learn.
func TestDopStarConverges(t *testing.T) {
	truth := map[string]float64{"a a": 0.5, "b b": 0.3, "a b": 0.05, "a": 0.15}
	urn := read(t, strings.Repeat(twoWords, 10)+strings.Repeat("(S (A b) (A b))", 6)+"(S (A a) (A b))"+strings.Repeat(oneWord, 3))
	random := rand.New(rand.NewPCG(5, 5))
	distance := func(estimator model.Estimator, size int) (sum float64) {
		trees := make([]*tree.Node, size)
		for i := range trees {
			trees[i] = urn[random.IntN(len(urn))]
		}
		m := trained(t, Train, trees, model.DopOptions{Estimator: estimator})
		for sentence, p := range truth {
			sum += math.Abs(probability(m, sentence) - p)
		}
		return sum
	}
	if small, medium, large := distance(model.DopStar, 10), distance(model.DopStar, 300), distance(model.DopStar, 10_000); small <= medium || medium <= large || large > 0.02 {
		t.Errorf("the errors are %g, %g and %g, and should fall to nothing", small, medium, large)
	}
	for _, estimator := range []model.Estimator{model.RelativeFrequency, model.Bonnema} {
		if left := distance(estimator, 10_000); left < 0.2 {
			t.Errorf("%s is off by only %g", estimator, left)
		}
	}
}

func TestMaximumLikelihoodOverfits(t *testing.T) {
	seen, unseen := 11./80, 1./64
	for _, updates := range []int{1, 2, 5, 50} {
		options := textbook(model.DopOptions{Estimator: model.MaximumLikelihood})
		options.Iterations = updates
		m := trainedWith(t, Train, read(t, couples), options)
		nowSeen, nowUnseen := probability(m, "john likes mary"), probability(m, "mary likes susan")
		if nowSeen <= seen || nowUnseen >= unseen {
			t.Errorf("after %d updates a seen tree goes from %g to %g, and an unseen one from %g to %g", updates, seen, nowSeen, unseen, nowUnseen)
		}
		seen, unseen = nowSeen, nowUnseen
	}
	if !near(seen, 0.5) || unseen > 1e-12 {
		t.Errorf("EM ends at %g and %g, want 0.5 and 0", seen, unseen)
	}
}

func TestLikeliestParseIsNotThatOfTheLikeliestDerivation(t *testing.T) {
	for _, depth := range []int{0, 2} {
		m := trained(t, Train, read(t, "(S (A a) (B b)) (S a b) (S a b)"), model.DopOptions{Estimator: model.RelativeFrequency, MaxDepth: depth})
		for objective, want := range map[string]struct {
			tree string
			p    float64
		}{"parse": {"(S (A a) (B b))", 2. / 3}, "sample": {"(S (A a) (B b))", 2. / 3}, "derivation": {"(S a b)", 1. / 3}} {
			if got := m.Choosing(objective).Parse([]string{"a", "b"}); got.Tree.String() != want.tree || !near(math.Exp(got.LogProb), want.p) {
				t.Errorf("%s at depth %d: got %v with %g, want %v", objective, depth, got.Tree, math.Exp(got.LogProb), want)
			}
		}
	}
}

func TestTwoCouples(t *testing.T) {
	trees := read(t, couples)
	m := trained(t, Train, trees, model.DopOptions{Estimator: model.RelativeFrequency})
	weights, tokens := map[string]float64{}, 0.0
	for _, fragment := range m.Describe().Fragments {
		weights[fragment.Tree], tokens = fragment.Weight, tokens+fragment.Count
	}
	if len(weights) != 31 || tokens != 34 {
		t.Errorf("%d types and %g tokens, want 31 and 34", len(weights), tokens)
	}
	words := strings.Fields("mary likes susan")
	likeliest, best := m.Choosing("derivation").Parse(words), 1.0
	for _, fragment := range likeliest.Fragments {
		best *= weights[fragment]
	}
	if !near(math.Exp(likeliest.LogProb), 1./64) || !near(best, 1./160) || derivationsOf(likeliest.Tree, weights).count != 6 {
		t.Errorf("got %+v, whose derivation has %g", likeliest, best)
	}
	if shortest := m.Choosing("shortest").Parse(words).Fragments; len(shortest) != 3 {
		t.Errorf("the shortest derivation is %v", shortest)
	}
	for options, want := range map[model.DopOptions]float64{
		{Estimator: model.RelativeFrequency}: 11. / 80, {Estimator: model.Bonnema}: 31. / 256, {MaxDepth: 1}: 1. / 32,
	} {
		if got := probability(trained(t, Train, trees, options), "john likes mary"); !near(got, want) {
			t.Errorf("%+v: got %g, want %g", options, got, want)
		}
	}
	added := slices.DeleteFunc(trained(t, TrainDouble, trees, model.DopOptions{}).Describe().Fragments, func(f model.Fragment) bool { return f.Rules == 1 })
	if len(added) != 1 || added[0].Tree != "(S (NP ) (VP (V ) (NP )))" || added[0].Count != 2 || !near(added[0].Weight, 0.5) {
		t.Errorf("Double-DOP adds %+v", added)
	}
}

func TestBackOffFromWholeTreesSpansLikelihoodAndThePCFG(t *testing.T) {
	for kept, want := range map[float64][2]float64{1: {0.5, 0}, 0: {1. / 32, 1. / 32}} {
		m, err := train(t.Context(), treebank.Treebank{Trees: read(t, couples)}, textbook(model.DopOptions{}), func(b *bank) (*tsg.Grammar, error) {
			l, err := b.list(t.Context(), limits{depth: 9})
			check(t, err)
			mass := make([]float64, len(l.shapes))
			for piece, s := range l.shapes {
				if s.words == 3 {
					mass[piece] = 1
				}
			}
			weights, err := l.backOff(t.Context(), mass, func(float64) float64 { return kept })
			return l.grammar(weights), err
		})
		check(t, err)
		weights := map[string]float64{}
		for _, fragment := range m.(*Model).Describe().Fragments {
			weights[fragment.Tree] = fragment.Weight
		}
		for i, root := range read(t, "(S (NP john) (VP (V likes) (NP mary))) (S (NP mary) (VP (V likes) (NP susan)))") {
			if got := derivationsOf(root, weights).sum; !near(got, want[i]) {
				t.Errorf("keeping %g, %v has %g, want %g", kept, root, got, want[i])
			}
		}
	}
}
