package adios

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Segmenter is a Model that finds words. Its grammar is S → W S | W, and a rule for
// W that leads to each word, so its best tree needs no chart and takes linear time.
type Segmenter struct {
	*Model
	vocabulary         *vocabulary
	symbols            []int32   // of each word
	parts              [][]int32 // of each pattern, by symbol
	logGoing, logFinal float64   // of the two rules for S
}

func newSegmenter(m *Model) *Segmenter {
	g := m.Grammar()
	s := &Segmenter{Model: m, vocabulary: newVocabulary(), parts: make([][]int32, len(g.Symbols))}
	letters := make([][]int32, len(g.Symbols))
	for symbol := range g.Symbols {
		if g.Symbols[symbol].Terminal {
			letters[symbol] = []int32{int32(symbol)}
		}
	}
	// The rule of a pattern comes before any that uses it.
	for _, rule := range g.Rules {
		var spelling []int32
		for _, child := range rule.Children {
			spelling = append(spelling, letters[child]...)
		}
		switch {
		case rule.Parent == g.Start && len(rule.Children) == 1:
			s.logFinal = math.Log(rule.Weight)
		case rule.Parent == g.Start:
			s.logGoing = math.Log(rule.Weight)
		case letters[rule.Parent] != nil || len(spelling) > longestWord || len(spelling) == 0,
			slices.ContainsFunc(rule.Children, func(child int32) bool { return letters[child] == nil }):
			// Only a file that was changed has such rules.
		case g.Symbols[rule.Parent].Name != wordLabel:
			letters[rule.Parent], s.parts[rule.Parent] = spelling, rule.Children
		case len(rule.Children) == 1 && int(s.vocabulary.add(spelling, -math.Log(rule.Weight)-s.logGoing)) == len(s.symbols):
			s.symbols = append(s.symbols, rule.Children[0])
		}
	}
	return s
}

// Parse cuts a sentence of any length into words. An unknown letter is a word of its
// own. The tree of a sentence too long for a chart has all its words under the root.
func (s *Segmenter) Parse(tokens []string) model.Parse {
	parse, letters := model.Parse{Status: model.OK, Weighted: true}, make([]int32, len(tokens))
	for i, spelling := range s.Spell(tokens) {
		var known bool
		if letters[i], known = s.Engine().Word(spelling); !known {
			letters[i] = -1
		}
	}
	words, cost := s.vocabulary.cut(letters, noWord)
	parse.LogProb = s.logFinal - s.logGoing - cost
	nodes, rest := make([]*tree.Node, len(words)), tokens
	for i, w := range words {
		node := &tree.Node{Word: rest[0]}
		if w != noWord {
			node, rest = s.grow(s.symbols[w], rest)
		} else {
			if parse.Status == model.OK {
				parse = model.Parse{Status: model.Fallback, Reason: fmt.Sprintf("unknown word %q, token %d", rest[0], len(tokens)-len(rest)+1)}
			}
			rest = rest[1:]
		}
		if nodes[i] = node; node.IsWord() {
			node.Label = wordLabel
		} else {
			nodes[i] = &tree.Node{Label: wordLabel, Children: []*tree.Node{node}}
		}
	}
	if len(tokens) > model.MaxTokens {
		return withSegments(model.Parse{Status: model.Fallback, Reason: sparse.ErrTooLong.Error(), Tree: &tree.Node{Label: model.TopLabel, Children: nodes}})
	}
	for _, node := range slices.Backward(nodes) {
		children := []*tree.Node{node}
		if parse.Tree != nil {
			children = append(children, parse.Tree)
		}
		parse.Tree = &tree.Node{Label: model.TopLabel, Children: children}
	}
	return withSegments(parse)
}

// grow builds a symbol's tree over the first tokens, and returns the others.
func (s *Segmenter) grow(symbol int32, tokens []string) (node *tree.Node, rest []string) {
	if s.parts[symbol] == nil {
		return &tree.Node{Word: tokens[0]}, tokens[1:]
	}
	node = &tree.Node{Label: s.Grammar().Symbols[symbol].Name, Children: make([]*tree.Node, len(s.parts[symbol]))}
	for i, part := range s.parts[symbol] {
		node.Children[i], tokens = s.grow(part, tokens)
	}
	return node, tokens
}

// Parses yields the ways to cut a sentence, best first, or else one fallback.
func (s *Segmenter) Parses(tokens []string) iter.Seq[model.Parse] {
	return func(yield func(model.Parse) bool) {
		for parse := range s.Parser.Parses(tokens) {
			if parse.Status != model.OK {
				parse = s.Parse(tokens)
			}
			if !yield(withSegments(parse)) {
				return
			}
		}
	}
}

func withSegments(parse model.Parse) model.Parse {
	var segments []string
	var visit func(*tree.Node)
	visit = func(node *tree.Node) {
		if node.Label != model.TopLabel {
			segments = append(segments, strings.Join(node.Words(), ""))
			return
		}
		for _, child := range node.Children {
			visit(child)
		}
	}
	visit(parse.Tree)
	parse.Segments = segments
	return parse
}

// Describe lists the words found, commonest first, each with its parts.
func (s *Segmenter) Describe() model.Description {
	description, g := s.Model.Describe(), s.Grammar()
	spellings := map[string]string{}
	for symbol, parts := range s.parts {
		if parts != nil {
			spellings[g.Symbols[symbol].Name] = s.spelling(int32(symbol))
		}
	}
	for i, category := range description.Categories {
		examples := make([]string, len(category.Examples))
		for j, example := range category.Examples {
			examples[j] = strings.ReplaceAll(example, " ", "")
		}
		if spelling, found := spellings[category.Label]; found {
			examples = []string{spelling}
		}
		description.Categories[i].Examples = examples
	}
	description.Facts = append(description.Facts, model.Fact{Name: "words", Value: fmt.Sprintf("%d (%s: any of them)", len(s.symbols), wordLabel)})
	return description
}

func (s *Segmenter) spelling(symbol int32) (letters string) {
	if s.parts[symbol] == nil {
		return s.Grammar().Symbols[symbol].Name
	}
	for _, part := range s.parts[symbol] {
		letters += s.spelling(part)
	}
	return letters
}
