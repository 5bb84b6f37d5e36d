package corpus

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isASCIISpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// isWordRune reports whether r can be part of a word: a letter, a digit, an
// accent, or an invisible joiner.
func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return isAlphanumeric(r) || unicode.In(r, unicode.Mark, unicode.Cf)
}

// isUnspaced reports whether r is a letter of a script that puts no spaces
// between words.
func isUnspaced(r rune) bool {
	const firstThai = 0x0e00
	return r >= firstThai && isWordRune(r) && (isKatakana(r) ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}

func isKatakana(r rune) bool { return r == 'ー' || unicode.Is(unicode.Katakana, r) }

func onlyMarks(token string) bool {
	return !strings.ContainsFunc(token, func(r rune) bool { return !unicode.IsPunct(r) && r != '`' })
}

func onlyDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// isStop reports whether r can end a sentence, in any script.
func isStop(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '.' || r == '!' || r == '?'
	}
	return r == '…' || r == '།' || unicode.Is(unicode.Sentence_Terminal, r)
}

// isCloser reports whether r can follow a sentence's stop and still belong to
// it. German closes quotations with the marks that open English ones.
func isCloser(r rune) bool {
	if r < utf8.RuneSelf {
		return strings.ContainsRune(`"')]}_*`, r)
	}
	return r != utf8.RuneError && unicode.In(r, unicode.Pe, unicode.Pf, unicode.Pi, unicode.So)
}

// endsInStop reports whether text ends as a sentence does.
func endsInStop(text string) bool {
	text = withoutFootnotes(strings.TrimSpace(text))
	return isStop(lastRune(strings.TrimRightFunc(text, func(r rune) bool { return isCloser(r) || unicode.IsSpace(r) })))
}

// withoutFootnotes drops marks such as [17] from the end of text.
func withoutFootnotes(text string) string {
	for strings.HasSuffix(text, "]") {
		before, number, found := strings.CutLast(text[:len(text)-1], "[")
		if !found || !onlyDigits(number) {
			break
		}
		text = before
	}
	return text
}

// firstWord is the first run of letters and digits in text.
func firstWord(text string) string {
	const farthest = 256 // keeps repeated questions about one huge chunk cheap
	text = strings.TrimLeftFunc(text[:min(len(text), farthest)], func(r rune) bool { return !isAlphanumeric(r) })
	return text[:runLength(text, isWordRune)]
}

// startsLower reports whether the first word of text is in lower case, which
// mRNA and iPhone are not.
func startsLower(text string) bool {
	word := firstWord(text)
	return unicode.IsLower(firstRune(word)) && !strings.ContainsFunc(word, unicode.IsUpper)
}

// runLength is the number of bytes at the start of text whose runes pass test.
func runLength(text string, test func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, test))
}

// straighten spells apostrophes one way.
func straighten(word string) string { return strings.ReplaceAll(word, "’", "'") }
