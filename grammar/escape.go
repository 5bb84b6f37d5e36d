package grammar

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Neither syntax has escapes, so a character that one cannot hold is written as
// XML names do it: PRP$ is PRP_x0024_.
var escapeSequence = regexp.MustCompile(`_x[0-9A-F]{4,6}_`)

// escapedNothing stands for no character. It tells apart symbols that would be
// spelt alike, and gives the empty word a spelling.
const escapedNothing = "_x0000_"

// escape rewrites the characters of name that are not allowed at their offset.
func escape(name string, allowed func(offset int, r rune) bool) string {
	var escaped strings.Builder
	for offset, r := range name {
		looksEscaped := r == '_' && beginsLikeEscape(name[offset:])
		if allowed(offset, r) && !looksEscaped && !unicode.IsControl(r) && r != '\ufeff' && r != '\u2028' && r != '\u2029' {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, "_x%04X_", r)
		}
	}
	return escaped.String()
}

// beginsLikeEscape leaves out the closing underscore, which the escape of the
// next character might supply.
func beginsLikeEscape(text string) bool {
	return len(text) >= 6 && text[1] == 'x' && strings.Trim(text[2:6], "0123456789ABCDEF") == ""
}

func unescape(name string) string {
	if !strings.Contains(name, "_x") {
		return name
	}
	return escapeSequence.ReplaceAllStringFunc(name, func(sequence string) string {
		code, err := strconv.ParseInt(sequence[2:len(sequence)-1], 16, 32)
		switch {
		case err != nil || code > unicode.MaxRune:
			return sequence
		case code == 0:
			return ""
		}
		return string(rune(code))
	})
}
