// Package draw makes pictures of trees.
package draw

import (
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// cells measures text the same way in every locale.
var cells = &runewidth.Condition{StrictEmojiNeutral: true}

// Printable replaces the characters that could move a terminal's cursor,
// change its colours or reorder a line with U+FFFD.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Clip makes text printable and, if it takes more than width columns, cuts it
// short with an ellipsis.
func Clip(text string, width int) string {
	return cells.Truncate(Printable(text), width, "…")
}
