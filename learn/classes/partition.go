package classes

import (
	"math"
	"slices"
	"sync"
)

// spellingWeight is how much a word's spelling counts beside one of its uses.
const spellingWeight = 2

// partition is a class for each word, with the counts that the objective needs:
// the log-likelihood of the class bigram model, which up to a constant is
//
//	Σ f(pairs of classes) − 2 Σ f(tokens of a class),  f(x) = x ln x,
//
// plus the weighted log probability of each word's class and signatures.
type partition struct {
	*material
	f       xLogX
	classes int
	classOf []int32 // of each word, and last of the edge

	// Two more columns stand for the edge and for words not yet placed.
	width         int
	beside        [2][]int32 // for each side, [class of the neighbour][class]
	tokens, types []int32    // of each class
	spelt         []int32    // [signature][class], in words

	// Of the word in hand.
	around       [2][]int32 // its neighbours by class, without itself
	repeats      int32      // how often it follows itself
	scores, odds []float64  // for each class
}

func unplaced(classes int) int32 { return int32(classes + 1) }

func newPartition(m *material, classes int, classOf []int32) *partition {
	width := classes + 2
	p := &partition{
		material: m, f: smallXLogX(), classes: classes, classOf: append(slices.Clip(classOf), int32(classes)), width: width,
		tokens: make([]int32, width), types: make([]int32, width), spelt: make([]int32, width*len(m.signatures)),
		scores: make([]float64, classes), odds: make([]float64, classes),
	}
	for side, words := range m.neighbours {
		p.beside[side], p.around[side] = make([]int32, width*width), make([]int32, width)
		for word, neighbours := range words {
			for _, n := range neighbours {
				p.beside[side][int(p.classOf[n.word])*width+int(p.classOf[word])] += n.count
			}
		}
	}
	for word, class := range classOf {
		p.countWord(word, int(class), 1)
	}
	return p
}

func (p *partition) countWord(word, class int, sign int32) {
	p.tokens[class] += sign * int32(p.counts[word])
	p.types[class] += sign
	for _, signature := range p.spellings[word] {
		p.spelt[int(signature)*p.width+class] += sign
	}
}

// sweep moves each word to its best class, commonest first, and empties none.
func (p *partition) sweep() (moved int) {
	for word := range p.counts {
		old := int(p.classOf[word])
		if old < p.classes && p.types[old] == 1 {
			continue
		}
		p.takeUp(word)
		p.score(word)
		best := min(old, p.classes-1)
		for class, score := range p.scores {
			if score > p.scores[best] {
				best = class
			}
		}
		if p.place(word, best, 1); best != old {
			moved++
		}
	}
	return moved
}

// takeUp takes a word out of its class and in hand.
func (p *partition) takeUp(word int) {
	p.repeats = 0
	for side, around := range p.around {
		clear(around)
		for _, n := range p.neighbours[side][word] {
			if int(n.word) == word {
				p.repeats = n.count
			} else {
				around[p.classOf[n.word]] += n.count
			}
		}
	}
	p.place(word, int(p.classOf[word]), -1)
}

// place adds the word in hand to the counts of a class, or takes it from them.
func (p *partition) place(word, class int, sign int32) {
	p.classOf[word] = int32(class)
	p.countWord(word, class, sign)
	for side, around := range p.around {
		p.beside[side][class*p.width+class] += sign * p.repeats
		for context, count := range around {
			if count > 0 {
				p.beside[side][context*p.width+class] += sign * count
				p.beside[1-side][class*p.width+context] += sign * count
			}
		}
	}
}

// score finds what the objective gains from the word in hand in each class.
func (p *partition) score(word int) {
	clear(p.scores)
	for side, around := range p.around {
		for context, count := range around {
			if count > 0 {
				p.addGain(p.beside[side][context*p.width:], count, 1)
			}
		}
	}
	p.addGain(p.tokens, int32(p.counts[word]), -2)
	spellingOdds(p.odds, p.types, p.spelt, p.spellings[word])
	for class, odds := range p.odds {
		p.scores[class] += spellingWeight * math.Log(odds)
		// Both sides and the repeats fall in one cell, which was scored for each side apart.
		if left, right := p.around[before][class], p.around[after][class]; p.repeats > 0 || left > 0 && right > 0 {
			own := p.beside[before][class*p.width+class]
			p.scores[class] += p.f.of(own+left+right+p.repeats) - p.f.of(own+left) - p.f.of(own+right) + p.f.of(own)
		}
	}
}

func (p *partition) addGain(row []int32, count int32, weight float64) {
	f, scores := p.f, p.scores
	for class, had := range row[:len(scores)] {
		scores[class] += weight * (f.of(had+count) - f.of(had))
	}
}

// spellingOdds gives each class a weight in proportion to the chance that a new
// word belongs to it and has the signatures. Each signature narrows the last, and
// is smoothed by its share over all classes. The rows of spelt are as long as types.
func spellingOdds(odds []float64, types, spelt, signatures []int32) {
	const smoothing = 15
	for class := range odds {
		odds[class] = float64(types[class] + 1)
	}
	wider, allWider := types, sum(types)+1
	for _, signature := range signatures {
		row := spelt[int(signature)*len(types):][:len(types)]
		all := sum(row) + 1
		borrowed := smoothing * all / allWider
		for class := range odds {
			odds[class] *= (float64(row[class]) + borrowed) / (float64(wider[class]) + smoothing)
		}
		wider, allWider = row, all
	}
}

func sum(counts []int32) float64 {
	total := 0
	for _, count := range counts {
		total += int(count)
	}
	return float64(total)
}

// xLogX is x ln x, from a table where x is small.
type xLogX []float64

var smallXLogX = sync.OnceValue(func() xLogX {
	table := make(xLogX, 1<<16)
	for x := 1; x < len(table); x++ {
		table[x] = largeXLogX(int32(x))
	}
	return table
})

func (t xLogX) of(x int32) float64 {
	if uint(x) < uint(len(t)) {
		return t[x]
	}
	return largeXLogX(x)
}

func largeXLogX(x int32) float64 { return float64(x) * math.Log(float64(x)) }
