package espalier

import (
	"bytes"
	"encoding/json/v2"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
)

// python runs a program under the interpreter that ESPALIER_PYTHON names, which
// has NLTK, Lark and NumPy, and returns what it prints.
func python(t *testing.T, program string, input []byte) []byte {
	t.Helper()
	interpreter := os.Getenv("ESPALIER_PYTHON")
	if interpreter == "" {
		t.Skip("ESPALIER_PYTHON is not set")
	}
	command := exec.CommandContext(t.Context(), interpreter, "-c", program)
	command.Stdin, command.Stderr = bytes.NewReader(input), t.Output()
	output, err := command.Output()
	check(t, err)
	return output
}

const acceptInPython = `
import json, sys, lark, nltk

def by_nltk(parser, words):
    start = parser.grammar().start()
    try:
        return any(parser.chart_parse(words).select(start=0, end=len(words), is_complete=True, lhs=start))
    except ValueError:
        return False

def by_lark(parser, words):
    try:
        return parser.parse(" ".join(words)) is not None
    except lark.exceptions.UnexpectedInput:
        return False

for job in json.load(sys.stdin):
    chart, earley = nltk.ChartParser(nltk.PCFG.fromstring(job["NLTK"])), lark.Lark(job["Lark"])
    json.loads(job["JSON"])
    for words in job["Sentences"]:
        print(json.dumps([by_nltk(chart, words), by_lark(earley, words)]))
`

func TestNLTKAndLarkAcceptWhatWeDo(t *testing.T) {
	type job struct {
		NLTK, Lark, JSON string
		Sentences        [][]string
	}
	grammars := []*grammar.Grammar{grammar.MustParse(`start -> start W | W; W -> '<script>' | '&' | '"' | '\' | '%' | ']' | '=1+1' | "o'er" '中'`)}
	for _, name := range grammar.Examples() {
		example, err := grammar.Open(name)
		check(t, err)
		grammars = append(grammars, example)
	}
	var jobs []job
	var want []string
	random := rand.New(rand.NewPCG(1, 2))
	for _, g := range grammars {
		m, err := FromGrammar(g)
		check(t, err)
		export := func(syntax grammar.Syntax) string {
			var text strings.Builder
			_, err := m.Export(&text, ExportOptions{Syntax: syntax})
			check(t, err)
			return text.String()
		}
		next := job{NLTK: export(grammar.NLTK), Lark: export(grammar.Lark), JSON: export(grammar.JSON)}
		for sample, err := range m.Generate(GenerateOptions{Count: 12, MaxLength: 9}) {
			check(t, err)
			shuffled := slices.Clone(sample.Tokens)
			random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
			next.Sentences = append(next.Sentences, sample.Tokens, shuffled, []string{strings.Join(sample.Tokens, "")})
		}
		for _, tokens := range next.Sentences {
			score, err := m.Score(corpus.Sentence{Tokens: tokens})
			check(t, err)
			want = append(want, map[bool]string{true: "[true, true]\n", false: "[false, false]\n"}[score.Status == model.OK])
		}
		jobs = append(jobs, next)
	}
	input, err := json.Marshal(jobs)
	check(t, err)
	if got := slices.Collect(strings.Lines(string(python(t, acceptInPython, input)))); !slices.Equal(got, want) {
		t.Errorf("NLTK and Lark say\n%q, and we\n%q", got, want)
	}
}

func TestADenseExportScoresAsItsModel(t *testing.T) {
	lines := slices.Repeat([]string{"cats nap", "the dogs nap", "dogs chase the cats"}, 8)
	learned, err := Induce(t.Context(), text(lines...), Options{Members: 1, Steps: 150}, Run{})
	check(t, err)
	rules, exported, err := learned.rules(ExportOptions{Keep: 0.99})
	check(t, err)
	listed, err := FromGrammar(rules)
	check(t, err)
	for sentence, err := range text(lines[:3]...) {
		check(t, err)
		dense, err := learned.Score(sentence)
		check(t, err)
		sparse, err := listed.Score(sentence)
		check(t, err)
		if exported.Kept < 0.99 || math.Abs(dense.LogProb-sparse.LogProb) > 0.05 {
			t.Errorf("%v: %v, but %v when %v is kept", sentence.Tokens, dense.LogProb, sparse.LogProb, exported.Kept)
		}
	}
	if _, _, err := learned.rules(ExportOptions{Member: 2}); err == nil {
		t.Error("a second member of one was exported")
	}
}

func TestEveryExportDerivesItsTextAsItIsSpelt(t *testing.T) {
	eachLearner(t, func(t *testing.T, method Method) {
		learned := reopened(t, smallModel(t, method))
		if !method.Has(Exporting) || is[model.Dense](learned.learned) { // those are slow to list
			return
		}
		rules, err := learned.Grammar()
		check(t, err)
		exported, err := FromGrammar(rules)
		check(t, err)
		for _, sentence := range pond(t) {
			own, err := learned.Score(sentence)
			check(t, err)
			other, err := exported.Score(sentence)
			check(t, err)
			if other.Status != own.Status || other.LogProb > own.LogProb+1e-9 {
				t.Errorf("%q: the model gives %+v, and its export %+v", sentence.Tokens, own, other)
			}
		}
	})
}

func TestAnExportDividesAWordAmongItsSpellings(t *testing.T) {
	learned, err := Induce(t.Context(), text("The cat naps", "the cat naps", "the cat naps"), Options{Method: "abl"}, Run{})
	check(t, err)
	learned, err = learned.Extend(t.Context(), text("the Cat naps"), Run{})
	check(t, err)
	rules, err := learned.Grammar()
	check(t, err)
	exported, err := FromGrammar(rules)
	check(t, err)
	for line, sixteenths := range map[string]float64{"the cat naps": 9, "The cat naps": 3, "the Cat naps": 3, "The Cat naps": 1} {
		score, err := exported.Score(corpus.Sentence{Tokens: strings.Fields(line)})
		if check(t, err); math.Abs(16*math.Exp(score.LogProb)-sixteenths) > 1e-9 {
			t.Errorf("%s has the log probability %v, not that of %v/16", line, score.LogProb, sixteenths)
		}
	}
}
