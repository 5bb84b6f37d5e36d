package eval

import (
	"slices"
	"strconv"

	"github.com/espalier-nlp/espalier/tree"
)

// Percent is a score out of 100.
type Percent float64

// String gives two decimals.
func (p Percent) String() string { return strconv.FormatFloat(float64(p), 'f', 2, 64) }

// MarshalJSON gives two decimals.
func (p Percent) MarshalJSON() ([]byte, error) { return []byte(p.String()), nil }

// Share is part as a percentage of whole, or 0 of nothing.
func Share[N int | float64](part N, whole int) Percent {
	return Percent(100 * float64(part) / float64(max(whole, 1)))
}

// Scores are both averages of agreement between two sets of trees.
type Scores struct {
	SentenceF1 Percent `json:"sentence_f1"` // the mean of each sentence's F1
	// These three come from counts pooled over all sentences.
	Precision Percent `json:"precision"`
	Recall    Percent `json:"recall"`
	F1        Percent `json:"f1"`
}

// Headline is the one figure that the protocol reports.
func (s Scores) Headline(protocol Protocol) Percent {
	if protocol == Klein {
		return s.F1
	}
	return s.SentenceF1
}

type counts struct{ matched, found, wanted int }

func (c *counts) add(other counts) {
	c.matched += other.matched
	c.found += other.found
	c.wanted += other.wanted
}

func (c counts) precision() float64 { return float64(c.matched) / float64(max(c.found, 1)) }
func (c counts) recall() float64    { return float64(c.matched) / float64(max(c.wanted, 1)) }

func (c counts) f1() Percent {
	if c.matched == 0 {
		return 0
	}
	return Percent(200 * c.precision() * c.recall() / (c.precision() + c.recall()))
}

type totals struct {
	pooled    counts
	sentences int
	sumOfF1   Percent
}

// add counts a sentence, given two sorted sets of spans.
func (t *totals) add(found, wanted []tree.Span) {
	sentence := counts{found: len(found), wanted: len(wanted)}
	for _, span := range found {
		if _, matched := slices.BinarySearchFunc(wanted, span, compareSpans); matched {
			sentence.matched++
		}
	}
	t.addCounts(sentence)
}

func (t *totals) addCounts(sentence counts) {
	t.pooled.add(sentence)
	t.sentences++
	if sentence.found+sentence.wanted == 0 {
		t.sumOfF1 += 100
	} else {
		t.sumOfF1 += sentence.f1()
	}
}

// addFailure counts a sentence without a parse, which scores 0 even where there
// was nothing to find.
func (t *totals) addFailure(wanted []tree.Span) {
	t.pooled.wanted += len(wanted)
	t.sentences++
}

func (t *totals) scores() Scores {
	return Scores{
		SentenceF1: t.sumOfF1 / Percent(t.sentences),
		Precision:  Percent(100 * t.pooled.precision()),
		Recall:     Percent(100 * t.pooled.recall()),
		F1:         t.pooled.f1(),
	}
}
