package neural

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// evidence is what counts in the text say about where phrases begin and end.
// It reads a head-last text backwards, so that "first", "before" and the like
// always mean the side of the head.
type evidence struct {
	direction model.Direction
	classes   []uint8 // of each symbol
	traits    []traits

	// For each token of the sample that follows a word: the log of how much more
	// often the two words are neighbours than chance would have it.
	glues []float32

	adjacent classTable // how much one class attracts another as the next word
	oneApart classTable // and as the word after the next

	starts, ends correction // learned from the user's brackets
}

// traits describe a word by how it is used. A fragment is the words between two
// boundaries.
type traits struct {
	first, last   float32 // log of how much likelier than others it is to begin, or end, a fragment
	common        float32 // 0 for a rare word, up to 2.5 for the commonest
	commonBefore  float32 // how much commoner than usual the words before it are
	commonAfter   float32
	varietyBefore float32 // how much more entropy than usual the class before it has
	varietyAfter  float32
	capitalised   float32 // 1 if it usually is
}

func (t *traits) dot(weights *traits) float32 {
	return t.first*weights.first + t.last*weights.last + t.common*weights.common +
		t.commonBefore*weights.commonBefore + t.commonAfter*weights.commonAfter +
		t.varietyBefore*weights.varietyBefore + t.varietyAfter*weights.varietyAfter + t.capitalised*weights.capitalised
}

// place is a word of a sentence as evidence reads it.
type place struct {
	word, symbol int32
	class        uint8
	// The classes of its neighbours, or boundaryClass across a boundary.
	before, after uint8
}

// read lists the words of a sentence from the side of the head.
func (e *evidence) read(places []place, s *sentence) []place {
	places = places[:0]
	for i, position := range s.Words {
		token := s.tokens[position]
		p := place{token.Word, token.Symbol, e.classes[token.Symbol], boundaryClass, boundaryClass}
		if s.Gaps[i] != lexicon.Boundary {
			p.before, places[i-1].after = places[i-1].class, p.class
		}
		places = append(places, p)
	}
	if e.direction == model.HeadLast {
		slices.Reverse(places)
		for i, p := range places {
			places[i].before, places[i].after = p.after, p.before
		}
	}
	return places
}

// side is the counts of what lies on one side of each word.
type side struct {
	boundaries []float32                  // by word
	commonness []float32                  // by word: summed over its neighbours
	classes    [][wordClasses + 1]float32 // by symbol: of its neighbours
}

func (m *material) gatherEvidence(direction model.Direction) *evidence {
	words, symbols := len(m.wordCounts), len(m.symbolCounts)
	e := &evidence{direction: direction, classes: m.classify(), traits: make([]traits, words)}
	var total float32 // of words, punctuation aside
	for s := range m.sample() {
		total += float32(len(s.Words))
	}
	e.glues = m.glues(total)
	for word, spelling := range m.lexicon.Words {
		e.traits[word].common = min(max(log(2000*m.wordCounts[word]/max(total, 1)), 0), 5) / 2
		if initial, _ := utf8.DecodeRuneInString(spelling); unicode.IsUpper(initial) {
			e.traits[word].capitalised = 1
		}
	}

	var before, after side
	for _, s := range []*side{&before, &after} {
		*s = side{make([]float32, words), make([]float32, words), make([][wordClasses + 1]float32, symbols)}
	}
	var places []place
	for s := range m.sample() {
		places = e.read(places, s)
		for i, p := range places {
			before.classes[p.symbol][p.before]++
			after.classes[p.symbol][p.after]++
			e.adjacent[p.before][p.class]++
			e.oneApart[p.before][p.after]++
			if p.after == boundaryClass {
				after.boundaries[p.word]++
				e.adjacent[p.class][boundaryClass]++
			}
			if p.before == boundaryClass {
				before.boundaries[p.word]++
				continue
			}
			previous := places[i-1].word
			before.commonness[p.word] += e.traits[previous].common
			after.commonness[previous] += e.traits[p.word].common
		}
	}
	e.adjacent.associate()
	e.oneApart.associate()

	usualCommonness := simd.Sum(before.commonness) / max(total-simd.Sum(before.boundaries), 1)
	before.estimate(m, usualCommonness, func(word int, edge, commonness, variety float32) {
		t := &e.traits[word]
		t.first, t.commonBefore, t.varietyBefore = edge, commonness, variety
	})
	after.estimate(m, usualCommonness, func(word int, edge, commonness, variety float32) {
		t := &e.traits[word]
		t.last, t.commonAfter, t.varietyAfter = edge, commonness, variety
	})
	return e
}

// estimate smooths one side's counts into traits. A rare word leans on the
// others of its class.
func (s *side) estimate(m *material, usualCommonness float32, set func(word int, edge, commonness, variety float32)) {
	const pseudocount, classPseudocount = 3, 10
	var usual [wordClasses + 1]float32
	for symbol := range s.classes {
		simd.AddScaled(usual[:], s.classes[symbol][:], 1)
	}
	total := simd.Sum(usual[:])
	if total == 0 {
		return // the text is all punctuation
	}
	simd.Scale(usual[:], usual[:], 1/total)

	varieties, edgeRates := make([]float32, len(s.classes)), make([]float32, len(s.classes))
	usualVariety, usualRate := float32(0), usual[boundaryClass]
	for symbol, counts := range s.classes {
		count := simd.Sum(counts[:])
		for class := range counts {
			if share := (counts[class] + classPseudocount*usual[class]) / (count + classPseudocount); share > 0 {
				varieties[symbol] -= share * log(share)
			}
		}
		usualVariety += varieties[symbol] * count / total
		if edgeRates[symbol] = usualRate; symbol >= m.lexicon.Common {
			edgeRates[symbol] = (counts[boundaryClass] + pseudocount*usualRate) / (count + pseudocount)
		}
	}
	for word, count := range m.wordCounts {
		symbol := m.lexicon.Symbols[word]
		rate := (s.boundaries[word] + pseudocount*edgeRates[symbol]) / (count + pseudocount)
		commonness := (s.commonness[word] + pseudocount*usualCommonness) / (count - s.boundaries[word] + pseudocount)
		set(word, min(max(log(rate/usualRate), -3), 1.5), commonness-usualCommonness, varieties[symbol]-usualVariety)
	}
}

// glues measures each pair of neighbours in the sample, of so many words. That
// spares training a search of the pairs for every word that it reads.
func (m *material) glues(words float32) []float32 {
	pairs, tokens := map[[2]int32]int32{}, 0
	for s := range m.sample() {
		tokens += len(s.tokens)
		for i := range s.Words {
			if s.Gaps[i] != lexicon.Boundary {
				pairs[[2]int32{s.word(i - 1), s.word(i)}]++
			}
		}
	}
	glues, before := make([]float32, tokens), 0
	for s := range m.sample() {
		for i, position := range s.Words {
			if s.Gaps[i] != lexicon.Boundary {
				first, second := s.word(i-1), s.word(i)
				expected := m.wordCounts[first] * m.wordCounts[second] / words
				glues[before+position] = log((float32(pairs[[2]int32{first, second}]) + 1) / (expected + 1))
			}
		}
		before += len(s.tokens)
	}
	return glues
}
