package dmv

import (
	"cmp"
	"errors"
	"slices"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/neural"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/model"
)

// Model is a grammar over tags, with the biases under which it was learned.
type Model struct {
	tagging.Parser
	stored
	counts []float32
	guide  guide
}

type stored struct {
	Form   Form   `json:"form"`
	Biases []bias `json:"biases,omitempty"` // of each tag
	Placed bool   `json:"placed,omitzero"`  // some biases go by a word's neighbours
	Fenced bool   `json:"fenced,omitzero"`  // arcs respect punctuation, and in learning are kept short
	Guided bool   `json:"guided,omitzero"`
}

func (s *stored) weigh(g *Grammar, e tagging.Example, weights *dependency.Scores) {
	if g.Weigh(e.Tags, weights); s.Placed {
		tip(s.Biases, e, weights)
	}
}

func newModel(tagger *tagging.Tagger, contents stored, counts []float32, guide guide) *Model {
	grammar := NewGrammar(Layout(tagger.Count()), contents.Form, counts)
	grammar.favour(contents.Biases)
	m := &Model{stored: contents, counts: counts, guide: guide}
	m.Parser = tagging.Parser{Tagger: tagger, Fenced: contents.Fenced, Arcs: func(s *tagging.Sentence, weights *dependency.Scores) {
		m.weigh(grammar, s.Example, weights)
	}}
	if m.Guided = guide != nil; m.Guided {
		m.Spans, m.Order = m.weighSpans, dependency.Interleaved
	}
	return m
}

const guideFolder = "guide"

// Store saves the model.
func (m *Model) Store(into model.Archive) error {
	fit.StoreCounts(into, m.counts)
	err := cmp.Or(m.Tagger.Store(into), into.Put("dmv", m.stored))
	if m.Guided {
		err = cmp.Or(err, m.guide.Store(into.Folder(guideFolder)))
	}
	return err
}

// Load reads what Store saved.
func Load(from model.Archive) (*Model, error) {
	tagger, err := tagging.LoadFew(from)
	if err != nil {
		return nil, err
	}
	contents, err := from.Get[stored]("dmv")
	if err != nil {
		return nil, err
	}
	if (contents.Placed || len(contents.Biases) > 0) && len(contents.Biases) != tagger.Count() ||
		contents.Form.ByValence < 0 || contents.Form.ByValence > 1 || slices.ContainsFunc(contents.Biases, func(b bias) bool { return !b.valid() }) {
		return nil, errors.New("the grammar's biases are out of range")
	}
	counts, err := fit.LoadCounts(from, Layout(tagger.Count()).Size())
	if err != nil {
		return nil, err
	}
	var g guide
	if contents.Guided {
		loaded, err := neural.Load(from.Folder(guideFolder))
		if err != nil {
			return nil, err
		}
		g = loaded.(guide)
	}
	return newModel(tagger, contents, counts, g), nil
}
