package frames

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/espalier-nlp/espalier/internal/lists"
)

// Inside the package a frame is a string of one byte for each label.
const (
	maxLabels = 120 // of one left side; rarer ones are unknown

	unknownLabel byte = 0
	head         byte = 126
	edge         byte = 127 // the neighbour of a frame's first and last labels
	argumentMark byte = 128 // added to a label, for the Collins model
)

// UnknownLabel stands for every label that a left side never had in training.
const UnknownLabel = "UNK"

// alphabet is the labels of the dependents under one left side.
type alphabet struct {
	labels []string // by code
	codes  map[string]byte
}

func newAlphabet(labels []string) *alphabet {
	a := &alphabet{labels: append([]string{UnknownLabel}, labels...), codes: map[string]byte{Blank: head}}
	for i, label := range labels {
		a.codes[label] = byte(i + 1)
	}
	return a
}

// alphabetOf has the commonest labels of entries.
func alphabetOf(entries ...[]Entry) *alphabet {
	counts := map[string]float64{}
	for _, some := range entries {
		for _, entry := range some {
			for label := range strings.SplitSeq(entry.Frame, " ") {
				counts[label] += entry.Count
			}
		}
	}
	delete(counts, Blank)
	delete(counts, UnknownLabel)
	return newAlphabet(lists.Commonest(counts, maxLabels))
}

func (a *alphabet) size() int { return len(a.labels) }

func (a *alphabet) encode(frame string) string {
	codes := make([]byte, 0, 16)
	for label := range strings.SplitSeq(frame, " ") {
		codes = append(codes, a.codes[label])
	}
	return string(codes)
}

// encodeMarked codes a level with its arguments marked.
func (a *alphabet) encodeMarked(level Level) string {
	codes := make([]byte, 0, 16)
	for _, dependent := range slices.Concat(level.Before, []Dependent{{Label: Blank}}, level.After) {
		if codes = append(codes, a.codes[dependent.Label]); dependent.Argument {
			codes[len(codes)-1] |= argumentMark
		}
	}
	return string(codes)
}

func unmarked(frame string) string {
	codes := []byte(frame)
	for i := range codes {
		codes[i] &^= argumentMark
	}
	return string(codes)
}

func (a *alphabet) name(code byte) string {
	if code == head {
		return Blank
	}
	return a.labels[code]
}

func (a *alphabet) decode(frame string) string {
	labels := make([]string, len(frame))
	for i := range labels {
		labels[i] = a.name(frame[i])
	}
	return strings.Join(labels, " ")
}

// folds is the number of parts into which training counts are cut. Whatever is
// fitted must predict each part from the counts of the others: else every entry
// would explain itself, and nothing would be learned about unseen ones.
const folds = 10

// observation is a count of a word with a frame.
type observation struct {
	word, frame string
	count       float64
	fold        int
}

// sample is observations in order of word and frame.
type sample []observation

func sorted(observations []observation) sample {
	slices.SortFunc(observations, func(a, b observation) int {
		if a.word != b.word {
			return strings.Compare(a.word, b.word)
		}
		return cmp.Or(strings.Compare(a.frame, b.frame), a.fold-b.fold, cmp.Compare(a.count, b.count))
	})
	return observations
}

// foldOf cuts running text into stretches, since a text repeats itself and new
// text will not repeat it as often.
func foldOf(index, entries int) int { return index * folds / entries }

// newSample codes entries from running text, and counts that have no order. The
// latter are dealt out to the folds, one occurrence at a time.
func newSample(a *alphabet, seen, counted []Entry) sample {
	var observations, totals []observation
	for i, entry := range seen {
		observations = append(observations, observation{entry.Word, a.encode(entry.Frame), entry.Count, foldOf(i, len(seen))})
	}
	for _, entry := range counted {
		totals = append(totals, observation{word: entry.Word, frame: a.encode(entry.Frame), count: entry.Count})
	}
	dealt := 0
	for _, total := range sorted(totals).all() {
		rounds := math.Floor(total.count / folds)
		rest := total.count - rounds*folds
		for turn := range folds {
			if share := rounds + min(max(rest-float64(turn), 0), 1); share > 0 {
				observations = append(observations, observation{total.word, total.frame, share, (dealt + turn) % folds})
			}
		}
		dealt += int(math.Ceil(rest))
	}
	return sorted(observations)
}

// tally is a sample with one observation for each word and frame.
type tally []observation

func (s sample) all() tally { return s.where(func(int) bool { return true }) }

// split parts one fold from the others.
func (s sample) split(fold int) (others, held tally) {
	return s.where(func(f int) bool { return f != fold }), s.where(func(f int) bool { return f == fold })
}

func (s sample) where(keep func(fold int) bool) (t tally) {
	for _, o := range s {
		switch last := len(t) - 1; {
		case !keep(o.fold):
		case last >= 0 && t[last].frame == o.frame && t[last].word == o.word:
			t[last].count += o.count
		default:
			t = append(t, o)
		}
	}
	return t
}

// bounds finds the observations of a word.
func (t tally) bounds(word string) (first, end int) {
	first = sort.Search(len(t), func(i int) bool { return t[i].word >= word })
	return first, first + sort.Search(len(t)-first, func(i int) bool { return t[first+i].word != word })
}

func (t tally) of(word string) tally {
	first, end := t.bounds(word)
	return t[first:end]
}

// byWord yields the observations of each word.
func (t tally) byWord() iter.Seq[tally] {
	return func(yield func(tally) bool) {
		for first, end := 0, 1; end <= len(t); end++ {
			if end == len(t) || t[end].word != t[first].word {
				if !yield(t[first:end]) {
					return
				}
				first = end
			}
		}
	}
}

func (t tally) total() (total float64) {
	for _, o := range t {
		total += o.count
	}
	return total
}

// A fractional count is read as a whole part and the chance of one more.

// exactly is the chance that a count is r.
func exactly(count, r float64) float64 { return max(0, 1-math.Abs(count-r)) }

// presence is the chance that a count is not zero.
func presence(count float64) float64 { return min(count, 1) }
