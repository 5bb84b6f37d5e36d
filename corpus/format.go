package corpus

import (
	"fmt"
	"slices"
)

// Format is a way of writing sentences in a file.
type Format string

// The formats.
const (
	Tokens   Format = "tokens"   // a sentence a line, split at spaces
	Prose    Format = "prose"    // running text
	Tagged   Format = "tagged"   // a sentence a line, as word/TAG
	Chars    Format = "chars"    // a sentence a line, each character a token
	Brackets Format = "brackets" // Penn Treebank trees
	CoNLLU   Format = "conllu"   // CoNLL-U; in reading, also CoNLL-X, CoNLL-2009 and three columns
)

// Formats lists every format.
func Formats() []Format { return []Format{Tokens, Prose, Tagged, Chars, Brackets, CoNLLU} }

// ParseFormat returns the format of the given name.
func ParseFormat(name string) (Format, error) {
	if !slices.Contains(Formats(), Format(name)) {
		return "", fmt.Errorf("unknown format %q; use tokens, prose, tagged, chars, brackets or conllu", name)
	}
	return Format(name), nil
}
