package treebank

import (
	"errors"
	"fmt"
	"iter"

	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Model is a treebank's grammar. It takes the user's tokens, and gives trees in
// the treebank's labels.
type Model struct {
	stored
	parser *sparse.Parser
	rough  *sparse.Engine
}

type stored struct {
	Vocabulary *Vocabulary `json:"vocabulary"`
	Own        translation `json:"own"`
	// Rough is for the sentences that Own rejects. It remembers no sisters or
	// ancestors, and as a last resort joins phrases under Top.
	Rough translation `json:"rough"`
	Summary
}

const documentName = "treebank"

// Load reads a *Model that Train made.
func Load(from model.Archive) (model.Model, error) {
	s, err := from.Get[stored](documentName)
	if err != nil {
		return nil, err
	}
	if s.Vocabulary == nil {
		return nil, errors.New("the vocabulary is missing")
	}
	return newModel(s)
}

func newModel(s stored) (model.Model, error) {
	m := &Model{stored: s}
	err := errors.Join(m.Own.prepare(), m.Rough.prepare())
	if err != nil {
		return nil, err
	}
	if m.parser, err = sparse.New(m.Own.Grammar); err != nil {
		return nil, err
	}
	classes := map[string]bool{}
	for class := range m.Vocabulary.Classes {
		classes[class] = true
	}
	m.parser = m.parser.WithVocabulary(sparse.Vocabulary{Look: m.Vocabulary.Terminals, Classes: classes})
	if m.rough, err = sparse.Compile(m.Rough.Grammar); err != nil {
		return nil, err
	}
	return m, nil
}

// Store saves the model.
func (m *Model) Store(into model.Archive) error { return into.Put(documentName, m.stored) }

// Knows reports whether the treebank had the token.
func (m *Model) Knows(token string) bool { return m.Vocabulary.Knows(token) }

// FoldsCase reports whether "The" and "the" are one word.
func (m *Model) FoldsCase() bool {
	return m.Vocabulary.Lexicon != nil && !m.Vocabulary.Lexicon.KeepCase
}

// Grammar returns the Markovised grammar. Among its words are the classes of
// unknown ones, such as <unknown:other:-ing>.
func (m *Model) Grammar() *grammar.Grammar { return m.Own.Grammar }

// RealWords returns the grammar without those classes.
func (m *Model) RealWords() *grammar.Grammar { return m.parser.RealWords() }

// Translate undoes the Markovisation of a tree.
func (m *Model) Translate(root *tree.Node) *tree.Node {
	return m.join(m.Own.restore(nil, root, new(root.Words())))
}

func (m *Model) join(pieces []*tree.Node) *tree.Node {
	if len(pieces) == 1 {
		return pieces[0]
	}
	return &tree.Node{Label: m.Top, Children: pieces}
}

// Describe presents the treebank's own labels and rules, and their growth.
func (m *Model) Describe() model.Description {
	description := model.Description{Categories: m.Categories, Growth: m.Growth}
	if v := m.Vocabulary; v.Lexicon != nil {
		description.Facts = []model.Fact{{Name: "words", Value: fmt.Sprintf("%d, and %d classes of unknown ones", len(v.Lexicon.Words), len(v.Classes))}}
	}
	return description
}

// Parse always returns a tree. It is a fallback if the grammar has none.
func (m *Model) Parse(tokens []string) model.Parse {
	return m.present(m.parser.Parse(tokens), tokens)
}

// Parses yields the grammar's trees, best first, or else one fallback.
func (m *Model) Parses(tokens []string) iter.Seq[model.Parse] {
	return model.Revised(m.parser.Parses(tokens), tokens, m.present)
}

func (m *Model) present(parse model.Parse, tokens []string) model.Parse {
	switch parse.Status {
	case model.OK:
		parse.Tree = m.join(m.Own.restore(nil, parse.Tree, &tokens))
		return parse
	case model.TooLong:
		return ensemble.ParseInPieces(m, tokens, m.Top)
	}
	return model.Parse{Status: model.Fallback, Reason: parse.Reason + "; this tree is from a rougher grammar", Tree: m.roughTree(tokens)}
}

// roughTree is the rough grammar's best tree or, failing that, the fewest of its
// phrases that cover the sentence.
func (m *Model) roughTree(tokens []string) *tree.Node {
	terminals, _ := m.Vocabulary.Terminals(tokens)
	sentence := m.rough.Read(terminals)
	best, err := m.rough.Best(sentence)
	pieces := []*sparse.Derivation{best.Derivation}
	if err != nil {
		pieces, err = m.rough.Cover(sentence, func(category int32) bool { return !m.Rough.Origins[category].Hidden })
	}
	if err != nil {
		return tree.Build(tokens, nil, []tree.Bracket{{Label: m.Top, End: len(tokens)}})
	}
	var nodes []*tree.Node
	for _, piece := range pieces {
		if piece.Symbol < 0 { // a tag that the treebank lacks
			nodes = append(nodes, &tree.Node{Label: tokens[piece.Start], Word: tokens[piece.Start]})
		} else {
			nodes = m.Rough.restore(nodes, m.rough.Tree(piece, terminals), new(tokens[piece.Start:]))
		}
	}
	if nodes[0].IsWord() {
		return &tree.Node{Label: m.Top, Children: nodes}
	}
	return m.join(nodes)
}

// Count is the number of trees that the grammar has for a sentence.
func (m *Model) Count(tokens []string) (model.Count, error) { return m.parser.Count(tokens) }

// Chart is that of the Markovised grammar.
func (m *Model) Chart(tokens []string, kind model.ChartKind) ([]model.ChartEntry, error) {
	return m.parser.Chart(tokens, kind)
}

// Score sums over the grammar's trees, and knows no fallback.
func (m *Model) Score(tokens []string) model.Score { return m.parser.Score(tokens) }

// Predict takes each class of unknown words for one word in an entropy, and
// leaves the classes out of the next words.
func (m *Model) Predict(tokens []string, detail model.Detail) model.Prediction {
	return m.parser.Predict(tokens, detail)
}
