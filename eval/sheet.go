package eval

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/tree"
)

// Source is where a sentence of a Sheet came from.
type Source string

// The sources.
const (
	Real      Source = "real"
	Generated Source = "generated"
)

// Item is one row of a Sheet.
type Item struct {
	Code     string // a digest of the sentence, so that another sheet's key cannot mislead
	Sentence string
	Source   Source
}

// Sheet is real and generated sentences in random order, for people to rate.
type Sheet []Item

// NewSheet takes the first count different generated sentences, and for each the
// real one that is nearest in length. So that nothing but their wording tells them
// apart, all are in small letters, and the real ones lose their punctuation if
// no generated one has any. Tokens are joined by the separator.
func NewSheet(authentic, generated []corpus.Sentence, separator string, count int, seed uint64) (Sheet, error) {
	keepMarks := slices.ContainsFunc(generated, func(s corpus.Sentence) bool { return slices.ContainsFunc(s.Tokens, lexicon.IsPunctuation) })
	type candidate struct {
		text   string
		length int
	}
	seen := map[string]bool{"": true}
	candidatesOf := func(sentences []corpus.Sentence) (candidates []candidate) {
		for _, sentence := range sentences {
			var tokens []string
			for _, token := range sentence.Tokens {
				if token = tree.Unescape(token); keepMarks || !lexicon.IsPunctuation(token) {
					tokens = append(tokens, token)
				}
			}
			if text := strings.ToLower(strings.Join(tokens, separator)); !seen[text] {
				seen[text], candidates = true, append(candidates, candidate{text, len(tokens)})
			}
		}
		return candidates
	}
	unused, made := candidatesOf(authentic), candidatesOf(generated)
	if count = min(count, len(unused), len(made)); count < 1 {
		return nil, errors.New("there is nothing to rate: the model generates no sentence that the text lacks")
	}
	random := rand.New(rand.NewPCG(seed, 1))
	random.Shuffle(len(unused), func(i, j int) { unused[i], unused[j] = unused[j], unused[i] })
	byLength := map[int][]string{}
	for _, c := range unused {
		byLength[c.length] = append(byLength[c.length], c.text)
	}

	var sheet Sheet
	add := func(text string, source Source) {
		// The letters keep a spreadsheet from taking the code for a number.
		sheet = append(sheet, Item{fmt.Sprintf("item-%.6x", sha256.Sum256([]byte(text))), text, source})
	}
	for _, c := range made[:count] {
		length := c.length
		for step := 1; len(byLength[length]) == 0; step++ {
			length += step * (2*(step%2) - 1) // one longer, one shorter, two longer...
		}
		add(c.text, Generated)
		add(byLength[length][0], Real)
		byLength[length] = byLength[length][1:]
	}
	random.Shuffle(len(sheet), func(i, j int) { sheet[i], sheet[j] = sheet[j], sheet[i] })
	return sheet, nil
}

// The columns of a sheet and its key.
const (
	itemColumn   = "item"
	ratingColumn = "rating"
	sourceColumn = "source"
)

// Blank is the CSV file for raters.
func (s Sheet) Blank() []byte { return s.table(ratingColumn, func(Item) Source { return "" }) }

// Key is the CSV file that says which sentences are real.
func (s Sheet) Key() []byte {
	return s.table(sourceColumn, func(item Item) Source { return item.Source })
}

// table sets each sentence in curly quotes, so that no spreadsheet takes it for a
// formula, a number or a date. It comes first and is always a quoted field, which
// keeps it in one cell even where the spreadsheet splits at semicolons. The byte
// order mark tells Excel that the file is UTF-8.
func (s Sheet) table(column string, cell func(Item) Source) []byte {
	text := fmt.Appendf(nil, "\uFEFFsentence,%s,%s\r\n", column, itemColumn)
	for _, item := range s {
		sentence := strings.Join(strings.FieldsFunc(item.Sentence, unicode.IsControl), " ")
		text = fmt.Appendf(text, "\"“%s”\",%s,%s\r\n", strings.ReplaceAll(sentence, `"`, `""`), cell(item), item.Code)
	}
	return text
}
