package espalier

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/learn/classes"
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

// learn makes a small model by any method.
func learn(t *testing.T, method Method) (learned *Model, err error) {
	options := Options{Method: method.Name, Seed: 3}
	if method.Takes(Steps) {
		options.Members, options.Steps = 2, 3
	}
	if method.Takes(Iterations) {
		options.Iterations = 3
	}
	if method.Takes(Estimator) {
		options.Estimator = model.MaximumLikelihood // the one that iterates
	}
	if method.Takes(Restarts) {
		options.Restarts = 2
	}
	if method.Takes(HeadRules) {
		options.HeadRules = "* right"
	}
	switch method.Kind {
	case Written:
		return FromGrammar(grammar.MustParse("S -> 'the' N 'nap'; N -> 'dogs' | 'cats'"))
	case Supervised:
		reader, err := corpus.NewReader(strings.NewReader("(S (NP (D the) (N dogs)) (V nap)) (S (N cats) (V nap))"), "trees", corpus.ReadOptions{})
		check(t, err)
		return Train(t.Context(), reader.All(), options, Run{})
	}
	return Induce(t.Context(), text("cats nap", "the dogs nap", "hush"), options, Run{})
}

func TestEveryMethodHasWhatItsRowSaysAfterLoading(t *testing.T) {
	implements := map[Capability]func(model.Model) bool{
		Parsing: is[model.Parser],
		Attaching: func(m model.Model) bool {
			return is[model.Parser](m) && m.(model.Parser).Parse([]string{"cats", "nap"}).Dependencies != nil
		},
		Tagging:    is[*classes.Model],
		Ranking:    is[model.Ranker],
		Counting:   func(m model.Model) bool { return is[model.Counter](m) && is[model.Charter](m) },
		Scoring:    func(m model.Model) bool { return is[model.Scorer](m) && is[model.Predictor](m) },
		Generating: func(m model.Model) bool { return is[model.Generator](m) || is[model.Grammarian](m) },
		Listing:    is[model.Grammarian],
		Describing: func(m model.Model) bool { return is[model.Describer](m) || is[model.Grammarian](m) },
		Exporting:  func(m model.Model) bool { return is[model.Grammarian](m) || is[model.Dense](m) },
	}
	sentence := corpus.Sentence{Tokens: strings.Fields("the dogs nap")}
	for _, method := range methods {
		learned, err := learn(t, method)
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
		results := func(m *Model) string {
			parse, _ := m.Parse(sentence)
			score, _ := m.Score(sentence)
			arcs := parse.Dependencies
			parse.Dependencies = nil // its address would be printed
			return fmt.Sprint(parse, arcs, score)
		}
		if before, after := results(learned), results(loaded); before != after {
			t.Errorf("%s: gives %s, but once loaded %s", method.Name, before, after)
		}
	}
}

var update = flag.Bool("update", false, "rewrite the files that tests compare with")

func TestManualHoldsTheMethodTable(t *testing.T) {
	const path, heading = "docs/methods.md", "| method |"
	table := heading + " command | what it is | works with | own flags |\n|---|---|---|---|---|\n"
	for _, method := range methods {
		var commands, flags []string
		for _, capability := range method.Capabilities {
			commands = append(commands, "`"+capability.Command+"`")
		}
		for _, option := range method.Options {
			flags = append(flags, "`--"+string(option)+"`")
		}
		table += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", method.Name, method.Kind, method.Summary, strings.Join(commands, ", "), strings.Join(flags, " "))
	}
	manual, err := os.ReadFile(path)
	check(t, err)
	before, written, _ := strings.Cut(strings.ReplaceAll(string(manual), "\r", ""), heading)
	if *update {
		check(t, os.WriteFile(path, []byte(before+table), 0o644))
	} else if heading+written != table {
		t.Errorf("the table that ends %s is out of date; run 'go test . -run MethodTable -update'", path)
	}
}

func TestEveryOptionHasOneSetting(t *testing.T) {
	rows := map[Option]int{}
	for _, setting := range settings {
		rows[setting.Option]++
	}
	for _, method := range methods {
		for _, option := range method.Options {
			if rows[option] != 1 {
				t.Errorf("%s: --%s has %d rows", method.Name, option, rows[option])
			}
		}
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
		{text("a b"), Options{Method: "magic"}, Run{}, `no method "magic"; the methods are neural, `},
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

func TestLoadNamesTheCureForAPackedModel(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.esp.gz")
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write([]byte("PK\x03\x04\x00\x00"))
	check(t, errors.Join(err, packer.Close(), os.WriteFile(path, packed.Bytes(), 0o600)))
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "unpack it") {
		t.Errorf("got %v, want advice to unpack it", err)
	}
}
