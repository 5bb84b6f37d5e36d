package neural

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"sync"

	"github.com/espalier-nlp/espalier/chart/dense"
	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// member is one learned grammar. The network that produced it is not kept.
type member struct {
	lexicon *lexicon.Lexicon
	engine  *dense.Engine
	survey  survey
}

var sentences = sync.Pool{New: func() any { return new(sentence) }}

// borrow looks up tokens, in memory that the caller gives back to sentences.
func (m *member) borrow(tokens []string) *sentence {
	s, _ := sentences.Get().(*sentence)
	s.set(m.lexicon.Look(tokens))
	return s
}

// label names a state: N for a phrase, T for a word class.
func (m *member) label(state int) string {
	if state < m.engine.Phrases {
		return "N" + strconv.Itoa(state)
	}
	return "T" + strconv.Itoa(state-m.engine.Phrases)
}

// Posteriors gives the probability that each span is a phrase.
func (m *member) Posteriors(tokens []string) *span.Table {
	s := m.borrow(tokens)
	defer sentences.Put(s)
	return m.posteriors(s).Clone()
}

// posteriors runs the grammar. The table is valid until the sentence's next use.
func (m *member) posteriors(s *sentence) *span.Table {
	s.respectPairs()
	if math.IsInf(s.chart.Inside(m.engine, s.symbols, &s.prior), 0) {
		return span.NewTable(len(s.tokens))
	}
	return s.chart.Outside()
}

// Score uses the grammar without any prior, which is normalised.
func (m *member) Score(tokens []string) model.Score {
	if len(tokens) > model.MaxTokens {
		return model.Score{
			Status: model.TooLong, LogProb: math.Inf(-1),
			Reason: fmt.Sprintf("%d tokens are more than the limit of %d", len(tokens), model.MaxTokens),
		}
	}
	s := m.borrow(tokens)
	defer sentences.Put(s)
	logProb := s.chart.Inside(m.engine, s.symbols, nil)
	if math.IsInf(logProb, 0) {
		return model.Score{Status: model.Rejected, LogProb: logProb, Reason: "the grammar has no tree for these words"}
	}
	for i, token := range s.tokens {
		logProb += m.lexicon.LogProb(token, tokens[i])
	}
	return model.Score{Status: model.OK, LogProb: logProb}
}

// Generate samples a tree over words of the text. It also gives up in the rare
// case that it draws a class which has no such word.
func (m *member) Generate(random *rand.Rand, maxTokens int) *tree.Node {
	spelt := true
	sampled := m.engine.Sample(random, maxTokens, m.label, func(symbol int) string {
		word := m.lexicon.Sample(random, symbol)
		spelt = spelt && word != ""
		return word
	})
	switch {
	case sampled == nil || !spelt:
		return nil
	case sampled.IsWord():
		return &tree.Node{Label: model.TopLabel, Children: []*tree.Node{sampled}}
	default:
		return sampled
	}
}

// Knows reports whether the training text had the token.
func (m *member) Knows(token string) bool { return m.lexicon.Knows(token) }

// Store saves the grammar, and the lexicon once for all members that share it.
func (m *member) Store(into model.Archive) error {
	name, err := into.PutShared("lexicon", m.lexicon)
	if err != nil {
		return err
	}
	return cmp.Or(into.Put("lexicon", name), into.Put("survey", m.survey), m.engine.Store(into))
}

func loadMember(from model.Archive) (*member, error) {
	grammar, grammarErr := dense.Load(from)
	survey, surveyErr := from.Get[survey]("survey")
	name, nameErr := from.Get[string]("lexicon")
	if err := cmp.Or(grammarErr, surveyErr, nameErr); err != nil {
		return nil, err
	}
	words, err := from.GetShared[lexicon.Lexicon](name)
	if err != nil {
		return nil, err
	}
	if words.SymbolCount() != grammar.Symbols || len(survey.States) != grammar.States() {
		return nil, errors.New("a grammar does not fit its lexicon or its survey")
	}
	return &member{words, dense.NewEngine(grammar), survey}, nil
}
