package dependency

import "github.com/espalier-nlp/espalier/internal/lists"

// Fragments restricts trees by punctuation, which cuts a sentence into fragments
// (Spitkovsky, Alshawi and Jurafsky 2011, "Punctuation: Making a Point in
// Unsupervised Dependency Parsing"). A word whose head is in another fragment
// must dominate the whole of its own. The zero value allows every tree.
type Fragments struct {
	Starts []bool // whether each word begins a fragment; nil for none
	// Closed adds that a word whose head is in its own fragment dominates nothing
	// outside it. The paper calls that loose, and the rest sprawl.
	Closed bool
}

// fences turns Fragments into limits on the chart's sums, for one side. Like the
// side's tables, it counts words so that the side is the right.
type fences struct {
	first, last []int // of each word's fragment
	closed      bool
}

func (f *fences) set(fragments Fragments, words, side int) {
	f.first, f.last, f.closed = f.first[:0], lists.Zeroed(f.last, words), fragments.Closed
	for word := range words {
		gap := word
		if side == Left {
			gap = words - word
		}
		if word == 0 || fragments.Starts != nil && fragments.Starts[gap] {
			f.first = append(f.first, word)
		} else {
			f.first = append(f.first, f.first[word-1])
		}
	}
	for word := words - 1; word >= 0; word-- {
		if f.last[word] = word; word+1 < words && f.first[word+1] <= word {
			f.last[word] = f.last[word+1]
		}
	}
}

// nearEnd is the last word at which a dependent's phrase may begin.
func (f *fences) nearEnd(head, dependent int) int {
	if dependent > f.last[head] {
		return f.first[dependent]
	}
	return dependent
}

// dependents is the range of head's dependents whose phrases may end at end.
func (f *fences) dependents(head, end int) (from, to int) {
	from, to = head+1, end+1
	if end > f.last[head] {
		if f.closed {
			from = f.last[head] + 1
		}
		if end < f.last[end] {
			to = f.first[end]
		}
	}
	return from, to
}
