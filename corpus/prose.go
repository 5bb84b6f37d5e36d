package corpus

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxProseTokens is where running text is cut if no sentence has ended, which
// bounds memory on text without stops.
const MaxProseTokens = 1000

// proseReader finds sentences in running text. It works a chunk at a time, a
// chunk being the text between spaces, and decides with the next one in view.
type proseReader struct {
	words   *wordSplitter
	yield   func(Sentence, *Error) bool
	stopped bool

	tokens    []string // of the sentence so far
	line      int      // where it began
	opening   rune     // its first letter or digit, or 0
	inQuote   bool     // it has an odd number of straight double quotes
	afterStop bool     // it ends in a stop, and perhaps closing marks
}

func readProse(lines *lineSource, words *wordSplitter) sentenceSeq {
	return func(yield func(Sentence, *Error) bool) {
		p := proseReader{words: words, yield: yield}
		page := layout{lines: lines}
		// The last chunk of a line is held while its meaning hangs on the next.
		held, heldLine := "", 0
		for line, ok := lines.next(); ok; line, ok = lines.next() {
			chunk, rest := nextChunk(line)
			if held != "" {
				switch {
				case chunk == "" || !page.continues(line, p.sentenceSoFar(held, heldLine)):
					p.add(held, "", heldLine)
				case isBrokenWord(held, chunk):
					// The hyphen may be the word's own, so it stays.
					p.line, chunk = cmp.Or(p.line, heldLine), held+chunk
				default:
					p.add(held, chunk, heldLine)
				}
			}
			page.advance(line)
			for held = ""; chunk != "" && !p.stopped; {
				next, after := nextChunk(rest)
				if next == "" && !lines.terminal && !p.surelyEnds(chunk, &page) {
					held, heldLine = chunk, lines.number
					break
				}
				p.add(chunk, next, lines.number)
				chunk, rest = next, after
			}
			if p.stopped {
				return
			}
		}
		if held != "" && lines.fault == nil {
			p.add(held, "", heldLine)
		}
	}
}

// nextChunk returns the text up to the next space, or to the end of a sentence
// in a script that puts no space there.
func nextChunk(text string) (chunk, rest string) {
	if text = strings.TrimPrefix(text, " "); text != "" && !isVisibleASCII(text[0]) {
		text = strings.TrimLeftFunc(text, isGap)
	}
	plain := 0
	for plain < len(text) && isVisibleASCII(text[plain]) {
		plain++
	}
	if plain == len(text) || text[plain] == ' ' {
		return text[:plain], text[plain:]
	}
	previous := rune(0)
	for at, r := range text {
		// A no-break space between digits groups thousands.
		if isGap(r) && (!strings.ContainsRune("\u00a0\u202f", r) || !unicode.IsDigit(previous) || !unicode.IsDigit(firstRune(text[at+utf8.RuneLen(r):]))) {
			return text[:at], text[at:]
		}
		if r != '…' && isStop(r) && (isWideMark(r) && r != '．' || isUnspaced(previous)) {
			end := at + runLength(text[at:], func(r rune) bool { return isStop(r) || unicode.In(r, unicode.Pe, unicode.Pf) })
			return text[:end], text[end:]
		}
		previous = r
	}
	return text, ""
}

func isVisibleASCII(c byte) bool { return ' ' < c && c < utf8.RuneSelf }

func isGap(r rune) bool { return r <= ' ' || unicode.IsSpace(r) || r == '\u200b' }

// isWideMark reports whether r is Chinese or Japanese punctuation.
func isWideMark(r rune) bool { return r >= '、' && unicode.IsPunct(r) }

// isBrokenWord reports whether a line break may lie inside a word: after a hyphen,
// or anywhere in a script without spaces.
func isBrokenWord(chunk, next string) bool {
	const longestWord, longestUnspacedRun = 100, 2000 // in bytes
	if isUnspaced(lastRune(chunk)) && isUnspaced(firstRune(next)) {
		return len(chunk) < longestUnspacedRun
	}
	stem, broken := strings.CutSuffix(chunk, "-")
	return broken && len(stem) < longestWord && unicode.IsLetter(lastRune(stem)) && unicode.IsLower(firstRune(next))
}

// surelyEnds reports whether a chunk at the end of a line ends its sentence,
// whatever follows. Such a sentence is not kept waiting for the next line.
func (p *proseReader) surelyEnds(chunk string, page *layout) bool {
	word, plainStop := strings.CutSuffix(chunk, ".")
	if !plainStop || strings.HasSuffix(word, ".") {
		// "Stop!" may go on with "she said".
		return endsInStop(chunk) && !page.hasRunOn
	}
	word = strings.TrimLeftFunc(word, func(r rune) bool { return !isAlphanumeric(r) })
	mayGoOn := p.words.isAbbreviation(word) || isInitial(word) && word != "I"
	return !mayGoOn && (!page.hasRunOn || !numberLabels[word] && !onlyDigits(word))
}

