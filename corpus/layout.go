package corpus

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	layoutLines  = 64 // how many lines one judgement of the layout rests on, and lasts for
	enoughBreaks = 16

	// The range of widths, in columns, at which people wrap text.
	narrowestWrap = 30
	widestWrap    = 130
)

// layout tells the line breaks of wrapped text from those that end a sentence
// or a heading.
type layout struct {
	lines *lineSource

	previous        string // the last line read
	startsParagraph bool   // the line before that was blank
	hasRunOn        bool   // some sentence has run over a line break

	wrapped  bool
	sure     bool // there were enough line breaks to go by
	width    int
	judgedAt int // line number
}

// unfinished describes a sentence that has reached the end of a line.
type unfinished struct {
	last        string // its last chunk
	capitalised bool
	wrapped     bool // it has already run over a line break
	needsMore   bool // it ends in a title or an initial
}

func (l *layout) advance(line string) {
	l.startsParagraph, l.previous = isBlank(l.previous), line
}

// continues reports whether the sentence may go on in the line just taken.
func (l *layout) continues(line string, sentence unfinished) bool {
	if isListItem(line) || isMarkedHeading(line) || isMarkedHeading(l.previous) {
		return false
	}
	l.judge(line)
	last, lower := lastRune(sentence.last), sentence.capitalised && startsLower(line)
	comma := strings.ContainsRune(",，、", last)
	var goesOn bool
	switch {
	case sentence.needsMore || comma && lower:
		goesOn = true
	case l.wrapped:
		short := columnsOf(l.previous) < l.width*2/3
		setApart := l.startsParagraph || !strings.ContainsFunc(l.previous, unicode.IsLower) && !sentence.wrapped
		goesOn = !short || !setApart || comma || startsLower(line)
	case !l.sure:
		goesOn = comma || isWordRune(last) && (lower || sentence.wrapped)
	}
	l.hasRunOn = l.hasRunOn || goesOn
	return goesOn
}

// judge decides whether the text from here on is wrapped: whether many of its
// lines break off without a stop, and either go on in lower case or are full.
func (l *layout) judge(line string) {
	if l.judgedAt > 0 && l.lines.number < l.judgedAt+layoutLines {
		return
	}
	l.judgedAt = l.lines.number
	sample := append([]string{l.previous, line}, l.lines.peek(layoutLines)...)
	if l.sure && len(sample) < enoughBreaks {
		return
	}
	var widths []int
	hasCapitals, hasStops := false, false
	for _, text := range sample {
		if !isBlank(text) {
			widths = append(widths, columnsOf(text))
		}
		hasCapitals = hasCapitals || unicode.IsUpper(firstRune(firstWord(text)))
		hasStops = hasStops || endsInStop(text) || strings.ContainsRune(text, '。')
	}
	slices.Sort(widths)
	l.width = widths[len(widths)*9/10] // not the widest, which may be one long address
	var breaks, open, runOn, full int
	for i, text := range sample[:len(sample)-1] {
		if isBlank(text) || isBlank(sample[i+1]) {
			continue
		}
		if breaks++; endsInStop(text) {
			continue
		}
		open++
		if hasCapitals && startsLower(sample[i+1]) {
			runOn++
		}
		if l.width >= narrowestWrap && columnsOf(text) >= l.width*3/4 {
			full++
		}
	}
	l.sure = breaks >= enoughBreaks
	l.wrapped = hasStops && l.width <= widestWrap && (3*runOn > open && 5*runOn > breaks || 3*full >= 2*open && 5*full > 2*breaks)
}

// columnsOf is roughly how wide a line is.
func columnsOf(line string) int {
	if len(line) > widestWrap*utf8.UTFMax {
		return widestWrap + 1
	}
	columns := 0
	for _, r := range strings.TrimRightFunc(line, unicode.IsSpace) {
		if columns++; r >= '、' {
			columns++
		}
	}
	return columns
}

func isListItem(line string) bool {
	marker, rest := nextChunk(line)
	if number := strings.TrimRight(marker, ".)"); len(marker) == len(number)+1 && len(number) <= 2 && onlyDigits(number) {
		return unicode.IsUpper(firstRune(firstWord(rest))) && !afterOrdinal[firstWord(rest)] && (len(number) == 1 || !opensSentence(firstWord(rest)))
	}
	return marker == "*" || marker == "•" || marker == "-"
}

// isMarkedHeading knows Markdown headings, and the rules under or between them.
func isMarkedHeading(line string) bool {
	marker, rest := nextChunk(line)
	return marker != "" && strings.Trim(marker, "#") == "" || len(marker) >= 3 && strings.Trim(marker, "-=*_") == "" && isBlank(rest)
}
