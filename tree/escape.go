package tree

import (
	"strings"
	"unicode"
)

var (
	pennEscapes = strings.NewReplacer("-LRB-", "(", "-RRB-", ")", "-LSB-", "[", "-RSB-", "]",
		"-LCB-", "{", "-RCB-", "}", `\/`, "/", `\*`, "*")
	parenthesisEscapes = strings.NewReplacer("-LRB-", "(", "-RRB-", ")")
	parentheses        = strings.NewReplacer("(", "-LRB-", ")", "-RRB-")
)

// Unescape replaces every Penn Treebank escape in word by the character that
// it stands for: -LRB- -RRB- -LSB- -RSB- -LCB- -RCB- \/ and \*.
func Unescape(word string) string {
	if !strings.Contains(word, "B-") && !strings.Contains(word, `\`) {
		return word
	}
	return pennEscapes.Replace(word)
}

// RestoreParentheses undoes just the escapes that Escape makes.
func RestoreParentheses(word string) string {
	if !strings.Contains(word, "RB-") {
		return word
	}
	return parenthesisEscapes.Replace(word)
}

// Escape makes a word or label safe in bracket notation: parentheses become
// -LRB- and -RRB-, and white space becomes an underscore.
func Escape(text string) string {
	if text == "" {
		return "_"
	}
	plain := true
	for i := 0; plain && i < len(text); i++ {
		plain = text[i] > ')' && text[i] <= unicode.MaxASCII
	}
	if plain {
		return text
	}
	if strings.ContainsAny(text, "()") {
		text = parentheses.Replace(text)
	}
	return strings.Map(func(r rune) rune {
		// Readers written in Python also split at the four separator controls.
		if unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f {
			return '_'
		}
		return r
	}, text)
}

// SameWord reports whether two spellings differ only by escapes.
func SameWord(a, b string) bool {
	return a == b || Escape(Unescape(a)) == Escape(Unescape(b))
}
