package eval

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// LabelReport is the result of Labels.
type LabelReport struct {
	Protocol Protocol `json:"protocol"`
	Summary
	TooLong int `json:"too_long"` // not scored: over MaxLength, or under it with punctuation alone

	// Lengths here are EVALB's: punctuation counts, and traces do not.
	Cutoff   LengthScores   `json:"cutoff"`    // up to the parameters' CutoffLength
	ByLength []LengthScores `json:"by_length"` // in bands of ten; none is empty
	ByLabel  []LabelScores  `json:"by_label"`  // commonest in the gold trees first

	Errors *Errors `json:"errors,omitzero"` // of spans without their labels, if the options ask
}

// Summary is what EVALB reports of a set of sentences.
type Summary struct {
	Sentences int `json:"sentences"` // how many were scored: EVALB's valid sentences
	BracketScores
	Exact Percent `json:"exact"` // sentences with just the gold brackets

	MeanCrossing float64 `json:"mean_crossing"` // brackets that cross a gold one, to two decimals
	NoCrossing   Percent `json:"no_crossing"`
	FewCrossing  Percent `json:"two_or_less_crossing"`
	Tagging      Percent `json:"tagging"` // of the words that are not deleted

	Failed    int `json:"failed"`    // scored, though they have no parse
	Skipped   int `json:"skipped"`   // not scored, for want of a parse
	Unmatched int `json:"unmatched"` // not scored, as the words differ: EVALB's error sentences
}

// BracketScores come from counts pooled over sentences.
type BracketScores struct {
	Precision Percent `json:"precision"`
	Recall    Percent `json:"recall"`
	F1        Percent `json:"f1"`
	Matched   int     `json:"matched"`
	Gold      int     `json:"gold"`
	Predicted int     `json:"predicted"`
}

// LengthScores are those of the sentences of Shortest to Longest words.
type LengthScores struct {
	Shortest int `json:"shortest"`
	Longest  int `json:"longest"`
	Summary
}

// LabelScores are those of one label and the labels that equal it.
type LabelScores struct {
	Label string `json:"label"`
	BracketScores
}

func (c counts) scores() BracketScores {
	return BracketScores{Percent(100 * c.precision()), Percent(100 * c.recall()), c.f1(), c.matched, c.wanted, c.found}
}

// tally is the counts behind a Summary.
type tally struct {
	brackets                           counts
	scored, failed, skipped, unmatched int
	exact, noCrossing, fewCrossing     int
	crossing, words, rightTags         int
}

func (t *tally) add(other tally) {
	t.brackets.add(other.brackets)
	t.scored += other.scored
	t.failed += other.failed
	t.skipped += other.skipped
	t.unmatched += other.unmatched
	t.exact += other.exact
	t.noCrossing += other.noCrossing
	t.fewCrossing += other.fewCrossing
	t.crossing += other.crossing
	t.words += other.words
	t.rightTags += other.rightTags
}

func percent(part, whole int) Percent { return 100 * Percent(part) / Percent(max(whole, 1)) }

func (t tally) summary() Summary {
	return Summary{
		Sentences: t.scored, BracketScores: t.brackets.scores(), Exact: percent(t.exact, t.scored),
		MeanCrossing: math.RoundToEven(float64(percent(t.crossing, t.scored))) / 100,
		NoCrossing:   percent(t.noCrossing, t.scored), FewCrossing: percent(t.fewCrossing, t.scored),
		Tagging: percent(t.rightTags, t.words),
		Failed:  t.failed, Skipped: t.skipped, Unmatched: t.unmatched,
	}
}

const bandWidth = 10

// labelTable is the counts behind a LabelReport.
type labelTable struct {
	cutoff, tooLong int
	all, short      tally
	byBand          map[int]tally
	byLabel         map[string]counts
}

func newLabelTable(cutoff int) *labelTable {
	return &labelTable{cutoff: cutoff, byBand: map[int]tally{}, byLabel: map[string]counts{}}
}

func (t *labelTable) add(length int, sentence tally) {
	t.all.add(sentence)
	if length <= t.cutoff {
		t.short.add(sentence)
	}
	band := (length - 1) / bandWidth
	sentence.add(t.byBand[band])
	t.byBand[band] = sentence
}

func (t *labelTable) report() LabelReport {
	report := LabelReport{Protocol: Evalb, Summary: t.all.summary(), TooLong: t.tooLong, Cutoff: LengthScores{1, t.cutoff, t.short.summary()}}
	for _, band := range slices.Sorted(maps.Keys(t.byBand)) {
		report.ByLength = append(report.ByLength, LengthScores{band*bandWidth + 1, (band + 1) * bandWidth, t.byBand[band].summary()})
	}
	for label, brackets := range t.byLabel {
		report.ByLabel = append(report.ByLabel, LabelScores{label, brackets.scores()})
	}
	slices.SortFunc(report.ByLabel, func(a, b LabelScores) int { return cmp.Or(b.Gold-a.Gold, cmp.Compare(a.Label, b.Label)) })
	return report
}
