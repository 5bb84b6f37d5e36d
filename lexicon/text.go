// Package lexicon turns words into integers: it holds a training text
// compactly, folds case, knows punctuation, and gives rare and unknown words
// a class and a probability.
package lexicon

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/tree"
)

// Text is the sentences to learn from, at four bytes a token. The zero value
// is an empty text.
type Text struct {
	// Words, in a text of tags, may hold the same sentences as words.
	Words *Text
	// Tagged says that the tokens are tags.
	Tagged bool

	forms  []string
	counts []int
	ids    map[string]int32

	// Tokens lie in blocks, so that growing never copies them.
	blocks    [][]int32
	sentences []extent
	tokens    int
	brackets  map[int][]tree.Span
}

type extent struct{ block, start, end int32 }

const blockTokens = 1 << 16

// Add appends a sentence. Brackets are phrases that the user vouches for, and
// are nil otherwise.
func (t *Text) Add(tokens []string, brackets []tree.Span) {
	if t.ids == nil {
		t.ids, t.brackets = map[string]int32{}, map[int][]tree.Span{}
	}
	last := len(t.blocks) - 1
	if last < 0 || len(t.blocks[last])+len(tokens) > cap(t.blocks[last]) {
		t.blocks = append(t.blocks, make([]int32, 0, max(blockTokens, len(tokens))))
		last++
	}
	start := len(t.blocks[last])
	for _, token := range tokens {
		id, found := t.ids[token]
		if !found {
			// The token may be a slice of a long line, which must not live on.
			token = strings.Clone(token)
			id = int32(len(t.forms))
			t.ids[token] = id
			t.forms, t.counts = append(t.forms, token), append(t.counts, 0)
		}
		t.counts[id]++
		t.blocks[last] = append(t.blocks[last], id)
	}
	if len(brackets) > 0 {
		t.brackets[len(t.sentences)] = brackets
	}
	t.sentences = append(t.sentences, extent{int32(last), int32(start), int32(start + len(tokens))})
	t.tokens += len(tokens)
}

// Len is the number of sentences.
func (t *Text) Len() int { return len(t.sentences) }

// Tokens is the number of tokens in all sentences.
func (t *Text) Tokens() int { return t.tokens }

// Forms lists the distinct tokens, as spelt, in order of first use. The caller
// must not change the list.
func (t *Text) Forms() []string { return t.forms }

// Uses counts each of the Forms.
func (t *Text) Uses() map[string]int {
	uses := make(map[string]int, len(t.forms))
	for form, spelling := range t.forms {
		uses[spelling] = t.counts[form]
	}
	return uses
}

// Sentence returns sentence i as indices into Forms. The caller must not
// change them.
func (t *Text) Sentence(i int) []int32 {
	at := t.sentences[i]
	return slices.Clip(t.blocks[at.block][at.start:at.end])
}

// Brackets returns the phrases given with sentence i.
func (t *Text) Brackets(i int) []tree.Span { return t.brackets[i] }

// Digest identifies the sentences and their brackets, whatever file they came
// from.
func (t *Text) Digest() string {
	hash := sha256.New()
	var record []byte
	for i := range t.sentences {
		record = binary.AppendUvarint(record[:0], uint64(len(t.Sentence(i))))
		for _, id := range t.Sentence(i) {
			record = append(binary.AppendUvarint(record, uint64(len(t.forms[id]))), t.forms[id]...)
		}
		record = binary.AppendUvarint(record, uint64(len(t.brackets[i])))
		for _, bracket := range t.brackets[i] {
			record = binary.AppendUvarint(binary.AppendUvarint(record, uint64(bracket.Start)), uint64(bracket.End))
		}
		hash.Write(record)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
