package insideout

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

var astronomers = grammar.MustParse("S -> NP VP [1]; PP -> P NP [1]; P -> 'with' [1]; V -> 'saw' [1]; VP -> V NP [0.7] | VP PP [0.3]; " +
	"NP -> NP PP [0.4] | 'astronomers' [0.1] | 'ears' [0.18] | 'saw' [0.04] | 'stars' [0.18] | 'telescopes' [0.1]")

const starsWithEars = "astronomers saw stars with ears"

func textOf(lines ...string) *lexicon.Text {
	var text lexicon.Text
	for _, line := range lines {
		text.Add(strings.Fields(line), nil)
	}
	return &text
}

// sampled draws a text of several chunks, with the brackets of its trees if asked.
func sampled(t *testing.T, g *grammar.Grammar, withBrackets bool) *lexicon.Text {
	sampler, err := grammar.NewSampler(g)
	if err != nil {
		t.Fatal(err)
	}
	var text lexicon.Text
	for random := rand.New(rand.NewPCG(1, 1)); text.Len() < 600; {
		if root := sampler.Generate(random, 12); root.Len() > 0 {
			var spans []tree.Span
			for _, bracket := range root.Brackets() {
				spans = append(spans, bracket.Span)
			}
			if !withBrackets {
				spans = nil
			}
			text.Add(root.Words(), spans)
		}
	}
	return &text
}

type result struct {
	*Model
	trace []model.Pass
	notes []string
}

func induce(t *testing.T, text *lexicon.Text, options model.Options, run model.Run) (r result) {
	t.Helper()
	run.Progress = func(p model.Progress) {
		if p.Pass != nil {
			r.trace = append(r.trace, *p.Pass)
		} else if p.Note != "" {
			r.notes = append(r.notes, p.Note)
		}
	}
	learned, err := Induce(t.Context(), text, options, run)
	if err != nil {
		t.Fatal(err)
	}
	r.Model = learned.(*Model)
	return r
}

func (r result) weights() (weights []float64) {
	for _, rule := range r.Grammar().Rules {
		weights = append(weights, rule.Weight)
	}
	return weights
}

