package tree

import "iter"

// Leaves yields the words of n from left to right. A nil tree has none.
func (n *Node) Leaves() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n != nil {
			n.yieldLeaves(yield)
		}
	}
}

func (n *Node) yieldLeaves(yield func(*Node) bool) bool {
	if n.IsWord() {
		return yield(n)
	}
	for _, child := range n.Children {
		if !child.yieldLeaves(yield) {
			return false
		}
	}
	return true
}

// Len is the number of words in n.
func (n *Node) Len() int {
	count := 0
	for range n.Leaves() {
		count++
	}
	return count
}

// Size is the number of nodes in n, words included.
func (n *Node) Size() int {
	if n == nil {
		return 0
	}
	size := 1
	for _, child := range n.Children {
		size += child.Size()
	}
	return size
}

// Words lists the words of n.
func (n *Node) Words() []string {
	words := make([]string, 0, n.Len())
	for leaf := range n.Leaves() {
		words = append(words, leaf.Word)
	}
	return words
}

// Tags lists the tag of each word, or returns nil if no word has one.
func (n *Node) Tags() []string {
	tags := make([]string, 0, n.Len())
	tagged := false
	for leaf := range n.Leaves() {
		tags = append(tags, leaf.Label)
		tagged = tagged || leaf.Label != ""
	}
	if !tagged {
		return nil
	}
	return tags
}

// Brackets lists the phrases of n in preorder, as Build takes them. Tags are
// not phrases, and those without words are left out.
func (n *Node) Brackets() []Bracket {
	var brackets []Bracket
	position := 0
	var visit func(*Node)
	visit = func(node *Node) {
		if node.IsWord() {
			position++
			return
		}
		at := len(brackets)
		brackets = append(brackets, Bracket{Label: node.Label, Start: position})
		for _, child := range node.Children {
			visit(child)
		}
		if brackets[at].End = position; brackets[at].Len() == 0 {
			brackets = brackets[:at]
		}
	}
	if n != nil {
		visit(n)
	}
	return brackets
}
