package ccm

import (
	"cmp"
	"errors"
	"slices"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/dmv"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/model"
)

// Model is the counts of the features and, in a product, of the dependency model.
type Model struct {
	tagging.Parser
	features
	heads          []float32 // empty without a dependency model
	counts, totals []float32 // of each feature: from constituents, and from all spans
}

// model leaves out the long yields that occur once. They are most of all yields, will
// hardly be met again, and have nearly the odds of one that is new.
func (l *learner) model(tagger *tagging.Tagger, all []float32) *Model {
	first := headCounts(l.headed, l.tags)
	counts, fixed := all[first:], l.yield(0)
	m := &Model{tags: l.tags, yields: new(tagging.Pairs), heads: slices.Clone(all[:first]), counts: slices.Clone(counts[:fixed]), totals: slices.Clone(l.totals[:fixed])}
	type kept struct{ number, length int32 }
	keptAs := make([]kept, l.yields.Len())
	for number := range int32(len(keptAs)) {
		shorter, tag := l.yields.At(number)
		prefix := kept{number: none}
		if shorter != none {
			prefix = keptAs[shorter]
		}
		keptAs[number].length = prefix.length + 1
		// A yield occurs no more often than its prefix, so that is kept too.
		if feature := l.yield(number); prefix.length < tagging.ShortSentence || l.totals[feature] > 1 {
			keptAs[number].number = m.yields.Add(prefix.number, tag)
			m.counts, m.totals = append(m.counts, counts[feature]), append(m.totals, l.totals[feature])
		}
	}
	return m.over(tagger)
}

// over makes m a parser.
func (m *Model) over(tagger *tagging.Tagger) *Model {
	m.Parser = tagging.Parser{Tagger: tagger, Spans: m.weigh}
	if len(m.heads) > 0 {
		grammar := dmv.NewGrammar(dmv.Layout(m.tags), dmv.Form{}, m.heads)
		m.Arcs = func(s *tagging.Sentence, weights *dependency.Scores) { grammar.Weigh(s.Tags, weights) }
	}
	return m
}

func (m *Model) odds(feature int) float32 { return odds(m.counts[feature], m.totals[feature]) }

func (m *Model) weigh(s *tagging.Sentence, weights *span.Table) {
	resetWeights(weights, len(s.Tags))
	number, known := int32(none), false
	eachInner(len(s.Tags), func(_, start, end int) {
		if end == start+2 {
			number, known = m.yields.Find(none, s.Tags[start])
		}
		if known {
			number, known = m.yields.Find(number, s.Tags[end-1])
		}
		weight := odds(0, 0)
		if known {
			weight = m.odds(m.yield(number))
		}
		weights.From(start)[end] = weight * m.odds(m.context(s.Tags, start, end))
	})
}

// Store saves the model.
func (m *Model) Store(into model.Archive) error {
	fit.StoreCounts(into.Folder("constituents"), m.counts)
	fit.StoreCounts(into.Folder("spans"), m.totals)
	if len(m.heads) > 0 {
		fit.StoreCounts(into.Folder("heads"), m.heads)
	}
	return cmp.Or(m.Tagger.Store(into), m.yields.Store(into), into.Put("headed", len(m.heads) > 0))
}

// Load reads what Store saved.
func Load(from model.Archive) (*Model, error) {
	tagger, err := tagging.LoadFew(from)
	if err != nil {
		return nil, err
	}
	m := &Model{tags: tagger.Count()}
	m.yields, err = tagging.LoadPairs(from, func(number, shorter, tag int32) bool {
		return none <= shorter && shorter < number && 0 <= tag && tag < m.edge()
	})
	if err != nil {
		return nil, err
	}
	var faults [4]error
	var headed bool
	m.counts, faults[0] = fit.LoadCounts(from.Folder("constituents"), m.size())
	m.totals, faults[1] = fit.LoadCounts(from.Folder("spans"), m.size())
	if headed, faults[2] = from.Get[bool]("headed"); headed {
		m.heads, faults[3] = fit.LoadCounts(from.Folder("heads"), headCounts(headed, m.tags))
	}
	if err := errors.Join(faults[:]...); err != nil {
		return nil, err
	}
	return m.over(tagger), nil
}
