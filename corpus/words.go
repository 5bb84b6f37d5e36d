package corpus

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/espalier-nlp/espalier/tree"
)

// maxUnspacedWord is the most characters tried as one known word.
const maxUnspacedWord = 12

// wordSplitter cuts the text between two spaces into tokens. Each token is a
// slice of that text, and nothing is left out.
type wordSplitter struct {
	Splitting
	known         func(string) bool // nil without a model
	abbreviations map[string]bool   // without their full stops
}

func newWordSplitter(options ReadOptions) *wordSplitter {
	w := &wordSplitter{Splitting: *options.Splitting, known: options.Known, abbreviations: map[string]bool{}}
	for _, abbreviation := range w.Abbreviations {
		w.abbreviations[strings.TrimSuffix(abbreviation, ".")] = true
	}
	return w
}

func (w *wordSplitter) knows(word string) bool { return w.known != nil && w.known(word) }

// split appends the tokens of chunk. A full stop after a word is always a token
// here, for the caller to join to an abbreviation.
func (w *wordSplitter) split(tokens []string, chunk string) []string {
	if isASCIIWord(chunk) && chunk != "cannot" {
		return append(tokens, chunk)
	}
	if len(chunk) <= maxCliticRunes*2 && hasApostrophe(chunk) {
		if spelling := strings.ToLower(straighten(chunk)); slices.Contains(w.Suffixes, spelling) || slices.Contains(w.Prefixes, spelling) {
			return append(tokens, chunk)
		}
	}
	for rest := chunk; rest != ""; {
		var length int
		switch first := firstRune(rest); {
		case isUnspaced(first):
			length = runLength(rest, continuesUnspaced)
			tokens = w.splitUnspaced(tokens, rest[:length])
		case isAddress(rest):
			length = len(strings.TrimRight(rest[:runLength(rest, isAddressRune)], ".,;:!?')]"))
			tokens = append(tokens, rest[:length])
		case isWordRune(first) || entityLength(rest) > 0 || isSignedNumber(rest) && (rest == chunk || tokens[len(tokens)-1] == "("):
			length = wordLength(rest)
			tokens = w.splitCompound(tokens, rest[:length])
		default:
			length = markLength(rest)
			tokens = append(tokens, rest[:length])
		}
		rest = rest[length:]
	}
	return tokens
}

func isASCIIWord(text string) bool {
	for i := range len(text) {
		if c := text[i] | 0x20; c < 'a' || c > 'z' {
			return false
		}
	}
	return true
}

func hasApostrophe(word string) bool {
	return strings.Contains(word, "'") || strings.Contains(word, "’")
}

func continuesUnspaced(r rune) bool { return isUnspaced(r) || unicode.IsMark(r) }

func isAddress(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "www.")
}

func isAddressRune(r rune) bool { return r < utf8.RuneSelf && !strings.ContainsRune(`"<>`, r) }

func isSignedNumber(text string) bool {
	return len(text) > 1 && strings.IndexByte("-+.", text[0]) >= 0 && onlyDigits(text[1:2])
}

// entityLength is the length of the HTML entity that begins text, or 0. Text
// taken from the web has them inside words.
func entityLength(text string) int {
	const longest = 10
	if text[0] != '&' {
		return 0
	}
	name, _, found := strings.Cut(text[1:min(len(text), longest)], ";")
	if number, numeric := strings.CutPrefix(name, "#"); found && (numeric && onlyDigits(number) || len(name) > 1 && isASCIIWord(name)) {
		return len(name) + 2
	}
	return 0
}

// wordLength is the length of the word that begins text, with the marks inside
// it: o'clock, x-ray, 3.14, 1,000, 9:30, R&D, EU:n.
func wordLength(text string) int {
	previous := rune(0)
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if entity := entityLength(text[at:]); entity > 0 {
			size = entity
		} else if at > 0 && !isSpacedWordRune(r) {
			if strings.HasPrefix(text[at:], `\/`) {
				r, size = '/', 2
			}
			next := firstRune(text[at+size:])
			inNumber := strings.ContainsRune(",:\u00a0\u202f", r) && unicode.IsDigit(previous) && unicode.IsDigit(next)
			// Finnish and Swedish put a colon before the ending of an acronym or a number.
			beforeEnding := r == ':' && (unicode.IsUpper(previous) || unicode.IsDigit(previous)) && unicode.IsLower(next)
			if !inNumber && !beforeEnding && (!strings.ContainsRune("'’.-‐‑/&_@·״׳", r) || !isSpacedWordRune(next)) {
				return at
			}
		}
		previous, at = r, at+size
	}
	return len(text)
}

