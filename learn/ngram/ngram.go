// Package ngram learns Kneser-Ney n-gram models: a Table over any integer
// sequences, and a Model over words.
package ngram

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/internal/forecast"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// DefaultOrder is the number of words in an n-gram, unless the options say.
const DefaultOrder = 5

// Model is an n-gram model of sentences of any length. Words met once share
// the lexicon's classes with unknown words, so it learns where those occur.
type Model struct {
	table   *Table
	lexicon *lexicon.Lexicon
	casing  *lexicon.Casing
}

// Induce learns a *Model. Of the options it reads Order, KeepCase and MaxLength.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	chosen, err := fit.ShortEnough(text, cmp.Or(options.MaxLength, math.MaxInt), run)
	if err != nil {
		return nil, err
	}
	words := lexicon.New(text, lexicon.Options{KeepCase: options.KeepCase, PlainPunctuation: true}, lexicon.EveryWord)
	forms := words.Look(text.Forms())
	sentences := func(yield func([]int32, float64) bool) {
		var symbols []int32
		for _, i := range chosen {
			symbols = symbols[:0]
			for _, form := range text.Sentence(int(i)) {
				symbols = append(symbols, forms[form].Symbol)
			}
			if !yield(symbols, 1) {
				return
			}
		}
	}
	table, err := Estimate(ctx, sentences, words.SymbolCount(), cmp.Or(options.Order, DefaultOrder))
	if err != nil {
		return nil, err
	}
	return &Model{table, words, lexicon.NewCasing(text)}, nil
}

// Store saves the model.
func (m *Model) Store(into model.Archive) error {
	return cmp.Or(into.Put("lexicon", m.lexicon), into.Put("casing", m.casing), m.table.Store(into))
}

// Load reads a *Model that Induce made.
func Load(from model.Archive) (model.Model, error) {
	table, tableErr := LoadTable(from)
	words, wordsErr := from.Get[*lexicon.Lexicon]("lexicon")
	casing, casingErr := from.Get[*lexicon.Casing]("casing")
	if err := cmp.Or(tableErr, wordsErr, casingErr); err != nil {
		return nil, err
	}
	if words == nil || casing == nil || words.SymbolCount() != int(table.End()) {
		return nil, errors.New("the n-grams do not fit their lexicon")
	}
	return &Model{table, words, casing}, nil
}

// Score gives every sentence some probability.
func (m *Model) Score(tokens []string) model.Score { return m.Predict(tokens, model.Detail{}).Score }

// Predict gives the probability of a sentence word by word.
func (m *Model) Predict(tokens []string, detail model.Detail) model.Prediction {
	words, history := m.lexicon.Look(tokens), m.table.Start()
	f := forecast.Forecast{Lexicon: m.lexicon, Tokens: tokens, Words: words, LogProbs: make([]float64, len(words)+1)}
	var histories []History
	var logProb float64
	for step := range f.LogProbs {
		if forecast.NeedsNext(detail) {
			histories = append(histories, history)
		}
		symbol := m.table.End()
		if step < len(words) {
			symbol = words[step].Symbol
		}
		logProb += math.Log(m.table.Advance(&history, symbol))
		f.LogProbs[step] = logProb
	}
	f.Next = func(step int, probabilities []float32) { m.table.Distribution(&histories[step], probabilities) }
	return forecast.Predict(detail, f)
}

// Generate samples words of the text, as a flat tree. It also gives up on a
// sentence of no words, and on a class that has no such word.
func (m *Model) Generate(random *rand.Rand, maxTokens int) *tree.Node {
	root, history := &tree.Node{Label: model.TopLabel}, m.table.Start()
	for {
		symbol := m.table.Sample(&history, random)
		if symbol == m.table.End() {
			if root.IsWord() {
				return nil
			}
			return root
		}
		word := m.lexicon.Sample(random, int(symbol))
		if word == "" || len(root.Children) >= maxTokens {
			return nil
		}
		root.Children = append(root.Children, &tree.Node{Label: tree.Placeholder, Word: word})
		m.table.Advance(&history, symbol)
	}
}

// Knows reports whether the training text had the token.
func (m *Model) Knows(token string) bool { return m.lexicon.Knows(token) }

// FoldsCase reports whether "The" and "the" are one word.
func (m *Model) FoldsCase() bool { return !m.lexicon.KeepCase }

// Casing is how the training text used capitals.
func (m *Model) Casing() *lexicon.Casing { return m.casing }
