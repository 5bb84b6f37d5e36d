package frames

import (
	"context"
	"strings"

	"github.com/espalier-nlp/espalier/learn/ngram"
)

// markov emits a frame from left to right, each label given the side of the head
// and the order-1 labels before it. The outcome after the last label is the head
// on the left and the end on the right, so no mass goes to ill-formed frames.
type markov struct {
	order, labels int
	rows          map[uint64][]float64 // the distribution of outcomes, by context
}

// newMarkov takes its probabilities from a Kneser-Ney table whose symbols are
// the labels on the left, the head, and the labels on the right.
func newMarkov(t tally, labels, order int) *markov {
	m := &markov{order: order, labels: labels, rows: map[uint64][]float64{}}
	counts := map[string]float64{}
	var frames []string
	for _, o := range t {
		if counts[o.frame] == 0 {
			frames = append(frames, o.frame)
		}
		counts[o.frame] += o.count
	}
	// Counts and labels were checked when they were read, so this cannot fail.
	table, _ := ngram.Estimate(context.Background(), func(yield func([]int32, float64) bool) {
		var symbols []int32
		for _, frame := range frames {
			if symbols = m.symbols(symbols[:0], frame); !yield(symbols, counts[frame]) {
				return
			}
		}
	}, 2*labels+1, order)

	weights := make([]float32, table.End()+1)
	for _, frame := range append(frames, string(head)) {
		headAt := strings.IndexByte(frame, head)
		for position := range len(frame) + 1 {
			for length := range order {
				key := contextAt(frame, position, headAt, length)
				if m.rows[key] != nil {
					continue
				}
				padded := append([]int32{table.End(), table.End()}, m.symbols(nil, frame)...)
				history := table.After(padded[2+position-length : 2+position]...)
				table.Distribution(&history, weights)
				m.rows[key] = normalized(weights[sideOf(position, headAt)*(labels+1):][:labels+1])
			}
		}
	}
	return m
}

func (m *markov) symbols(into []int32, frame string) []int32 {
	headAt := strings.IndexByte(frame, head)
	for i := range len(frame) {
		into = append(into, int32(sideOf(i, headAt)*(m.labels+1)+m.outcomeAt(frame, i)))
	}
	return into
}

func normalized(weights []float32) []float64 {
	const least = 1e-30 // float32 can round a backoff to zero
	row, total := make([]float64, len(weights)), 0.0
	for i, weight := range weights {
		row[i] = max(float64(weight), least)
		total += row[i]
	}
	for i := range row {
		row[i] /= total
	}
	return row
}

// sideOf is 0 up to the head, and 1 after it.
func sideOf(position, headAt int) int {
	if position > headAt {
		return 1
	}
	return 0
}

// at is the label at a position, or the edge.
func at(frame string, position int) byte {
	if position < 0 || position >= len(frame) {
		return edge
	}
	return frame[position] &^ argumentMark
}

func contextAt(frame string, position, headAt, length int) uint64 {
	key := uint64(2 + sideOf(position, headAt))
	for back := 1; back <= length; back++ {
		key = key<<8 | uint64(at(frame, position-back))
	}
	return key
}

func (m *markov) outcomeAt(frame string, position int) int {
	return min(int(at(frame, position)), m.labels)
}

func (m *markov) stepAt(frame string, position, headAt int) step {
	key, outcome := contextAt(frame, position, headAt, m.order-1), m.outcomeAt(frame, position)
	row := m.rows[key]
	for shorter := key >> 8; row == nil; shorter >>= 8 {
		row = m.rows[shorter]
	}
	return step{context: key, outcome: uint64(outcome), base: row[outcome]}
}

func (m *markov) steps(into []step, frame string) []step {
	headAt := strings.IndexByte(frame, head)
	for position := range len(frame) + 1 {
		into = append(into, m.stepAt(frame, position, headAt))
	}
	return into
}

func (m *markov) probability(frame string, weigh func(step) float64) float64 {
	product, headAt := 1.0, strings.IndexByte(frame, head)
	for position := range len(frame) + 1 {
		product *= weigh(m.stepAt(frame, position, headAt))
	}
	return product
}
