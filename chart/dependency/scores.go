// Package dependency sums and maximises over the projective dependency trees of
// a sentence that have one root. [Chart] takes cubic time; [PhraseChart] also
// weighs the phrases that attachments make, in quartic time.
//
// Words count from 0, but heads are given as in [tree.Dependencies]: from 1, with
// 0 for the root.
package dependency

import (
	"math"

	"github.com/espalier-nlp/espalier/internal/lists"
)

// The sides of a head.
const (
	Left = iota
	Right
)

// The valences of a head on one side. It takes dependents from the nearest outward.
const (
	Bare  = iota // it has no dependent there yet
	Taken        // it has one or more
)

// Scores has a number for each decision that a tree can make. A tree chooses a
// root, and on each side of each word takes some arcs and then stops.
type Scores struct {
	Words int
	Root  []float64       // [word]
	Arc   [2][]float64    // [valence][head × Words + dependent]
	Stop  [2][2][]float64 // [side][valence][head]

	all []float64
}

// Reset makes s all zeros for so many words, reusing its memory.
func (s *Scores) Reset(words int) {
	arcs := 2 * words * words
	s.Words, s.all = words, lists.Zeroed(s.all, arcs+5*words)
	s.Arc[Bare], s.Arc[Taken] = s.all[:arcs/2], s.all[arcs/2:arcs]
	for i, row := range [...]*[]float64{&s.Root, &s.Stop[Left][Bare], &s.Stop[Left][Taken], &s.Stop[Right][Bare], &s.Stop[Right][Taken]} {
		*row = s.all[arcs+i*words:][:words]
	}
}

// Values returns all the numbers.
func (s *Scores) Values() []float64 { return s.all }

// Fill gives every decision the same number.
func (s *Scores) Fill(value float64) {
	for i := range s.all {
		s.all[i] = value
	}
}

// SetArc gives an arc the same number at both valences. A word that is its own head
// is the root.
func (s *Scores) SetArc(head, dependent int, value float64) {
	if head == dependent {
		s.Root[head] = value
	} else {
		s.Arc[Bare][head*s.Words+dependent], s.Arc[Taken][head*s.Words+dependent] = value, value
	}
}

// SetLogs makes s the logarithms of weights.
func (s *Scores) SetLogs(weights *Scores) {
	s.Reset(weights.Words)
	for i, weight := range weights.all {
		s.all[i] = math.Log(weight)
	}
}

// SetGains makes s what each decision adds to the expected number of right heads,
// given the expected counts. The best tree under them has minimum risk.
func (s *Scores) SetGains(counts *Scores) {
	s.Reset(counts.Words)
	copy(s.Root, counts.Root)
	for i, first := range counts.Arc[Bare] {
		s.Arc[Bare][i] = first + counts.Arc[Taken][i]
	}
	copy(s.Arc[Taken], s.Arc[Bare])
}

// SideOf is the side of head on which dependent lies.
func SideOf(head, dependent int) int { return index(dependent > head) }

func index(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// carve points each table at so many zeros in memory, which it returns.
func carve(memory []float64, size int, tables ...*[]float64) []float64 {
	memory = lists.Zeroed(memory, size*len(tables))
	for i, table := range tables {
		*table = memory[i*size:][:size]
	}
	return memory
}

func dot(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for i, value := range x {
		sum += value * y[i]
	}
	return sum
}

// passBack is the derivative of factor × dot(x, y).
func passBack(factor float64, x, y, toX, toY []float64) {
	y, toX, toY = y[:len(x)], toX[:len(x)], toY[:len(x)]
	for i, value := range x {
		toX[i] += factor * y[i]
		toY[i] += factor * value
	}
}
