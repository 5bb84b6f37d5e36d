package tsg

import (
	"math"

	"github.com/espalier-nlp/espalier/chart/forest"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/internal/simd"
)

// Survey is the guide's first pass over a sentence: the inside score of every coarse
// symbol over every span. It reuses its memory from one sentence to the next.
//
// It only guides pruning, so unlike chart/sparse it can be rough: scores are float32
// with a floor, unary chains are cut short, and a span's splits are one matrix product.
type Survey struct {
	guide *Guide
	words [][]Tagging

	// A row of scores for each cell, which stand for themselves times 2^exponent.
	inside    []float32
	exponents []int32

	lefts, pairs simd.Matrix
	sums, below  []float32

	descent
}

const (
	// Scores and factors are raised to 2^-leastPower of the best in their cell, so
	// that a product of two and a rule is seldom denormal and no tree is lost.
	leastPower = 30
	emptyCell  = math.MinInt32 / 4
)

// Cells that end together are neighbours, which makes a span's right parts a matrix.
func cellOf(start, end int) int { return end*(end-1)/2 + start }

func (s *Survey) row(cell int) []float32 {
	return s.inside[cell*s.guide.width : (cell+1)*s.guide.width]
}

// Fill surveys a sentence.
func (s *Survey) Fill(u *Guide, words [][]Tagging) {
	cells := cellOf(0, len(words)+1)
	s.guide, s.words = u, words
	s.inside, s.exponents = lists.Resized(s.inside, cells*u.width), lists.Resized(s.exponents, cells)
	s.sums, s.below = lists.Resized(s.sums, u.width), lists.Resized(s.below, u.wide)
	s.pairs.Resize(u.wide, u.wide)
	for end := 1; end <= len(words); end++ {
		clear(s.sums)
		for _, tagging := range words[end-1] {
			rule := u.rules[u.ruleOf[tagging.Rule]]
			s.sums[rule.Parent] += rule.prior * float32(tagging.Weight)
		}
		s.finishCell(cellOf(end-1, end), 0)
		for start := end - 2; start >= 0; start-- {
			s.finishCell(cellOf(start, end), s.sumSplits(start, end))
		}
	}
}

// sumSplits sets s.sums to what binary rules build over a span, and returns the
// exponent of those sums.
func (s *Survey) sumSplits(start, end int) int32 {
	u, splits, top := s.guide, end-start-1, int32(2*emptyCell)
	exponent := func(split int) int32 { return s.exponents[cellOf(start, split)] + s.exponents[cellOf(split, end)] }
	for split := start + 1; split < end; split++ {
		top = max(top, exponent(split))
	}
	factor := func(split int) float32 { return simd.PowerOfTwo(max(exponent(split)-top, -leastPower)) }

	s.lefts.Resize(splits, u.wide)
	for i := range splits {
		simd.Scale(s.lefts.Row(i), s.row(cellOf(start, start+1+i))[:u.wide], factor(start+1+i))
	}
	rights := simd.Matrix{Values: s.inside[cellOf(start+1, end)*u.width:], Rows: splits, Columns: u.wide, Stride: u.width}
	simd.TransposedProduct(s.pairs, s.lefts, rights)
	sums := s.sums
	clear(sums)
	for _, rule := range u.widePairs {
		sums[rule.Parent] += rule.prior * s.pairs.Values[int(rule.Left)*s.pairs.Stride+int(rule.Right)]
	}

	word, rest := s.row(cellOf(start, start+1)), s.row(cellOf(start+1, end))
	for tag := u.wide; tag < u.width; tag++ {
		if word[tag] > 0 {
			score := word[tag] * factor(start+1)
			for _, rule := range u.wordLeft[tag] {
				sums[rule.Parent] += rule.prior * score * rest[rule.Right]
			}
		}
	}
	word, rest = s.row(cellOf(end-1, end)), s.row(cellOf(start, end-1))
	for tag := u.wide; tag < u.width; tag++ {
		if word[tag] > 0 {
			score := word[tag] * factor(end-1)
			for _, rule := range u.wordRight[tag] {
				sums[rule.Parent] += rule.prior * score * rest[rule.Left]
			}
		}
	}
	return top
}

// unarySweeps lets a chain of unary rules go against their order once.
const unarySweeps = 2

// finishCell adds unary rules to s.sums, and stores them with the best near one.
func (s *Survey) finishCell(cell int, exponent int32) {
	u, row, sums := s.guide, s.row(cell), s.sums
	best := simd.Max(sums)
	if !(best > 0) {
		clear(row)
		s.exponents[cell] = emptyCell
		return
	}
	_, power := math.Frexp(float64(best))
	power = min(max(power, -120), 120)
	s.exponents[cell] = exponent + int32(power)
	simd.Scale(sums, sums, simd.PowerOfTwo(int32(-power)))
	copy(s.below, sums)
	for range unarySweeps {
		for _, parent := range u.unaryOrder {
			sum := s.below[parent]
			for _, rule := range u.unaries[parent] {
				sum += rule.prior * sums[rule.Left]
			}
			sums[parent] = sum
		}
	}
	for symbol, sum := range sums {
		if row[symbol] = sum; sum > 0 && sum < 1.0/(1<<leastPower) {
			row[symbol] = 1.0 / (1 << leastPower)
		}
	}
}

// Forest returns the coarse trees whose rules have posteriors that reach a
// threshold, or nil if the sentence has no tree.
func (s *Survey) Forest(threshold float64) *Forest {
	if s.row(cellOf(0, len(s.words)))[Start] == 0 {
		return nil
	}
	return s.descend(Start, 0, len(s.words), threshold)
}

// Cover returns the forests of the fewest phrases that cover a sentence, from the
// left. A word that has no tag gets nil.
func (s *Survey) Cover(threshold float64) (forests []*Forest) {
	parts := forest.Cover(len(s.words), func(end int, offer func(symbol int32, start int, score float64)) {
		for start := range end {
			cell, best, top := cellOf(start, end), int32(None), float32(0)
			for symbol, score := range s.row(cell) {
				if score > top && !s.guide.symbols[symbol].Hidden {
					best, top = int32(symbol), score
				}
			}
			if best != None {
				offer(best, start, math.Log(float64(top))+math.Ln2*float64(s.exponents[cell]))
			}
		}
	})
	for _, part := range parts {
		if part.Bare {
			forests = append(forests, nil)
		} else if trees := s.descend(part.Item, part.Start, part.End, threshold); trees != nil {
			forests = append(forests, trees)
		} else {
			forests = append(forests, make([]*Forest, part.End-part.Start)...)
		}
	}
	return forests
}
