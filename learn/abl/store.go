package abl

import (
	"errors"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// stored describes two arrays. "text" has each sentence's tokens as indices into
// Forms, then endOfSentence. "hypotheses" has a row of start, end and type for each.
type stored struct {
	Forms      []string `json:"forms"`
	Text       int      `json:"text"`
	Hypotheses int      `json:"hypotheses"`
}

const documentName, endOfSentence = "abl", -1

// maxExact is where an array's numbers stop being exact.
const maxExact = 1 << 24

// Store saves the grammar, and what Extend needs.
func (m *Model) Store(into model.Archive) error {
	return errors.Join(m.Model.Store(into), m.storeAlignment(into))
}

func (m *Model) storeAlignment(into model.Archive) error {
	text := make([]float32, 0, m.text.Tokens()+m.text.Len())
	for i := range m.text.Len() {
		for _, form := range m.text.Sentence(i) {
			text = append(text, float32(form))
		}
		text = append(text, endOfSentence)
	}
	count, largest := 0, len(m.text.Forms())
	for _, hypotheses := range m.hypotheses {
		count += len(hypotheses)
	}
	rows := make([]float32, 0, 3*count)
	for _, hypotheses := range m.hypotheses {
		for _, h := range hypotheses {
			rows, largest = append(rows, float32(h.Start), float32(h.End), float32(h.Type)), max(largest, int(h.Type))
		}
	}
	if largest >= maxExact {
		return errors.New("the model has too many words or types to save")
	}
	into.PutArray("text", text, len(text))
	into.PutArray("hypotheses", rows, count, 3)
	return into.Put(documentName, stored{m.text.Forms(), len(text), count})
}

// Load reads what Store saved.
func Load(from model.Archive) (model.Model, error) {
	s, err := from.Get[stored](documentName)
	if err != nil {
		return nil, err
	}
	m := new(Model)
	if m.Model, err = readable.Open(from); err != nil {
		return nil, err
	}
	if m.text, err = s.readText(from); err != nil {
		return nil, err
	}
	if m.hypotheses, err = s.readHypotheses(from); err != nil {
		return nil, err
	}
	return m, nil
}

func isIndex(value float32, limit int) bool {
	return value >= 0 && value < float32(limit) && float64(value) == math.Trunc(float64(value))
}

func (s stored) readText(from model.Archive) (*lexicon.Text, error) {
	values, err := from.GetArray("text", s.Text)
	if err != nil {
		return nil, err
	}
	text := new(lexicon.Text)
	var tokens []string
	for _, value := range values {
		switch {
		case isIndex(value, len(s.Forms)):
			tokens = append(tokens, s.Forms[int(value)])
		case value == endOfSentence && len(tokens) > 0:
			text.Add(tokens, nil)
			tokens = tokens[:0]
		default:
			return nil, errors.New("the text has an empty sentence or an unlisted word")
		}
	}
	return text, nil
}

func (s stored) readHypotheses(from model.Archive) (bySentence [][]Hypothesis, err error) {
	rows, err := from.GetArray("hypotheses", s.Hypotheses, 3)
	if err != nil {
		return nil, err
	}
	all := make([]Hypothesis, 0, s.Hypotheses)
	lastWithSpan := make([]int, spanCount(model.MaxTokens)) // counting sentences from 1
	first := 0
	for row := range slices.Chunk(rows, 3) {
		h := Hypothesis{int16(row[0]), int16(row[1]), int32(row[2])}
		if h.Type == StartType {
			first, bySentence = len(all), append(bySentence, nil)
		}
		all = append(all, h)
		if !isIndex(row[1], model.MaxTokens+1) || !isIndex(row[0], int(h.End)) || !isIndex(row[2], s.Hypotheses) ||
			len(bySentence) == 0 || all[first].Start != 0 || h.End > all[first].End || lastWithSpan[spanIndex(h.Start, h.End)] == len(bySentence) {
			return nil, errors.New("a hypothesis is repeated, or lies outside its sentence")
		}
		lastWithSpan[spanIndex(h.Start, h.End)], bySentence[len(bySentence)-1] = len(bySentence), slices.Clip(all[first:])
	}
	return bySentence, nil
}