func (p *proseReader) sentenceSoFar(held string, heldLine int) unfinished {
	state := unfinished{last: held, capitalised: unicode.IsUpper(p.opening), wrapped: len(p.tokens) > 0 && p.line < heldLine}
	if p.opening == 0 {
		state.capitalised = unicode.IsUpper(firstRune(firstWord(held)))
	}
	word, dotted := strings.CutSuffix(held, ".")
	state.needsMore = dotted && (titles[word] || isInitial(word) && endsInName(p.tokens))
	return state
}

// add adds a chunk to the sentence, and ends the sentence if next does not
// belong to it. An empty next means that nothing can.
func (p *proseReader) add(chunk, next string, line int) {
	if p.line == 0 {
		p.line = line
	}
	start := len(p.tokens)
	p.tokens = p.words.split(p.tokens, chunk)
	if p.opening == 0 {
		if word := firstWord(chunk); word != "" {
			p.opening = firstRune(word)
		}
	}
	if len(p.tokens) == start+1 && isWordRune(lastRune(chunk)) {
		p.afterStop = false
	} else {
		wasAfterStop := p.afterStop
		p.settleMarks(start, next)
		if text := withoutFootnotes(chunk); text != chunk {
			p.afterStop = text == "" && wasAfterStop || endsInStop(text)
		}
	}
	if next == "" || p.afterStop && p.endsBefore(chunk, next) || len(p.tokens) >= MaxProseTokens {
		p.finish()
	}
}

// settleMarks gives abbreviations among the tokens from start their full stops,
// and notes whether the tokens end in a stop.
func (p *proseReader) settleMarks(start int, next string) {
	fresh := p.tokens[start:]
	p.tokens = p.tokens[:start]
	for i, token := range fresh {
		if token == "." && i > 0 {
			following := next
			if i+1 < len(fresh) && !isCloser(firstRune(fresh[i+1])) {
				following = fresh[i+1]
			}
			last := len(p.tokens) - 1
			if word := p.tokens[last]; p.keepsStop(word, following) {
				p.afterStop = !titles[word] && opensSentence(following)
				if p.words.knows(word) && !p.words.knows(word+".") && !p.words.abbreviations[word] && p.words.knows(".") && !isInitial(word) {
					p.tokens = append(p.tokens, token) // as the model's text has it
				} else {
					p.tokens[last] += "."
				}
				continue
			}
		}
		p.tokens = append(p.tokens, token)
		p.inQuote = p.inQuote != (token == `"`)
		if r := firstRune(token); isStop(r) && !isWordRune(lastRune(token)) {
			p.afterStop = true
		} else if !isCloser(r) || isWordRune(lastRune(token)) {
			p.afterStop = false
		}
	}
}

// keepsStop reports whether the full stop after word, the last token so far,
// is part of it.
func (p *proseReader) keepsStop(word, next string) bool {
	switch {
	case p.words.isAbbreviation(word):
		return true
	case next == "":
		return false
	case isLetterAndStop(word+".") && startsLower(word) && (isLetterAndStop(next) || len(p.tokens) > 1 && isLetterAndStop(p.tokens[len(p.tokens)-2])):
		return true // dotted letters with a space between: z. B., d. h.
	case numberLabels[word]:
		return unicode.IsDigit(firstRune(next))
	case word == "I":
		return len(p.tokens) == 1 || endsInName(p.tokens[:len(p.tokens)-1]) && !opensSentence(next)
	case isInitial(word):
		return !opensSentence(next)
	case onlyDigits(word):
		const longestOrdinal = 3
		return len(word) <= longestOrdinal && (len(p.tokens) == 1 || afterOrdinal[firstWord(next)] || startsLower(next) && unicode.IsUpper(p.opening))
	}
	return false
}

func endsInName(tokens []string) bool {
	return len(tokens) > 0 && unicode.IsUpper(firstRune(tokens[len(tokens)-1]))
}

func opensSentence(chunk string) bool {
	return openers[firstWord(chunk)] && !strings.HasSuffix(chunk, ".")
}

// endsBefore reports whether the stop just read ends the sentence.
func (p *proseReader) endsBefore(chunk, next string) bool {
	first := firstRune(next)
	switch {
	case p.opening == 0 || withoutFootnotes(next) == "":
		return false
	case onlyMarks(next) && (isStop(first) || unicode.In(first, unicode.Pe, unicode.Pf) || next == "''" || next == `"` && p.inQuote):
		return false // French puts a space before »
	case strings.ContainsRune(",;:，、", first):
		return false
	case isCloser(lastRune(chunk)) && unicode.Is(unicode.Hiragana, first):
		return strings.IndexAny(next, "とっ") != 0 // the particles that follow a quotation
	case startsLower(next):
		// In text without capitals, a small letter is no sign of going on.
		return unicode.IsLower(p.opening) && isStop(lastRune(chunk)) && !strings.HasSuffix(chunk, "..")
	}
	return true
}

func (p *proseReader) finish() {
	for tokens := range slices.Chunk(p.tokens, MaxProseTokens) {
		p.stopped = p.stopped || !p.yield(Sentence{Line: p.line, Tokens: slices.Clone(tokens)}, nil)
	}
	p.tokens, p.line, p.opening, p.inQuote, p.afterStop = p.tokens[:0], 0, 0, false, false
}
