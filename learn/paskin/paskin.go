// Package paskin is the model of Paskin 2001, "Grammatical Bigrams". All projective
// trees are alike, and each word is drawn given its head and its side of the head.
package paskin

import (
	"cmp"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/model"
)

// pseudocount is what each head has, on each side, of dependents drawn by their
// frequency alone.
const pseudocount = 1.0

// Model has the expected count of each pair of a place and a word. A place is a side
// of a head, or the root.
type Model struct {
	tagging.Parser
	pairs  *tagging.Pairs
	counts []float32
	shares []float64 // of each word in the text
	totals []float64 // of each place, smoothed
}

func newModel(tagger *tagging.Tagger, pairs *tagging.Pairs, counts []float32) *Model {
	m := &Model{Tagger: tagger, pairs: pairs, counts: counts, shares: tagger.Shares(), totals: make([]float64, rootPlace(tagger)+1)}
	for place := range m.totals {
		m.totals[place] = pseudocount
	}
	for pair, count := range counts {
		place, _ := pairs.At(int32(pair))
		m.totals[place] += float64(count)
	}
	m.Arcs = func(s *tagging.Sentence, weights *dependency.Scores) {
		weigh(len(s.Tags), weights, func(head, dependent int) float64 {
			place, word := placeOf(tagger, s.Tags, head, dependent), s.Tags[dependent]
			if pair, found := pairs.Find(place, word); found {
				return m.probability(place, word, counts[pair])
			}
			return m.probability(place, word, 0)
		})
	}
	return m
}

func rootPlace(tagger *tagging.Tagger) int32 { return 2 * int32(tagger.Count()) }

// placeOf takes a word that is its own head for the root.
func placeOf(tagger *tagging.Tagger, words []int32, head, dependent int) int32 {
	if head == dependent {
		return rootPlace(tagger)
	}
	return 2*words[head] + int32(dependency.SideOf(head, dependent))
}

func (m *Model) probability(place, word int32, count float32) float64 {
	return (float64(count) + pseudocount*m.shares[word]) / m.totals[place]
}

// weigh gives each arc and root a probability, and stops none.
func weigh(words int, weights *dependency.Scores, probability func(head, dependent int) float64) {
	weights.Reset(words)
	weights.Fill(1)
	for head := range words {
		for dependent := range words {
			weights.SetArc(head, dependent, probability(head, dependent))
		}
	}
}

// Store saves the model.
func (m *Model) Store(into model.Archive) error {
	fit.StoreCounts(into, m.counts)
	return cmp.Or(m.Tagger.Store(into), m.pairs.Store(into))
}

// Load reads what Store saved.
func Load(from model.Archive) (*Model, error) {
	tagger, err := tagging.Load(from)
	if err != nil {
		return nil, err
	}
	pairs, err := tagging.LoadPairs(from, func(_, place, word int32) bool {
		return 0 <= place && place <= rootPlace(tagger) && 0 <= word && int(word) < tagger.Count()
	})
	if err != nil {
		return nil, err
	}
	counts, err := fit.LoadCounts(from, pairs.Len())
	if err != nil {
		return nil, err
	}
	return newModel(tagger, pairs, counts), nil
}
