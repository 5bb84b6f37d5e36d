package treebank

import (
	"cmp"
	"strings"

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

// markovizer counts the rules of trees, after Klein and Manning 2003, "Accurate
// Unlexicalized Parsing". A label takes vertical-1 ancestors. A long rule becomes
// a chain, whose links remember the parent and the last horizontal children:
//
//	A -> B @A/B    @A/B -> C @A/C    @A/C -> D E
type markovizer struct {
	grammar.Builder
	horizontal, vertical int

	origins []origin // of each category; all come before the first word
	symbols map[category]int32
}

// category identifies a symbol. Its name cannot, as labels may hold ^, @ and /.
type category struct {
	origin
	ancestors, sisters string // labels, each after a NUL
}

func newMarkovizer(horizontal, vertical int) *markovizer {
	m := &markovizer{horizontal: horizontal, vertical: vertical, symbols: map[category]int32{}}
	m.Start = m.symbol(category{Label: "ROOT", Hidden: true})
	return m
}

func (m *markovizer) symbol(c category) int32 {
	symbol, found := m.symbols[c]
	if found {
		return symbol
	}
	name := cmp.Or(c.Label, tree.Placeholder) + strings.ReplaceAll(c.ancestors, "\x00", "^")
	if c.Hidden && len(m.origins) > 0 {
		name = "@" + name + strings.ReplaceAll(c.sisters, "\x00", "/")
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
	ancestors = ancestors[:min(len(ancestors), m.vertical-1)]
	whole := category{Label: node.Label, ancestors: key(ancestors)}
	top := m.symbol(whole)

	ancestors = append([]string{node.Label}, ancestors...)
	children, labels := make([]int32, len(node.Children)), make([]string, len(node.Children))
	for i, child := range node.Children {
		children[i], labels[i] = m.countBelow(child, ancestors), child.Label
	}
	parent, link := top, whole
	link.Hidden = true
	for done := 1; len(children) > 2 && m.horizontal != model.WholeRules; done++ {
		link.sisters = key(labels[max(0, done-m.horizontal):done])
		rest := m.symbol(link)
		m.Add(1, parent, children[0], rest)
		parent, children = rest, children[1:]
	}
	m.Add(1, parent, children...)
	return top
}

func key(labels []string) string {
	if len(labels) == 0 {
		return ""
	}
	return "\x00" + strings.Join(labels, "\x00")
}
