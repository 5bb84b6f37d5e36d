package web

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/internal/figure"
	"github.com/espalier-nlp/espalier/internal/record"
	"github.com/espalier-nlp/espalier/model"
)

const (
	treesShown     = 5
	nextWordsShown = 5
)

type inspectRequest struct {
	subject
	Text string `json:"text"`
}

// inspection is all that the page shows of a typed sentence.
type inspection struct {
	record.Parse
	Drawings []drawing     `json:"drawings"` // of each of the parses
	Spans    string        `json:"spans,omitempty"`
	Score    *record.Score `json:"score,omitzero"`
	Others   int           `json:"others"` // sentences after the first, which are left out
}

type drawing struct {
	SVG    string `json:"svg"`
	LaTeX  string `json:"latex"`
	CoNLLU string `json:"conllu,omitempty"` // if the parse has dependencies
}

func inspect(ctx context.Context, reply *reply, m *espalier.Model, request inspectRequest) error {
	sentences, err := input{Text: strings.ReplaceAll(request.Text, "\n", " "), From: string(typedFormat(m))}.sentencesFor(m)
	if err != nil {
		return err
	}
	sentence := sentences[0]
	found := inspection{Others: len(sentences) - 1}
	if m.Method().Has(espalier.Scoring) {
		score, err := scoreOne(m, sentence, model.Detail{Next: nextWordsShown})
		if err != nil {
			return err
		}
		found.Head, found.Score = score.Head, &score
	}
	if m.Method().Has(espalier.Parsing) && ctx.Err() == nil {
		if err := found.addTrees(m, sentence); err != nil {
			return err
		}
	}
	return reply.send(found)
}

// typedFormat spares one line the guessing, which would take "( x )" for a tree.
func typedFormat(m *espalier.Model) corpus.Format {
	switch {
	case m.Manifest().Tags:
		return corpus.Tagged
	case m.ReadOptions().NoProse:
		return corpus.Tokens
	}
	return corpus.Prose
}

func (found *inspection) addTrees(m *espalier.Model, sentence corpus.Sentence) (err error) {
	most, ranks := 1, m.Method().Has(espalier.Ranking)
	if ranks {
		most = treesShown
	}
	var parses []model.Parse
	found.Parse, parses, err = parseOne(m, sentence, most, m.Method().Has(espalier.Counting))
	if err != nil || len(found.Parses) == 0 {
		return err
	}
	var posteriors *span.Table
	if m.Method().Has(espalier.Bracketing) && found.Status == model.OK {
		if posteriors, err = m.Posteriors(sentence); err != nil && !errors.Is(err, espalier.ErrTooLong) {
			return err
		}
	}
	if posteriors != nil {
		found.Spans = draw.SVG(0, figure.Triangle(sentence.Tokens, posteriors, parses[0].Tree))
		if !ranks && parses[0].Dependencies == nil {
			parses = append(parses, m.Rivals(sentence, posteriors, parses[0].Tree, treesShown-1)...)
			found.Parses = record.NewParse(m, sentence, parses).Parses
		}
	}
	for _, parse := range parses {
		pictures := picturesOf(parse, posteriors)
		drawn := drawing{SVG: draw.SVG(0, pictures...), LaTeX: draw.LaTeX(0, pictures...)}
		if sentence.Dependencies = parse.Dependencies; parse.Dependencies != nil {
			if drawn.CoNLLU, err = asCoNLLU(sentence); err != nil {
				return err
			}
		}
		found.Drawings = append(found.Drawings, drawn)
	}
	return nil
}

func asCoNLLU(sentence corpus.Sentence) (string, error) {
	var text strings.Builder
	writer, err := corpus.NewWriter(&text, corpus.WriteOptions{Format: corpus.CoNLLU})
	if err == nil {
		err = errors.Join(writer.Write(sentence), writer.Flush())
	}
	return text.String(), err
}

// mostNodesDrawn is far more than a sentence needs, but empty rules can multiply.
const mostNodesDrawn = 5000

// picturesOf draws the dependencies of a parse, if it has any, and its phrases.
func picturesOf(parse model.Parse, posteriors *span.Table) []draw.Picture {
	if parse.Tree.Size() > mostNodesDrawn {
		return []draw.Picture{draw.Tree{Caption: "This tree is too large to draw."}}
	}
	pictures := []draw.Picture{figure.Tree(parse.Tree, posteriors)}
	if parse.Dependencies != nil {
		return slices.Insert(pictures, 0, draw.Picture(figure.Arcs(parse)))
	}
	return pictures
}
