// Package yield names sequences of symbols by 64-bit hashes, so that learners can
// count every stretch of a text without keeping copies.
package yield

import (
	"iter"
	"slices"
)

// Hash stands for a sequence. The zero value is the empty one. Among a hundred
// million sequences, the chance that any two share a hash is 1 in 3,700.
type Hash uint64

// Then returns the hash of the sequence with one more symbol.
func (h Hash) Then(symbol int32) Hash { return h.Join(Hash(uint32(symbol))) }

// Join returns the hash of a pair of sequences.
func (h Hash) Join(other Hash) Hash {
	// The finaliser of SplitMix64.
	h = (h+1)*0x9e3779b97f4a7c15 + other
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

// Of returns the hash of a sequence.
func Of(symbols []int32) (h Hash) {
	for _, symbol := range symbols {
		h = h.Then(symbol)
	}
	return h
}

// Distinct returns the sequences without repeats, in order of first use, and how
// often each was there.
func Distinct(sequences [][]int32) (distinct [][]int32, counts []int) {
	places := make(map[Hash]int, len(sequences))
	for _, sequence := range sequences {
		hash := Of(sequence)
		if place, found := places[hash]; found && slices.Equal(distinct[place], sequence) {
			counts[place]++
			continue
		}
		places[hash] = len(distinct)
		distinct, counts = append(distinct, sequence), append(counts, 1)
	}
	return distinct, counts
}

// Frames names what surrounds each stretch of one sequence at a time.
type Frames struct{ beginnings, endings []Hash }

// Set chooses the sequence.
func (f *Frames) Set(symbols []int32) {
	f.beginnings, f.endings = append(f.beginnings[:0], 0), append(f.endings[:0], 0)
	for i, symbol := range symbols {
		f.beginnings = append(f.beginnings, f.beginnings[i].Then(symbol))
		f.endings = append(f.endings, f.endings[i].Then(symbols[len(symbols)-1-i]))
	}
}

// Around returns the hash of the symbols before start and of those from end on.
func (f *Frames) Around(start, end int) Hash {
	return f.beginnings[start].Join(f.endings[len(f.endings)-1-end])
}

// Runs yields each stretch of neighbours that have the same hash.
func Runs[T any](items []T, hash func(T) Hash) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for rest := items; len(rest) > 0; {
			size := 1
			for size < len(rest) && hash(rest[size]) == hash(rest[0]) {
				size++
			}
			if !yield(rest[:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}
