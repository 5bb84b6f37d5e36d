package corpus

import (
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/tree"
)

// readTagged reads word/TAG, a sentence a line. Old Penn files, known by their
// chunk marks and rules, spread a sentence over lines: there it runs to a blank
// line, a rule, or a line that ends in a full stop.
func readTagged(lines *lineSource) sentenceSeq {
	return func(yield func(Sentence, *Error) bool) {
		var sentence Sentence
		finish := func() bool {
			done := sentence
			sentence = Sentence{}
			done.Tags = nilIfAllEmpty(done.Tags)
			return len(done.Tokens) == 0 || yield(done, nil)
		}
		chunked := false
		for line, ok := lines.next(); ok; line, ok = lines.next() {
			if len(sentence.Tokens) == 0 {
				sentence.Line = lines.number
			}
			items := fields(line)
			sentence.Tokens, sentence.Tags = slices.Grow(sentence.Tokens, len(items)), slices.Grow(sentence.Tags, len(items))
			lastTag := ""
			for _, item := range items {
				if isChunkMark(item) {
					chunked = true
					continue
				}
				word, tag := splitTag(item)
				if lastTag = tag; tag != tree.TraceTag {
					sentence.Tokens, sentence.Tags = append(sentence.Tokens, word), append(sentence.Tags, tag)
				}
			}
			ends := !chunked || lastTag == "" || lastTag == "." || len(sentence.Tokens) >= MaxProseTokens
			if ends && !finish() {
				return
			}
		}
		finish()
	}
}

func isChunkMark(item string) bool {
	return item == "[" || item == "]" || strings.HasPrefix(item, "====") && strings.Trim(item, "=") == ""
}

// splitTag splits at the last slash. The tag is "" if there is none.
func splitTag(item string) (word, tag string) {
	word, tag, _ = strings.CutLast(item, "/")
	if word == "" || tag == "" {
		return item, ""
	}
	return word, tag
}
