package tree

import (
	"strings"
	"unicode"
)

// TraceTag marks a leaf that stands for no word of the sentence.
const TraceTag = "-NONE-"

// IsTrace reports whether n is an empty element. The word *0* is one under any
// tag, as some treebanks give it the tag of the word it replaces.
func (n *Node) IsTrace() bool {
	return n.IsWord() && (n.Label == TraceTag || n.Word == "*0*" && n.Label != "")
}

// IsPunctuationTag reports whether a tag marks punctuation: any tag without a
// letter, digit or underscore, the Penn and Universal Dependencies tags for
// marks, and EAGLES tags such as Fc and Fpa.
func IsPunctuationTag(tag string) bool {
	switch tag {
	case "":
		return false
	case "-LRB-", "-RRB-", "HYPH", "NFP", "PUNCT":
		return true
	}
	if tag[0] == 'F' && len(tag) >= 2 && len(tag) <= 4 {
		return strings.Trim(tag[1:], "abcdefghijklmnopqrstuvwxyz") == ""
	}
	return !strings.ContainsFunc(tag, func(r rune) bool {
		return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r)
	})
}

// Category is a phrase label without its function tags, indices and
// alternatives: NP for NP-SBJ-1 and NP=2, ADVP for ADVP|PRT.
func Category(label string) string {
	if cut := strings.IndexAny(label, "-=|"); cut > 0 {
		return label[:cut]
	}
	return label
}
