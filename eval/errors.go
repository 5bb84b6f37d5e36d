package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/tree"
)

// Errors says where predictions go wrong, after Klein 2005, "The Unsupervised
// Learning of Natural Language Structure". Each list has the commonest first.
type Errors struct {
	OverProposed  []Mistake `json:"over_proposed"`  // predicted, and not gold
	UnderProposed []Mistake `json:"under_proposed"` // gold, and not predicted
	Crossing      []Mistake `json:"crossing"`       // predicted, and crossing something gold

	// ByLabel has every category of gold phrases, or every relation of gold arcs.
	// Arcs without one go by the dependent's tag.
	ByLabel []LabelRecall `json:"recall_by_label"`
}

// Mistake is a kind of span or arc. A span's Pattern is its gold tags, and an
// arc's is two tags in their order, with an arrow from the head: "DT <- NN".
type Mistake struct {
	Pattern string `json:"pattern"`
	Count   int    `json:"count"`

	Example  string `json:"example"`  // the words of the first
	Sentence int    `json:"sentence"` // which has it, from 1
}

// LabelRecall is how many of the gold spans or arcs with a label were found.
type LabelRecall struct {
	Label  string  `json:"label"`
	Gold   int     `json:"gold"`
	Found  int     `json:"found"`
	Recall Percent `json:"recall"`
}

// errorTally gathers Errors. A nil one gathers nothing.
type errorTally struct {
	listed                int
	over, under, crossing mistakes
	byLabel               map[string]counts
}

type mistakes map[string]Mistake // by pattern

func newErrorTally(options Options) *errorTally {
	if options.Errors <= 0 {
		return nil
	}
	return &errorTally{options.Errors, mistakes{}, mistakes{}, mistakes{}, map[string]counts{}}
}

func (m mistakes) add(mistake Mistake) {
	if first, seen := m[mistake.Pattern]; seen {
		mistake = first
	}
	mistake.Count++
	m[mistake.Pattern] = mistake
}

func (m mistakes) commonest(most int) (list []Mistake) {
	for _, pattern := range lists.CommonestBy(m, most, func(mistake Mistake) int { return mistake.Count }) {
		list = append(list, m[pattern])
	}
	return list
}

func (t *errorTally) addLabel(label string, found bool) {
	total := t.byLabel[label]
	total.add(counts{matched: oneIf(found), wanted: 1})
	t.byLabel[label] = total
}

// addPhrases leaves out single words and the whole, which cannot be wrong.
func (t *errorTally) addPhrases(p *pair) {
	if t == nil {
		return
	}
	var words, tags []string
	for _, leaf := range keptOf(slices.Collect(p.gold.Leaves()), p.goldKept) {
		words, tags = append(words, leaf.Word), append(tags, cmp.Or(leaf.Label, leaf.Word))
	}
	mistakeAt := func(span tree.Span) Mistake {
		return Mistake{Pattern: abridged(tags[span.Start:span.End]), Example: abridged(words[span.Start:span.End]), Sentence: p.index + 1}
	}
	has := func(spans []tree.Span, span tree.Span) bool {
		_, found := slices.BinarySearchFunc(spans, span, compareSpans)
		return found
	}
	wanted := Sentence.counted(spansOf(p.gold, p.goldKept), len(words))
	found := Sentence.counted(spansOf(p.predicted, p.predictedKept), len(words))
	phrases := slices.DeleteFunc(bracketsOf(p.gold, p.goldKept), func(bracket tree.Bracket) bool { return !has(wanted, bracket.Span) })
	crosses := crossesPhrase(phrases, len(words))
	for _, span := range found {
		if !has(wanted, span) {
			if t.over.add(mistakeAt(span)); crosses(span) {
				t.crossing.add(mistakeAt(span))
			}
		}
	}
	for _, span := range wanted {
		if !has(found, span) {
			t.under.add(mistakeAt(span))
		}
	}
	seen := map[tree.Bracket]bool{}
	for _, bracket := range phrases {
		if bracket.Label = tree.Category(bracket.Label); !seen[bracket] {
			seen[bracket] = true
			t.addLabel(bracket.Label, has(found, bracket.Span))
		}
	}
}

// abridged keeps the two ends of a long sequence.
func abridged(items []string) string {
	const kept = 4
	if len(items) > 2*kept+1 {
		items = slices.Concat(items[:kept], []string{"..."}, items[len(items)-kept:])
	}
	return strings.Join(items, " ")
}

func (t *errorTally) addArcs(p wordPair) {
	if t == nil {
		return
	}
	wanted, words, tags := p.gold.Dependencies, p.gold.Tokens, slices.Clone(p.gold.Tags)
	for i, tag := range tags {
		tags[i] = cmp.Or(tag, words[i])
	}
	mistakeAt := func(head, word int) Mistake {
		return Mistake{Pattern: arrow(tags, head, word), Example: arrow(words, head, word), Sentence: p.index + 1}
	}
	crosses := crossesArc(wanted.Heads)
	for i, head := range wanted.Heads {
		found := p.predicted.Dependencies
		right, label := found != nil && found.Heads[i] == head, tags[i]
		if wanted.Relations != nil {
			label = cmp.Or(wanted.Relations[i], label)
		}
		if t.addLabel(label, right); right {
			continue
		}
		if t.under.add(mistakeAt(head, i+1)); found != nil {
			guess := found.Heads[i]
			if t.over.add(mistakeAt(guess, i+1)); crosses(extentOf(guess, i+1)) {
				t.crossing.add(mistakeAt(guess, i+1))
			}
		}
	}
}

// crossesArc looks under an extent for a word with an arc that leads out of it.
func crossesArc(heads []int) func(tree.Span) bool {
	reach := make([]tree.Span, len(heads)+1)
	for word := range reach {
		reach[word] = tree.Span{Start: word, End: word}
	}
	for _, arc := range extentsOf(heads) {
		reach[arc.Start].End, reach[arc.End].Start = max(reach[arc.Start].End, arc.End), min(reach[arc.End].Start, arc.Start)
	}
	return func(extent tree.Span) bool {
		return slices.ContainsFunc(reach[extent.Start+1:extent.End], func(r tree.Span) bool { return r.Start < extent.Start || r.End > extent.End })
	}
}

func arrow(names []string, head, word int) string {
	switch {
	case head == 0:
		return "ROOT -> " + names[word-1]
	case head < word:
		return names[head-1] + " -> " + names[word-1]
	}
	return names[word-1] + " <- " + names[head-1]
}

func (t *errorTally) list() *Errors {
	if t == nil {
		return nil
	}
	list := &Errors{OverProposed: t.over.commonest(t.listed), UnderProposed: t.under.commonest(t.listed), Crossing: t.crossing.commonest(t.listed)}
	for _, label := range lists.CommonestBy(t.byLabel, len(t.byLabel), func(c counts) int { return c.wanted }) {
		c := t.byLabel[label]
		list.ByLabel = append(list.ByLabel, LabelRecall{label, c.wanted, c.matched, Share(c.matched, c.wanted)})
	}
	return list
}
