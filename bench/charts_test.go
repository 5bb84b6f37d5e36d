//go:build unix

package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/learn/insideout"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

func compileText(b *testing.B, text string) *sparse.Parser {
	g, err := grammar.Read(strings.NewReader(text), b.Name())
	if err != nil {
		b.Fatal(err)
	}
	return compileGrammar(b, g)
}

func compileGrammar(b *testing.B, g *grammar.Grammar) *sparse.Parser {
	parser, err := sparse.New(g)
	if err != nil {
		b.Fatal(err)
	}
	return parser
}

func sharedText(b *testing.B, name string) string {
	text, err := os.ReadFile(filepath.Join(setting(b, "ESPALIER_DATA", "the folder of corpora"), name))
	if err != nil {
		b.Fatal(err)
	}
	return string(text)
}

func sentenceFile(b *testing.B, sentences [][]string) string {
	var text strings.Builder
	for _, tokens := range sentences {
		text.WriteString(strings.Join(tokens, " ") + "\n")
	}
	return temporaryFile(b, text.String())
}

// timeNLTK prints the processor time of NLTK's charts, loading aside.
const timeNLTK = `
import sys, time, nltk
parser = nltk.parse.LeftCornerChartParser(nltk.CFG.fromstring(open(sys.argv[1], encoding="utf-8").read()))
began = time.process_time()
for line in open(sys.argv[2], encoding="utf-8"):
    try:
        parser.chart_parse(line.split())
    except ValueError:  # an unknown word
        pass
print(time.process_time() - began)
`

// BenchmarkATIS parses the 98 test sentences. The peer only fills its charts; we also
// build the best tree, or find where the parse died.
func BenchmarkATIS(b *testing.B) {
	rules := sharedText(b, "grammars/atis.cfg")
	var sentences [][]string
	for line := range strings.Lines(sharedText(b, "grammars/atis_sentences.txt")) {
		if _, words, found := strings.Cut(line, " : "); found {
			sentences = append(sentences, strings.Fields(words))
		}
	}
	parser := compileText(b, rules)
	own := processorTime(b, func() {
		for _, tokens := range sentences {
			parser.Parse(tokens)
		}
	})
	reportRatio(b, own, "NLTK_PYTHON", func(python string) time.Duration {
		output, _ := runProgram(b, python, "-c", timeNLTK, temporaryFile(b, rules), sentenceFile(b, sentences))
		return time.Duration(number(b, output) * float64(time.Second))
	})
}

func number(b *testing.B, text string) float64 {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		b.Fatal(err)
	}
	return value
}

// wsjTrees are normalised, and each under a ROOT.
func wsjTrees(b *testing.B, name string) (trees []*tree.Node) {
	for _, sentence := range sentencesOf(b, "wsj/"+name) {
		root := treebank.Normalize(sentence.Tree)
		trees = append(trees, &tree.Node{Label: "ROOT", Children: []*tree.Node{root}})
	}
	return trees
}

// plainGrammar has the trees' own rules, and each tag as its own only word.
func plainGrammar(trees []*tree.Node) *grammar.Grammar {
	var builder grammar.Builder
	var count func(node *tree.Node) int32
	count = func(node *tree.Node) int32 {
		parent := builder.Category(node.Label)
		var children []int32
		if node.IsWord() {
			children = append(children, builder.Word(node.Label))
		}
		for _, child := range node.Children {
			children = append(children, count(child))
		}
		builder.Add(1, parent, children...)
		return parent
	}
	for _, root := range trees {
		builder.Start = count(root)
	}
	return builder.Build().Normalize()
}

// johnsonFile writes a grammar for Mark Johnson's programs, which take the first
// parent for the start. Categories are numbered, so that none reads as a weight.
func johnsonFile(b *testing.B, g *grammar.Grammar, wordFormat string) string {
	var first, rest strings.Builder
	for _, rule := range g.Rules {
		text := &rest
		if rule.Parent == g.Start {
			text = &first
		}
		fmt.Fprintf(text, "%g C%d -->", rule.Weight, rule.Parent)
		for _, child := range rule.Children {
			if symbol := g.Symbols[child]; symbol.Terminal {
				fmt.Fprintf(text, " "+wordFormat, symbol.Name)
			} else {
				fmt.Fprintf(text, " C%d", child)
			}
		}
		text.WriteString("\n")
	}
	return temporaryFile(b, first.String()+rest.String())
}

