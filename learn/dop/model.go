package dop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/model"
)

// Model is a fragment grammar. It takes the user's tokens, and gives trees in the
// treebank's labels.
type Model struct {
	parser
	stored
	taggingRows []float32

	words    words
	taggings [][]tsg.Tagging  // of each word
	tagRules map[string]int32 // the lexical rule of each tag
	grammar  *tsg.Grammar
	index    *tsg.Index
	guide    *tsg.Guide
	charts   sync.Pool
}

type stored struct {
	Vocabulary *treebank.Vocabulary `json:"vocabulary"`
	Taggings   int                  `json:"taggings"`
	RuleCounts []float64            `json:"rule_counts"`
	Effort     model.Effort         `json:"effort,omitzero"` // how lightly to prune
	treebank.Summary
}

const documentName, taggingsName = "dop", "taggings"

// Load reads a *Model.
func Load(from model.Archive) (model.Model, error) {
	s, err := from.Get[stored](documentName)
	if err != nil {
		return nil, err
	}
	if s.Vocabulary == nil {
		return nil, errors.New("the vocabulary is missing")
	}
	m := &Model{stored: s, words: newWords(s.Vocabulary), tagRules: map[string]int32{}}
	words := len(m.words.spellings)
	if m.grammar, err = tsg.Open(from, words); err != nil {
		return nil, err
	}
	if m.taggingRows, err = from.GetArray(taggingsName, s.Taggings, taggingLength); err != nil {
		return nil, err
	}
	if m.taggings, err = readTaggings(m.taggingRows, m.grammar, words); err != nil {
		return nil, err
	}
	if len(s.RuleCounts) != len(m.grammar.Rules) || slices.ContainsFunc(s.RuleCounts, func(count float64) bool { return count < 1 }) {
		return nil, tsg.ErrDamaged
	}
	for number, rule := range m.grammar.Rules {
		if rule.Lexical() {
			m.tagRules[m.grammar.Symbols[rule.Parent].Label] = int32(number)
		}
	}
	m.index, m.guide = tsg.NewIndex(m.grammar, words), tsg.NewGuide(m.grammar, s.RuleCounts)
	m.parser, m.charts.New = parser{model: m, objective: tsg.MostConstituents}, func() any { return new(charts) }
	return m, nil
}

// Store saves the model.
func (m *Model) Store(into model.Archive) error {
	into.PutArray(taggingsName, m.taggingRows, m.Taggings, taggingLength)
	return errors.Join(m.grammar.Store(into), into.Put(documentName, m.stored))
}

// Knows reports whether the treebank had the token.
func (m *Model) Knows(token string) bool { return m.Vocabulary.Knows(token) }

// Describe presents the treebank, and the fragments with their counts.
func (m *Model) Describe() model.Description {
	description := model.Description{Categories: m.Categories, Growth: m.Growth}
	listed, fact := m.grammar, ""
	if listed.Implicit {
		listed, fact = m.spellOut()
	}
	fragments, total := listed.Describe(m.words.spellings)
	if fact += strconv.Itoa(total); len(fragments) < total {
		fact += fmt.Sprintf(", of which the %d commonest are listed", len(fragments))
	}
	description.Facts, description.Fragments = []model.Fact{{Name: "fragments", Value: fact}}, fragments
	return description
}

// spellOut lists the fragments of Goodman's reduction, with the weights that it gives
// them: all if they are few, else the common ones. The text leads up to their number.
func (m *Model) spellOut() (*tsg.Grammar, string) {
	const few, deepest, rarest = 100_000, 4, 20_000 // the last is a share of all nodes
	b, nodes, occurrences := &bank{Grammar: *m.grammar}, 0.0, 0.0
	for subtree, fragments := range b.fragmentsAt() {
		if b.IsFree(int32(subtree)) && b.Root(int32(subtree)) != tsg.Start {
			nodes, occurrences = nodes+b.Counts[subtree], occurrences+b.Counts[subtree]*fragments
		}
	}
	chosen, kinds := limits{depth: few}, "their kinds"
	if occurrences > few {
		chosen = limits{depth: deepest, count: max(2, int(nodes/rarest))}
	}
	l, err := b.list(context.Background(), chosen)
	for err != nil && chosen.depth > 1 {
		chosen.depth = min(chosen.depth, deepest) - 1
		l, err = b.list(context.Background(), chosen)
	}
	if err != nil {
		return &tsg.Grammar{}, "too many to list: "
	}
	if chosen.count > 0 {
		kinds = fmt.Sprintf("single rules, and kinds up to depth %d with %d or more", chosen.depth, chosen.count)
	}
	weights := l.gather(b.Weights)
	if b.Halving {
		weights = l.halve(weights)
	}
	return l.grammar(weights), fmt.Sprintf("%.6g occurrences; %s: ", occurrences, kinds)
}
