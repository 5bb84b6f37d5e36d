package lexicon

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The shapes of a rare word. Each names a class; so does an ending, as "-ing".
const (
	shapeOther       = "other"
	shapeNumber      = "number"
	shapeDigits      = "digits"
	shapeCapitals    = "capitals"
	shapeCapitalised = "capitalised"
	shapePunctuation = "punctuation"
)

var shapes = []string{shapeOther, shapeNumber, shapeDigits, shapeCapitals, shapeCapitalised, shapePunctuation}

func shapeOf(spelling string) string {
	first, size := utf8.DecodeRuneInString(spelling)
	hasDigit := strings.ContainsFunc(spelling, unicode.IsDigit)
	switch {
	case hasDigit && !strings.ContainsFunc(spelling, unicode.IsLetter):
		return shapeNumber
	case hasDigit:
		return shapeDigits
	case IsPunctuation(spelling):
		return shapePunctuation
	case !unicode.IsUpper(first):
		return shapeOther
	case size < len(spelling) && !strings.ContainsFunc(spelling, unicode.IsLower):
		return shapeCapitals
	default:
		return shapeCapitalised
	}
}

const longestEnding = 3

// endingsOf names the classes of a word's endings, longest first. An ending
// is never the whole word.
func endingsOf(word string) []string {
	runes := []rune(word)
	var endings []string
	for length := min(longestEnding, len(runes)-1); length > 0; length-- {
		endings = append(endings, "-"+string(runes[len(runes)-length:]))
	}
	return endings
}
