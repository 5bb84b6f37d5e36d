package record

import (
	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

// Parse is the record of a sentence's trees.
type Parse struct {
	Head
	Parses []Tree     `json:"parses"`
	Count  *string    `json:"count,omitzero"`
	Chart  []ChartRow `json:"chart,omitzero"`
}

// Tree is one analysis.
type Tree struct {
	Tree      string   `json:"tree"`
	LogProb   *float64 `json:"logprob,omitzero"`
	Heads     []int    `json:"heads,omitzero"` // of each token, from 1; 0 for the root
	Segments  []string `json:"segments,omitzero"`
	Fragments []string `json:"fragments,omitzero"`
}

// NewParse records what [espalier.Model.Parses] returned.
func NewParse(m *espalier.Model, sentence corpus.Sentence, parses []model.Parse) Parse {
	result := Parse{Head: NewHead(sentence, parses[0].Status, parses[0].Reason)}
	for _, parse := range parses {
		if parse.Tree == nil {
			continue
		}
		analysis := Tree{Tree: string(AppendBrackets(nil, parse.Tree, m)), Segments: parse.Segments, Fragments: parse.Fragments}
		if parse.Weighted {
			analysis.LogProb = Finite(parse.LogProb)
		}
		if parse.Dependencies != nil {
			analysis.Heads = parse.Dependencies.Heads
		}
		result.Parses = append(result.Parses, analysis)
	}
	return result
}

// ChartRow is one category over one span, with natural logarithms.
type ChartRow struct {
	Start   int      `json:"start"`
	End     int      `json:"end"`
	Label   string   `json:"label"`
	Inside  *float64 `json:"inside"`
	Viterbi *float64 `json:"viterbi"`
}

// NewChart lists the inside and Viterbi probabilities of a sentence.
func NewChart(m *espalier.Model, sentence corpus.Sentence) ([]ChartRow, error) {
	inside, err := m.Chart(sentence, model.Inside)
	if err != nil {
		return nil, err
	}
	viterbi, err := m.Chart(sentence, model.Viterbi)
	best := make(map[ChartRow]*float64, len(viterbi))
	for _, entry := range viterbi {
		best[ChartRow{Start: entry.Start, End: entry.End, Label: entry.Label}] = Finite(entry.LogProb)
	}
	rows := make([]ChartRow, len(inside))
	for i, entry := range inside {
		row := ChartRow{Start: entry.Start, End: entry.End, Label: entry.Label}
		row.Inside, row.Viterbi = Finite(entry.LogProb), best[row]
		rows[i] = row
	}
	return rows, err
}
