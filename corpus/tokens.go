package corpus

import (
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// readLines reads a sentence from each line that is not blank.
func readLines(lines *lineSource, split func(line string) []string) sentenceSeq {
	return func(yield func(Sentence, *Error) bool) {
		for line, ok := lines.next(); ok; line, ok = lines.next() {
			if !isBlank(line) && !yield(Sentence{Line: lines.number, Tokens: split(line)}, nil) {
				return
			}
		}
	}
}

// lineTokens splits a line at its spaces. If it has no plain ones but several
// others, as text from a web page or segmented Chinese may, those part its words.
func lineTokens(line string) []string {
	tokens := fields(line)
	if len(tokens) == 1 && strings.ContainsFunc(line, unicode.IsLetter) {
		if words := strings.Fields(line); len(words) > 2 || len(words) == 2 && strings.Contains(line, "\u3000") {
			return words
		}
	}
	return tokens
}

// fields splits at ASCII white space only: some tokenisers put a no-break space
// inside a number.
func fields(line string) []string {
	result := make([]string, 0, strings.Count(line, " ")+1)
	start := 0
	for i := range len(line) {
		if isASCIISpace(line[i]) {
			if i > start {
				result = append(result, line[start:i])
			}
			start = i + 1
		}
	}
	if start < len(line) {
		result = append(result, line[start:])
	}
	return result
}

// characters splits into what a reader sees as characters, a letter with its
// accents being one. It leaves out white space.
func characters(line string) []string {
	result := make([]string, 0, min(len(line), 256))
	for clusters := graphemes.FromString(line); clusters.Next(); {
		if character := strings.TrimSpace(clusters.Value()); character != "" {
			result = append(result, character)
		}
	}
	return result
}
