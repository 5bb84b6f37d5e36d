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
	"github.com/espalier-nlp/espalier/model"
)

type scoreRecord struct {
	record
	Accepted bool     `json:"accepted"`
	LogProb  *float64 `json:"logprob"`
	Unknown  []int    `json:"unknown"`

	// These have an entry for each token, and one for the end.
	Surprisal []*float64   `json:"surprisal,omitzero"`
	Entropy   []*float64   `json:"entropy,omitzero"`
	Next      [][]nextWord `json:"next,omitzero"`
}

type nextWord struct {
	Word        *string `json:"word"` // nil for the sentence's end
	Probability float64 `json:"probability"`
}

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
	r := scoreRecord{
		record:   recordOf(sentence, prediction.Status, prediction.Reason),
		Accepted: prediction.Status == model.OK, LogProb: finite(prediction.LogProb), Unknown: unknown,
	}
	if s.perWord {
		s.addSteps(&r, prediction.Steps)
	}
	switch reply.status = r.Status; {
	case s.format == toJSONL:
		reply.text, err = jsonLine(r)
		return reply, err
	case s.perWord:
		reply.text, err = tsv(r.wordRows(prediction.Steps)...)
	default:
		reply.text, err = tsv(r.row())
	}
	reply.reason = r.Reason
	return reply, err
}

// addSteps leaves nil for what the model ignored, found impossible or never reached.
func (s *scoring) addSteps(r *scoreRecord, steps []model.Step) {
	places := len(r.Tokens) + 1
	r.Surprisal = make([]*float64, places)
	if s.hasEntropy() {
		r.Entropy = make([]*float64, places)
	}
	if s.next > 0 {
		r.Next = make([][]nextWord, places)
	}
	for i, step := range steps {
		if step.Ignored {
			continue
		}
		// Rounding can leave a certain word just below zero.
		r.Surprisal[i] = finite(max(step.Surprisal, 0))
		if r.Entropy != nil {
			r.Entropy[i] = new(max(step.Entropy, 0))
		}
		for _, next := range step.Next {
			word := nextWord{Probability: next.Probability}
			if next.Word != "" {
				word.Word = &next.Word
			}
			r.Next[i] = append(r.Next[i], word)
		}
		if r.Surprisal[i] == nil {
			break
		}
	}
}

// row returns the record as a line under scoreHeader.
func (r scoreRecord) row() []string {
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
func (r scoreRecord) wordRows(steps []model.Step) (rows [][]string) {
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
