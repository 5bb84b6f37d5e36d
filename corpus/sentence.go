// Package corpus reads and writes sentences, one at a time, in every format
// that espalier knows.
package corpus

import "github.com/espalier-nlp/espalier/tree"

// Sentence is one sentence of a file, with whatever annotation came with it.
type Sentence struct {
	File string
	Line int    // where the sentence begins, from 1
	ID   string // the file's own name for it, if any

	Tokens []string   // never empty; without traces
	Tags   []string   // one for each token, or nil
	Tree   *tree.Node // phrase structure over Tokens, or nil
}
