// Package grammar holds weighted context-free grammars: their text syntaxes,
// properties, normal forms and sampling.
package grammar

// Grammar is a weighted context-free grammar in its author's own rules. Rules
// may be empty, unary or long, and may mix words with categories.
type Grammar struct {
	File    string // where it was read from, for messages
	Symbols []Symbol
	Rules   []Rule
	Start   int32
}

// Symbol is a word or a category. A word and a category may share a name.
type Symbol struct {
	Name     string
	Terminal bool
}

// Rule rewrites Parent as Children, which index the grammar's Symbols.
type Rule struct {
	Parent   int32
	Children []int32
	Weight   float64
	Line     int // in File, or 0
}
