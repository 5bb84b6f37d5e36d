package frames

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/model"
)

// explain puts an edit of a frame in plain terms.
func (a *alphabet) explain(e edit, frame string) string {
	s := siteAt(e.kind, frame, int(e.position))
	side := [...]string{"before the head", "after the head"}[s.side]
	switch {
	case e.kind == remove:
		return fmt.Sprintf("delete %s %s", a.name(s.label), side)
	case e.kind == substitute:
		return fmt.Sprintf("replace %s with %s %s", a.name(s.label), a.name(e.label), side)
	case e.kind == swap && s.label == head:
		return fmt.Sprintf("move %s to before the head", a.name(s.other))
	case e.kind == swap && s.other == head:
		return fmt.Sprintf("move %s to after the head", a.name(s.label))
	case e.kind == swap:
		return fmt.Sprintf("swap %s and %s", a.name(s.label), a.name(s.other))
	case s.left == edge:
		return fmt.Sprintf("insert %s at the start", a.name(e.label))
	case s.right == edge:
		return fmt.Sprintf("insert %s at the end", a.name(e.label))
	case s.left == head || s.right == head:
		return fmt.Sprintf("insert %s just %s", a.name(e.label), side)
	}
	return fmt.Sprintf("insert %s between %s and %s", a.name(e.label), a.name(s.left), a.name(s.right))
}

// strongest finds the edits that walks use most in explaining each fold by the
// others.
func (o *objective) strongest(exercises []*exercise, l *learned) []model.Transformation {
	const most, negligible = 30, 1e-3
	uses, unused := make([]float64, len(o.arcs.links)), o.arcs.newWeights(len(l.tally))
	for _, x := range exercises {
		o.evaluate(x, l.weights, unused)
		addScaled(uses, o.usage.moves, 1)
	}
	var found []model.Transformation
	var mostUsed []float64 // of any one link of each
	numbers := map[string]int{}
	for i, link := range o.arcs.links {
		if uses[i] < negligible || link.from == link.to {
			continue
		}
		text := l.alphabet.explain(link.edit, l.frames[link.from])
		number, known := numbers[text]
		if !known {
			number, found, mostUsed = len(found), append(found, model.Transformation{Edit: text}), append(mostUsed, 0)
			numbers[text] = number
		}
		t := &found[number]
		if t.Uses += uses[i]; uses[i] > mostUsed[number] {
			t.From, t.To, mostUsed[number] = l.alphabet.decode(l.frames[link.from]), l.alphabet.decode(l.frames[link.to]), uses[i]
		}
	}
	return mostUsedFirst(found)[:min(len(found), most)]
}

func mostUsedFirst(transformations []model.Transformation) []model.Transformation {
	slices.SortStableFunc(transformations, func(a, b model.Transformation) int { return cmp.Compare(b.Uses, a.Uses) })
	return transformations
}

// Describe gives the transformations, and for each left side that takes
// dependents its commonest words and frames.
func (m *Model) Describe() (d model.Description) {
	const mostWords, mostFrames = 10, 8
	entries, frames := 0, 0
	for _, l := range m.lefts {
		entries, frames = entries+len(l.tally), frames+len(l.frames)
		for _, t := range l.strongest {
			t.Left = l.label
			d.Transformations = append(d.Transformations, t)
		}
		if slices.Equal(l.frames, []string{string(head)}) {
			continue
		}
		words, counts := map[string]float64{}, map[string]float64{}
		for _, o := range l.tally {
			words[o.word] += o.count
			counts[o.frame] += o.count
		}
		category := model.Category{Label: l.label, Phrasal: true, Share: l.tokens / m.tokens, Examples: lists.Commonest(words, mostWords)}
		for _, frame := range lists.Commonest(counts, mostFrames) {
			category.Rules = append(category.Rules, model.Rule{Children: strings.Fields(l.alphabet.decode(frame)), Probability: counts[frame] / l.tokens})
		}
		d.Categories = append(d.Categories, category)
	}
	mostUsedFirst(d.Transformations)
	d.Facts = []model.Fact{
		{Name: "left sides", Value: strconv.Itoa(len(m.lefts))},
		{Name: "frames", Value: strconv.Itoa(frames)},
		{Name: "entries", Value: strconv.Itoa(entries) + " pairs of a word and a frame"},
	}
	return d
}
