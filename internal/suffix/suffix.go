// Package suffix sorts the suffixes of a text of integers, in linear time.
//
// Sort is SA-IS (Nong, Zhang and Chan 2009, "Linear Suffix Array Construction by
// Almost Pure Induced-Sorting"). A suffix rises if it is less than the next one,
// and a valley is a rising suffix after a falling one. Given the valleys in order,
// two sweeps put all the others in order. The same sweeps first rank the stretches
// between valleys, whose ranks spell a text at most half as long, and the order of
// its suffixes is that of the valleys.
package suffix

import "slices"

const vacant = -1

// Sort returns the starts of the text's suffixes, least first. A suffix comes before
// the longer ones that begin with it. Symbols are from 0 up to, but not including,
// alphabet, and the cost is linear in the text plus the alphabet.
func Sort(text []int32, alphabet int) []int32 {
	order := make([]int32, len(text))
	sortInto(order, text, alphabet)
	return order
}

func sortInto(order, text []int32, alphabet int) {
	if len(text) == 0 {
		return
	}
	s := newSorter(order, text, alphabet)
	var valleys []int32
	for i := range int32(len(text)) {
		if s.isValley(i) {
			valleys = append(valleys, i)
		}
	}
	s.induce(valleys)

	ranks, distinct := s.rankStretches(valleys)
	sorted := make([]int32, len(valleys))
	if distinct < len(valleys) {
		sortInto(sorted, ranks, distinct)
	} else {
		for i, rank := range ranks {
			sorted[rank] = int32(i)
		}
	}
	for i, valley := range sorted {
		sorted[i] = valleys[valley]
	}
	s.induce(sorted)
}

type sorter struct {
	order, text []int32
	rises       []bool
	bounds      []int32 // the suffixes that begin with c go from bounds[c] up to bounds[c+1]
	next        []int32 // of each symbol, where a sweep writes
}

func newSorter(order, text []int32, alphabet int) sorter {
	s := sorter{order, text, make([]bool, len(text)), make([]int32, alphabet+1), make([]int32, alphabet)}
	for i := len(text) - 2; i >= 0; i-- {
		s.rises[i] = text[i] < text[i+1] || text[i] == text[i+1] && s.rises[i+1]
	}
	for _, symbol := range text {
		s.bounds[symbol+1]++
	}
	for symbol := range alphabet {
		s.bounds[symbol+1] += s.bounds[symbol]
	}
	return s
}

func (s *sorter) isValley(i int32) bool { return i > 0 && s.rises[i] && !s.rises[i-1] }

// induce orders every suffix as far as the order of the valleys allows.
func (s *sorter) induce(valleys []int32) {
	order, text, next := s.order, s.text, s.next
	for i := range order {
		order[i] = vacant
	}
	copy(next, s.bounds[1:])
	for _, valley := range slices.Backward(valleys) {
		symbol := text[valley]
		next[symbol]--
		order[next[symbol]] = valley
	}

	copy(next, s.bounds)
	last := int32(len(text) - 1) // it falls to the empty suffix, which is the least of all
	order[next[text[last]]] = last
	next[text[last]]++
	for i := range order {
		if before := order[i] - 1; before >= 0 && !s.rises[before] {
			order[next[text[before]]] = before
			next[text[before]]++
		}
	}

	copy(next, s.bounds[1:])
	for _, start := range slices.Backward(order) {
		if before := start - 1; before >= 0 && s.rises[before] {
			next[text[before]]--
			order[next[text[before]]] = before
		}
	}
}

// rankStretches ranks the text from each valley to the next, once induce has
// sorted those stretches. Equal ones share a rank.
func (s *sorter) rankStretches(valleys []int32) (ranks []int32, distinct int) {
	rankAt := make([]int32, len(s.text)/2+1) // no two valleys are neighbours
	previous := int32(vacant)
	for _, start := range s.order {
		if s.isValley(start) {
			if previous == vacant || !s.sameStretch(previous, start) {
				distinct++
			}
			rankAt[start/2], previous = int32(distinct-1), start
		}
	}
	for i, valley := range valleys {
		rankAt[i] = rankAt[valley/2]
	}
	return rankAt[:len(valleys)], distinct
}

func (s *sorter) sameStretch(a, b int32) bool {
	for i, end := int32(0), int32(len(s.text))-max(a, b); i < end && s.text[a+i] == s.text[b+i]; i++ {
		if i > 0 && (s.isValley(a+i) || s.isValley(b+i)) {
			return s.isValley(a+i) && s.isValley(b+i)
		}
	}
	return false
}
