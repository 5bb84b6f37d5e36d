package adios

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/model"
)

// Model is the grammar of a forest of learners.
type Model struct {
	*readable.Model
	stored stored
}

type stored struct {
	Learners int  `json:"learners"`
	Words    bool `json:"words"` // it finds words in unspaced text
}

func newModel(rules *readable.Model, s stored) model.Model {
	m := &Model{rules, s}
	if s.Words {
		return newSegmenter(m)
	}
	return m
}

// Describe lists the patterns and classes, with examples from the text.
func (m *Model) Describe() model.Description {
	description, counts := m.Model.Describe(), map[string]int{}
	for _, category := range description.Categories {
		counts[strings.TrimRight(category.Label, "0123456789")]++
	}
	// Every learner has rests of its own, which would crowd out the patterns.
	rank := func(category model.Category) int {
		switch {
		case !category.Phrasal:
			return 2
		case strings.HasPrefix(category.Label, restLetter):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(description.Categories, func(a, b model.Category) int { return rank(a) - rank(b) })
	description.Facts = append(description.Facts, model.Fact{Name: "learners", Value: strconv.Itoa(m.stored.Learners)})
	for _, kind := range [][3]string{
		{patternLetter, "patterns", "a sequence"},
		{classLetter, "classes", "a choice"},
		{restLetter, "rests", "the ways to finish a sentence"},
	} {
		if count := counts[kind[0]]; count > 0 || kind[0] == patternLetter {
			description.Facts = append(description.Facts, model.Fact{Name: kind[1], Value: strconv.Itoa(count) + " (" + kind[0] + ": " + kind[2] + ")"})
		}
	}
	return description
}

const documentName = "adios"

// Store saves the model.
func (m *Model) Store(into model.Archive) error {
	return errors.Join(m.Model.Store(into), into.Put(documentName, m.stored))
}

// Load reads what Store saved.
func Load(from model.Archive) (model.Model, error) {
	rules, err := readable.Open(from)
	if err != nil {
		return nil, err
	}
	s, err := from.Get[stored](documentName)
	if err != nil {
		return nil, err
	}
	return newModel(rules, s), nil
}
