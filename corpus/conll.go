package corpus

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/tree"
)

// The columns of CoNLL-U.
const (
	idColumn = iota
	formColumn
	lemmaColumn
	uposColumn
	xposColumn
	featsColumn
	headColumn
	relationColumn
	depsColumn
	miscColumn
	columnCount
)

// conllRow is one line of CoNLL-U that is not a comment.
type conllRow [columnCount]string

const unset = "_"

var (
	columnNames = conllRow{"ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"}
	unsetRow    = conllRow{unset, unset, unset, unset, unset, unset, unset, unset, unset, unset}
)

// conllReader reads the lines between blank lines as one sentence.
type conllReader struct {
	xpos    bool
	width   int      // columns in the file's rows, once a good sentence has shown it
	lines   []string // of the sentence in hand
	numbers []int    // their line numbers

	columns   []string // scratch
	wordLines []int    // scratch: the line number of each word
}

func readCoNLL(lines *lineSource, xpos bool) sentenceSeq {
	return func(yield func(Sentence, *Error) bool) {
		c := conllReader{xpos: xpos}
		hasRows, tooLong := false, false
		for more := true; more; {
			var line string
			line, more = lines.next()
			switch {
			case isBlank(line):
				// Comments that stand alone go with the next sentence.
				if hasRows && !tooLong && (more || lines.fault == nil) && !yield(c.sentence()) {
					return
				}
				if hasRows || tooLong {
					c.lines, c.numbers, hasRows, tooLong = c.lines[:0], c.numbers[:0], false, false
				}
			case tooLong:
			case len(c.lines) == MaxTreeNodes:
				tooLong = true
				if !yield(Sentence{}, &Error{Line: c.numbers[0], Problem: fmt.Sprintf("the sentence has more than %d lines", MaxTreeNodes), Cure: "put a blank line after each sentence"}) {
					return
				}
			default:
				c.lines, c.numbers = append(c.lines, line), append(c.numbers, lines.number)
				hasRows = hasRows || !isComment(line)
			}
		}
	}
}

// isComment tells a comment from the word # in a row of three columns.
func isComment(line string) bool {
	return strings.HasPrefix(line, "#") && !isShortRow(splitColumns(nil, line, false))
}

// isShortRow reports whether columns are word, tag, head and perhaps relation.
func isShortRow(columns []string) bool {
	return (len(columns) == 3 || len(columns) == 4) && onlyDigits(columns[2]) && !strings.Contains(columns[1], " ")
}

// splitColumns splits at tabs, into buffer. With orSpaces, a line that has no
// tab is split at spaces.
func splitColumns(buffer []string, line string, orSpaces bool) []string {
	line = strings.TrimRight(line, " \t")
	columns, start := buffer[:0], 0
	for i := range len(line) {
		if line[i] == '\t' {
			columns, start = append(columns, line[start:i]), i+1
		}
	}
	if start == 0 && orSpaces {
		return fields(line)
	}
	return append(columns, line[start:])
}

// commonWidth is the number of columns that most of the rows in hand have, so
// that a bad first row gets the blame for itself.
func (c *conllReader) commonWidth() int {
	votes, best := map[int]int{}, 0
	for _, line := range c.lines {
		if !isComment(line) {
			width := len(splitColumns(c.columns, line, true))
			if votes[width]++; votes[width] > votes[best] || votes[width] == votes[best] && width == columnCount {
				best = width
			}
		}
	}
	return best
}

func (c *conllReader) sentence() (Sentence, *Error) {
	width := c.width
	if width == 0 {
		width = c.commonWidth()
	}
	size := len(c.lines)
	s := Sentence{Line: c.numbers[0], Tokens: make([]string, 0, size), Tags: make([]string, 0, size)}
	arcs := &tree.Dependencies{Heads: make([]int, 0, size), Relations: make([]string, 0, size)}
	if hasIDs(width) {
		s.Rows = slices.Clone(c.lines)
	}
	c.wordLines = c.wordLines[:0]
	for i, line := range c.lines {
		if isComment(line) {
			if key, value, _ := strings.Cut(line[1:], "="); strings.TrimSpace(key) == "sent_id" {
				s.ID = strings.TrimSpace(value)
			}
			continue
		}
		c.columns = splitColumns(c.columns, line, true)
		row, fault := toRow(c.columns, width, len(s.Tokens)+1)
		if fault == nil {
			fault = addRow(&s, arcs, &row, c.xpos && hasIDs(width) && width <= columnCount)
		}
		if fault != nil {
			fault.Line = c.numbers[i]
			return Sentence{}, fault
		}
		if len(c.wordLines) < len(s.Tokens) {
			c.wordLines = append(c.wordLines, c.numbers[i])
		}
		if s.Rows != nil && (width != columnCount || !strings.Contains(line, "\t") || isASCIISpace(line[len(line)-1])) {
			s.Rows[i] = strings.Join(row[:], "\t")
		}
	}
	if len(s.Tokens) == 0 {
		return Sentence{}, &Error{Line: s.Line, Problem: "the sentence has no words, only ranges or empty nodes", Cure: "add its words, or remove it"}
	}
	if slices.ContainsFunc(arcs.Heads, func(head int) bool { return head != noHead }) {
		if fault := checkHeads(arcs, c.wordLines); fault != nil {
			return Sentence{}, fault
		}
		arcs.Relations = nilIfAllEmpty(arcs.Relations)
		s.Dependencies = arcs
	}
	s.Tags = nilIfAllEmpty(s.Tags)
	c.width = width
	return s, nil
}

