// Package record holds the JSON records of parse, score and generate, which the
// command line and the web API share.
package record

import (
	"math"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Head is what every record begins with.
type Head struct {
	Line   int          `json:"line"`
	ID     string       `json:"id,omitempty"`
	Status model.Status `json:"status"`
	Reason string       `json:"reason,omitempty"`
	Tokens []string     `json:"tokens"`
}

// NewHead says how a sentence fared.
func NewHead(sentence corpus.Sentence, status model.Status, reason string) Head {
	return Head{Line: sentence.Line, ID: sentence.ID, Status: status, Reason: reason, Tokens: sentence.Tokens}
}

// Finite returns nil, which is JSON's null, for the logarithm of zero.
func Finite(logProb float64) *float64 {
	if math.IsInf(logProb, 0) {
		return nil
	}
	return &logProb
}

// AppendBrackets leaves bare the words that a grammar's rule puts beside
// categories. Other models' words all get a tag, which most tools need.
func AppendBrackets(text []byte, root *tree.Node, m *espalier.Model) []byte {
	return root.AppendBrackets(text, !m.Method().Has(espalier.Listing))
}

// Sample is the record of a generated sentence.
type Sample struct {
	Head
	Tree    *string  `json:"tree"`
	LogProb *float64 `json:"logprob"`
}

// NewSample scores a sentence that the model generated, and parses it if it
// came without a tree.
func NewSample(m *espalier.Model, sentence corpus.Sentence) (Sample, error) {
	sample := Sample{Head: NewHead(sentence, model.OK, "")}
	if m.Method().Has(espalier.Scoring) {
		score, err := m.Score(sentence)
		if err != nil {
			return sample, err
		}
		sample = Sample{Head: NewHead(sentence, score.Status, score.Reason), LogProb: Finite(score.LogProb)}
	}
	if sentence.Tree == nil {
		parse, err := m.Parse(sentence)
		if err != nil {
			return sample, err
		}
		sentence.Tree = parse.Tree
	}
	if sentence.Tree != nil {
		sample.Tree = new(string(AppendBrackets(nil, sentence.Tree, m)))
	}
	return sample, nil
}