func isSpacedWordRune(r rune) bool { return isWordRune(r) && !isUnspaced(r) }

// markLength is the length of the mark that begins text. Some marks are made by
// repeating a character: dashes, ellipses and Penn's quotes.
func markLength(text string) int {
	const escapeLength = len("-LRB-")
	if len(text) >= escapeLength && text[0] == '-' && len(tree.Unescape(text[:escapeLength])) == 1 {
		return escapeLength
	}
	first := firstRune(text)
	if strings.ContainsRune("-.`'*=_#~—―…", first) {
		return runLength(text, func(r rune) bool { return r == first })
	}
	if len(text) == 1 || text[0] < utf8.RuneSelf && text[1] < utf8.RuneSelf {
		return 1
	}
	return characterLength(text)
}

func characterLength(text string) int {
	// Without a bound, a long run of flags or joiners is scanned over and over.
	const longest = 128
	end := min(len(text), longest)
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	clusters := graphemes.FromString(text[:end])
	clusters.Next()
	return len(clusters.Value())
}

// splitCompound parts a word at its hyphens and slashes, if the model's text did.
func (w *wordSplitter) splitCompound(tokens []string, word string) []string {
	start := 0
	if (w.Hyphens || w.Slashes) && strings.ContainsAny(word, "-/") && !w.knows(word) {
		for i := 1; i < len(word); i++ {
			if w.Hyphens && word[i] == '-' || w.Slashes && word[i] == '/' && word[i-1] != '\\' {
				tokens = append(w.splitClitics(tokens, word[start:i]), word[i:i+1])
				start = i + 1
			}
		}
	}
	return w.splitClitics(tokens, word[start:])
}

func (w *wordSplitter) splitClitics(tokens []string, word string) []string {
	// Text that parts "do n't" also parts "can not", unless it shows otherwise.
	if strings.EqualFold(word, "cannot") && slices.Contains(w.Suffixes, "n't") && !w.knows(word) {
		return append(tokens, word[:len("can")], word[len("can"):])
	}
	if !hasApostrophe(word) || w.knows(word) {
		return append(tokens, word)
	}
	// A word has at most two at either end: qu'l'on, shouldn't've.
	const mostClitics = 2
	for range mostClitics {
		if length := cliticLength(word, w.Prefixes, false); length > 0 {
			tokens, word = append(tokens, word[:length]), word[length:]
		}
	}
	end := len(tokens) + 1
	tokens = append(tokens, word)
	for range mostClitics {
		if length := cliticLength(word, w.Suffixes, true); length > 0 {
			tokens = slices.Insert(tokens, end, word[len(word)-length:])
			word = word[:len(word)-length]
		}
	}
	tokens[end-1] = word
	return tokens
}

// cliticLength is the length of the longest of the clitics at one end of word,
// short of the whole word; or 0.
func cliticLength(word string, clitics []string, atEnd bool) int {
	longest, curly := 0, strings.Contains(word, "’")
	for _, clitic := range clitics {
		if curly {
			clitic = strings.Replace(clitic, "'", "’", 1)
		}
		if len(clitic) >= len(word) || len(clitic) <= longest {
			continue
		}
		part := word[:len(clitic)]
		if atEnd {
			part = word[len(word)-len(clitic):]
		}
		if strings.EqualFold(part, clitic) {
			longest = len(clitic)
		}
	}
	return longest
}

// splitUnspaced cuts text without spaces into the longest known words. What is
// not known goes a character at a time, but a run of katakana is one word.
func (w *wordSplitter) splitUnspaced(tokens []string, text string) []string {
	for text != "" {
		length := characterLength(text)
		if w.known != nil {
			for end, count := length, 1; end < len(text) && count < maxUnspacedWord; count++ {
				if end += characterLength(text[end:]); w.known(text[:end]) {
					length = end
				}
			}
		}
		if isKatakana(lastRune(text[:length])) {
			length += runLength(text[length:], isKatakana)
		}
		tokens, text = append(tokens, text[:length]), text[length:]
	}
	return tokens
}
