package tsg

import (
	"math/bits"
	"slices"
)

// Table numbers distinct pieces in order of arrival. The zero value is empty. It
// takes the place of a map because extraction spends most of its time here.
type Table struct {
	Pieces []Piece
	// A slot is zero, or has a piece's number plus one. At most half are in use, which
	// leaves their high bits for some of the hash: that spares most looks at Pieces.
	slots []uint32
}

// slot returns the slot of a piece or the empty one where it would go, and its high bits.
func (t *Table) slot(p Piece) (slot *uint32, mark uint32) {
	hash := (uint64(uint32(p.Children[0]))<<32 | uint64(uint32(p.Children[1]))) * 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>32 + uint64(p.Rule)) * 0xd6e8feb86659fd93
	mask := uint32(len(t.slots) - 1)
	mark = uint32(hash) &^ mask
	for i := uint32(hash >> 33); ; i++ {
		if slot = &t.slots[i&mask]; *slot == 0 || *slot&^mask == mark && t.Pieces[*slot&mask-1] == p {
			return slot, mark
		}
	}
}

// Find returns the number of a piece, if the table has it.
func (t *Table) Find(p Piece) (number int32, found bool) {
	if len(t.slots) == 0 {
		return None, false
	}
	slot, mark := t.slot(p)
	return int32(*slot&^mark) - 1, *slot != 0
}

// Add returns the number of a piece, which is the highest if the piece is new.
func (t *Table) Add(p Piece) int32 {
	if 2*len(t.Pieces) >= len(t.slots) {
		t.index()
	}
	slot, mark := t.slot(p)
	if *slot == 0 {
		t.Pieces = append(t.Pieces, p)
		*slot = mark | uint32(len(t.Pieces))
	}
	return int32(*slot&^mark) - 1
}

// NewTable numbers pieces that are distinct, and shares their memory.
func NewTable(pieces []Piece) Table {
	t := Table{Pieces: slices.Clip(pieces)}
	t.index()
	return t
}

func (t *Table) index() {
	t.slots = make([]uint32, 2<<bits.Len(uint(len(t.Pieces))))
	for i, piece := range t.Pieces {
		slot, mark := t.slot(piece)
		*slot = mark | uint32(i+1)
	}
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
