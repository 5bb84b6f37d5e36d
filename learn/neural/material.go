package neural

import (
	"iter"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/tree"
)

// material is the text and all that is counted from it before training.
// Members share it, and only read it.
type material struct {
	text    *lexicon.Text
	lexicon *lexicon.Lexicon
	forms   []lexicon.Token // what the lexicon makes of each of the text's forms

	// The sentences that are counted and learned from: all, or an even sample.
	sampled      []int32
	symbolCounts []int
	wordCounts   []float32

	examples  []example
	bracketed []example // those of them with brackets from the user

	vectors  func() simd.Matrix // made on first use, which a guess at the direction seldom needs
	evidence *evidence
}

// example is a sentence to learn from, or a piece of one.
type example struct {
	sentence, start, end int32
	before               int32 // how many tokens of the sample precede it
}

// newMaterial builds the lexicon from the whole text, and samples sentences of
// about so many tokens in all, with every one that has brackets.
func newMaterial(text *lexicon.Text, options lexicon.Options, sampleTokens int) *material {
	m := &material{text: text, lexicon: lexicon.New(text, options, commonWords)}
	m.forms = m.lexicon.Look(text.Forms())
	m.symbolCounts, m.wordCounts = make([]int, m.lexicon.SymbolCount()), make([]float32, len(m.lexicon.Words))
	// A fixed step could keep time with a text that repeats itself.
	random := rand.New(rand.NewPCG(0, 0))
	for i := range text.Len() {
		if i == 0 || random.IntN(text.Tokens()) < sampleTokens || text.Brackets(i) != nil {
			m.sampled = append(m.sampled, int32(i))
			for _, form := range text.Sentence(i) {
				m.symbolCounts[m.forms[form].Symbol]++
				m.wordCounts[m.forms[form].Word]++
			}
		}
	}
	m.vectors = sync.OnceValue(m.likeness)
	return m
}

// sample yields each sampled sentence, in the same memory.
func (m *material) sample() iter.Seq[*sentence] {
	return func(yield func(*sentence) bool) {
		s := new(sentence)
		for _, i := range m.sampled {
			if m.read(s, m.text.Sentence(int(i))); !yield(s) {
				return
			}
		}
	}
}

func (m *material) read(into *sentence, forms []int32) {
	tokens := into.tokens[:0]
	for _, form := range forms {
		tokens = append(tokens, m.forms[form])
	}
	into.set(tokens)
}

// unigram is the frequency of each symbol.
func (m *material) unigram() []float32 {
	frequencies := make([]float32, len(m.symbolCounts))
	for symbol, count := range m.symbolCounts {
		frequencies[symbol] = max(float32(count), 0.1) // a class with no words must still emit new ones
	}
	simd.Scale(frequencies, frequencies, 1/simd.Sum(frequencies))
	return frequencies
}

// symbolsByCount lists the symbols, commonest first.
func (m *material) symbolsByCount() []int {
	symbols := make([]int, len(m.symbolCounts))
	for symbol := range symbols {
		symbols[symbol] = symbol
	}
	slices.SortStableFunc(symbols, func(a, b int) int { return m.symbolCounts[b] - m.symbolCounts[a] })
	return symbols
}

// chooseExamples takes the sampled sentences of at most maxLength tokens. With
// pieces, it cuts up the others too. It returns the share of tokens taken.
func (m *material) chooseExamples(maxLength int, pieces bool) float64 {
	m.examples, m.bracketed = nil, nil
	taken, all := 0, 0
	for _, i := range m.sampled {
		forms, bracketed := m.text.Sentence(int(i)), m.text.Brackets(int(i)) != nil
		if all += len(forms); len(forms) > maxLength && !pieces && !bracketed {
			continue
		}
		taken += len(forms)
		for piece := range lexicon.Pieces(len(forms), maxLength, func(at int) bool { return m.forms[forms[at]].Punctuation }) {
			e := example{i, int32(piece.Start), int32(piece.End), int32(all - len(forms) + piece.Start)}
			if m.examples = append(m.examples, e); bracketed {
				m.bracketed = append(m.bracketed, e)
			}
		}
	}
	return float64(taken) / float64(all)
}

func (m *material) formsOf(e example) []int32 { return m.text.Sentence(int(e.sentence))[e.start:e.end] }

// bracketsOf returns the user's brackets for an example, in its own positions.
func (m *material) bracketsOf(e example) (brackets []tree.Span) {
	for _, bracket := range m.text.Brackets(int(e.sentence)) {
		brackets = append(brackets, tree.Span{Start: bracket.Start - int(e.start), End: bracket.End - int(e.start)})
	}
	return brackets
}
