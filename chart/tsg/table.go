package tsg

import (
	"math/bits"
	"slices"
)

// Table numbers distinct pieces in order of arrival. The zero value is empty. It
// takes the place of a map because extraction spends most of its time here.
type Table struct {
	Pieces []Piece
	slots  []int32 // a piece's number plus one, or zero; at most half are in use
}

func (t *Table) slot(p Piece) *int32 {
	hash := (uint64(uint32(p.Children[0]))<<32 | uint64(uint32(p.Children[1]))) * 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>32 + uint64(p.Rule)) * 0xd6e8feb86659fd93
	for i := int(hash >> 33); ; i++ {
		if slot := &t.slots[i&(len(t.slots)-1)]; *slot == 0 || t.Pieces[*slot-1] == p {
			return slot
		}
	}
}

// Find returns the number of a piece, if the table has it.
func (t *Table) Find(p Piece) (number int32, found bool) {
	if len(t.slots) == 0 {
		return None, false
	}
	number = *t.slot(p) - 1
	return number, number >= 0
}

// Add returns the number of a piece, which is the highest if the piece is new.
func (t *Table) Add(p Piece) int32 {
	if 2*len(t.Pieces) >= len(t.slots) {
		t.slots = make([]int32, 2<<bits.Len(uint(len(t.Pieces))))
		for i, old := range t.Pieces {
			*t.slot(old) = int32(i + 1)
		}
	}
	slot := t.slot(p)
	if *slot == 0 {
		t.Pieces = append(t.Pieces, p)
		*slot = int32(len(t.Pieces))
	}
	return *slot - 1
}

// Take adds the pieces that keep picks, and their parts. It returns the number that
// each now has, or None.
func (t *Table) Take(rules []Rule, pieces []Piece, keep func(piece int) bool) []int32 {
	numbers := slices.Repeat([]int32{None}, len(pieces))
	for i, piece := range slices.Backward(pieces) {
		if numbers[i] == None && !keep(i) {
			continue
		}
		numbers[i] = 0
		for _, child := range piece.Children[:rules[piece.Rule].Arity()] {
			if child != Site {
				numbers[child] = 0
			}
		}
	}
	for i, piece := range pieces {
		if numbers[i] == None {
			continue
		}
		for side := range rules[piece.Rule].Arity() {
			if child := piece.Children[side]; child != Site {
				piece.Children[side] = numbers[child]
			}
		}
		numbers[i] = t.Add(piece)
	}
	return numbers
}

// Reset empties the table, and keeps its memory.
func (t *Table) Reset() {
	t.Pieces = t.Pieces[:0]
	clear(t.slots)
}

// Tally is a table with a count for each piece.
type Tally struct {
	Table
	Counts []float64
}

// Count adds to the count of a piece, and returns its number.
func (t *Tally) Count(p Piece, count float64) int32 {
	number := t.Add(p)
	if int(number) == len(t.Counts) {
		t.Counts = append(t.Counts, 0)
	}
	t.Counts[number] += count
	return number
}

// Merge adds the counts of another tally that exceed least.
func (t *Tally) Merge(rules []Rule, other *Tally, least float64) {
	numbers := t.Take(rules, other.Pieces, func(piece int) bool { return other.Counts[piece] > least })
	t.Counts = append(t.Counts, make([]float64, len(t.Pieces)-len(t.Counts))...)
	for piece, number := range numbers {
		if other.Counts[piece] > least {
			t.Counts[number] += other.Counts[piece]
		}
	}
}

// Reset empties the tally, and keeps its memory.
func (t *Tally) Reset() {
	t.Table.Reset()
	t.Counts = t.Counts[:0]
}

// append adds a piece that is new, and that nobody will look for.
func (t *Table) append(p Piece) { t.Pieces = append(t.Pieces, p) }
