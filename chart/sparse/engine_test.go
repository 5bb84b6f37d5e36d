package sparse

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
)

func TestATISCounts(t *testing.T) {
	folder := os.Getenv("ESPALIER_DATA")
	if folder == "" {
		t.Skip("set ESPALIER_DATA to the folder of corpora")
	}
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(folder, "grammars", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	g, err := grammar.Read(strings.NewReader(read("atis.cfg")), "atis.cfg")
	if err != nil {
		t.Fatal(err)
	}
	p, err := New(g)
	if err != nil {
		t.Fatal(err)
	}
	sentences := 0
	for line := range strings.Lines(read("atis_sentences.txt")) {
		if want, words, found := strings.Cut(line, " : "); found {
			sentences++
			expectNear(t, words, must(p.Count(strings.Fields(words))).String(), want, 0)
			expectNear(t, words, p.Parse(strings.Fields(words)).Status == model.Rejected, want == "0", 0)
		}
	}
	expectNear(t, "sentences", sentences, 98, 0)
}

func symbolNamed(g *grammar.Grammar, name string) int32 {
	return int32(slices.IndexFunc(g.Symbols, func(s grammar.Symbol) bool { return s.Name == name }))
}

func TestReadingsSupplyWordsAndTags(t *testing.T) {
	p := parserOf(t, astronomers)
	g, tokens := p.Grammar(), []string{"Cats", "eye", "mice"}
	s := Sentence{Tokens: [][]Reading{
		{{symbolNamed(g, "NP"), 0.5}},
		{{symbolNamed(g, "saw"), 1}, {symbolNamed(g, "with"), 1}},
		{{symbolNamed(g, "stars"), 0.25}, {symbolNamed(g, "telescopes"), 0.5}},
	}}
	best, _ := p.engine.Best(s)
	expectNear(t, "the tree", p.engine.Tree(best.Derivation, tokens).String(), "(S (NP Cats) (VP (V eye) (NP mice)))", 0)
	expectLogOf(t, "its weight", best.LogProb, 0.5*0.7*0.05)
	logProb, _ := p.engine.LogProb(s)
	expectLogOf(t, "the sum", logProb, 0.5*0.7*(0.045+0.05))
}

func TestCoverTakesTheFewestPieces(t *testing.T) {
	p := parserOf(t, astronomers)
	tokens := strings.Fields("with ears twinkle astronomers saw stars with")
	cover := func(admit func(int32) bool) (texts []string) {
		pieces, err := p.engine.Cover(p.read(tokens), admit)
		if err != nil {
			t.Fatal(err)
		}
		for _, piece := range pieces {
			texts = append(texts, p.engine.Tree(piece, tokens).String())
		}
		return texts
	}
	expectNear(t, "with any category", cover(nil),
		[]string{"(PP (P with) (NP ears))", "(X twinkle)", "(S (NP astronomers) (VP (V saw) (NP stars)))", "(P with)"}, 0)
	expectNear(t, "without S", cover(func(category int32) bool { return category != p.Grammar().Start }),
		[]string{"(PP (P with) (NP ears))", "(X twinkle)", "(NP astronomers)", "(VP (V saw) (NP stars))", "(P with)"}, 0)
}

func TestALenientParserMarksItsGuesses(t *testing.T) {
	p := parserOf(t, astronomers).Lenient()
	for sentence, want := range map[string]string{
		"Yaks saw stars":  "(S (NP Yaks) (VP (V saw) (NP stars)))",
		"with ears stars": "(S (PP (P with) (NP ears)) (NP stars))",
	} {
		parse := p.Parse(strings.Fields(sentence))
		expectNear(t, sentence, []any{parse.Status, parse.Tree.String(), parse.Weighted}, []any{model.Fallback, want, false}, 0)
	}
}

func TestLimits(t *testing.T) {
	p, tokens := parserOf(t, "S -> S S | 'a'"), slices.Repeat([]string{"a"}, model.MaxTokens+1)
	statuses := func(tokens []string) []model.Status {
		return []model.Status{p.Parse(tokens).Status, p.Score(tokens).Status, p.Predict(tokens, model.Detail{}).Status}
	}
	expectNear(t, "at the longest", statuses(tokens[1:]), slices.Repeat([]model.Status{model.OK}, 3), 0)
	expectNear(t, "past it", statuses(tokens), slices.Repeat([]model.Status{model.TooLong}, 3), 0)

	for p.engine.limit = 4800; p.engine.limit < 72000; p.engine.limit += 5600 {
		expectNear(t, "past the memory", statuses(tokens[:100]), slices.Repeat([]model.Status{model.TooLong}, 3), 0)
		if _, err := p.engine.NewCounts().Add(p.read(tokens[:100])); !errors.Is(err, ErrChartFull) {
			t.Errorf("counting gave %v", err)
		}
		if _, err := p.Count(tokens[:100]); !errors.Is(err, ErrChartFull) {
			t.Errorf("the number of trees gave %v", err)
		}
		if _, err := p.Chart(tokens[:100], model.Inside); !errors.Is(err, ErrChartFull) {
			t.Errorf("the table gave %v", err)
		}
	}
	expectLogOf(t, "afterwards", p.Score(tokens[:3]).LogProb, 2.0/32)
}

func TestLargeChartsTakeTurns(t *testing.T) {
	p, tokens := parserOf(t, "S -> S S | 'a'"), slices.Repeat([]string{"a"}, 100)
	want := p.Score(tokens)
	p.engine.limit = 400_000

	var filling atomic.Int32
	var workers, holding sync.WaitGroup
	holding.Add(5)
	for range 5 {
		workers.Go(func() {
			_ = p.engine.probable().fill(p.read(tokens), 0, func(c *chart[float64]) error {
				if others := filling.Add(1) - 1; !c.isLarge() || others >= 2 {
					t.Errorf("large: %v, beside %d others", c.isLarge(), others)
				}
				runtime.GC() // let the others run
				filling.Add(-1)
				return nil
			})
			for range p.Parses(tokens) {
				holding.Done()
				holding.Wait()
				expectNear(t, "a score while every worker holds a chart", p.Score(tokens), want, 0)
				break
			}
		})
	}
	workers.Wait()
	expectNear(t, "turns still taken", len(turns), 0, 0)
}

func TestScalingAgreesWithWideNumbers(t *testing.T) {
	tokens := strings.Fields("astronomers saw stars" + strings.Repeat(" with ears", 60))
	rare := strings.Replace(astronomers, "'with' [1]", "'with' [0.000001] | 'by' [0.999999]", 1)
	scaled, wider := parserOf(t, rare), parserOf(t, rare)
	scaled.engine.wide = func() *pass[wide] { panic("scaling was not enough") }
	wider.engine.probabilistic = false
	all := func(p *Parser) []any {
		return []any{p.Score(tokens), p.Predict(tokens, model.Detail{Entropy: true, Next: 1}), countsOf(t, p.engine, p.read(tokens))}
	}
	if logProb := wider.Score(tokens).LogProb; logProb > -800 {
		t.Fatalf("a float64 can hold exp(%v)", logProb)
	}
	expectNear(t, "sums", all(scaled), all(wider), 1e-10)
	expectNear(t, "posteriors", scaled.Posteriors(tokens).Values(), wider.Posteriors(tokens).Values(), 1e-6)
}

func TestADivergentCycleIsNamed(t *testing.T) {
	g := grammar.MustParse("S -> 'x' A; A -> B [0.5] | 'a' [0.5]; B -> A [1]")
	g.Rules[1].Weight = 1
	if _, err := New(g); err == nil || !strings.Contains(err.Error(), `inline:2: the weights of the cycle through "A", "B"`) {
		t.Errorf("got %v", err)
	}
}

func TestWeightsNeedNotBeProbabilities(t *testing.T) {
	g := grammar.MustParse("S -> 'a' S | 'a'")
	g.Rules[0].Weight, g.Rules[1].Weight = 1e200, 5e-324
	p, err := New(g)
	if err != nil {
		t.Fatal(err)
	}
	tokens, want := slices.Repeat([]string{"a"}, 5), 800*math.Ln10-1074*math.Ln2
	expectNear(t, "the sum and the best", []float64{p.Score(tokens).LogProb, p.Parse(tokens).LogProb}, []float64{want, want}, 1e-12)
}

func TestConcurrentUse(t *testing.T) {
	all := func(p *Parser, copies int) []any {
		tokens := strings.Fields("astronomers saw stars" + strings.Repeat(" with ears", copies))
		return []any{p.Parse(tokens).Tree.String(), p.Predict(tokens, model.Detail{Next: 2}), must(p.Count(tokens)).String(), p.Posteriors(tokens).Values()}
	}
	shared := parserOf(t, astronomers)
	var workers sync.WaitGroup
	for copies := range 8 {
		want := all(parserOf(t, astronomers), copies)
		workers.Go(func() {
			for range 10 {
				expectNear(t, "shared", all(shared, copies), want, 0)
			}
		})
	}
	workers.Wait()
}

// doubling has categories that are each two of the next, down to some last rules.
func doubling(levels int, last string) *grammar.Grammar {
	text := "S -> 'a' C0"
	for i := range levels {
		text += fmt.Sprintf("; C%d -> C%d C%d", i, i+1, i+1)
	}
	return grammar.MustParse(fmt.Sprintf("%s; C%d -> %s", text, levels, last))
}

func TestHugeCounts(t *testing.T) {
	p := parserOf(t, "S -> S S | 'a'")
	for _, n := range []int64{29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 70, 150} {
		catalan := new(big.Int).Binomial(2*n, n)
		expectNear(t, "a Catalan number", must(p.Count(slices.Repeat([]string{"a"}, int(n+1)))).String(), catalan.Div(catalan, big.NewInt(n+1)).String(), 0)
	}

	p, err := New(doubling(10, "X | Y | ; X -> ; Y -> "))
	if err != nil {
		t.Fatal(err)
	}
	expectNear(t, "past float64", must(p.Count([]string{"a"})).String(), new(big.Int).Exp(big.NewInt(3), big.NewInt(1024), nil).String(), 0)
}

func TestAnEnormousEmptyTreeIsRefused(t *testing.T) {
	if _, err := New(doubling(40, "")); err == nil || !strings.Contains(err.Error(), `inline:26: the smallest tree of "C24"`) {
		t.Errorf("got %v", err)
	}
}
