package treebank

import (
	"cmp"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Normalize prepares a tree for reading rules off: it has no wrapper, traces or
// function tags, and no phrase stands alone over one with the same label.
func Normalize(root *tree.Node) *tree.Node {
	return tree.CollapseRepeats(tree.StripFunctionTags(tree.Unwrap(tree.RemoveTraces(root))))
}

// origin says what a symbol of the grammar is in the treebank's terms.
type origin struct {
	Label  string `json:"label,omitzero"`
	Hidden bool   `json:"hidden,omitzero"` // trees have its children in its place
}

// markovizer counts the rules of trees.
type markovizer struct {
	grammar.Builder
	Markovization

	origins []origin // of each category; all come before the first word
	symbols map[category]int32
}

// category identifies a symbol. Its name cannot, as labels may hold ^, @ and /.
type category struct {
	origin
	ancestors, sisters Context
}

func newMarkovizer(memory Markovization) *markovizer {
	m := &markovizer{Markovization: memory, symbols: map[category]int32{}}
	m.Start = m.symbol(category{Label: "ROOT", Hidden: true})
	return m
}

func (m *markovizer) symbol(c category) int32 {
	symbol, found := m.symbols[c]
	if found {
		return symbol
	}
	name := cmp.Or(c.Label, tree.Placeholder) + c.ancestors.Spell("^")
	if c.Hidden && len(m.origins) > 0 {
		name = "@" + name + c.sisters.Spell("/")
	}
	for symbol = m.Category(name); int(symbol) < len(m.origins); symbol = m.Category(name) {
		name += "_"
	}
	m.symbols[c], m.origins = symbol, append(m.origins, c.origin)
	return symbol
}

// tag is the symbol over a word.
func (m *markovizer) tag(label string) int32 { return m.symbol(category{Label: label}) }

// count adds the rules of a tree, but for those that rewrite a tag as a word.
func (m *markovizer) count(root *tree.Node) {
	m.Add(1, m.Start, m.countBelow(root, []string{"ROOT"}))
}

// countBelow returns the symbol of a node, whose ancestors come nearest first.
func (m *markovizer) countBelow(node *tree.Node, ancestors []string) int32 {
	if node.IsWord() {
		return m.tag(node.Label)
	}
	whole := category{Label: node.Label}
	whole.ancestors, ancestors = m.Descend(node.Label, ancestors)
	top := m.symbol(whole)

	children, labels := make([]int32, len(node.Children)), make([]string, len(node.Children))
	for i, child := range node.Children {
		children[i], labels[i] = m.countBelow(child, ancestors), child.Label
	}
	parent, link := top, whole
	link.Hidden = true
	for done := 1; len(children) > 2 && m.Horizontal != model.WholeRules; done++ {
		link.sisters = m.Sisters(labels[:done])
		rest := m.symbol(link)
		m.Add(1, parent, children[0], rest)
		parent, children = rest, children[1:]
	}
	m.Add(1, parent, children...)
	return top
}
