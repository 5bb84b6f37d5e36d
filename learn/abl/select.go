package abl

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/internal/yield"
	"github.com/espalier-nlp/espalier/model"
)

// Select returns, for each sentence, hypotheses that do not cross and to which no
// other can be added, in preorder. Counts says how often the text has each sentence.
func (s *Space) Select(ctx context.Context, selection model.Selection, counts []int, run model.Run) ([][]Hypothesis, error) {
	var probabilities *tally
	switch selection {
	case model.FirstSelection:
	case model.LeafSelection, model.BranchSelection:
		probabilities = s.tally(selection == model.BranchSelection, counts)
	default:
		return nil, fmt.Errorf("there is no selection %q", selection)
	}

	const chunkSentences = 256
	selected, stage := make([][]Hypothesis, len(s.Sentences)), run.Begin("selecting", len(s.Sentences))
	err := fit.InOrder(ctx, run, (len(selected)+chunkSentences-1)/chunkSentences, func() *selector { return new(selector) },
		func(chunk int, c *selector) {
			for i := chunk * chunkSentences; i < min((chunk+1)*chunkSentences, len(selected)); i++ {
				c.start(s.Hypotheses[i])
				if probabilities != nil {
					c.preferHighestMean(func(h Hypothesis) float64 { return probabilities.of(s.Sentences[i], h) })
				}
				selected[i] = c.finish()
			}
		},
		func(*selector) { stage.Add(chunkSentences) })
	return selected, err
}

// tally counts hypotheses by their words, among all or within each type.
type tally struct {
	byType bool
	counts map[yield.Hash]int
	totals []int
}

func (s *Space) tally(byType bool, counts []int) *tally {
	t := &tally{byType: byType, counts: map[yield.Hash]int{}, totals: make([]int, s.Types)}
	for i, hypotheses := range s.Hypotheses {
		for _, h := range hypotheses {
			key, group := t.locate(s.Sentences[i], h)
			t.counts[key] += counts[i]
			t.totals[group] += counts[i]
		}
	}
	return t
}

func (t *tally) locate(sentence []int32, h Hypothesis) (key yield.Hash, group int32) {
	if t.byType {
		group = h.Type
	}
	return yield.Of(sentence[h.Start:h.End]).Then(group), group
}

func (t *tally) of(sentence []int32, h Hypothesis) float64 {
	key, group := t.locate(sentence, h)
	return float64(t.counts[key]) / float64(t.totals[group])
}

// selector chooses among the hypotheses of one sentence at a time.
type selector struct {
	words      int16
	hypotheses []Hypothesis
	order      []int32 // of preference
	scores     []float64
	cells      []cell
	// Of the spans marked so far, the furthest end of one that starts at each
	// position, and the earliest start of one that ends there.
	furthest, earliest []int16
}

// cell is the best set of hypotheses within a span.
type cell struct {
	sum   float64 // of log probabilities
	size  int32
	own   int32 // the hypothesis with this very span, or 0
	split int16
}

func (c *selector) start(hypotheses []Hypothesis) {
	c.words, c.hypotheses, c.order = hypotheses[0].End, hypotheses, c.order[:0]
	for i := range hypotheses {
		c.order = append(c.order, int32(i))
	}
}

func (c *selector) clearMarks() {
	c.furthest, c.earliest = c.furthest[:0], c.earliest[:0]
	for position := range c.words + 1 {
		c.furthest, c.earliest = append(c.furthest, position), append(c.earliest, position)
	}
}

func (c *selector) mark(h Hypothesis) {
	c.furthest[h.Start], c.earliest[h.End] = max(c.furthest[h.Start], h.End), min(c.earliest[h.End], h.Start)
}

func (c *selector) crossesMarked(h Hypothesis) bool {
	for inner := h.Start + 1; inner < h.End; inner++ {
		if c.furthest[inner] > h.End || c.earliest[inner] < h.Start {
			return true
		}
	}
	return false
}

// finish takes, in order of preference, each hypothesis that crosses none taken.
func (c *selector) finish() []Hypothesis {
	c.clearMarks()
	selected := make([]Hypothesis, 0, min(len(c.order), 2*int(c.words)-1))
	for _, i := range c.order {
		if h := c.hypotheses[i]; !c.crossesMarked(h) {
			c.mark(h)
			selected = append(selected, h)
		}
	}
	slices.SortFunc(selected, func(a, b Hypothesis) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	return selected
}

// beats reports whether one set has a higher mean than another, or is larger with
// the same.
func (a cell) beats(b cell) bool {
	const tie = 1e-9
	if a.size == 0 || b.size == 0 {
		return a.size > b.size
	}
	lead := a.sum/float64(a.size) - b.sum/float64(b.size)
	return lead > tie || lead > -tie && a.size > b.size
}

// preferHighestMean seeks, among the crossed hypotheses, the set with the highest
// geometric mean of probabilities; their product would favour small sets. It puts
// that set first, and the others in order of probability. Each span joins the sets
// of its best split and adds its own hypothesis, as in van Zaanen's program. That is
// approximate, since means do not decompose.
func (c *selector) preferHighestMean(probability func(Hypothesis) float64) {
	c.clearMarks()
	for _, h := range c.hypotheses {
		c.mark(h)
	}
	if !slices.ContainsFunc(c.hypotheses, c.crossesMarked) {
		return
	}
	c.cells = append(c.cells[:0], make([]cell, spanCount(int(c.words)))...)
	c.scores = append(c.scores[:0], make([]float64, len(c.hypotheses))...)
	for i, h := range c.hypotheses {
		if c.crossesMarked(h) {
			c.scores[i], c.cells[spanIndex(h.Start, h.End)].own = math.Log(probability(h)), int32(i)
		}
	}
	for end := int16(2); end <= c.words; end++ {
		for start := end - 2; start >= 0; start-- {
			best := &c.cells[spanIndex(start, end)]
			for split := start + 1; split < end; split++ {
				left, right := &c.cells[spanIndex(start, split)], &c.cells[spanIndex(split, end)]
				if both := (cell{left.sum + right.sum, left.size + right.size, best.own, split}); split == start+1 || both.beats(*best) {
					*best = both
				}
			}
			if best.own != 0 {
				best.sum, best.size = best.sum+c.scores[best.own], best.size+1
			}
		}
	}
	c.promote(0, c.words)
	slices.SortFunc(c.order, func(a, b int32) int { return cmp.Or(cmp.Compare(c.scores[b], c.scores[a]), cmp.Compare(a, b)) })
}

// promote gives the best set within a span the highest score.
func (c *selector) promote(start, end int16) {
	if best := c.cells[spanIndex(start, end)]; best.size > 0 {
		c.scores[best.own] = math.Inf(1)
		c.promote(start, best.split)
		c.promote(best.split, end)
	}
}
