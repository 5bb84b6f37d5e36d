package neural

import (
	"math"

	"github.com/espalier-nlp/espalier/chart/dense"
	"github.com/espalier-nlp/espalier/chart/span"
)

// A user's brackets bind the sentences that have them. So that a few can also
// reach the thousands that have none, the prior learns from them a correction
// for starting, and for ending, a phrase between two classes.

// correction is a log weight for a gap, by the classes on either side.
type correction struct {
	pair        classTable
	left, right [wordClasses + 1]float32 // generalise to pairs not met
}

func (c *correction) at(left, right uint8) float32 {
	return c.pair[left][right] + c.left[left] + c.right[right]
}

func (c *correction) add(left, right uint8, change float32) {
	c.pair[left][right] += change
	c.left[left] += change
	c.right[right] += change
}

// learnCorrections raises, by stochastic gradient ascent, the share of the
// prior that goes to trees which keep the user's brackets.
func (m *material) learnCorrections() {
	const passes, mostUpdates, firstRate = 30, 6000, 0.05
	// With one state and every rule at 1, a chart weighs trees by the prior alone.
	neutral := dense.NewGrammar(dense.Size{Phrases: 1, Preterminals: 1, Symbols: len(m.symbolCounts)})
	for _, table := range [][]float32{neutral.Root, neutral.Children.Values, neutral.Emissions.Values} {
		for i := range table {
			table[i] = 1
		}
	}
	engine := dense.NewEngine(neutral)

	var s sentence
	e, updates := m.evidence, min(passes*len(m.bracketed), mostUpdates)
	for update := range updates {
		example := m.bracketed[update%len(m.bracketed)]
		m.read(&s, m.formsOf(example))
		rate := firstRate * float32(updates-update) / float32(updates)
		// Judged at a middling strength, the prior is not yet sure of itself.
		s.steer(e, example, 0.5)
		s.chart.Inside(engine, s.symbols, &s.prior)
		free := s.chart.Outside().Clone()
		s.forbid(m.bracketsOf(example))
		if math.IsInf(s.chart.Inside(engine, s.symbols, &s.prior), 0) {
			continue
		}
		e.correct(&s, s.chart.Outside(), rate)
		e.correct(&s, free, -rate)
	}
}

// correct moves the corrections at the ends of each span by its posterior.
func (e *evidence) correct(s *sentence, posteriors *span.Table, rate float32) {
	s.poolByWords(posteriors)
	for start, first := range s.places {
		for end := start + 2; end <= len(s.places); end++ {
			last, change := s.places[end-1], *e.scoreOf(s, start, end)*rate
			e.starts.add(first.before, first.class, change)
			e.ends.add(last.class, last.after, change)
		}
	}
}
