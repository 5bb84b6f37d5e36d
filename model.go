package espalier

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/internal/modelfile"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Manifest says how a model was made: the method, options and text, how the
// text was split, and whether learning finished.
type Manifest = modelfile.Manifest

// Model is what was learned and how. It is safe for concurrent use.
type Model struct {
	manifest Manifest
	method   Method
	learned  model.Model
	resume   *model.Archive // set in a checkpoint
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
	options := corpus.ReadOptions{Splitting: new(m.manifest.Splitting)}
	if vocabulary, ok := m.learned.(model.Vocabulary); ok && !m.manifest.Tags {
		options.Known = vocabulary.Knows
	}
	return options
}

// Parse returns the best tree over the sentence's own tokens.
func (m *Model) Parse(sentence corpus.Sentence) (model.Parse, error) {
	symbols, err := symbolsOf(sentence, m.manifest.Tags)
	if err := cmp.Or(m.Need(Parsing), err); err != nil {
		return model.Parse{}, err
	}
	parse := m.learned.(model.Parser).Parse(symbols)
	if m.manifest.Tags {
		position := -1
		parse.Tree = tree.MapWords(parse.Tree, func(string) string {
			position++
			return sentence.Tokens[position]
		})
	}
	return parse, nil
}

// Score returns the probability of the sentence, summed over its trees.
func (m *Model) Score(sentence corpus.Sentence) (model.Score, error) {
	symbols, err := symbolsOf(sentence, m.manifest.Tags)
	if err := cmp.Or(m.Need(Scoring), err); err != nil {
		return model.Score{}, err
	}
	return m.learned.(model.Scorer).Score(symbols), nil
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

// Describe returns the model's categories, with their typical words and phrases.
func (m *Model) Describe() (model.Description, error) {
	if err := m.Need(Describing); err != nil {
		return model.Description{}, err
	}
	return m.learned.(model.Describer).Describe(), nil
}

// symbolsOf returns what a model sees of a sentence: its tokens or its tags.
func symbolsOf(sentence corpus.Sentence, tags bool) ([]string, error) {
	fault := func(problem, cure string) error {
		return &corpus.Error{File: cmp.Or(sentence.File, "input"), Line: sentence.Line, Problem: problem, Cure: cure}
	}
	const giveTags = "give it word/TAG text, CoNLL-U or tagged trees, or induce without --tags"
	switch untagged := slices.Index(sentence.Tags, ""); {
	case len(sentence.Tokens) == 0:
		return nil, fault("the sentence has no tokens", "")
	case !tags:
		return sentence.Tokens, nil
	case len(sentence.Tags) != len(sentence.Tokens):
		return nil, fault("the text has no tags, and the model works on tags", giveTags)
	case untagged >= 0:
		return nil, fault(fmt.Sprintf("%q has no tag, and the model works on tags", sentence.Tokens[untagged]), giveTags)
	}
	return sentence.Tags, nil
}
