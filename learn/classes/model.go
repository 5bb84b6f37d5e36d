package classes

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Model has a class for each word of a text, and finds one for any other word.
// Classes are numbered from 0, the commonest first. It is safe for concurrent use.
type Model struct {
	stored
	tokens, types []int32          // of each class
	signatureIDs  map[string]int32 // rows of Spelt
	transitions   []float64        // [class][next class], as log probabilities; the edge is last
}

type stored struct {
	Lexicon    *lexicon.Lexicon `json:"lexicon"`
	ClassOf    []int32          `json:"class_of"`   // each word
	Pairs      [][]int32        `json:"pairs"`      // [class][next class]; the edge of a sentence is last
	Signatures []string         `json:"signatures"` // those that several words have
	Spelt      []int32          `json:"spelt"`      // [signature][class], in words
}

func newModel(words *lexicon.Lexicon, p *partition) *Model {
	m := &Model{Lexicon: words, ClassOf: p.classOf[:len(words.Words)]}
	for class := range p.classes + 1 {
		m.Pairs = append(m.Pairs, p.beside[before][class*p.width:][:p.classes+1])
	}
	for signature, name := range p.signatures {
		if row := p.spelt[signature*p.width:][:p.classes]; sum(row) > 1 {
			m.Signatures, m.Spelt = append(m.Signatures, name), append(m.Spelt, row...)
		}
	}
	m.index()
	return m
}

func (m *Model) index() {
	m.tokens, m.types = make([]int32, m.Count()), make([]int32, m.Count())
	for word, class := range m.ClassOf {
		m.tokens[class] += int32(m.Lexicon.Counts[word])
		m.types[class]++
	}
	m.signatureIDs = make(map[string]int32, len(m.Signatures))
	for id, name := range m.Signatures {
		m.signatureIDs[name] = int32(id)
	}
	const pseudocount = 0.5
	for _, row := range m.Pairs {
		total := sum(row) + pseudocount*float64(len(row))
		for _, count := range row {
			m.transitions = append(m.transitions, math.Log((float64(count)+pseudocount)/total))
		}
	}
}

// Count is the number of classes. None is empty.
func (m *Model) Count() int { return len(m.Pairs) - 1 }

// Label names a class, from C1.
func Label(class int) string { return "C" + strconv.Itoa(class+1) }

// Size tells how many distinct words a class has, and how many tokens of the text.
// Function words are few and frequent.
func (m *Model) Size(class int) (words, tokens int) { return int(m.types[class]), int(m.tokens[class]) }

// Words lists the words of a class, commonest first.
func (m *Model) Words(class int) (words []string) {
	for word, its := range m.ClassOf {
		if int(its) == class {
			words = append(words, m.Lexicon.Words[word])
		}
	}
	return words
}

// Knows reports whether the text had the token.
func (m *Model) Knows(token string) bool { return m.Lexicon.Knows(token) }

// Describe presents each class by its commonest words.
func (m *Model) Describe() model.Description {
	const examples = 30
	description := model.Description{Facts: []model.Fact{{Name: "words", Value: fmt.Sprintf("%d, in %d classes", len(m.ClassOf), m.Count())}}}
	for class, tokens := range m.tokens {
		words := m.Words(class)
		description.Categories = append(description.Categories,
			model.Category{Label: Label(class), Share: float64(tokens) / sum(m.tokens), Examples: words[:min(len(words), examples)]})
	}
	return description
}

// Store saves the model.
func (m *Model) Store(into model.Archive) error { return into.Put("classes", m.stored) }

// Load reads what Store saved.
func Load(from model.Archive) (*Model, error) {
	contents, err := from.Get[stored]("classes")
	if err != nil {
		return nil, err
	}
	m, damaged := &Model{stored: contents}, errors.New("the tables of word classes do not fit one another")
	negative := func(count int32) bool { return count < 0 }
	if m.Lexicon == nil || m.Count() < 1 || m.Count() > MaxCount || len(m.ClassOf) != len(m.Lexicon.Words) ||
		slices.Min(m.ClassOf) < 0 || int(slices.Max(m.ClassOf)) >= m.Count() ||
		len(m.Spelt) != len(m.Signatures)*m.Count() || slices.ContainsFunc(m.Spelt, negative) ||
		slices.ContainsFunc(m.Pairs, func(row []int32) bool { return len(row) != len(m.Pairs) || slices.ContainsFunc(row, negative) }) {
		return nil, damaged
	}
	if m.index(); slices.Min(m.tokens) < 1 {
		return nil, damaged
	}
	return m, nil
}
