package abl

import (
	"cmp"
	"context"
	"slices"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/model"
)

// alignPairs aligns each sentence from the given one on with earlier ones. Workers
// find the unequal parts, which are then recorded in the order of the text.
func (s *Space) alignPairs(ctx context.Context, from int, run model.Run) error {
	const chunkSentences = 32
	index, clusters := newWordIndex(s), newClustering(s)
	s.OnArrival = append(s.OnArrival, make([]int, len(s.Sentences)-len(s.OnArrival))...)
	chunks := (len(s.Sentences) - from + chunkSentences - 1) / chunkSentences
	type worker struct {
		aligner
		search      partnerSearch
		first, done int
	}
	s.aligned = from
	stage := run.Begin("aligning", len(s.Sentences)-from)
	err := fit.InOrder(ctx, run, chunks,
		func() *worker { return &worker{aligner: newAligner(s.Alignment, len(index))} },
		func(chunk int, w *worker) {
			w.found = w.found[:0]
			w.first = from + chunk*chunkSentences
			for w.done = w.first; w.done < min(w.first+chunkSentences, len(s.Sentences)) && ctx.Err() == nil; w.done++ {
				w.align(s.Sentences, int32(w.done), w.search.find(s, index, int32(w.done)))
			}
		},
		func(w *worker) {
			if w.first != s.aligned {
				return // an earlier chunk was cut short
			}
			s.aligned = w.done
			for _, pair := range w.found {
				clusters.record(pair)
				newer := max(pair[0].sentence, pair[1].sentence)
				s.OnArrival[newer] = len(s.Hypotheses[newer])
			}
			stage.Reach(w.done - from)
		})
	s.renumber(len(clusters.parents), clusters.find)
	if s.aligned < len(s.Sentences) {
		return cmp.Or(err, ctx.Err())
	}
	return nil
}

// wordIndex lists the sentences that have each word, in order.
type wordIndex [][]int32

func newWordIndex(s *Space) wordIndex {
	index := make(wordIndex, s.vocabulary())
	for i, sentence := range s.Sentences {
		for _, word := range sentence {
			if list := index[word]; len(list) == 0 || list[len(list)-1] != int32(i) {
				index[word] = append(list, int32(i))
			}
		}
	}
	return index
}

// partnerSearch is the memory of one worker's searches.
type partnerSearch struct {
	lists    [][]int32
	partners []int32
	taken    []bool
}

// find returns, in order, earlier sentences that share a word with the given one.
// If there are too many, it prefers those that share a rare word, then recent ones.
// Later sentences play no part, so that adding to a text changes no earlier choice.
func (p *partnerSearch) find(s *Space, index wordIndex, sentence int32) []int32 {
	if p.taken == nil {
		p.taken = make([]bool, len(s.Sentences))
	}
	p.lists, p.partners = p.lists[:0], p.partners[:0]
	for _, word := range s.Sentences[sentence] {
		earlier, _ := slices.BinarySearch(index[word], sentence)
		p.lists = append(p.lists, index[word][:earlier])
	}
	slices.SortStableFunc(p.lists, func(a, b []int32) int { return cmp.Compare(len(a), len(b)) })
	for _, list := range p.lists {
		for i := len(list) - 1; i >= 0 && len(p.partners) < s.Partners; i-- {
			if partner := list[i]; !p.taken[partner] {
				p.taken[partner], p.partners = true, append(p.partners, partner)
			}
		}
	}
	for _, partner := range p.partners {
		p.taken[partner] = false
	}
	slices.Sort(p.partners)
	return p.partners
}

// clustering records hypotheses, and merges two types as soon as a span has both.
type clustering struct {
	space   *Space
	places  [][]uint16 // of each span among its sentence's hypotheses; 0 for none
	parents []int32    // a union-find forest over types
}

func newClustering(s *Space) *clustering {
	c := &clustering{space: s, places: make([][]uint16, len(s.Sentences)), parents: make([]int32, max(s.Types, StartType+1))}
	for t := range c.parents {
		c.parents[t] = int32(t)
	}
	for i, hypotheses := range s.Hypotheses {
		c.places[i] = make([]uint16, spanCount(len(s.Sentences[i])))
		for place, h := range hypotheses {
			c.places[i][spanIndex(h.Start, h.End)] = uint16(place)
		}
	}
	return c
}

func (c *clustering) find(t int32) int32 {
	for c.parents[t] != t {
		c.parents[t] = c.parents[c.parents[t]]
		t = c.parents[t]
	}
	return t
}

// record gives the parts of a pair one type. A part without words is dropped.
func (c *clustering) record(pair [2]part) {
	shared := int32(StartType)
	var fresh [2]*Hypothesis
	for side, p := range pair {
		if p.start == p.end {
			continue
		}
		hypotheses, place := &c.space.Hypotheses[p.sentence], &c.places[p.sentence][spanIndex(p.start, p.end)]
		if *place == 0 {
			*place = uint16(len(*hypotheses))
			*hypotheses = append(*hypotheses, Hypothesis{Start: p.start, End: p.end})
			fresh[side] = &(*hypotheses)[*place]
			continue
		}
		known := &(*hypotheses)[*place]
		known.Type = c.find(known.Type)
		if shared == StartType {
			shared = known.Type
		}
		c.parents[max(shared, known.Type)] = min(shared, known.Type)
	}
	if shared == StartType {
		shared = int32(len(c.parents))
		c.parents = append(c.parents, shared)
	}
	for _, h := range fresh {
		if h != nil {
			h.Type = shared
		}
	}
}
