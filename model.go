package espalier

import (
	"cmp"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/internal/modelfile"
	"github.com/espalier-nlp/espalier/model"
)

// Manifest says how a model was made: the method, options and text, how the
// text was split, and whether learning finished.
type Manifest = modelfile.Manifest

// Model is what was learned and how. It is safe for concurrent use.
type Model struct {
	manifest  Manifest
	method    Method
	learned   model.Model
	resume    *model.Archive // set in a checkpoint
	spellings spellings

	objective string // for a model.Chooser; "" for its default
	keepsTags bool
}

// holding returns a copy of m with what has been learned, which is finished unless
// there is a state to resume from.
func (m Model) holding(learned model.Model, resume *model.Archive) *Model {
	m.learned, m.resume, m.manifest.Finished = learned, resume, resume == nil
	return &m
}

// Manifest says how the model was made.
func (m *Model) Manifest() Manifest { return m.manifest }

// Method is the method that made the model.
func (m *Model) Method() Method { return m.method }

// Learned returns the learner's own model, for the interfaces of package model
// that Model has no call for, such as [model.Bracketer].
func (m *Model) Learned() model.Model { return m.learned }

// Need returns a [*CapabilityError] if the model lacks a capability.
func (m *Model) Need(capability Capability) error {
	if !m.method.Has(capability) {
		return &CapabilityError{Method: m.method.Name, Capability: capability}
	}
	return nil
}

// ReadOptions has input split as the model's own text was.
func (m *Model) ReadOptions() corpus.ReadOptions {
	options := corpus.ReadOptions{Splitting: new(m.manifest.Splitting), XPOS: m.manifest.XPOS, NoProse: m.method.Kind == Written || m.manifest.Grammar != ""}
	if vocabulary, ok := m.learned.(model.Vocabulary); ok && !m.manifest.Tags {
		options.Known = vocabulary.Knows
	}
	return options
}

// Unknown returns the positions of the tokens that the model has never met, or
// of such tags if it learned over tags. To a baseline nothing is unknown.
func (m *Model) Unknown(sentence corpus.Sentence) (positions []int) {
	vocabulary, hasVocabulary := m.learned.(model.Vocabulary)
	symbols, err := symbolsOf(sentence, m.manifest.Tags)
	if !hasVocabulary || err != nil {
		return nil
	}
	for position, symbol := range symbols {
		if !vocabulary.Knows(symbol) {
			positions = append(positions, position)
		}
	}
	return positions
}

// symbolsFor returns what the model sees of a sentence, if it has a capability.
func (m *Model) symbolsFor(capability Capability, sentence corpus.Sentence) ([]string, error) {
	if err := m.Need(capability); err != nil {
		return nil, err
	}
	return symbolsOf(sentence, m.manifest.Tags)
}

func faultIn(sentence corpus.Sentence, problem, cure string) error {
	return &corpus.Error{File: cmp.Or(sentence.File, "input"), Line: sentence.Line, Problem: problem, Cure: cure}
}
