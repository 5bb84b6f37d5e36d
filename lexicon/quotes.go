package lexicon

import "slices"

// The double quotes, folded: as treebanks spell them, and as keyboards do.
const (
	openingQuote  = "``"
	closingQuote  = "''"
	straightQuote = `"`
)

// find returns the word that a token is. A double quote that the text lacks is
// taken for the text's own kind, facing as opening says if it is straight.
func (l *Lexicon) find(token string, opening bool) (word int32, found bool) {
	key := l.fold(token)
	if word, found = l.ids[key]; found {
		return word, true
	}
	switch key {
	case openingQuote, closingQuote:
		word, found = l.ids[straightQuote]
	case straightQuote:
		opener, hasOpener := l.ids[openingQuote]
		closer, hasCloser := l.ids[closingQuote]
		if word, found = closer, hasOpener && hasCloser; opening {
			word = opener
		}
	}
	return word, found
}

// quoting follows the straight quotes of a sentence. It never looks ahead, so
// that a word's surprisal depends only on those before it.
type quoting struct {
	open     bool
	previous string
}

// opens reads the next token, and reports whether it begins a quotation. A quote
// after a sentence's last mark ends one that an earlier sentence began.
func (q *quoting) opens(token string) (opening bool) {
	if token == straightQuote {
		opening = !q.open && !slices.Contains([]string{".", "?", "!"}, q.previous)
		q.open = opening
	}
	q.previous = token
	return opening
}
