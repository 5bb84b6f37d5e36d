// Package corpus reads and writes sentences, one at a time, in every format
// that espalier knows.
package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/espalier-nlp/espalier/tree"
)

// Sentence is one sentence of a file, with whatever annotation came with it.
// Its strings are slices of larger blocks of the file: clone one to keep it
// without the rest.
type Sentence struct {
	File string
	Line int    // where the sentence begins, from 1
	ID   string // the file's own name for it, if any

	Tokens       []string           // without traces; empty only under ReadOptions.KeepFailures
	Tags         []string           // one for each token ("" if it has none), or nil
	Tree         *tree.Node         // phrase structure over Tokens, or nil
	Dependencies *tree.Dependencies // over Tokens, or nil

	// Source is the tree as the file had it, with its wrapper and traces.
	Source *tree.Node
	// Rows are the sentence's CoNLL-U lines, with comments, multiword tokens
	// and empty nodes. Set them to nil when changing Tokens.
	Rows []string
}

// Check refuses a sentence without tokens, or whose parts do not fit one another.
// A Reader gives no such sentence, unless asked to keep failures.
func (s Sentence) Check() error {
	var problem string
	switch words := len(s.Tokens); {
	case words == 0:
		problem = "the sentence has no tokens"
	case slices.ContainsFunc(s.Tokens, func(token string) bool { return token == "" || !utf8.ValidString(token) }):
		problem = "a token is empty, or is not valid UTF-8"
	case s.Tags != nil && len(s.Tags) != words:
		problem = fmt.Sprintf("the sentence has %d tokens but %d tags", words, len(s.Tags))
	case s.Tree != nil && s.Tree.Len() != words:
		problem = fmt.Sprintf("the sentence has %d tokens but its tree has %d words", words, s.Tree.Len())
	case s.Dependencies != nil && !s.Dependencies.Fits(words):
		problem = "the heads do not form a tree over the sentence's tokens"
	default:
		return nil
	}
	return &Error{File: cmp.Or(s.File, "input"), Line: s.Line, Problem: problem}
}

// WithTree returns the sentence, at the same place in its file, that source is
// the tree of. It has no tokens if source is nil or holds only traces.
func (s Sentence) WithTree(source *tree.Node) Sentence {
	bare := tree.Unwrap(tree.RemoveTraces(source))
	return Sentence{File: s.File, Line: s.Line, ID: s.ID, Tokens: bare.Words(), Tags: bare.Tags(), Tree: bare, Source: source}
}

// WithoutPunctuation returns s without the tokens that their tags mark as
// punctuation or, lacking tags, that hold only marks. None may be left.
func (s Sentence) WithoutPunctuation() Sentence {
	if s.Tree != nil {
		source := s.Source
		if source == nil {
			source = s.Tree
		}
		return s.WithTree(tree.RemoveWords(source, func(word *tree.Node) bool { return isPunctuation(word.Word, word.Label) }))
	}
	keep := make([]bool, len(s.Tokens))
	for i, token := range s.Tokens {
		keep[i] = !isPunctuation(token, s.tag(i))
	}
	if !slices.Contains(keep, false) {
		return s
	}
	s.Tokens, s.Tags, s.Rows = kept(s.Tokens, keep), kept(s.Tags, keep), nil
	if s.Dependencies != nil {
		s.Dependencies = s.Dependencies.Keep(keep)
	}
	return s
}

// inCharacters returns the characters of s, which its tags and trees do not fit.
func (s Sentence) inCharacters() Sentence {
	split := Sentence{File: s.File, Line: s.Line, ID: s.ID}
	for _, token := range s.Tokens {
		split.Tokens = append(split.Tokens, characters(tree.Unescape(token))...)
	}
	return split
}

// tag is the tag of token i, or "".
func (s Sentence) tag(i int) string {
	if s.Tags == nil {
		return ""
	}
	return s.Tags[i]
}

func isPunctuation(token, tag string) bool {
	if tag == "" || tag == tree.Placeholder {
		return onlyMarks(tree.Unescape(token))
	}
	return tree.IsPunctuationTag(tag)
}

func kept(items []string, keep []bool) []string {
	var result []string
	for i, item := range items {
		if keep[i] {
			result = append(result, item)
		}
	}
	return result
}

// FillBlankLines is for the output of parsers that print a blank line when they
// fail. If the sentences stand one to a line and the last is on line count, it
// returns them with an empty sentence for each blank line; else unchanged.
func FillBlankLines(sentences []Sentence, count int) []Sentence {
	if len(sentences) == 0 || len(sentences) >= count || sentences[len(sentences)-1].Line != count {
		return sentences
	}
	filled := make([]Sentence, 0, count)
	for _, sentence := range sentences {
		if sentence.Line <= len(filled) {
			return sentences
		}
		for len(filled)+1 < sentence.Line {
			filled = append(filled, Sentence{File: sentence.File, Line: len(filled) + 1})
		}
		filled = append(filled, sentence)
	}
	return filled
}