// BenchmarkViterbi parses the tags of the development sentences of at most 40 words.
func BenchmarkViterbi(b *testing.B) {
	parser := compileGrammar(b, plainGrammar(wsjTrees(b, "train.mrg")))
	var sentences [][]string
	for _, root := range wsjTrees(b, "dev.mrg") {
		if root.Len() <= 40 {
			sentences = append(sentences, root.Tags())
		}
	}
	parses := make([]model.Parse, len(sentences))
	own := processorTime(b, func() {
		for i, tags := range sentences {
			parses[i] = parser.Parse(tags)
		}
	})
	b.ReportMetric(float64(len(sentences))/own.Seconds(), "sentences/s")
	reportRatio(b, own, "LLNCKY", func(llncky string) time.Duration {
		rules := johnsonFile(b, parser.Grammar(), "_%s_")
		_, loading := runProgram(b, llncky, sentenceFile(b, nil), rules)
		output, whole := runProgram(b, llncky, sentenceFile(b, sentences), rules)
		for i, line := range slices.Collect(strings.Lines(output)) {
			if theirs := number(b, strings.Fields(line)[0]); parses[i].Weighted && math.Abs(theirs-parses[i].LogProb) > 1e-3 {
				b.Errorf("sentence %d: the best tree has %g, and the peer's %g", i+1, parses[i].LogProb, theirs)
			}
		}
		return whole - loading
	})
}

// BenchmarkEM makes one update on the tags of the training sentences of at most ten
// words, punctuation aside. That is two passes here and for the peer, as each
// measures the new grammar too.
func BenchmarkEM(b *testing.B) {
	trees := wsjTrees(b, "train.mrg")
	var text lexicon.Text
	var sentences [][]string
	for _, root := range trees {
		if words := tree.RemovePunctuation(root); words.Len() > 0 && words.Len() <= 10 {
			sentences = append(sentences, root.Tags())
			text.Add(root.Tags(), nil)
		}
	}
	update := func(b *testing.B, options model.Options) *insideout.Model {
		options.Iterations, options.Restarts, options.KeepCase = 1, 1, true
		learned, err := insideout.Induce(b.Context(), &text, options, model.Run{Threads: 1})
		if err != nil {
			b.Fatal(err)
		}
		return learned.(*insideout.Model)
	}
	// The peer starts from the grammar given, and must reach the likelihood that we do.
	compare := func(b *testing.B, options model.Options, start *grammar.Grammar) {
		own := processorTime(b, func() { update(b, options) })
		b.ReportMetric(float64(len(sentences)), "sentences")
		reportRatio(b, own, "JOHNSON_IO", func(io string) time.Duration {
			flags := []string{"-d", "1000", "-n", "1", "-p", "0", "-g", johnsonFile(b, start, "%s")}
			_, loading := runProgram(b, io, append(flags, sentenceFile(b, [][]string{{"NN"}}))...)
			output, whole := runProgram(b, io, append(flags, sentenceFile(b, sentences))...)
			_, second, _ := strings.Cut(output, "\n1\t1\t")
			theirs, ours := -number(b, strings.Fields(second)[1]), update(b, model.Options{Grammar: start}).Fit.LogLikelihood
			if math.Abs(theirs/ours-1) > 1e-4 {
				b.Errorf("the log likelihood is %g, and the peer's %g", ours, theirs)
			}
			return whole - loading
		})
	}
	b.Run("treebank", func(b *testing.B) {
		g := plainGrammar(trees)
		compare(b, model.Options{Grammar: g}, g)
	})
	b.Run("dense", func(b *testing.B) {
		options := model.Options{Nonterminals: 15, Preterminals: 30}
		compare(b, options, update(b, options).Grammar())
	})
}

// BenchmarkMillionRules reads and compiles a grammar of 2,000 categories, and parses a
// word. Half the rules have one word, and half two to five categories.
func BenchmarkMillionRules(b *testing.B) {
	const rules, categories = 1_000_000, 2000
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for i := range rules {
		fmt.Fprintf(&text, "C%d ->", i/2%categories)
		if i%2 == 0 {
			fmt.Fprintf(&text, " 'w%d'", i/4)
		}
		for range i % 2 * (2 + random.IntN(4)) {
			fmt.Fprintf(&text, " C%d", random.IntN(categories))
		}
		text.WriteString(" [0.002]\n")
	}
	runtime.GC()
	processorTime(b, func() {
		if parse := compileText(b, text.String()).Parse([]string{"w0"}); parse.Status != model.OK {
			b.Fatal(parse.Reason)
		}
	})
}
