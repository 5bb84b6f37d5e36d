package udop

import (
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Model is a grammar of unlabelled fragments.
type Model struct {
	parser
	stored
	grammar *tsg.Grammar
	table   tsg.Table
	index   *tsg.Index
	newWord float64 // the weight of one that the grammar lacks
	charts  sync.Pool
}

type stored struct {
	Lexicon  *lexicon.Lexicon `json:"lexicon"`
	Frontier int              `json:"frontier"`
	// Chosen has the start and end of each hypothesis that was chosen for a sentence
	// of the text, by the numbers of its words.
	Chosen map[string][][2]int `json:"chosen,omitzero"`
}

const documentName = "udop"

// Load reads a *Model.
func Load(from model.Archive) (model.Model, error) {
	s, err := from.Get[stored](documentName)
	if err != nil {
		return nil, err
	}
	if s.Lexicon == nil || s.Frontier < 2 || s.Frontier > MaxFrontier {
		return nil, errors.New("the lexicon or the size of fragments is missing")
	}
	for _, chosen := range s.Chosen {
		if slices.ContainsFunc(chosen, func(s [2]int) bool { return s[0] < 0 || s[1] <= s[0] || s[1] > maxWords }) {
			return nil, errors.New("a chosen hypothesis lies outside its sentence")
		}
	}
	m := &Model{stored: s, newWord: 1}
	if m.grammar, err = tsg.Open(from, len(s.Lexicon.Words)); err != nil {
		return nil, err
	}
	if !slices.Equal(m.grammar.Symbols, symbols) || !slices.Equal(m.grammar.Rules, rules) {
		return nil, tsg.ErrDamaged
	}
	for number, piece := range m.grammar.Pieces {
		if piece.Rule == wordRule && m.grammar.Weights[number] > 0 {
			m.newWord = min(m.newWord, m.grammar.Weights[number]/2)
		}
	}
	m.table, m.index = tsg.NewTable(m.grammar.Pieces), tsg.NewIndex(m.grammar, len(s.Lexicon.Words))
	m.parser, m.charts.New = parser{m, tsg.MostConstituents}, func() any { return new(charts) }
	return m, nil
}

// Store saves the model.
func (m *Model) Store(into model.Archive) error {
	return errors.Join(m.grammar.Store(into), into.Put(documentName, m.stored))
}

// Knows reports whether the text had the token.
func (m *Model) Knows(token string) bool { return m.Lexicon.Knows(token) }

// Describe lists the fragments, with their expected counts.
func (m *Model) Describe() model.Description {
	fragments, total := m.grammar.Describe(m.Lexicon.Words)
	return model.Description{Facts: []model.Fact{{Name: "fragments", Value: strconv.Itoa(total)}}, Fragments: fragments}
}

func (m *Model) weigh(piece tsg.Piece) (number int32, weight float64, found bool) {
	if number, found = m.table.Find(piece); found {
		weight = m.grammar.Weights[number]
	}
	return number, weight, found
}

// wordsOf leaves out punctuation, unless a sentence has nothing else, and gives the
// position of each word among the tokens.
func (s *stored) wordsOf(tokens []string) (words []int32, positions []int) {
	looked := s.Lexicon.Look(tokens)
	hasWords := slices.ContainsFunc(looked, func(token lexicon.Token) bool { return !token.Punctuation })
	for position, token := range looked {
		if !token.Punctuation || !hasWords {
			words, positions = append(words, token.Word), append(positions, position)
		}
	}
	return words, positions
}
