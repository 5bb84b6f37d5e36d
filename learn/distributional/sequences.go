package distributional

import (
	"cmp"
	"slices"

	"github.com/espalier-nlp/espalier/learn/internal/mdl"
)

// setting is the symbols to the left and right of a place, as a byte each.
type setting uint16

const (
	settings = 1 << 16
	// A side is 0 at the edge of a sentence, then the rank of a common symbol, or rareSide.
	rareSide = 255
	edge     = -1
)

// stream is the text as the grammar has reduced it so far.
type stream struct {
	symbols []int32 // with edge around each sentence
	sides   []uint8 // how each looks as part of a setting
}

func newStream(g *mdl.Grammar) stream {
	s, uses := stream{symbols: []int32{edge}}, make([]int, g.Symbols())
	for rule := range g.Rules() {
		if rule.Parent != g.Start {
			continue
		}
		for range rule.Count {
			s.symbols = append(append(s.symbols, rule.Children...), edge)
		}
		for _, symbol := range rule.Children {
			uses[symbol] += rule.Count
		}
	}
	var ranked []int
	for symbol, count := range uses {
		if count > 0 {
			ranked = append(ranked, symbol)
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(uses[b], uses[a]) })
	sideOf := make([]uint8, len(uses))
	for rank, symbol := range ranked {
		sideOf[symbol] = uint8(min(rank+1, rareSide))
	}
	s.sides = make([]uint8, len(s.symbols))
	for i, symbol := range s.symbols {
		if symbol != edge {
			s.sides[i] = sideOf[symbol]
		}
	}
	return s
}

func (s stream) settingOf(start int32, length int) setting {
	return setting(s.sides[start-1])<<8 | setting(s.sides[int(start)+length])
}

// sequence is a run of symbols, with the places where it starts.
type sequence struct {
	symbols []int32
	places  []int32
}

// Clark clustered 753 sequences. Rarer ones than leastUses say too little of their settings.
const (
	mostSequences = 750
	leastUses     = 10
	longest       = 6
)

// commonest returns the commonest sequences, in that order. None is commoner than its
// beginning, so it is enough to extend those already taken.
func (s stream) commonest() (taken []sequence) {
	everywhere := make([]int32, len(s.symbols))
	for i := range everywhere {
		everywhere[i] = int32(i)
	}
	buckets := make([][]int32, slices.Max(s.symbols)+1)
	var waiting []sequence // the commonest last
	for last := (sequence{places: everywhere}); len(taken) < mostSequences; taken = append(taken, last) {
		if len(last.symbols) < longest {
			for _, longer := range s.extensions(last, buckets) {
				at, _ := slices.BinarySearchFunc(waiting, len(longer.places), func(q sequence, uses int) int { return cmp.Compare(len(q.places), uses) })
				waiting = slices.Insert(waiting, at, longer)
				waiting = waiting[max(len(waiting)-mostSequences, 0):] // the rest will never be taken
			}
		}
		if len(waiting) == 0 {
			break
		}
		last, waiting = waiting[len(waiting)-1], waiting[:len(waiting)-1]
	}
	return taken
}

// extensions returns the sequences with one more symbol that are common enough. The
// buckets, one for each symbol, are empty before and after.
func (s stream) extensions(q sequence, buckets [][]int32) (longer []sequence) {
	var met []int32
	for _, place := range q.places {
		if next := s.symbols[int(place)+len(q.symbols)]; next != edge {
			if buckets[next] = append(buckets[next], place); len(buckets[next]) == 1 {
				met = append(met, next)
			}
		}
	}
	for _, next := range met {
		if places := buckets[next]; len(places) >= leastUses {
			longer = append(longer, sequence{s.symbols[places[0]:][:len(q.symbols)+1], slices.Clone(places)})
		}
		buckets[next] = buckets[next][:0]
	}
	return longer
}
