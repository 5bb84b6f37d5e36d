package frames

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

// CountColumns are those that a table of counts must have.
var CountColumns = []string{"word", "left", "frame", "count"}

// A count below leastCount is taken for zero, and one above MaxCount is refused.
const leastCount, MaxCount = 1e-9, 1e9

// ReadCounts reads a table whose header names the CountColumns, in any order and
// among any others, separated by tabs, commas or semicolons. Lines before the
// header are passed over. Errors are of type *corpus.Error.
func ReadCounts(input io.Reader, name string) ([]model.FrameCount, error) {
	lines, err := corpus.ReadLines(input, name)
	if err != nil {
		return nil, err
	}
	fault := &corpus.Error{
		File: name, Line: 1, Problem: "the table of counts has no header",
		Cure: "begin with a line that names the columns " + strings.Join(CountColumns, ", ") + ", as 'frames list' does",
	}
	for i, line := range lines {
		switch separator, h := readHeader(line); len(h.missing) {
		case 0:
			return readRows(newTableReader(strings.Join(lines[i+1:], "\n"), separator), &h, name, i+1)
		case 1:
			fault.Line, fault.Problem = i+1, fmt.Sprintf("the header has no column %q", h.missing[0])
		}
	}
	return nil, fault
}

func newTableReader(text string, separator rune) *csv.Reader {
	table := csv.NewReader(strings.NewReader(text))
	table.Comma, table.FieldsPerRecord, table.LazyQuotes = separator, -1, true
	return table
}

// header is where a table has each of the CountColumns, and how many it has in all.
type header struct {
	at      [4]int
	width   int
	missing []string
}

// readHeader takes the separator that leaves the fewest columns missing.
func readHeader(line string) (separator rune, best header) {
	best.missing, line = CountColumns, strings.ToLower(line)
	if !strings.Contains(line, "frame") && !strings.Contains(line, "count") {
		return 0, best
	}
	for _, candidate := range "\t,;" {
		names, _ := newTableReader(line, candidate).Read()
		h := header{width: len(names)}
		for i, wanted := range CountColumns {
			if h.at[i] = slices.IndexFunc(names, func(name string) bool { return strings.TrimSpace(name) == wanted }); h.at[i] < 0 {
				h.missing = append(h.missing, wanted)
			}
		}
		if len(h.missing) < len(best.missing) {
			separator, best = candidate, h
		}
	}
	return separator, best
}

func readRows(table *csv.Reader, h *header, name string, linesBefore int) (counts []model.FrameCount, _ error) {
	for {
		cells, err := table.Read()
		if errors.Is(err, io.EOF) {
			return counts, nil
		} else if err != nil {
			return nil, &corpus.Error{File: name, Problem: err.Error(), Err: err}
		}
		if strings.TrimSpace(strings.Join(cells, "")) == "" {
			continue
		}
		count, err := h.row(cells)
		if err != nil {
			line, _ := table.FieldPos(0)
			return nil, &corpus.Error{File: name, Line: linesBefore + line, Problem: err.Error()}
		}
		counts = append(counts, count)
	}
}

func (h *header) row(cells []string) (row model.FrameCount, err error) {
	if slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
		return row, errors.New(`a quotation mark is not closed on its line; write the word " as """"`)
	}
	if len(cells) <= slices.Max(h.at[:]) || len(cells) > h.width && strings.TrimSpace(strings.Join(cells[h.width:], "")) != "" {
		return row, fmt.Errorf("the row has %d columns, and the header %d", len(cells), h.width)
	}
	cell := func(column int) string {
		text := strings.TrimSpace(cells[h.at[column]])
		// Tables guard with an apostrophe what a spreadsheet would take for a formula.
		if unguarded, guarded := strings.CutPrefix(text, "'"); guarded && strings.IndexAny(unguarded, "=+-@") == 0 {
			return unguarded
		}
		return text
	}
	row = model.FrameCount{Word: cell(0), Left: cell(1), Frame: strings.Join(strings.Fields(cell(2)), " ")}
	if row.Count, err = strconv.ParseFloat(cell(3), 64); err != nil {
		return row, fmt.Errorf("the count %q is not a number such as 1200 or 0.25", cell(3))
	}
	return row, checkCount(row)
}

func checkCount(c model.FrameCount) error {
	switch {
	case c.Word == "":
		return fmt.Errorf("the frame %q has no word", c.Frame)
	case len(strings.Fields(c.Left)) != 1:
		return fmt.Errorf("the left side %q is not one label", c.Left)
	case !(0 <= c.Count && c.Count <= MaxCount):
		return fmt.Errorf("the count %v is not between 0 and %v", c.Count, MaxCount)
	}
	return checkFrame(c.Frame)
}

func checkFrame(frame string) error {
	blanks := 0
	for label := range strings.FieldsSeq(frame) {
		if label == Blank {
			blanks++
		}
	}
	if blanks != 1 {
		return fmt.Errorf("the frame %q needs one %s for its head, between spaces as in \"NP _ NP\", and no brackets", frame, Blank)
	}
	return nil
}

// EntryOf spells a count as the extractor's other entries are.
func (x *Extractor) EntryOf(c model.FrameCount) Entry {
	return Entry{Word: x.Spell(c.Word), Left: c.Left, Frame: strings.Join(strings.Fields(c.Frame), " "), Count: c.Count}
}