func expectNear(t *testing.T, what string, got, want any, tolerance float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(tolerance, tolerance)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestOneStepOnTheAstronomers(t *testing.T) {
	r := induce(t, textOf(starsWithEars, "stars twinkle"), model.Options{Grammar: astronomers, Iterations: 1}, model.Run{})
	expectNear(t, "weights", r.weights(), []float64{1, 1, 1, 1, 0.7, 0.3, 0.16, 0.28, 0.28, 0, 0.28, 0}, 1e-12)
	expectNear(t, "trace", r.trace, []model.Pass{
		{Start: 1, Iteration: 0, LogLikelihood: math.Log(0.0015876), Sentences: 1, Tokens: 5},
		{Start: 1, Iteration: 1, LogLikelihood: math.Log(0.007068544), Sentences: 1, Tokens: 5},
	}, 1e-12)
	expectNear(t, "notes", r.notes, []string{
		`leaving out 1 of 2 sentences, which the grammar does not derive; the first is sentence 2: unknown word "twinkle", token 2`,
	}, 0)
}

func TestABracketDecidesTheAttachment(t *testing.T) {
	var text lexicon.Text
	text.Add(strings.Fields(starsWithEars), []tree.Span{{Start: 2, End: 5}})
	r := induce(t, &text, model.Options{Grammar: astronomers}, model.Run{})
	expectNear(t, "weights", r.weights(), []float64{1, 1, 1, 1, 1, 0, 0.25, 0.25, 0.25, 0, 0.25, 0}, 1e-12)
	expectNear(t, "passes until it settled", len(r.trace), 3, 0)
}

func TestPseudocountsAndUnusedCategories(t *testing.T) {
	g := grammar.MustParse("1 2 S --> a; 1 -5 S --> b; 1 S --> c; 1 S --> X; 3 X --> x; 1 X --> y")
	r := induce(t, textOf("a", "c"), model.Options{Grammar: g, Iterations: 1}, model.Run{})
	expectNear(t, "weights", r.weights(), []float64{0.75, 0, 0.25, 0, 0.75, 0.25}, 1e-12)
}

var starts = map[string]model.Options{
	"given":  {Iterations: 8, Grammar: grammar.MustParse("S -> S S | A | A S A | ; A -> S | 'with' | 'saw' | 'astronomers' | 'ears' | 'stars' | 'telescopes'")},
	"random": {Iterations: 8, Restarts: 3, Nonterminals: 3, Preterminals: 4, Seed: 7},
}

func TestTheLikelihoodRisesAndIsTheModelsOwn(t *testing.T) {
	text := sampled(t, astronomers, false)
	for name, options := range starts {
		r := induce(t, text, options, model.Run{})
		best := math.Inf(-1)
		for i, pass := range r.trace {
			if best = max(best, pass.LogLikelihood); pass.Iteration > 0 && pass.LogLikelihood < r.trace[i-1].LogLikelihood {
				t.Errorf("%s: the likelihood falls from %+v to %+v", name, r.trace[i-1], pass)
			}
		}

		archive := model.NewArchive()
		if err := r.Store(archive); err != nil {
			t.Fatal(err)
		}
		loaded, err := load(archive)
		if err != nil {
			t.Fatal(err)
		}
		total := 0.0
		for i := range text.Len() {
			var tokens []string
			for _, form := range text.Sentence(i) {
				tokens = append(tokens, text.Forms()[form])
			}
			total += loaded.Score(tokens).LogProb
		}
		if loaded.Lexicon != nil {
			best -= leastNovelty * float64(loaded.Lexicon.SymbolCount()) // what is set aside for unknown words
		}
		expectNear(t, name+": the saved model's likelihood", total, best, 1e-5)
	}
}

func TestThreadsAndBreaksChangeNothing(t *testing.T) {
	text := sampled(t, astronomers, false)
	for name, options := range starts {
		want := induce(t, text, options, model.Run{Threads: 1})
		got := induce(t, text, options, model.Run{Threads: 3})
		if !slices.Equal(got.trace, want.trace) || !slices.Equal(got.weights(), want.weights()) {
			t.Errorf("%s: three threads give another result than one", name)
		}

		for _, passes := range []int{1, len(want.trace) - 4} {
			ctx, cancel := context.WithCancel(t.Context())
			var state model.Archive
			left := passes
			_, err := Induce(ctx, text, options, model.Run{
				Progress: func(p model.Progress) {
					if p.Pass != nil {
						if left--; left == 0 {
							cancel()
						}
					}
				},
				Checkpoint: func(sofar model.Model, saved model.Archive) error {
					state = saved
					expectNear(t, name+": a checkpoint's parse", sofar.(*Model).Parse(strings.Fields(starsWithEars)).Status, model.OK, 0)
					return nil
				},
			})
			if cancel(); !errors.Is(err, context.Canceled) {
				t.Fatalf("%s: the cancelled run ended with %v", name, err)
			}
			got := induce(t, text, options, model.Run{Resume: &state})
			if !slices.Equal(got.trace, want.trace[passes:]) || !slices.Equal(got.weights(), want.weights()) {
				t.Errorf("%s: a break after %d passes changes the result", name, passes)
			}
		}
	}
}

func TestBracketsTeachARandomStartItsPhrases(t *testing.T) {
	nested := grammar.MustParse("S -> A X [0.4] | A B [0.6]; X -> S B [1]; A -> 'a' [1]; B -> 'b' [1]")
	r := induce(t, sampled(t, nested, true), model.Options{Nonterminals: 4, Preterminals: 3, Iterations: 40}, model.Run{})
	var got []tree.Span
	for _, bracket := range r.Parse(strings.Fields("a a a b b b")).Tree.Brackets()[1:] {
		got = append(got, bracket.Span)
	}
	expectNear(t, "phrases", got, []tree.Span{{End: 6}, {Start: 1, End: 6}, {Start: 1, End: 5}, {Start: 2, End: 5}, {Start: 2, End: 4}}, 0)
}

func TestEverySentenceGetsATree(t *testing.T) {
	r := induce(t, textOf("cats nap", "dogs nap", "hush"), model.Options{}, model.Run{})
	for sentence, status := range map[string]model.Status{
		"hush": model.OK, "Cats NAP": model.OK, "Yaks nap": model.OK, "nap nap hush nap": model.Fallback, strings.Repeat("cats nap ", 200): model.Fallback,
	} {
		parse := r.Parse(strings.Fields(sentence))
		expectNear(t, "status", parse.Status, status, 0)
		expectNear(t, "words", parse.Tree.Words(), strings.Fields(sentence), 0)
	}
}

func TestUnknownWordsPayForTheirSpelling(t *testing.T) {
	text := textOf("cats nap", "dogs nap", "cats purr", "<unknown:other> nap", "owls nap all day")
	r := induce(t, text, model.Options{MaxLength: 2, Nonterminals: 2, Preterminals: 3}, model.Run{})
	for _, sum := range r.Grammar().Sums() {
		if sum > 1+1e-9 {
			t.Errorf("a category's rules sum to %v", sum)
		}
	}
	last := r.Score([]string{"dogs", "nap"}).LogProb
	for _, word := range []string{"owls", "zzqqx", strings.Repeat("z", 500)} {
		tokens := []string{word, "nap"}
		score, prediction := r.Score(tokens), r.Predict(tokens, model.Detail{Next: 100})
		if score.Status != model.OK || !(score.LogProb < last) {
			t.Errorf("%s: got %+v after %v", word, score, last)
		}
		last = score.LogProb
		steps := prediction.Steps
		expectNear(t, "surprisals", steps[0].Surprisal+steps[1].Surprisal+steps[2].Surprisal, -score.LogProb/math.Ln2, 1e-9)
		expectNear(t, "marks", []bool{steps[0].Unknown, steps[1].Unknown, r.Knows(word)}, []bool{true, false, false}, 0)
		for _, next := range steps[0].Next {
			expectNear(t, "the text has the next word "+next.Word, slices.Contains(text.Forms(), next.Word), true, 0)
		}
	}
	for seed := range uint64(50) {
		for _, word := range r.Generate(rand.New(rand.NewPCG(seed, 0)), 40).Words() {
			expectNear(t, "the text has the generated word "+word, slices.Contains(text.Forms(), word), true, 0)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, options := range map[string]model.Options{
		"are for random starts":                          {Grammar: astronomers, Restarts: 2},
		"derives none of the sentences; sentence 1: unk": {Grammar: astronomers},
		"every sentence has more than 1 tokens":          {MaxLength: 1},
		"ask for fewer":                                  {Nonterminals: math.MaxInt},
		"at least one nonterminal":                       {Preterminals: -1},
		"iterations, not -1":                             {Iterations: -1},
		"restarts, not 1001":                             {Restarts: 1001},
		`no effort "huge"`:                               {Effort: "huge"},
	} {
		if _, err := Induce(t.Context(), textOf("cats nap"), options, model.Run{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
