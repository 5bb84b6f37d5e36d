package corpus

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A guess rests on this much of the input, however it arrives.
const (
	sampleLines = 200
	sampleBytes = 64 << 10
)

func guessFormat(lines []string, options ReadOptions) Format {
	var sample []string
	for _, line := range lines {
		if !isBlank(line) {
			sample = append(sample, line[:min(len(line), sampleBytes)])
		}
	}
	switch {
	case options.NoProse && options.Known != nil && mostlyKnown(sample, options.Known):
		return Tokens
	case looksLikeCoNLL(sample):
		return CoNLLU
	case looksLikeBrackets(sample):
		return Brackets
	case looksTagged(sample):
		return Tagged
	case options.Annotated:
		return Brackets
	case !options.NoProse && looksLikeProse(sample, newWordSplitter(options)):
		return Prose
	}
	return Tokens
}

// mostlyKnown is true of a grammar's own sentences, even if their words make
// them look like trees or tagged text.
func mostlyKnown(sample []string, known func(word string) bool) bool {
	lead := 0
	for _, line := range sample {
		for _, item := range fields(line) {
			switch {
			case known(item):
				lead++
			case len(item) > 1 && item[0] == '(':
				return false // a label
			default:
				lead--
			}
		}
	}
	return lead > 0
}

// looksLikeCoNLL asks only that most rows be sound, so that a damaged file gets
// its error instead of being read as words.
func looksLikeCoNLL(sample []string) bool {
	rows, sound := 0, 0
	for _, line := range sample {
		if isComment(line) {
			continue
		}
		rows++
		columns, tabbed := splitColumns(nil, line, true), strings.Contains(line, "\t")
		numbered := hasIDs(len(columns)) && (onlyDigits(columns[idColumn]) || isExtraID(columns[idColumn]))
		if tabbed && (numbered || isShortRow(columns)) || numbered && slices.Contains(columns, unset) {
			sound++
		}
	}
	return 2*sound > rows
}

// looksLikeBrackets reports whether the text opens with a tree, after any
// headers, rather than with a remark in parentheses.
func looksLikeBrackets(sample []string) bool {
	var body []string
	for _, line := range sample {
		line = strings.TrimSpace(line)
		if line = strings.TrimSpace(line[headerLength(line):]); line != "" {
			body = append(body, line)
		}
	}
	opening := 0
	for _, line := range body {
		if line[0] == '(' {
			opening++
		}
	}
	if opening == 0 {
		return false
	}
	text := strings.Join(body, "\n")
	if text[0] != '(' {
		// A title above the trees is an error to report, not a reason to take
		// their brackets for words.
		return 2*opening > len(body) && strings.Count(text, "))") >= opening/2+1
	}
	depth, deepest, labels, end := 0, 0, 0, len(text)
	for at := 0; at < end; at++ {
		switch text[at] {
		case '(':
			depth++
			deepest = max(deepest, depth)
			if length := strings.IndexAny(text[at+1:], "() \t\n"); length > 0 && text[at+1+length] != ')' {
				labels++
			}
		case ')':
			if depth--; depth == 0 {
				end = at + 1
			}
		}
	}
	after, _, _ := strings.Cut(text[end:], "\n")
	after = strings.TrimSpace(after)
	switch {
	case after != "" && !strings.ContainsRune("()<#", firstRune(after)):
		return labels > 2 && deepest > 2
	case strings.Trim(text[:end], "() ") == "":
		return strings.HasPrefix(text, "(())") && strings.ContainsFunc(text, unicode.IsLetter) && opening == len(body)
	case deepest == 1:
		label, _ := nextChunk(text[1:end])
		return labels == 1 && opening == len(body) && unicode.IsUpper(firstRune(label)) && !strings.ContainsFunc(label, unicode.IsLower)
	}
	return labels > 0 || deepest > 2 && depth == 0 && unicode.IsUpper(firstRune(firstWord(text)))
}

func looksTagged(sample []string) bool {
	var items, tagged, capitals int
	for _, line := range sample {
		for _, item := range fields(line) {
			if isChunkMark(item) {
				continue
			}
			items++
			word, tag := splitTag(item)
			if tag == "" || unicode.IsDigit(firstRune(tag)) || isAddress(item) || len(word) > 1 && strings.HasSuffix(word, `\`) {
				continue
			}
			tagged++
			if !unicode.IsLower(firstRune(tag)) && (items > 1 || tag == strings.ToUpper(tag) && word != strings.ToUpper(word)) {
				capitals++
			}
		}
	}
	// A few words such as and/or are not yet a tagged text.
	const enoughWithoutCapitals = 4
	return 3*tagged >= 2*items && (capitals > 0 && (tagged > 1 || items == 1) || tagged >= enoughWithoutCapitals)
}

// looksLikeProse weighs the marks that cling to words against those that stand
// alone. Text with neither is already split.
func looksLikeProse(sample []string, words *wordSplitter) bool {
	// Prose has a mark every ten words or so. Split text whose marks were taken
	// out keeps a few, in abbreviations that we do not know.
	const mostWordsPerMark = 50
	var count, clinging, alone, spacedInFrench int
	for _, line := range sample {
		items := fields(line)
		count += len(items)
		for i, item := range items {
			switch {
			case strings.Contains(" , . ( ) -LRB- -RRB- `` '' 。 、 ， 「 」 । ، ", " "+item+" "):
				alone++
			case len(item) == 1 && strings.Contains(`!?;:"`, item):
				spacedInFrench++
			case hasClingingMark(item, items[i+1:], words) || len(items) == 1 && isUnspacedSentence(item, words):
				clinging++
			}
		}
	}
	return 2*clinging > 2*alone+spacedInFrench && clinging*mostWordsPerMark >= count
}

func hasClingingMark(item string, following []string, words *wordSplitter) bool {
	if isASCIIWord(item) || !strings.ContainsFunc(item, isAlphanumeric) || isAddress(item) {
		return false
	}
	if strings.ContainsAny(item, "。、，！？") && strings.ContainsFunc(item, isUnspaced) {
		return true
	}
	body := strings.TrimRightFunc(item, isCloser)
	last := lastRune(body)
	if last != '.' {
		return isStop(last) || strings.ContainsRune(",;:،", last) || strings.ContainsRune(`"“„«`, firstRune(item)) || strings.ContainsRune(`"”»`, lastRune(item))
	}
	word := body[:len(body)-1]
	switch {
	case body != item:
		return true
	case words.isAbbreviation(word) || isInitial(word) && word != "I":
		return false
	case len(following) == 0:
		return true
	}
	const longestAbbreviation = 4
	return startsLower(word) && utf8.RuneCountInString(word) > longestAbbreviation
}

// isUnspacedSentence reports whether a line without spaces is too long to be one
// word of its script, or is not a word to the model.
func isUnspacedSentence(line string, words *wordSplitter) bool {
	const longestWord = 7
	letters := 0
	for _, r := range line {
		if isUnspaced(r) && !isKatakana(r) {
			letters++
		}
	}
	if words.known != nil {
		return letters > 2 && !words.known(line)
	}
	return letters > longestWord
}
