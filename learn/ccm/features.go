package ccm

import (
	"github.com/espalier-nlp/espalier/learn/tagging"
)

// features numbers what spans emit: first every context, and then the yields that
// the text has.
type features struct {
	tags int
	// A yield is a shorter one, or none, and a tag.
	yields *tagging.Pairs
}

const none = -1

// edge is the tag beyond each end of a sentence.
func (f features) edge() int32 { return int32(f.tags) }

// emptyYield is that of the spans between words. The other yields follow it.
func (f features) emptyYield() int { return (f.tags + 1) * (f.tags + 1) }

func (f features) yield(number int32) int { return f.emptyYield() + 1 + int(number) }

func (f features) size() int { return f.yield(int32(f.yields.Len())) }

// context is the pair of tags around a span.
func (f features) context(tags []int32, start, end int) int {
	before, after := f.edge(), f.edge()
	if start > 0 {
		before = tags[start-1]
	}
	if end < len(tags) {
		after = tags[end]
	}
	return int(before)*(f.tags+1) + int(after)
}

// emission is what a span of two or more words emits. The whole sentence emits
// nothing: in a text of many fragments, it would make every string a constituent.
type emission struct{ yield, context int32 }

// eachInner visits the spans that have an emission, in the order in which examples list them.
func eachInner(words int, visit func(i, start, end int)) {
	i := 0
	for start := range words {
		for end := start + 2; end <= min(words, start+words-1); end++ {
			visit(i, start, end)
			i++
		}
	}
}

// material is the examples as features.
type material struct {
	features
	examples  []tagging.Example
	emissions [][]emission
	totals    []float32 // how often each feature is emitted
	certain   []float32 // and how often by one word, which is always a constituent
}

func newMaterial(tags int, examples []tagging.Example) *material {
	m := &material{tags: tags, yields: new(tagging.Pairs), examples: examples, emissions: make([][]emission, len(examples))}
	m.totals, m.certain = make([]float32, m.size()), make([]float32, m.size())
	for i, e := range examples {
		n := len(e.Tags)
		if n < 2 {
			continue
		}
		m.emissions[i] = make([]emission, 0, n*(n-1)/2-1)
		for start := range n + 1 {
			m.totals[m.emptyYield()]++
			m.totals[m.context(e.Tags, start, start)]++
			number := int32(none)
			for end := start + 1; end <= min(n, start+n-1); end++ {
				if number = m.yields.Add(number, e.Tags[end-1]); m.size() > len(m.totals) {
					m.totals, m.certain = append(m.totals, 0), append(m.certain, 0)
				}
				yield, context := m.yield(number), m.context(e.Tags, start, end)
				m.totals[yield]++
				m.totals[context]++
				if end == start+1 {
					m.certain[yield]++
					m.certain[context]++
				} else {
					m.emissions[i] = append(m.emissions[i], emission{int32(yield), int32(context)})
				}
			}
		}
	}
	return m
}
