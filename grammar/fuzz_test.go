package grammar

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/internal/fuzzseed"
)

func fuzzSyntax(f *testing.F, seeds ...string) {
	meaningful := []string{" -> ", " --> ", "|", "'", `"`, "[", "]", "[1]", "[0]", "1e308", "1e-320", "-", "\n", " ", "\\\n", "#", "%start ", " S ", "_x0020_", "→", "é"}
	for _, text := range fuzzseed.Mutants(400, meaningful, seeds...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, err := Read(strings.NewReader(text), "g")
		if _, ok := errors.AsType[*corpus.Error](err); ok {
			return
		}
		if err != nil || g.Check() != nil {
			t.Fatalf("%q was read badly (%v)", text, err)
		}
		back, err := Read(strings.NewReader(g.String()), "g")
		if err != nil || !slices.EqualFunc(g.Rules, back.Rules, func(a, b Rule) bool { return near(a.Weight, b.Weight, 1e-9) }) && g.source.syntax == NLTK {
			t.Errorf("%s does not come back (%v)", g, err)
		}

		// These may refuse a grammar, but must end without a panic.
		g.Warnings()
		g.Report()
		_, _ = g.CNF()
		for _, syntax := range []Syntax{InsideOutside, JSON, Lark, GBNF} {
			_ = g.Write(io.Discard, syntax)
		}
		if sampler, err := NewSampler(g); err == nil {
			sampler.Generate(rand.New(rand.NewPCG(1, 1)), 10)
		}
	})
}

func FuzzNLTK(f *testing.F) {
	fuzzSyntax(f, "%start S\nS -> 'a' S [0.5] | N' \\\n [0.5] # c", "S -> S S [0.4] | T [0.3] | [0.3]\nT -> S | \"o'er\"")
}

func FuzzInsideOutside(f *testing.F) {
	fuzzSyntax(f, "1 0.5 S --> a S\nS -->", "# trace\n3 S --> T T\n1e-3 -1 T --> S\nT --> #")
}
