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
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

func check(t testing.TB, err error) {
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
