package insideout

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/espalier-nlp/espalier/chart/dense"
	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// full is a grammar with every binary and lexical rule, on the dense engine. Its
// symbols are the lexicon's words.
type full struct {
	corpus  *corpus
	lexicon *lexicon.Lexicon
	words   []lexicon.Token // of each of the text's forms
	rules   *dense.FullGrammar
}

// maxRules keeps a random start, and its counts on each thread, to 80 MB apiece.
const maxRules = 10_000_000

func randomStarts(c *corpus, options model.Options) (func(int) estimate, error) {
	words := lexicon.New(c.Text, lexicon.Options{KeepCase: options.KeepCase}, 0)
	size := dense.Size{
		Phrases: cmp.Or(options.Nonterminals, DefaultNonterminals), Preterminals: cmp.Or(options.Preterminals, DefaultPreterminals), Symbols: len(words.Words),
	}
	phrases, tags := float64(size.Phrases), float64(size.Preterminals)
	if rules := phrases*(phrases+tags)*(phrases+tags) + tags*float64(size.Symbols); rules > maxRules {
		return nil, fmt.Errorf("%d nonterminals and %d preterminals over %d words make %.0f rules, and the limit is %d; ask for fewer",
			size.Phrases, size.Preterminals, size.Symbols, rules, maxRules)
	}
	ofForms := words.Look(c.Forms())
	return func(start int) estimate {
		return &full{c, words, ofForms, dense.RandomFullGrammar(size, rand.New(rand.NewPCG(options.Seed, uint64(start))))}
	}, nil
}

func (f *full) weights() []float64 { return f.rules.Values() }

func (f *full) setWeights(weights []float64) error {
	copy(f.rules.Values(), weights)
	return nil
}

func (f *full) maximize(counts []float64) []float64 {
	next, expected := dense.NewFullGrammar(f.rules.Size), dense.NewFullGrammar(f.rules.Size)
	copy(next.Values(), f.weights())
	copy(expected.Values(), counts)
	next.Reestimate(expected)
	return next.Values()
}

func (f *full) explain(sentence int) string {
	if f.corpus.Brackets(sentence) != nil {
		return crossing
	}
	return "its rules have become too unlikely"
}

// leastKept is about where the dense engine takes a probability for zero.
const leastKept = 1e-15

// model names the phrases N1, N2, … and the preterminals T1, T2, …, under a start
// symbol of their own. It adds the classes of unknown words.
func (f *full) model() *Model {
	size := f.rules.Size
	g := &grammar.Grammar{Start: int32(size.States())}
	for state := range size.States() {
		name := "N" + strconv.Itoa(state+1)
		if state >= size.Phrases {
			name = "T" + strconv.Itoa(state-size.Phrases+1)
		}
		g.Symbols = append(g.Symbols, grammar.Symbol{Name: name})
	}
	g.Symbols = append(g.Symbols, grammar.Symbol{Name: "ROOT"})
	firstWord := len(g.Symbols)
	for _, word := range slices.Concat(f.lexicon.Words, classWords(f.lexicon)) {
		g.Symbols = append(g.Symbols, grammar.Symbol{Name: word, Terminal: true})
	}

	g.Rules = make([]grammar.Rule, 0, len(f.weights())+size.Preterminals*(len(g.Symbols)-firstWord-size.Symbols))
	add := func(parent int, weights []float64, children func(int) []int32) {
		for i, weight := range weights {
			if weight >= leastKept {
				g.Rules = append(g.Rules, grammar.Rule{Parent: int32(parent), Children: children(i), Weight: weight})
			}
		}
	}
	add(int(g.Start), f.rules.Root, func(state int) []int32 { return []int32{int32(state)} })
	for parent := range size.Phrases {
		add(parent, f.rules.Pairs(parent), func(pair int) []int32 { return []int32{int32(pair / size.States()), int32(pair % size.States())} })
	}
	for tag := range size.Preterminals {
		add(size.Phrases+tag, withClasses(f.lexicon, f.rules.Words(tag), f.corpus.Tokens()), func(word int) []int32 { return []int32{int32(firstWord + word)} })
	}
	parser, err := sparse.New(g.Trim())
	if err != nil {
		panic(err) // it has neither empty rules nor unary cycles
	}
	return newModel(parser, stored{Lexicon: f.lexicon})
}

func (f *full) counters() func() counter {
	engine := dense.NewFullEngine(f.rules)
	return func() counter {
		return &fullCounter{full: f, engine: engine, counts: dense.NewFullGrammar(f.rules.Size)}
	}
}

type fullCounter struct {
	*full
	engine *dense.FullEngine
	chart  dense.FullChart
	counts *dense.FullGrammar
}

func (c *fullCounter) count(sentences []int32) []float64 {
	batch := make([]dense.Sentence, len(sentences))
	for i, sentence := range sentences {
		forms := c.corpus.Sentence(int(sentence))
		batch[i] = dense.Sentence{Symbols: make([]int32, len(forms)), Brackets: c.corpus.Brackets(int(sentence))}
		for at, form := range forms {
			batch[i].Symbols[at] = c.words[form].Word
		}
	}
	return c.chart.AddCounts(c.counts, c.engine, batch)
}

func (c *fullCounter) drain(totals []float64) {
	for i, count := range c.counts.Values() {
		totals[i] += count
	}
	clear(c.counts.Values())
}
