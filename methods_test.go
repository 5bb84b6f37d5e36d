package espalier

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(lines ...string) Sentences {
	return func(yield func(corpus.Sentence, error) bool) {
		for _, line := range lines {
			if !yield(corpus.Sentence{Tokens: strings.Fields(line)}, nil) {
				return
			}
		}
	}
}

func is[T any](learned model.Model) bool {
	_, ok := learned.(T)
	return ok
}

func TestEveryMethodHasWhatItsRowSaysAfterLoading(t *testing.T) {
	implements := map[Capability]func(model.Model) bool{
		Parsing: is[model.Parser], Scoring: is[model.Scorer], Generating: is[model.Generator], Describing: is[model.Describer],
	}
	sentence := corpus.Sentence{Tokens: strings.Fields("the old dogs nap in the sun")}
	for _, method := range Methods() {
		options := Options{Method: method.Name, Seed: 3}
		if method.Takes(Steps) {
			options.Members, options.Steps = 2, 3
		}
		learned, err := Induce(t.Context(), text("cats nap", "the dogs nap", "hush"), options, Run{})
		check(t, err)
		path := filepath.Join(t.TempDir(), "m.esp")
		check(t, Save(path, learned))
		loaded, err := Load(path)
		check(t, err)

		for _, capability := range Capabilities() {
			if got := implements[capability](loaded.Learned()); got != method.Has(capability) {
				t.Errorf("%s: its row and its model disagree on %s", method.Name, capability.Command)
			}
		}
		before, err := learned.Parse(sentence)
		check(t, err)
		after, err := loaded.Parse(sentence)
		check(t, err)
		if before.Tree.String() != after.Tree.String() {
			t.Errorf("%s: parses as %s, but once loaded as %s", method.Name, before.Tree, after.Tree)
		}
	}
}

func TestManualHoldsTheMethodTable(t *testing.T) {
	table, rule := "| method | what it is |", "|---|---|"
	for _, capability := range Capabilities() {
		table, rule = table+" `"+capability.Command+"` |", rule+"---|"
	}
	table += " own flags |\n" + rule + "---|\n"
	for _, method := range Methods() {
		table += "| `" + method.Name + "` | " + method.Summary + " |"
		for _, capability := range Capabilities() {
			table += map[bool]string{true: " yes |", false: " no |"}[method.Has(capability)]
		}
		for _, option := range method.Options {
			table += " `--" + string(option) + "`"
		}
		table += " |\n"
	}
	manual, err := os.ReadFile("docs/commands.md")
	check(t, err)
	if !strings.Contains(strings.ReplaceAll(string(manual), "\r", ""), table+"\n") {
		t.Errorf("docs/commands.md should hold:\n%s", table)
	}
}

func TestInduceRefuses(t *testing.T) {
	finished, err := Induce(t.Context(), text("a b"), Options{Method: "left"}, Run{})
	check(t, err)
	for _, test := range []struct {
		sentences Sentences
		options   Options
		run       Run
		want      string
	}{
		{text(), Options{}, Run{}, "no sentences"},
		{text("a b", ""), Options{}, Run{}, "has no tokens"},
		{text("a b"), Options{Method: "magic"}, Run{}, `no method "magic"; the methods are neural, left`},
		{text("a b"), Options{Method: "left", KeepCase: true}, Run{}, "does not take --keep-case"},
		{text("a b"), Options{Method: "left"}, Run{Resume: finished}, "not a checkpoint"},
	} {
		if _, err := Induce(t.Context(), test.sentences, test.options, test.run); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestInduceStopsReadingWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	endless := func(yield func(corpus.Sentence, error) bool) {
		for yield(corpus.Sentence{Tokens: []string{"more"}}, nil) {
			cancel()
		}
	}
	if _, err := Induce(ctx, endless, Options{}, Run{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

// longWinded is a grammar whose derivations never end in time.
type longWinded struct{ model.Model }

func (longWinded) Generate(*rand.Rand, int) *tree.Node { return nil }

func TestGenerateGivesUp(t *testing.T) {
	grammar := &Model{method: Method{Capabilities: []Capability{Generating}}, learned: longWinded{}}
	var results []error
	for _, err := range grammar.Generate(GenerateOptions{Count: 3}) {
		results = append(results, err)
	}
	if len(results) != 1 || results[0] == nil || !strings.Contains(results[0].Error(), "raise --max-length") {
		t.Errorf("got %v, want one error that names the cure", results)
	}
}
