package espalier

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Parse returns the best tree over the sentence's own tokens. Only a grammar
// that the user wrote can leave a sentence without one.
func (m *Model) Parse(sentence corpus.Sentence) (model.Parse, error) {
	symbols, err := m.symbolsFor(Parsing, sentence)
	if err != nil {
		return model.Parse{}, err
	}
	return m.withTokens(m.parserFor(sentence).Parse(symbols), sentence), nil
}

func (m *Model) parserFor(sentence corpus.Sentence) model.Parser {
	parser := m.learned.(model.Parser)
	if m.objective != "" {
		parser = m.learned.(model.Chooser).Choosing(m.objective)
	}
	if tagged, ok := parser.(model.TagParser); ok && m.keepsTags && sentence.Tags != nil {
		return tagged.WithTags(sentence.Tags)
	}
	return parser
}

// TakesTags reports whether the model reads words, and can keep to their tags.
func (m *Model) TakesTags() bool {
	_, can := m.learned.(model.TagParser)
	return can && !m.manifest.Tags
}

// KeepingTags returns a model whose trees keep the tags that a sentence has, if
// it [Model.TakesTags].
func (m *Model) KeepingTags() *Model {
	keeping := *m
	keeping.keepsTags = m.TakesTags()
	return &keeping
}

// For returns the model to parse a sentence with. It keeps to the tags of word/TAG
// text, which has them for no other reason; a treebank's are part of the answer.
func (m *Model) For(sentence corpus.Sentence) *Model {
	if sentence.Tags != nil && sentence.Tree == nil && sentence.Rows == nil && sentence.Dependencies == nil {
		return m.KeepingTags()
	}
	return m
}

// Choosing returns a model that takes the best tree to be the one that the
// objective says. The error lists the objectives that the model has.
func (m *Model) Choosing(objective string) (*Model, error) {
	if err := m.Need(Choosing); err != nil {
		return nil, err
	}
	if objectives := m.learned.(model.Chooser).Objectives(); !slices.Contains(objectives, objective) {
		return nil, fmt.Errorf("there is no objective %q; choose from %s", objective, strings.Join(objectives, ", "))
	}
	choosing := *m
	choosing.objective = objective
	return &choosing, nil
}

// MaxListedNodes bounds the trees that [Model.Parses] holds for one sentence.
// Round a cycle, each is deeper than the last.
const MaxListedNodes = 10_000_000

// Parses returns up to so many trees, best first. There is always one Parse, for
// its status, which is too_long if the list is cut short at [MaxListedNodes].
func (m *Model) Parses(sentence corpus.Sentence, most int) ([]model.Parse, error) {
	if most <= 1 {
		parse, err := m.Parse(sentence)
		return []model.Parse{parse}, err
	}
	symbols, err := m.symbolsFor(Ranking, sentence)
	if err != nil {
		return nil, err
	}
	var parses []model.Parse
	nodes := 0
	for parse := range m.parserFor(sentence).(model.Ranker).Parses(symbols) {
		if nodes += parse.Tree.Size(); nodes > MaxListedNodes && parses != nil {
			parses[0].Status = model.TooLong
			parses[0].Reason = fmt.Sprintf("only the %d best trees are given, since more would have over %d nodes in all", len(parses), MaxListedNodes)
			break
		}
		if parses = append(parses, m.withTokens(parse, sentence)); len(parses) == most {
			break
		}
	}
	return parses, nil
}

// withTokens puts the words back in a tree over tags.
func (m *Model) withTokens(parse model.Parse, sentence corpus.Sentence) model.Parse {
	if m.manifest.Tags {
		position := -1
		parse.Tree = tree.MapWords(parse.Tree, func(string) string {
			position++
			return sentence.Tokens[position]
		})
	}
	return parse
}

// ErrTooLong says that a sentence can have no chart.
var ErrTooLong = errors.New("the sentence is too long for a chart")

// Count returns the exact number of a sentence's trees. If the sentence or its
// chart is too large, the error is ErrTooLong.
func (m *Model) Count(sentence corpus.Sentence) (model.Count, error) {
	symbols, err := m.chartSymbols(sentence)
	if err != nil {
		return model.Count{}, err
	}
	return orTooLong(m.learned.(model.Counter).Count(symbols))
}

// Chart lists the categories found over each span of a sentence, or fails as
// Count does.
func (m *Model) Chart(sentence corpus.Sentence, kind model.ChartKind) ([]model.ChartEntry, error) {
	symbols, err := m.chartSymbols(sentence)
	if err != nil {
		return nil, err
	}
	return orTooLong(m.learned.(model.Charter).Chart(symbols, kind))
}

func orTooLong[T any](result T, err error) (T, error) {
	if err != nil {
		err = fmt.Errorf("%w: %w", ErrTooLong, err)
	}
	return result, err
}

func (m *Model) chartSymbols(sentence corpus.Sentence) ([]string, error) {
	symbols, err := m.symbolsFor(Counting, sentence)
	if len(symbols) > model.MaxTokens {
		return nil, ErrTooLong
	}
	return symbols, err
}
