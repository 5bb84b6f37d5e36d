// Package tree holds phrase-structure trees, dependency trees and spans.
package tree

// Node is a phrase or a word. A word has no children, and its Label is its
// tag, which may be empty. A node with a Label alone is a phrase without words,
// such as a grammar's empty rule makes.
type Node struct {
	Label    string
	Word     string
	Children []*Node
}

// IsWord reports whether n is a leaf other than an empty phrase.
func (n *Node) IsWord() bool { return len(n.Children) == 0 && !n.IsEmpty() }

// IsEmpty reports whether n is a phrase with nothing in it.
func (n *Node) IsEmpty() bool { return len(n.Children) == 0 && n.Word == "" && n.Label != "" }
