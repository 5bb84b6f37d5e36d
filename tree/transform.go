package tree

import "slices"

// Transforms never change their argument. They share with it the subtrees that
// stay the same, take nil, and return nil when no word is left.

// Unwrap drops a top node that is unlabelled, ROOT, TOP or S1, if it has a
// single child.
func Unwrap(n *Node) *Node {
	for n != nil && len(n.Children) == 1 && (n.Label == "" || n.Label == "ROOT" || n.Label == "TOP" || n.Label == "S1") {
		n = n.Children[0]
	}
	return n
}

// RemoveWords removes the words that unwanted picks, and then every phrase
// left empty. It asks about each word once, from left to right.
func RemoveWords(n *Node, unwanted func(word *Node) bool) *Node {
	return rewrite(n, func(node *Node) *Node {
		if node.IsEmpty() || node.IsWord() && unwanted(node) {
			return nil
		}
		return node
	})
}

// RemoveTraces removes empty elements.
func RemoveTraces(n *Node) *Node { return RemoveWords(n, (*Node).IsTrace) }

// RemovePunctuation removes the words whose tags mark punctuation.
func RemovePunctuation(n *Node) *Node {
	return RemoveWords(n, func(word *Node) bool { return IsPunctuationTag(word.Label) })
}

// StripFunctionTags reduces each phrase's label to its Category. It leaves the
// tags of words alone.
func StripFunctionTags(n *Node) *Node {
	return rewrite(n, func(node *Node) *Node {
		if category := Category(node.Label); category != node.Label && !node.IsWord() {
			return &Node{Label: category, Children: node.Children}
		}
		return node
	})
}

// CollapseUnaries keeps only the top of each chain of phrases over the same
// words.
func CollapseUnaries(n *Node) *Node {
	return rewrite(n, func(node *Node) *Node {
		if len(node.Children) == 1 && !node.Children[0].IsWord() {
			return &Node{Label: node.Label, Children: node.Children[0].Children}
		}
		return node
	})
}

// CollapseRepeats drops each phrase whose only child is a phrase with the same
// label.
func CollapseRepeats(n *Node) *Node {
	return rewrite(n, func(node *Node) *Node {
		if len(node.Children) == 1 && !node.Children[0].IsWord() && node.Children[0].Label == node.Label {
			return node.Children[0]
		}
		return node
	})
}

// MapWords respells each word, from left to right.
func MapWords(n *Node, respell func(word string) string) *Node {
	return rewrite(n, func(node *Node) *Node {
		if !node.IsWord() {
			return node
		}
		return &Node{Label: node.Label, Word: respell(node.Word)}
	})
}

// rewrite replaces each node, children first. A node replaced by nil is
// removed, and so is a phrase that loses all its children.
func rewrite(n *Node, replace func(*Node) *Node) *Node {
	if n == nil {
		return nil
	}
	var children []*Node
	changed := false
	for i, child := range n.Children {
		replacement := rewrite(child, replace)
		if replacement != child && !changed {
			changed, children = true, slices.Clone(n.Children)[:i]
		}
		if changed && replacement != nil {
			children = append(children, replacement)
		}
	}
	if changed {
		if len(children) == 0 {
			return nil
		}
		n = &Node{Label: n.Label, Children: children}
	}
	return replace(n)
}
