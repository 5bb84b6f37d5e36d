// Package tree holds phrase-structure trees, dependency trees and spans.
package tree

// Node is a phrase or a word. A word has no children, and its Label is its
// tag, which may be empty.
type Node struct {
	Label    string
	Word     string
	Children []*Node
}

// IsWord reports whether n is a leaf.
func (n *Node) IsWord() bool { return len(n.Children) == 0 }
