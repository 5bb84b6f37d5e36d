// Package yuret is the lexical attraction model of Yuret 1998, "Discovery of Linguistic
// Relations Using Lexical Attraction". Words are linked by their mutual information,
// and the links found in each sentence say which pairs to count.
package yuret

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/model"
)

// Model has a count for each ordered pair of words.
type Model struct {
	*tagging.Tagger
	pairs           *tagging.Pairs
	counts          []int
	asLeft, asRight []float64 // of each word
	total           float64
}

func newModel(tagger *tagging.Tagger) *Model {
	return &Model{Tagger: tagger, pairs: new(tagging.Pairs), asLeft: make([]float64, tagger.Count()), asRight: make([]float64, tagger.Count())}
}

func (m *Model) count(left, right int32, times int) {
	pair := m.pairs.Add(left, right)
	if int(pair) == len(m.counts) {
		m.counts = append(m.counts, 0)
	}
	m.counts[pair] += times
	m.asLeft[left] += float64(times)
	m.asRight[right] += float64(times)
	m.total += float64(times)
}

// withCounts returns a model that has a copy of the counts.
func withCounts(tagger *tagging.Tagger, pairs *tagging.Pairs, counts []int) *Model {
	m := newModel(tagger)
	for pair, times := range counts {
		left, right := pairs.At(int32(pair))
		m.count(left, right, times)
	}
	return m
}

// links weighs each pair by its pointwise mutual information.
func (m *Model) links(l *linker, words []int32) []link {
	return l.link(len(words), func(left, right int) float64 {
		pair, found := m.pairs.Find(words[left], words[right])
		if !found {
			return 0
		}
		return math.Log2(float64(m.counts[pair]) * m.total / (m.asLeft[words[left]] * m.asRight[words[right]]))
	})
}

// Parse keeps every link, and adds the shortest arcs that make them one tree. Links
// have no direction, so the root is simply the last word.
func (m *Model) Parse(tokens []string) model.Parse {
	if len(tokens) > model.MaxTokens {
		return tagging.ParseInPieces(m, tokens)
	}
	s := m.Read(tokens)
	n := len(s.Tags)
	var scores dependency.Scores
	scores.Reset(n)
	for head := range n {
		for dependent := range n {
			scores.SetArc(head, dependent, -math.Abs(float64(head-dependent)))
		}
		scores.Root[head] = math.Inf(-1)
	}
	scores.Root[n-1] = 0
	aboveAllLengths := float64(n * n)
	for _, l := range m.links(new(linker), s.Tags) {
		scores.SetArc(l.left, l.right, aboveAllLengths)
		scores.SetArc(l.right, l.left, aboveAllLengths)
	}
	heads, _ := new(dependency.Chart).Best(&scores, dependency.Fragments{})
	return s.Headed(heads)
}

// Store saves the model.
func (m *Model) Store(into model.Archive) error {
	return cmp.Or(m.Tagger.Store(into), m.pairs.Store(into), into.Put("counts", m.counts))
}

// Load reads what Store saved.
func Load(from model.Archive) (*Model, error) {
	tagger, err := tagging.Load(from)
	if err != nil {
		return nil, err
	}
	pairs, err := tagging.LoadPairs(from, func(_, left, right int32) bool {
		return min(left, right) >= 0 && int(max(left, right)) < tagger.Count()
	})
	if err != nil {
		return nil, err
	}
	counts, err := from.Get[[]int]("counts")
	if err != nil {
		return nil, err
	}
	if len(counts) != pairs.Len() || slices.ContainsFunc(counts, func(count int) bool { return count < 1 }) {
		return nil, errors.New("the counts do not fit the pairs")
	}
	return withCounts(tagger, pairs, counts), nil
}
