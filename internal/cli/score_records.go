package cli

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/internal/record"
	"github.com/espalier-nlp/espalier/model"
)

const (
	scoreHeader = "line\tid\tstatus\taccepted\tlogprob\tlength\tunknown\tsentence\n"
	endMark     = "</s>"
)

// hasEntropy is false of a mixture, whose parts need not share a vocabulary.
func (s *scoring) hasEntropy() bool { return s.mixing.path == "" }

func (s *scoring) wordHeader() string {
	header := "line\tid\tstatus\tposition\ttoken\tunknown\tsurprisal"
	if s.hasEntropy() {
		header += "\tentropy"
	}
	if s.next > 0 {
		header += "\tnext"
	}
	return header + "\n"
}

func (s *scoring) recordFor(sentence corpus.Sentence, prediction model.Prediction, unknown []int) (reply answer, err error) {
	r := record.NewScore(sentence, prediction.Score, unknown)
	if s.perWord {
		r.AddSteps(prediction.Steps, model.Detail{Entropy: s.hasEntropy(), Next: s.next})
	}
	switch reply.status = r.Status; {
	case s.format == toJSONL:
		reply.text, err = jsonLine(r)
		return reply, err
	case s.perWord:
		reply.text, err = tsv(wordRows(r, prediction.Steps)...)
	default:
		reply.text, err = tsv(scoreRow(r))
	}
	reply.reason = r.Reason
	return reply, err
}

// scoreRow returns the record as a line under scoreHeader.
func scoreRow(r record.Score) []string {
	unknown := make([]string, len(r.Unknown))
	for i, position := range r.Unknown {
		unknown[i] = r.Tokens[position]
	}
	return []string{
		strconv.Itoa(r.Line), textCell(r.ID), string(r.Status), strconv.FormatBool(r.Accepted), numberCell(r.LogProb),
		strconv.Itoa(len(r.Tokens)), textCell(unknown...), textCell(r.Tokens...),
	}
}

// wordRows returns the record as lines under wordHeader.
func wordRows(r record.Score, steps []model.Step) (rows [][]string) {
	for i, token := range append(slices.Clip(r.Tokens), endMark) {
		_, unknown := slices.BinarySearch(r.Unknown, i)
		surprisal := numberCell(r.Surprisal[i])
		if i < len(steps) && math.IsInf(steps[i].Surprisal, 1) && (i == 0 || !math.IsInf(steps[i-1].Surprisal, 1)) {
			surprisal = "inf"
		}
		row := []string{strconv.Itoa(r.Line), textCell(r.ID), string(r.Status), strconv.Itoa(i + 1), textCell(token), strconv.FormatBool(unknown), surprisal}
		if r.Entropy != nil {
			row = append(row, numberCell(r.Entropy[i]))
		}
		if r.Next != nil {
			var items []string
			for _, next := range r.Next[i] {
				items = append(items, *cmp.Or(next.Word, new(endMark)), strconv.FormatFloat(next.Probability, 'g', 4, 64))
			}
			row = append(row, textCell(items...))
		}
		rows = append(rows, row)
	}
	return rows
}

func tsv(rows ...[]string) ([]byte, error) {
	var text bytes.Buffer
	table := csv.NewWriter(&text)
	table.Comma = '\t'
	err := table.WriteAll(rows)
	return text.Bytes(), err
}

func numberCell(number *float64) string {
	if number == nil {
		return ""
	}
	return strconv.FormatFloat(*number, 'f', 6, 64)
}

// textCell joins the user's words into a cell that holds no tab or line break,
// and that a spreadsheet will not run as a formula.
func textCell(words ...string) string {
	cell := draw.Printable(strings.Join(words, " "))
	if strings.IndexAny(cell, "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
