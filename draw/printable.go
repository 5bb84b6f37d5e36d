package draw

import (
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"golang.org/x/text/unicode/bidi"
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

// keepInPlace ends right-to-left text with a left-to-right mark. Without it, a
// terminal that reorders such text would swap words between their columns.
func keepInPlace(text string) string {
	if strings.ContainsFunc(text, isRightToLeft) {
		return text + "\u200e"
	}
	return text
}

func isRightToLeft(r rune) bool {
	const firstHebrew = 0x590
	if r < firstHebrew {
		return false
	}
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL
}
