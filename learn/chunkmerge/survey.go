package chunkmerge

import (
	"cmp"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/learn/internal/mdl"
	"github.com/espalier-nlp/espalier/learn/internal/yield"
)

// step makes one category of one sequence, which is a chunk, or of two.
type step struct {
	sequences  [][]int32
	gain, cost float64 // the bits that it is expected to save and to spend
}

const (
	// widest is the longest sequence in a step. Longer phrases grow from chunks.
	widest = 4
	// Of the sequences that fill one frame, each is paired with the commonest few.
	mostPartners = 8
	// A gain counts only rules that differ in one place, so a merge may do better. It is
	// worth trying if it is sure to win back this share of its cost.
	leastReturn = 0.4
)

// survey finds the steps worth trying. It keeps its memory between grammars.
type survey struct {
	g *mdl.Grammar
	prices
	numbers   map[yield.Hash]int32
	sequences []sequence
	fillings  []filling
	frames    yield.Repeats
	pairs     map[[2]int32]float64 // what pooling rules would save

	symbolsRead int // of all grammars so far
}

type sequence struct {
	symbols      []int32
	places, uses int // in the rules, and in the text
}

// filling is a sequence in a frame: the rest of a rule, which other rules may share.
type filling struct {
	frame                 yield.Hash
	sequence, count, size int32 // count and size are the rule's
}

func (s *survey) take(g *mdl.Grammar) (merges, chunks []step) {
	if s.numbers == nil {
		s.numbers, s.pairs = map[yield.Hash]int32{}, map[[2]int32]float64{}
	}
	s.g, s.prices, s.sequences, s.fillings = g, pricesOf(g), s.sequences[:0], s.fillings[:0]
	clear(s.numbers)
	clear(s.pairs)
	var frames yield.Frames
	for rule := range g.Rules() {
		s.read(rule, &frames)
	}
	s.pairFillings()
	for pair, pooling := range s.pairs {
		a, b := s.sequences[pair[0]], s.sequences[pair[1]]
		if cost := s.cost(a, b); pooling > leastReturn*cost {
			merges = append(merges, step{[][]int32{a.symbols, b.symbols}, pooling, cost})
		}
	}
	slices.SortFunc(merges, func(a, b step) int { return slices.CompareFunc(a.sequences, b.sequences, slices.Compare) })
	for _, chunk := range s.sequences {
		if gain := s.chunkSaving(len(chunk.symbols), chunk.places); gain > 0 {
			chunks = append(chunks, step{[][]int32{chunk.symbols}, gain, 0})
		}
	}
	return merges, chunks
}

// read counts a rule's sequences, and lists them in their frames. Its parent fills a
// frame too, which is its whole right side.
func (s *survey) read(rule mdl.Rule, frames *yield.Frames) {
	n := len(rule.Children)
	s.symbolsRead += n
	frames.Set(rule.Children)
	parent := s.number([]int32{rule.Parent}, yield.Hash(0).Then(rule.Parent))
	s.fillings = append(s.fillings, filling{yield.Of(rule.Children), parent, int32(rule.Count), int32(n + 1)})
	for start := range n {
		var hash yield.Hash
		for end := start + 1; end <= min(n, start+widest); end++ {
			hash = hash.Then(rule.Children[end-1])
			number := s.number(rule.Children[start:end], hash)
			s.sequences[number].places++
			s.sequences[number].uses += rule.Count
			if end-start < n {
				frame := frames.Around(start, end).Then(rule.Parent)
				s.fillings = append(s.fillings, filling{frame, number, int32(rule.Count), int32(n - (end - start) + 2)})
			} else {
				s.credit(parent, number, 2*s.symbolBits)
			}
		}
	}
}

func (s *survey) credit(a, b int32, bits float64) { s.pairs[[2]int32{min(a, b), max(a, b)}] += bits }

func (s *survey) number(symbols []int32, hash yield.Hash) int32 {
	number, found := s.numbers[hash]
	if !found {
		number = int32(len(s.sequences))
		s.numbers[hash], s.sequences = number, append(s.sequences, sequence{symbols: symbols})
	}
	return number
}

// pairFillings credits two sequences that fill one frame with the pooling of their rules.
func (s *survey) pairFillings() {
	s.frames.Reset(len(s.fillings))
	for _, f := range s.fillings {
		s.frames.Meet(f.frame)
	}
	s.fillings = slices.DeleteFunc(s.fillings, func(f filling) bool { return !s.frames.May(f.frame) })
	slices.SortFunc(s.fillings, func(a, b filling) int { return cmp.Compare(a.frame, b.frame) })
	for frame := range yield.Runs(s.fillings, func(f filling) yield.Hash { return f.frame }) {
		slices.SortFunc(frame, func(a, b filling) int {
			return cmp.Or(cmp.Compare(s.sequences[b.sequence].uses, s.sequences[a.sequence].uses), cmp.Compare(a.sequence, b.sequence))
		})
		for i, a := range frame {
			for _, b := range frame[:min(i, mostPartners)] {
				s.credit(a.sequence, b.sequence, float64(a.size)*s.symbolBits+choiceBits(int(a.count), int(b.count)))
			}
		}
	}
}

func choiceBits(a, b int) float64 { return mdl.Spread(a+b) - mdl.Spread(a) - mdl.Spread(b) }

// cost is the price of making two sequences one category: the rules that it needs,
// and the choice between them at each use. It gives no credit for shorter rules,
// which chunks alone would bring, lest that hide a bad merge.
func (s *survey) cost(a, b sequence) float64 {
	g := s.g
	if !g.IsCategory(a.symbols) {
		a, b = b, a
	}
	ruleBits := func(q sequence) float64 { return float64(len(q.symbols)+1) * s.symbolBits }
	switch {
	case !g.IsCategory(a.symbols):
		return ruleBits(a) + ruleBits(b) + s.categoryBits + choiceBits(a.uses, b.uses)
	case g.IsCategory(b.symbols):
		x, y := a.symbols[0], b.symbols[0]
		within := g.Count(x, b.symbols) + g.Count(y, a.symbols)
		return mdl.Spread(g.Total(x)+g.Total(y)-within) - mdl.Spread(g.Total(x)) - mdl.Spread(g.Total(y)) +
			mdl.Spread(g.Count(x, b.symbols)) + mdl.Spread(g.Count(y, a.symbols)) - s.categoryBits
	}
	total, within := g.Total(a.symbols[0]), g.Count(a.symbols[0], b.symbols)
	if within == b.uses {
		return math.Inf(1) // the category has it all already
	}
	if within > 0 {
		return choiceBits(total-within, b.uses) - choiceBits(total-within, within)
	}
	return ruleBits(b) + choiceBits(total, b.uses)
}

// prices are the bits of one more symbol in a rule, and of one more category.
type prices struct{ symbolBits, categoryBits float64 }

func pricesOf(g *mdl.Grammar) prices { return prices{g.SymbolBits(), g.CategoryBits()} }

// chunkSaving is what a chunk saves if it stands in so many places and no rules are pooled.
func (p prices) chunkSaving(width, places int) float64 {
	return float64(places*(width-1)-width-1)*p.symbolBits - p.categoryBits
}
