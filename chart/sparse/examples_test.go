package sparse

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

var _ interface {
	model.Model
	model.Parser
	model.Ranker
	model.Counter
	model.Charter
	model.Scorer
	model.Predictor
	model.Bracketer
	model.Generator
	model.Vocabulary
	model.Grammarian
} = (*Parser)(nil)

// From Manning and Schütze 1999, chapter 11.
const astronomers = "S -> NP VP [1]; PP -> P NP [1]; P -> 'with' [1]; V -> 'saw' [1]; VP -> V NP [0.7] | VP PP [0.3]; " +
	"NP -> NP PP [0.4] | 'astronomers' [0.1] | 'ears' [0.18] | 'saw' [0.04] | 'stars' [0.18] | 'telescopes' [0.1]"

var starsWithEars = strings.Fields("astronomers saw stars with ears")

func parserOf(t testing.TB, text string) *Parser {
	t.Helper()
	p, err := New(grammar.MustParse(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func expectNear(t testing.TB, what string, got, want any, tolerance float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(tolerance, tolerance), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// topParses lists the first few trees and their probabilities.
func topParses(p *Parser, tokens []string, most int) (trees []string, probabilities []float64) {
	for parse := range p.Parses(tokens) {
		trees, probabilities = append(trees, parse.Tree.String()), append(probabilities, math.Exp(parse.LogProb))
		if len(trees) == most {
			break
		}
	}
	return trees, probabilities
}

func surprisals(prediction model.Prediction) (bits []float64) {
	for _, step := range prediction.Steps {
		bits = append(bits, step.Surprisal)
	}
	return bits
}

func countsOf(t testing.TB, e *Engine, s Sentence) []float64 {
	t.Helper()
	counts, totals := e.NewCounts(), make([]float64, len(e.grammar.Rules))
	if _, err := counts.Add(s); err != nil {
		t.Fatal(err)
	}
	counts.Drain(totals)
	return totals
}

func TestAstronomers(t *testing.T) {
	p := parserOf(t, astronomers)
	trees, probabilities := topParses(p, starsWithEars, 5)
	expectNear(t, "trees", trees, []string{
		"(S (NP astronomers) (VP (V saw) (NP (NP stars) (PP (P with) (NP ears)))))",
		"(S (NP astronomers) (VP (VP (V saw) (NP stars)) (PP (P with) (NP ears))))",
	}, 0)
	expectNear(t, "their probabilities", probabilities, []float64{0.0009072, 0.0006804}, 1e-15)
	expectNear(t, "surprisal", surprisals(p.Predict(starsWithEars, model.Detail{})),
		[]float64{2.584963, 0.736966, 1.736966, 0.785875, 1.736966, 1.717202}, 1e-6)

	posteriors := p.Posteriors(starsWithEars)
	expectNear(t, "the phrases from token 1", posteriors.From(1), []float32{0, 0, 0, 3.0 / 7, 0, 1}, 1e-6)
	expectNear(t, "the decoded tree", p.Decode(starsWithEars, posteriors).String(), "(S astronomers (VP saw (NP stars (PP with ears))))", 0)

	s := p.engine.Read(starsWithEars)
	s.Brackets = []tree.Span{{Start: 2, End: 5}}
	logProb, _ := p.engine.LogProb(s)
	expectNear(t, "within a bracket", math.Exp(logProb), 0.0009072, 1e-15)

	for copies, want := range []string{"1", "2", "5", "14", "42"} {
		tokens := strings.Fields("astronomers saw stars" + strings.Repeat(" with ears", copies))
		expectNear(t, "the count", must(p.Count(tokens)).String(), want, 0)
	}
}

func TestChartTables(t *testing.T) {
	p := parserOf(t, astronomers)
	entry := func(start, end int, label string, probability float64) model.ChartEntry {
		return model.ChartEntry{Start: start, End: end, Label: label, LogProb: math.Log(probability)}
	}
	common := []model.ChartEntry{
		entry(0, 1, "NP", 0.1), entry(1, 2, "NP", 0.04), entry(1, 2, "V", 1), entry(2, 3, "NP", 0.18), entry(3, 4, "P", 1), entry(4, 5, "NP", 0.18),
		entry(1, 3, "VP", 0.126), entry(3, 5, "PP", 0.18), entry(0, 3, "S", 0.0126), entry(2, 5, "NP", 0.01296),
	}
	expectNear(t, "inside", must(p.Chart(starsWithEars, model.Inside)), append(common, entry(1, 5, "VP", 0.015876), entry(0, 5, "S", 0.0015876)), 1e-12)
	expectNear(t, "Viterbi", must(p.Chart(starsWithEars, model.Viterbi)), append(common, entry(1, 5, "VP", 0.009072), entry(0, 5, "S", 0.0009072)), 1e-12)
}

func TestWorkedExamples(t *testing.T) {
	const halves = "S -> S S [0.3] | 'a' [0.5] | [0.2]"
	cases := []struct {
		grammar, sentence string
		probability       float64
		count, best       string
	}{
		{astronomers, "astronomers saw stars with ears", 0.0015876, "2", ""},
		{"S -> 'if' C 'then' C [1.0]; C -> 'p' [0.7] | 'q' [0.3]", "if p then q", 0.21, "1", "(S if (C p) then (C q))"},
		{"S -> O O 'z' [1.0]; O -> 'o' [0.25] | [0.75]", "z", 0.5625, "1", "(S (O ) (O ) z)"},
		{"S -> O O 'z' [1.0]; O -> 'o' [0.25] | [0.75]", "o z", 0.375, "2", ""},
		{"S -> T [0.5] | 'x' [0.5]; T -> S [0.4] | 'y' [0.6]", "x", 0.625, "inf", "(S x)"},
		{"A -> B 'x' [0.3] | 'y' [0.7]; B -> A 'w' [1.0]", "y w x", 0.21, "1", "(A (B (A y) w) x)"},
		{"S -> 'a' S 'b' [0.4] | 'a' 'b' [0.6]", "a a b b", 0.24, "1", "(S a (S a b) b)"},
		{"%start S; N -> 'tea'; S -> N N", "tea tea", 1, "1", "(S (N tea) (N tea))"},
		{halves, "", 0.2137003522, "inf", "(S )"},
		{halves, "a", 0.5735393347, "inf", "(S a)"},
		{halves, "a a", 0.1131985529, "inf", "(S (S a) (S a))"},
		{"S -> X 'a'; X -> X X [0.5] | [0.5]", "a", 1, "inf", "(S (X ) a)"},
		{"S -> '(' '-RRB-'", "-LRB- )", 1, "1", "(S -LRB- -RRB-)"},
	}
	for _, c := range cases {
		t.Run(c.grammar+" on "+c.sentence, func(t *testing.T) {
			p, tokens := parserOf(t, c.grammar), strings.Fields(c.sentence)
			expectNear(t, "the probability", math.Exp(p.Score(tokens).LogProb), c.probability, 1e-10)
			expectNear(t, "the probability by prefixes", math.Exp(p.Predict(tokens, model.Detail{}).LogProb), c.probability, 1e-10)
			expectNear(t, "the count", must(p.Count(tokens)).String(), c.count, 0)
			if c.best != "" {
				expectNear(t, "the best tree", p.Parse(tokens).Tree.String(), c.best, 0)
			}
		})
	}
}

func TestACycleHasEndlessParses(t *testing.T) {
	p := parserOf(t, "S -> A [0.5] | 'a' [0.5]; A -> S [1]")
	trees, probabilities := topParses(p, []string{"a"}, 3)
	expectNear(t, "trees", trees, []string{"(S a)", "(S (A (S a)))", "(S (A (S (A (S a)))))"}, 0)
	expectNear(t, "probabilities", probabilities, []float64{0.5, 0.25, 0.125}, 1e-15)
	expectNear(t, "counts", countsOf(t, p.engine, p.engine.Read([]string{"a"})), []float64{1, 1, 1}, 1e-12)
}

func TestLeftRecursionInPrefixes(t *testing.T) {
	p := parserOf(t, "A -> B 'x' [0.3] | 'y' [0.7]; B -> A 'w' [1.0]")
	got := p.Predict(strings.Fields("y w x"), model.Detail{Entropy: true, Next: 2})
	expectNear(t, "surprisal", surprisals(got), []float64{0, -math.Log2(0.3), 0, -math.Log2(0.7)}, 1e-12)
	expectNear(t, "after y", got.Steps[1], model.Step{
		Surprisal: -math.Log2(0.3), Entropy: -0.3*math.Log2(0.3) - 0.7*math.Log2(0.7),
		Next: []model.NextWord{{Probability: 0.7}, {Word: "w", Probability: 0.3}},
	}, 1e-12)
}

func TestCountsStayExact(t *testing.T) {
	expectNear(t, "Catalan(39)", must(parserOf(t, "S -> S S | 'a'").Count(slices.Repeat([]string{"a"}, 40))).String(), "680425371729975800390", 0)

	p, sum := parserOf(t, "E -> E '+' E | 'n'"), strings.Fields("n"+strings.Repeat(" + n", 20))
	expectNear(t, "Catalan(20)", must(p.Count(sum)).String(), "6564120420", 0)
	trees, _ := topParses(p, sum, 5)
	expectNear(t, "different trees", len(slices.Compact(slices.Sorted(slices.Values(trees)))), 5, 0)
	trees, _ = topParses(p, sum[:5], 5)
	expectNear(t, "the trees of three terms", len(trees), 2, 0)
}

func TestNothingUnderflows(t *testing.T) {
	p, tokens := parserOf(t, "S -> 'k' S [0.001] | 'k' [0.999]"), slices.Repeat([]string{"k"}, 150)
	for what, logProb := range map[string]float64{
		"parse": p.Parse(tokens).LogProb, "score": p.Score(tokens).LogProb, "prediction": p.Predict(tokens, model.Detail{}).LogProb,
	} {
		expectNear(t, what, logProb, -1029.2565, 1e-7)
	}
	expectNear(t, "counts", countsOf(t, p.engine, p.engine.Read(tokens)), []float64{149, 1}, 1e-10)

	// The reading that wins is 1e-450 of the other until the last word.
	p = parserOf(t, "S -> A 'x' [0.5] | B 'y' [0.5]; A -> A 'k' [0.999] | 'k' [0.001]; B -> 'k' B [0.001] | 'k' [0.999]")
	tokens = append(tokens, "y")
	expectNear(t, "a garden path's score", p.Score(tokens).LogProb, -1029.2565+math.Log(0.5), 1e-7)
	expectNear(t, "its prediction", p.Predict(tokens, model.Detail{Entropy: true}).LogProb, -1029.2565+math.Log(0.5), 1e-7)
	expectNear(t, "its phrases", p.Posteriors(tokens).From(7)[150], float32(1), 1e-6)
	expectNear(t, "a long rejection", p.Score(append(tokens, "k")).Reason, `the words are known, but no tree fits: the parse dies at "k", token 152`, 0)
}

func TestRejectionsSayWhy(t *testing.T) {
	const known = "the words are known, but no tree fits: "
	cases := []struct{ grammar, sentence, reason string }{
		{"S -> 'we' 'row'", "we sail", `unknown word "sail", token 2`},
		{"S -> 'we' 'row'", "row we", known + `no sentence begins with "row"`},
		{"S -> 'we' 'row'", "we row we row", known + `the parse dies at "we", token 3`},
		{"S -> 'we' 'row'", "we", known + "the sentence ends too soon"},
		{"N -> 'tea'; S -> N N", "tea tea", known + `the parse dies at "tea", token 2`},
		{"S -> 'u' S", "u", known + `no sentence begins with "u"`},
		{"S -> S S [0.504] | 'a' 'b' [0.504]", "a b b", known + `the parse dies at "b", token 3`},
	}
	for _, c := range cases {
		p, tokens := parserOf(t, c.grammar), strings.Fields(c.sentence)
		want := model.Score{Status: model.Rejected, Reason: c.reason, LogProb: math.Inf(-1)}
		expectNear(t, "parse", p.Parse(tokens), model.Parse{Status: model.Rejected, Reason: c.reason}, 0)
		expectNear(t, "score", p.Score(tokens), want, 0)
		expectNear(t, "prediction", p.Predict(tokens, model.Detail{Next: 1}).Score, want, 0)
		expectNear(t, "count", must(p.Count(tokens)).String(), "0", 0)
	}
}
