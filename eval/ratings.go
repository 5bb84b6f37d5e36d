package eval

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/espalier-nlp/espalier/corpus"
)

// Ratings gathers the copies of a Sheet that people have filled in.
type Ratings struct {
	keyName string
	codes   []string // in the key's order
	sources map[string]Source
	given   map[string][]float64

	sheets, blank  int
	words, onScale bool // whether any rating was yes or no; any other than 0 or 1
}

// ReadKey reads what [Sheet.Key] wrote. Its errors, and those of Add, are of
// type *corpus.Error.
func ReadKey(key []byte, name string) (*Ratings, error) {
	r := &Ratings{keyName: name, sources: map[string]Source{}, given: map[string][]float64{}}
	err := readColumn(key, name, sourceColumn, func(code, value string) (problem string) {
		source := Source(value)
		if source != Real && source != Generated {
			return fmt.Sprintf("the source is %q, not %s or %s", value, Real, Generated)
		}
		r.codes, r.sources[code] = append(r.codes, code), source
		return ""
	})
	return r, err
}

var answers = map[string]float64{"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}

// Add reads one rater's sheet. A rating is yes or no, which count as 1 and 0, or
// a number on any scale, or blank.
func (r *Ratings) Add(sheet []byte, name string) error {
	r.sheets++
	r.blank += len(r.codes)
	return readColumn(sheet, name, ratingColumn, func(code, value string) (problem string) {
		if r.sources[code] == "" {
			return fmt.Sprintf("%q is not in %s; give the key that was written with this sheet", code, r.keyName)
		}
		if value == "" {
			return ""
		}
		rating, isWord := answers[value]
		if !isWord {
			var err error
			if rating, err = strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64); err != nil || !(math.Abs(rating) <= 1e6) {
				return fmt.Sprintf("the rating is %q; give yes, no or a number, or leave it blank", value)
			}
		}
		r.words, r.onScale = r.words || isWord, r.onScale || rating != 0 && rating != 1
		if r.words && r.onScale {
			return fmt.Sprintf("with the rating %q, yes and no are mixed with numbers on a scale; use one or the other", value)
		}
		r.given[code] = append(r.given[code], rating)
		r.blank--
		return ""
	})
}

// readColumn visits each item's cell in one column, in small letters. It takes a
// table as spreadsheets save it: with any of three delimiters, rows and columns
// added or moved, and in any encoding, since the cells that it needs are ASCII.
func readColumn(table []byte, name, column string, visit func(code, value string) (problem string)) error {
	table, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), table)
	if err != nil {
		return &corpus.Error{File: name, Problem: err.Error()}
	}
	table = bytes.ReplaceAll(bytes.ReplaceAll(table, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	for _, delimiter := range ",;\t" {
		reader := csv.NewReader(bytes.NewReader(table))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = delimiter, -1, true
		if codeAt, valueAt, found := findHeader(reader, column); found {
			return readRows(reader, name, codeAt, valueAt, visit)
		}
	}
	return &corpus.Error{File: name, Problem: fmt.Sprintf("no row names the columns %q and %q", column, itemColumn), Cure: "keep the table's first row, and save it as CSV"}
}

func readRow(reader *csv.Reader) ([]string, error) {
	row, err := reader.Read()
	for i, cell := range row {
		row[i] = strings.ToLower(strings.TrimSpace(cell))
	}
	return row, err
}

func findHeader(reader *csv.Reader, column string) (codeAt, valueAt int, found bool) {
	for {
		row, err := readRow(reader)
		if codeAt, valueAt = slices.Index(row, itemColumn), slices.Index(row, column); err != nil || min(codeAt, valueAt) >= 0 {
			return codeAt, valueAt, err == nil
		}
	}
}

func readRows(reader *csv.Reader, name string, codeAt, valueAt int, visit func(code, value string) (problem string)) error {
	lineOf := map[string]int{}
	for {
		row, err := readRow(reader)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return &corpus.Error{File: name, Problem: err.Error()}
		}
		line, _ := reader.FieldPos(0)
		row = append(row, make([]string, max(codeAt, valueAt)+1)...) // empty cells at the end may be left off
		var problem string
		switch code, value := row[codeAt], row[valueAt]; {
		case code == "" && value == "" || code == itemColumn:
			continue
		case code == "":
			problem = fmt.Sprintf("%q is in a row without an item; remove the row, or restore its item", value)
		case lineOf[code] > 0:
			problem = fmt.Sprintf("%s is on line %d too; give each rater a file of their own", code, lineOf[code])
		default:
			lineOf[code], problem = line, visit(code, value)
		}
		if problem != "" {
			return &corpus.Error{File: name, Line: line, Problem: problem}
		}
	}
}

// Tally is what raters thought of real and of generated sentences.
type Tally struct {
	Sheets    int     `json:"sheets"`
	Blank     int     `json:"blank"` // ratings not given, which do not count
	Real      Opinion `json:"real"`
	Generated Opinion `json:"generated"`
}

// Opinion is the mean over sentences of each one's mean rating: under yes and no,
// the share accepted. Mean is nil without a sentence, and its error without two.
type Opinion struct {
	Sentences     int      `json:"sentences"`
	Ratings       int      `json:"ratings"`
	Mean          *float64 `json:"mean"`
	StandardError *float64 `json:"standard_error"`
}

// Tally sums up the sheets that were added.
func (r *Ratings) Tally() (Tally, error) {
	if len(r.given) == 0 {
		return Tally{}, errors.New("no sentence has a rating; fill the column " + ratingColumn)
	}
	return Tally{r.sheets, r.blank, r.opinionOf(Real), r.opinionOf(Generated)}, nil
}

func (r *Ratings) opinionOf(source Source) (opinion Opinion) {
	var means []float64
	for _, code := range r.codes {
		if given := r.given[code]; r.sources[code] == source && given != nil {
			mean, _ := Spread(given)
			means, opinion.Ratings = append(means, mean), opinion.Ratings+len(given)
		}
	}
	mean, deviation := Spread(means)
	if opinion.Sentences = len(means); len(means) > 0 {
		opinion.Mean = &mean
	}
	if len(means) > 1 {
		opinion.StandardError = new(deviation / math.Sqrt(float64(len(means))))
	}
	return opinion
}

// Spread returns the mean of a sample and its standard deviation, which is 0
// for a single value.
func Spread[T ~float64](values []T) (mean, deviation T) {
	var squares T
	for i, value := range values {
		step := value - mean
		mean += step / T(i+1)
		squares += step * (value - mean)
	}
	return mean, T(math.Sqrt(float64(squares) / float64(max(len(values)-1, 1))))
}
