package lexicon

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/espalier-nlp/espalier/tree"
)

// IsPunctuation reports whether a token is made of punctuation marks alone.
// The signs % & # @ * are read aloud as words, so they do not count.
func IsPunctuation(token string) bool {
	return token != "" && !strings.ContainsFunc(tree.Unescape(token), func(r rune) bool {
		return r != '`' && (!unicode.IsPunct(r) || strings.ContainsRune("%&#@*％＆＃＠＊", r))
	})
}

// Mark is the part that a token plays in punctuating a sentence.
type Mark struct {
	Punctuation bool
	Joiner      bool // a hyphen or a slash, which binds its neighbours
	// The kind of bracket or quote that the token can open or close, or 0.
	// Languages disagree on which way quotes face, so many can do both.
	Opens, Closes rune
}

// MarkOf is the zero Mark for a token that is not punctuation.
func MarkOf(token string) Mark {
	if !IsPunctuation(token) {
		return Mark{}
	}
	mark := Mark{Punctuation: true}
	token = tree.Unescape(token)
	switch token {
	case "-", "‐", "‑", "/", "・":
		mark.Joiner = true
	case "``", "„":
		mark.Opens = '"'
	case "''", `"`, "“", "”", "«", "»":
		mark.Opens, mark.Closes = '"', '"'
	case "`", "‚":
		mark.Opens = '\''
	case "‘", "‹", "›":
		mark.Opens, mark.Closes = '\'', '\''
	case "'", "’": // also apostrophes, so never trusted to open
		mark.Closes = '\''
	default:
		if r, size := utf8.DecodeRuneInString(token); size < len(token) {
			break
		} else if unicode.Is(unicode.Ps, r) {
			mark.Opens = '('
		} else if unicode.Is(unicode.Pe, r) {
			mark.Closes = '('
		}
	}
	return mark
}

// Gap is what lies between two words.
type Gap uint8

// The kinds of gap.
const (
	Plain    Gap = iota // nothing
	Joint               // a hyphen or a slash alone
	Boundary            // other punctuation, or an edge of the sentence
)

// Layout is a sentence seen as words, with its punctuation in the gaps. The
// zero value is ready for Read.
type Layout struct {
	Words       []int       // the position of each word among the tokens
	WordsBefore []int       // for each token, and for the end, how many words precede it
	Gaps        []Gap       // before each word, and after the last
	Pairs       []tree.Span // matched brackets and quotes, as tokens, marks included

	open []int
}

// Read lays out a sentence, reusing l's memory.
func (l *Layout) Read(tokens []Token) {
	l.Words, l.WordsBefore, l.Pairs, l.open = l.Words[:0], l.WordsBefore[:0], l.Pairs[:0], l.open[:0]
	l.Gaps = append(l.Gaps[:0], Boundary)
	for position, token := range tokens {
		l.WordsBefore = append(l.WordsBefore, len(l.Words))
		gap := &l.Gaps[len(l.Words)]
		switch {
		case !token.Punctuation:
			l.Words, l.Gaps = append(l.Words, position), append(l.Gaps, Plain)
		case token.Joiner && *gap == Plain:
			*gap = Joint
		default:
			*gap = Boundary
			l.match(tokens, position)
		}
	}
	l.WordsBefore = append(l.WordsBefore, len(l.Words))
	l.Gaps[len(l.Words)] = Boundary
}

// match lets a mark close one of the last few that are open, or else open.
func (l *Layout) match(tokens []Token, position int) {
	const strays = 3 // unclosed marks that a pair may hold
	for depth := len(l.open) - 1; depth >= max(0, len(l.open)-1-strays); depth-- {
		if tokens[l.open[depth]].Opens == tokens[position].Closes {
			l.Pairs = append(l.Pairs, tree.Span{Start: l.open[depth], End: position + 1})
			l.open = l.open[:depth]
			return
		}
	}
	if tokens[position].Opens != 0 {
		l.open = append(l.open, position)
	}
}

// WordsOf returns the words that a span of tokens holds.
func (l *Layout) WordsOf(tokens tree.Span) tree.Span {
	return tree.Span{Start: l.WordsBefore[tokens.Start], End: l.WordsBefore[tokens.End]}
}

// TokensOf returns the tokens from the first of some words to the last.
func (l *Layout) TokensOf(words tree.Span) tree.Span {
	return tree.Span{Start: l.Words[words.Start], End: l.Words[words.End-1] + 1}
}

// Place gives each phrase of words its tokens. A mark hangs as high as it can, except
// that a phrase which holds all the words between two brackets or quotes holds
// those marks too, and the root holds everything.
func (l *Layout) Place(phrases []tree.Span) []tree.Span {
	extents := make([]tree.Span, len(phrases))
	for i, words := range phrases {
		extent := l.TokensOf(words)
		for _, pair := range l.Pairs {
			if inner := l.WordsOf(pair); inner.Len() > 0 && words.Start <= inner.Start && inner.End <= words.End {
				extent = tree.Span{Start: min(extent.Start, pair.Start), End: max(extent.End, pair.End)}
			}
		}
		if extents[i] = extent; i == 0 {
			extents[i] = tree.Span{End: len(l.WordsBefore) - 1}
		}
	}
	return extents
}

// Pieces cuts so many tokens into runs of at most limit. A run ends after the
// last punctuation mark in its second half, if there is one.
func Pieces(tokens, limit int, isMark func(position int) bool) iter.Seq[tree.Span] {
	return func(yield func(tree.Span) bool) {
		start := 0
		for tokens-start > limit {
			end := start + limit
			for cut := end; cut > start+limit/2; cut-- {
				if isMark(cut - 1) {
					end = cut
					break
				}
			}
			if !yield(tree.Span{Start: start, End: end}) {
				return
			}
			start = end
		}
		yield(tree.Span{Start: start, End: tokens})
	}
}