func hasIDs(width int) bool { return width > relationColumn }

// toRow puts the columns of any layout where CoNLL-U has them. In a layout
// without IDs, the row is that of word number next.
func toRow(columns []string, width, next int) (conllRow, *Error) {
	const conll2009Width = 13 // and one more for each of the sentence's predicates
	row := unsetRow
	switch {
	case width >= conll2009Width && len(columns) >= conll2009Width:
		row = conllRow{columns[0], columns[1], columns[2], columns[4], unset, columns[6], columns[8], columns[10], unset, unset}
	case len(columns) != width:
		return row, &Error{Problem: fmt.Sprintf("the row has %d columns where others have %d", len(columns), width), Cure: "separate columns by one tab, and write _ in an empty one"}
	case width == 3 || width == 4:
		row[idColumn], row[formColumn], row[uposColumn] = strconv.Itoa(next), columns[0], columns[1]
		copy(row[headColumn:], columns[2:])
	case hasIDs(width) && width <= columnCount:
		copy(row[:], columns)
	default:
		return row, &Error{Problem: fmt.Sprintf("the row has %d columns", width), Cure: "give the ten of CoNLL-U, or three: word, tag and head"}
	}
	if empty := slices.Index(row[:], ""); empty >= 0 {
		return row, &Error{Problem: fmt.Sprintf("the %s column is empty", columnNames[empty]), Cure: "write _ for no value"}
	}
	return row, nil
}

// noHead stands for a HEAD of _ while a sentence is being read.
const noHead = -1

// addRow adds the row's word, unless it is a multiword token or an empty node.
func addRow(s *Sentence, arcs *tree.Dependencies, row *conllRow, xpos bool) *Error {
	id, next := row[idColumn], len(s.Tokens)+1
	if !onlyDigits(id) {
		if !isExtraID(id) {
			return &Error{Problem: fmt.Sprintf("%.40q is not an ID", id), Cure: "begin each row with a number, and each comment with #"}
		}
		return nil
	}
	if number, err := strconv.Atoi(id); err != nil || number != next {
		return &Error{Problem: fmt.Sprintf("the ID is %.40s where %d is due", id, next), Cure: "number words from 1, and put a blank line after each sentence"}
	}
	head := noHead
	if text := row[headColumn]; text != unset {
		var err error
		if head, err = strconv.Atoi(text); err != nil || head < 0 {
			return &Error{Problem: fmt.Sprintf("HEAD %.40q is not a word's number", text), Cure: "give the head's number, or 0 for the root"}
		}
	}
	tag := row[uposColumn]
	if tag == unset || xpos {
		tag = row[xposColumn]
	}
	s.Tokens, s.Tags = append(s.Tokens, row[formColumn]), append(s.Tags, emptyIfUnset(tag))
	arcs.Heads, arcs.Relations = append(arcs.Heads, head), append(arcs.Relations, emptyIfUnset(row[relationColumn]))
	return nil
}

// isExtraID reports whether id is that of a multiword token, 3-4, or of an
// empty node, 5.1.
func isExtraID(id string) bool {
	at := strings.IndexAny(id, "-.")
	return at > 0 && onlyDigits(id[:at]) && onlyDigits(id[at+1:])
}

func checkHeads(arcs *tree.Dependencies, wordLines []int) *Error {
	for i, head := range arcs.Heads {
		if head == noHead {
			return &Error{Line: wordLines[i], Problem: "HEAD is _ where other words have one", Cure: "give every word a head, or none"}
		}
		if head > len(arcs.Heads) {
			return &Error{Line: wordLines[i], Problem: fmt.Sprintf("HEAD is %d, but the last word is number %d", head, len(arcs.Heads)), Cure: "give the head's number, or 0 for the root"}
		}
	}
	if cycle := arcs.Cycle(); cycle != nil {
		const mostShown = 10
		var path strings.Builder
		for _, word := range cycle[:min(len(cycle), mostShown)] {
			fmt.Fprintf(&path, "%d -> ", word)
		}
		if len(cycle) > mostShown {
			path.WriteString("... -> ")
		}
		return &Error{Line: wordLines[cycle[0]-1], Problem: fmt.Sprintf("the heads form a cycle, %s%d", &path, cycle[0]), Cure: "every word must lead to a root, whose HEAD is 0"}
	}
	return nil
}

func emptyIfUnset(value string) string {
	if value == unset {
		return ""
	}
	return value
}

func nilIfAllEmpty(values []string) []string {
	if slices.ContainsFunc(values, func(value string) bool { return value != "" }) {
		return values
	}
	return nil
}
