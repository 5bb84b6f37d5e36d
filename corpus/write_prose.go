package corpus

import (
	"slices"
	"strings"
	"unicode"

	"github.com/espalier-nlp/espalier/tree"
)

// appendProse joins tokens as they would be typed.
func appendProse(text []byte, tokens []string) []byte {
	previous, afterOpener, quoting := "", true, false
	for _, token := range tokens {
		token = tree.Unescape(token)
		first := firstRune(token)
		opens := onlyMarks(token) && (unicode.In(first, unicode.Ps, unicode.Pi) || strings.ContainsRune("`¿¡", first))
		closes := onlyMarks(token) && (isStop(first) || unicode.In(first, unicode.Pe, unicode.Pf) || strings.ContainsRune(",;:%'", first))
		if token == `"` {
			opens, closes, quoting = !quoting, quoting, !quoting
		}
		spelling := strings.ToLower(straighten(token))
		closes = closes || slices.Contains(defaultSuffixes, spelling)
		unspaced := isSetSolid(lastRune(previous)) && (isSetSolid(first) || !isWordRune(first)) || isSetSolid(first) && onlyMarks(previous)
		if !afterOpener && !closes && !unspaced {
			text = append(text, ' ')
		}
		text = append(text, token...)
		previous, afterOpener = token, opens || slices.Contains(defaultPrefixes, spelling)
	}
	return text
}

// isSetSolid reports whether r is written without spaces round it.
func isSetSolid(r rune) bool { return isUnspaced(r) || isWideMark(r) }
