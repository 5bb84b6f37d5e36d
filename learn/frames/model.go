package frames

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/model"
)

// Model gives each word a distribution over left sides, and under each left side
// a distribution over all frames. It is safe for concurrent use.
type Model struct {
	*Extractor
	dependencies bool    // it learned from sentences without phrase trees
	lefts        []*left // commonest first
	byLabel      map[string]*left
	tokens       float64
	types        float64 // pairs of a word and a left side
}

type left struct {
	*learned
	label         string
	tokens, types float64
	smoother      func() *smoother // made when first needed, so that loading is quick
}

func newModel(x *Extractor, dependencies bool, lefts []*left) *Model {
	m := &Model{Extractor: x, dependencies: dependencies, lefts: lefts, byLabel: map[string]*left{}}
	for _, l := range lefts {
		for own := range l.tally.byWord() {
			l.tokens, l.types = l.tokens+own.total(), l.types+presence(own.total())
		}
		l.smoother = sync.OnceValue(func() *smoother { return newSmoother(l.learned) })
		m.byLabel[l.label], m.tokens, m.types = l, m.tokens+l.tokens, m.types+l.types
	}
	return m
}

// Material is the entries that a model is to learn from.
type Material struct {
	seen         map[string][]Entry // by left side, in the order of the text
	dependencies bool
}

// Add keeps what training needs of a sentence.
func (m *Material) Add(sentence Framed) {
	if m.seen == nil {
		m.seen = map[string][]Entry{}
	}
	m.dependencies = m.dependencies || sentence.Tree == nil
	for _, entry := range sentence.Entries {
		entry.Levels = nil
		m.seen[entry.Left] = append(m.seen[entry.Left], entry)
	}
}

// Train learns from material that the extractor made, and from the FrameCounts of
// the extractor's options, with their Effort.
func Train(ctx context.Context, x *Extractor, material *Material, run model.Run) (*Model, error) {
	var given []Entry
	if x.options.FrameCounts != nil {
		for _, count := range *x.options.FrameCounts {
			if err := checkCount(count); err != nil {
				return nil, err
			}
			if count.Count >= leastCount {
				given = append(given, x.EntryOf(count))
			}
		}
	}
	seen, counted, sizes, skipped := map[string][]Entry{}, map[string][]Entry{}, map[string]float64{}, 0
	for _, source := range []struct{ from, into map[string][]Entry }{{material.seen, seen}, {groupByLeft(given), counted}} {
		for label, entries := range source.from {
			usable := withoutLong(entries)
			if skipped += len(entries) - len(usable); len(usable) > 0 {
				source.into[label] = usable
				sizes[label] += float64(len(usable))
			}
		}
	}
	if len(sizes) == 0 {
		return nil, errors.New("there are no frames to learn from")
	}
	if skipped > 0 {
		run.Note("entries left out for having over %d dependents: %d", MaxDependents, skipped)
	}

	labels, total := lists.Commonest(sizes, len(sizes)), 0
	for _, size := range sizes {
		total += int(size)
	}
	lefts, stage := make([]*left, len(labels)), run.Begin("frames", total)
	// Learning fails only when ctx is cancelled, which Each reports.
	err := fit.Each(ctx, run, len(labels), func(i int) {
		l := &left{label: labels[i]}
		a := alphabetOf(seen[l.label], counted[l.label])
		l.learned, _ = learn(ctx, a, newSample(a, seen[l.label], counted[l.label]), x.options.Effort)
		lefts[i] = l
		stage.Add(int(sizes[l.label]))
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(lefts, func(a, b *left) int { return cmp.Compare(b.tally.total(), a.tally.total()) })
	return newModel(x, material.dependencies, lefts), nil
}

func groupByLeft(entries []Entry) map[string][]Entry {
	groups := map[string][]Entry{}
	for _, entry := range entries {
		groups[entry.Left] = append(groups[entry.Left], entry)
	}
	return groups
}

func leftCounts(groups map[string][]Entry) map[string]float64 {
	counts := map[string]float64{}
	for label, entries := range groups {
		counts[label] = float64(len(entries))
	}
	return counts
}

func withoutLong(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), Entry.tooLong)
}

// Count is how often the model saw a word, as the user spells it.
func (m *Model) Count(word string) (count float64) {
	for _, l := range m.lefts {
		count += l.count(m.Spell(word))
	}
	return count
}

func (l *left) count(word string) float64 { return l.tally.of(word).total() }

// weight is in proportion to the probability of a left side, given a word. One
// imagined occurrence is shared among the left sides by the size of their
// vocabularies, which is how new words are spread.
func (m *Model) weight(l *left, word string) float64 { return l.count(word) + l.types/m.types }

func (m *Model) left(label string) (*left, error) {
	if l := m.byLabel[label]; l != nil {
		return l, nil
	}
	var labels []string
	for _, l := range m.lefts[:min(len(m.lefts), 12)] {
		labels = append(labels, l.label)
	}
	return nil, fmt.Errorf("the model has no left side %q; its commonest are %s", label, strings.Join(labels, ", "))
}

// LogProbability is that of a frame, such as "NP _ NP", given a word and a left
// side. Labels that the left side never had are all one, [UnknownLabel].
func (m *Model) LogProbability(word, left, frame string) (float64, error) {
	l, err := m.left(left)
	frame = strings.Join(strings.Fields(frame), " ")
	if err := cmp.Or(err, checkFrame(frame)); err != nil {
		return math.Inf(-1), err
	}
	return l.smoother().word(m.Spell(word)).logProbability(l.alphabet.encode(frame)), nil
}
