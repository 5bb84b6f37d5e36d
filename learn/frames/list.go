package frames

import (
	"cmp"
	"slices"
	"strings"
)

// Row is one line of a listing.
type Row struct {
	Word    string   `json:"word,omitzero"`
	Words   []string `json:"words,omitzero"` // in place of Word, when summed over words: the commonest
	Left    string   `json:"left"`
	Frame   string   `json:"frame"`
	Count   float64  `json:"count"`
	Example string   `json:"example,omitzero"` // its first use, with the word in square brackets
}

// Listing sums the counts of entries. The zero value is ready.
type Listing struct {
	Nested bool // keep the brackets of each word's chain of phrases

	rows    []Row
	numbers map[[3]string]int
}

// Add counts an entry of a sentence with these tokens, or with none.
func (l *Listing) Add(entry Entry, tokens []string) {
	if l.Nested {
		entry.Frame = entry.Nested()
	}
	if l.numbers == nil {
		l.numbers = map[[3]string]int{}
	}
	number, found := l.numbers[[3]string{entry.Word, entry.Left, entry.Frame}]
	if !found {
		row := Row{Word: strings.Clone(entry.Word), Left: strings.Clone(entry.Left), Frame: entry.Frame, Example: example(tokens, entry.Position)}
		number, l.rows = len(l.rows), append(l.rows, row)
		l.numbers[[3]string{row.Word, row.Left, row.Frame}] = number
	}
	l.rows[number].Count += entry.Count
}

func example(tokens []string, position int) string {
	const reach = 5
	if tokens == nil {
		return ""
	}
	first, end := max(position-reach, 0), min(position+reach+1, len(tokens))
	words := slices.Clone(tokens[first:end])
	words[position-first] = "[" + tokens[position] + "]"
	if first > 0 {
		words[0] = "… " + words[0]
	}
	if end < len(tokens) {
		words = append(words, "…")
	}
	return strings.Join(words, " ")
}

// Entries has a row for each word and frame, commonest first.
func (l *Listing) Entries() []Row { return byFallingCount(slices.Clone(l.rows)) }

// Frames has a row for each frame, commonest first.
func (l *Listing) Frames() []Row {
	const mostWords = 5
	var rows []Row
	numbers := map[[2]string]int{}
	for _, entry := range l.Entries() {
		key := [2]string{entry.Left, entry.Frame}
		number, found := numbers[key]
		if !found {
			number, rows = len(rows), append(rows, Row{Left: entry.Left, Frame: entry.Frame, Example: entry.Example})
			numbers[key] = number
		}
		row := &rows[number]
		if row.Count += entry.Count; len(row.Words) < mostWords {
			row.Words = append(row.Words, entry.Word)
		}
	}
	return byFallingCount(rows)
}

func byFallingCount(rows []Row) []Row {
	slices.SortFunc(rows, func(a, b Row) int {
		if a.Count != b.Count {
			return cmp.Compare(b.Count, a.Count)
		}
		return cmp.Or(strings.Compare(a.Word, b.Word), strings.Compare(a.Left, b.Left), strings.Compare(a.Frame, b.Frame))
	})
	return rows
}
