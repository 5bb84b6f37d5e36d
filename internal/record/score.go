package record

import (
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

// Score is the record of a sentence's probability.
type Score struct {
	Head
	Accepted bool     `json:"accepted"`
	LogProb  *float64 `json:"logprob"`
	Unknown  []int    `json:"unknown"`

	// These have an entry for each token, and one for the end.
	Surprisal []*float64   `json:"surprisal,omitzero"`
	Entropy   []*float64   `json:"entropy,omitzero"`
	Next      [][]NextWord `json:"next,omitzero"`
}

// NextWord is one way for a sentence to go on.
type NextWord struct {
	Word        *string `json:"word"` // nil for the sentence's end
	Probability float64 `json:"probability"`
}

// NewScore takes the positions of the unknown tokens.
func NewScore(sentence corpus.Sentence, score model.Score, unknown []int) Score {
	return Score{
		Head:     NewHead(sentence, score.Status, score.Reason),
		Accepted: score.Status == model.OK, LogProb: Finite(score.LogProb), Unknown: unknown,
	}
}

// AddSteps leaves nil for what the model ignored, found impossible or never reached.
func (r *Score) AddSteps(steps []model.Step, detail model.Detail) {
	places := len(r.Tokens) + 1
	r.Surprisal = make([]*float64, places)
	if detail.Entropy {
		r.Entropy = make([]*float64, places)
	}
	if detail.Next > 0 {
		r.Next = make([][]NextWord, places)
	}
	for i, step := range steps {
		if step.Ignored {
			continue
		}
		// Rounding can leave a certain word just below zero.
		r.Surprisal[i] = Finite(max(step.Surprisal, 0))
		if r.Entropy != nil {
			r.Entropy[i] = new(max(step.Entropy, 0))
		}
		for _, next := range step.Next {
			word := NextWord{Probability: next.Probability}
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
