package eval_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/tree"
)

func readSentences(t *testing.T, input io.Reader) (sentences []corpus.Sentence) {
	t.Helper()
	reader, err := corpus.NewReader(input, "trees", corpus.ReadOptions{Format: corpus.Brackets, KeepFailures: true})
	if err != nil {
		t.Fatal(err)
	}
	for sentence, err := range reader.All() {
		if err != nil {
			t.Fatal(err)
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

func scoreLabels(t *testing.T, gold, predicted string, options eval.LabelOptions) (eval.LabelReport, error) {
	t.Helper()
	return eval.Labels(readSentences(t, strings.NewReader(gold)), readSentences(t, strings.NewReader(predicted)), options)
}

func TestLabels(t *testing.T) {
	const (
		gold      = "(TOP (S (NP-SBJ (NP (N a))) (VP (V b) (PRT (R c)) (NP (D d) (N e))) (. .)))"
		predicted = "(TOP (S (NP (N a)) (VP (V b) (X (ADVP (R c)) (D d)) (V e) (. .))))"
		ice       = "(S (NP (N ice)) (VP (V melts)) (. !))\n"
		quote     = "(S (NP (N cats) (POS ')) (N tails))"
	)
	rooted := strings.NewReplacer("TOP", "ROOT").Replace
	for name, c := range map[string]struct {
		gold, predicted, parameters string
		skip                        bool
		maxLength                   int
		want                        string
	}{
		"worked example":          {gold: gold, predicted: predicted, want: "4/6/5 exact 0.00 crossing 1 tags 80.00 sentences 1 0 0 0"},
		"ROOT is no bracket":      {gold: rooted(gold), predicted: predicted, want: "4/6/5 exact 0.00 crossing 1 tags 80.00 sentences 1 0 0 0"},
		"but is one to EVALB":     {gold: rooted(gold), predicted: rooted(predicted), skip: true, want: "5/7/6 exact 0.00 crossing 1 tags 80.00 sentences 1 0 0 0"},
		"repeated brackets":       {gold: "(S (NP (NP (N ice))) (VP (V melts)) (. !))", predicted: ice, want: "3/4/3 exact 0.00 crossing 0 tags 100.00 sentences 1 0 0 0"},
		"failures count":          {gold: ice + ice + ice, predicted: "(())\n\n" + ice, want: "3/9/3 exact 33.33 crossing 0 tags 33.33 sentences 3 2 0 0"},
		"or are skipped":          {gold: ice + ice + ice, predicted: "(NOPARSE (X ice) (X melts) (X !))\n\n" + ice, skip: true, want: "3/3/3 exact 100.00 crossing 0 tags 100.00 sentences 1 0 2 0"},
		"gold tags delete":        {gold: ice, predicted: "(S (NP (N ice)) (VP (V melts) (N !)))", want: "3/3/3 exact 100.00 crossing 0 tags 100.00 sentences 1 0 0 0"},
		"or each tree's own":      {gold: ice + ice, predicted: "(S (NP (N ice)) (VP (V melts) (N !)))\n" + ice, skip: true, want: "3/3/3 exact 100.00 crossing 0 tags 100.00 sentences 1 0 0 1"},
		"without punctuation":     {gold: ice, predicted: "(S (NP (N ice)) (V melts))", want: "2/3/2 exact 0.00 crossing 0 tags 100.00 sentences 1 0 0 0"},
		"several trees on a line": {gold: ice + ice, predicted: "(NP (N ice)) (V melts) (. !)\n" + ice, want: "4/6/4 exact 50.00 crossing 0 tags 100.00 sentences 2 0 0 0"},
		"only the short":          {gold: gold + "\n" + ice, predicted: ice, maxLength: 2, want: "3/3/3 exact 100.00 crossing 0 tags 100.00 sentences 1 0 0 0"},
		"unlabelled": {
			gold: ice, predicted: "(A (B (N Ice)) (V melts) (C (. !)))", parameters: "LABELED 0\nEQ_WORD Ice ice",
			want: "2/3/3 exact 0.00 crossing 0 tags 100.00 sentences 1 0 0 0",
		},
		"quotes": {
			gold: quote, predicted: strings.Replace(quote, "POS", "''", 1), skip: true, parameters: "DELETE_LABEL ''\nQUOTE_LABEL ''\nQUOTE_LABEL POS",
			want: "2/2/2 exact 100.00 crossing 0 tags 66.67 sentences 1 0 0 0",
		},
	} {
		t.Run(name, func(t *testing.T) {
			options := eval.LabelOptions{MaxLength: c.maxLength, SkipFailures: c.skip}
			if c.parameters != "" {
				options.Parameters = readParameters(t, strings.NewReader(c.parameters))
			}
			r, err := scoreLabels(t, c.gold, c.predicted, options)
			got := fmt.Sprintf("%d/%d/%d exact %v crossing %v tags %v sentences %d %d %d %d",
				r.Matched, r.Gold, r.Predicted, r.Exact, r.MeanCrossing, r.Tagging, r.Sentences, r.Failed, r.Skipped, r.Unmatched)
			if err != nil || got != c.want {
				t.Errorf("got %s, %v; want %s", got, err, c.want)
			}
		})
	}
}

func TestLabelTables(t *testing.T) {
	long := "(S (NP" + strings.Repeat(" (N w)", 10) + ") (-NONE- *) (. .))"
	report, err := scoreLabels(t, "(S (NP (N we)) (PRT (R up)))\n"+long, "(S (X (N we)) (ADVP (R up)))\n"+long, eval.LabelOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(report.ByLabel),
		"[{NP {100.00 50.00 66.67 1 2 1}} {S {100.00 100.00 100.00 2 2 2}} {ADVP {100.00 100.00 100.00 1 1 1}} {X {0.00 0.00 0.00 0 0 1}}]"; got != want {
		t.Errorf("by label: got %s, want %s", got, want)
	}
	var got []string
	for _, band := range append(report.ByLength, report.Cutoff) {
		got = append(got, fmt.Sprint(band.Shortest, band.Longest, band.F1))
	}
	if want := []string{"1 10 66.67", "11 20 100.00", "1 40 80.00"}; !slices.Equal(got, want) {
		t.Errorf("by length: got %q, want %q", got, want)
	}
}

func TestLabelsRefuseOtherWords(t *testing.T) {
	const gold, other = "(S (N ice) (V melts))\n", "(S (N ice) (V melted))\n"
	for skip, want := range map[bool]int{false: 0, true: 11} {
		_, err := scoreLabels(t, strings.Repeat(gold, 13), strings.Repeat(other, 13), eval.LabelOptions{SkipFailures: skip})
		if mismatch, ok := errors.AsType[*eval.Mismatch](err); !ok || mismatch.Predicted != want || !strings.Contains(mismatch.Problem, `"melted"`) {
			t.Errorf("skipping %v: got %v, want a mismatch at index %d", skip, err, want)
		}
	}
	if _, err := scoreLabels(t, gold, other, eval.LabelOptions{SkipFailures: true}); !errors.Is(err, eval.ErrNothingScored) {
		t.Errorf("with every sentence skipped: got %v", err)
	}
}

func randomPhrase(random *rand.Rand, words int) *tree.Node {
	if words == 1 && random.IntN(3) > 0 {
		return &tree.Node{Label: "T", Word: "w"}
	}
	phrase := &tree.Node{Label: "P"}
	for words > 0 {
		part := 1 + random.IntN(words)
		phrase.Children, words = append(phrase.Children, randomPhrase(random, part)), words-part
	}
	return phrase
}

func TestCrossingMatchesAllPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		words := 2 + random.IntN(12)
		gold, predicted, want := randomPhrase(random, words), randomPhrase(random, words), 0.0
		for _, found := range predicted.Brackets() {
			if slices.ContainsFunc(gold.Brackets(), func(wanted tree.Bracket) bool { return wanted.Crosses(found.Span) }) {
				want++
			}
		}
		report, err := eval.Labels([]corpus.Sentence{{Tree: gold}}, []corpus.Sentence{{Tree: predicted}}, eval.LabelOptions{})
		if err != nil || report.MeanCrossing != want {
			t.Fatalf("%v against %v: got %v, %v; want %v", predicted, gold, report.MeanCrossing, err, want)
		}
	}
}

func readParameters(t *testing.T, input io.Reader) *eval.Parameters {
	t.Helper()
	parameters, err := eval.ReadParameters(input, "my.prm")
	if err != nil {
		t.Fatal(err)
	}
	return parameters
}

func TestBadParameters(t *testing.T) {
	for text, want := range map[string]string{
		"# note\n\nLABELLED 1": `my.prm:3: "LABELLED" is not an EVALB parameter; use LABELED`,
		"CUTOFF_LEN forty":     "my.prm:1: CUTOFF_LEN takes one whole number",
		"DELETE_LABEL , .":     "my.prm:1: DELETE_LABEL takes one label",
		"EQ_LABEL ADVP":        "my.prm:1: EQ_LABEL takes two names",
	} {
		if _, err := eval.ReadParameters(strings.NewReader(text), "my.prm"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// The summary of EVALB's own output on its sample files is the oracle.
func TestEvalbSample(t *testing.T) {
	folder := os.Getenv("ESPALIER_EVALB")
	if folder == "" {
		t.Skip("set ESPALIER_EVALB to a folder with EVALB's sample files and COLLINS.prm")
	}
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if diff := cmp.Diff(readParameters(t, strings.NewReader(read("COLLINS.prm"))), eval.Collins()); diff != "" {
		t.Error(diff)
	}
	report, err := scoreLabels(t, read("sample.gld"), read("sample.tst"),
		eval.LabelOptions{Parameters: readParameters(t, strings.NewReader(read("sample.prm"))), SkipFailures: true})
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, s := range []eval.Summary{report.Summary, report.Cutoff.Summary} {
		got = append(got, strings.Fields(fmt.Sprintln(s.Sentences+s.Skipped+s.Unmatched, s.Unmatched, s.Skipped, s.Sentences,
			s.Recall, s.Precision, s.Exact, s.MeanCrossing, s.NoCrossing, s.FewCrossing, s.Tagging))...)
	}
	for line := range strings.Lines(read("sample.rsl")) {
		if _, figure, found := strings.Cut(line, " = "); found {
			want = append(want, strings.TrimSpace(figure))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
