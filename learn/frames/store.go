package frames

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/model"
)

// stored is frames.json. Each left side also has a folder with two arrays:
// "entries", whose rows are a word's number, a frame's number and a count, and
// "weights".
type stored struct {
	Options      model.FramesOptions `json:"options"`
	KeepCase     bool                `json:"keep_case"`
	Tags         bool                `json:"tags"`
	Dependencies bool                `json:"dependencies"`
	Words        []string            `json:"words"` // in order
	Lefts        []storedLeft        `json:"lefts"`
}

type storedLeft struct {
	Label     string                 `json:"label"`
	Labels    []string               `json:"labels"`
	Frames    []string               `json:"frames"`
	Entries   int                    `json:"entries"`
	Features  []byte                 `json:"features"` // featureBytes for each
	Bigram    constants              `json:"bigram"`
	Strongest []model.Transformation `json:"strongest"`
}

const (
	featureBytes = 7
	maxNumber    = 1 << 24 // that a float32 holds exactly
)

func leftFolder(a model.Archive, index int) model.Archive {
	return a.Folder("left" + strconv.Itoa(index+1))
}

// Store implements [model.Model].
func (m *Model) Store(into model.Archive) error {
	s := stored{Options: m.options.FramesOptions, KeepCase: m.options.KeepCase, Tags: m.tags, Dependencies: m.dependencies}
	for _, l := range m.lefts {
		for own := range l.tally.byWord() {
			s.Words = append(s.Words, own[0].word)
		}
	}
	slices.Sort(s.Words)
	s.Words = slices.Compact(s.Words)
	for i, l := range m.lefts {
		if max(len(s.Words), len(l.frames)) > maxNumber {
			return fmt.Errorf("a model holds at most %d words, and as many frames of one left side", maxNumber)
		}
		s.Lefts = append(s.Lefts, l.store(leftFolder(into, i), s.Words))
	}
	return into.Put("frames", s)
}

func (l *left) store(into model.Archive, words []string) storedLeft {
	s := storedLeft{Label: l.label, Labels: l.alphabet.labels[1:], Entries: len(l.tally), Bigram: l.bigram.own, Strongest: l.strongest}
	for _, frame := range l.frames {
		s.Frames = append(s.Frames, l.alphabet.decode(frame))
	}
	for _, f := range l.features {
		if s.Features = append(s.Features, byte(f.kind), f.side, f.left, f.right, f.label, f.other, 0); f.perLabel {
			s.Features[len(s.Features)-1] = 1
		}
	}
	entries, weights := make([]float32, 0, 3*len(l.tally)), make([]float32, len(l.weights.all))
	for _, o := range l.tally {
		word, _ := slices.BinarySearch(words, o.word)
		frame, _ := slices.BinarySearch(l.frames, o.frame)
		entries = append(entries, float32(word), float32(frame), float32(o.count))
	}
	for i, weight := range l.weights.all {
		weights[i] = float32(weight)
	}
	into.PutArray("entries", entries, len(l.tally), 3)
	into.PutArray("weights", weights, len(weights))
	return s
}

// Load reads a *Model.
func Load(from model.Archive) (model.Model, error) {
	s, err := from.Get[stored]("frames")
	if err != nil {
		return nil, err
	}
	x, err := NewExtractor(model.Options{FramesOptions: s.Options, KeepCase: s.KeepCase}, s.Tags)
	if err != nil {
		return nil, err
	}
	if len(s.Lefts) == 0 || !rising(s.Words) || slices.Contains(s.Words, "") {
		return nil, errors.New("frames.json has no left sides, or its words are out of order")
	}
	lefts := make([]*left, len(s.Lefts))
	for i, sl := range s.Lefts {
		l, err := sl.load(leftFolder(from, i), s.Words)
		if err != nil {
			return nil, fmt.Errorf("the left side %q: %w", sl.Label, err)
		}
		lefts[i] = &left{learned: l, label: sl.Label}
	}
	return newModel(x, s.Dependencies, lefts), nil
}

func rising(items []string) bool {
	for i := 1; i < len(items); i++ {
		if items[i-1] >= items[i] {
			return false
		}
	}
	return true
}

func (s storedLeft) load(from model.Archive, words []string) (l *learned, err error) {
	if len(s.Labels) > maxLabels || slices.Contains(s.Labels, Blank) || len(s.Features)%featureBytes != 0 || s.Entries < 1 || !s.Bigram.valid() {
		return nil, errors.New("its labels, features or constants are wrong")
	}
	l = &learned{alphabet: newAlphabet(s.Labels), frames: make([]string, len(s.Frames)), bigram: untuned, strongest: s.Strongest}
	l.bigram.own = s.Bigram
	for i, frame := range s.Frames {
		if l.frames[i] = l.alphabet.encode(frame); strings.Count(l.frames[i], string(head)) != 1 || len(l.frames[i]) > MaxDependents+1 {
			return nil, fmt.Errorf("%q is not a frame", frame)
		}
	}
	if !rising(l.frames) {
		return nil, errors.New("its frames are out of order")
	}
	if l.tally, err = s.loadTally(from, words, l.frames); err != nil {
		return nil, err
	}
	edits := 0
	l.features = make([]feature, 0, len(s.Features)/featureBytes)
	for b := range slices.Chunk(s.Features, featureBytes) {
		f := feature{site{kind(b[0]), b[1], b[2], b[3], b[4], b[5]}, b[6] != 0}
		l.features, edits = append(l.features, f), edits+f.width(l.alphabet.size())
	}
	values, err := from.GetArray("weights", startSize+len(l.frames)+len(l.tally)+edits)
	if err != nil {
		return nil, err
	}
	l.weights = newWeights(len(l.frames), len(l.tally), edits)
	for i, value := range values {
		if l.weights.all[i] = float64(value); !(math.Abs(float64(value)) <= maxWeight) {
			return nil, fmt.Errorf("it has the weight %v", value)
		}
	}
	return l, nil
}

func (s storedLeft) loadTally(from model.Archive, words, frames []string) (tally, error) {
	values, err := from.GetArray("entries", s.Entries, 3)
	if err != nil {
		return nil, err
	}
	t, last := make(tally, 0, s.Entries), -1
	for row := range slices.Chunk(values, 3) {
		word, frame, count := row[0], row[1], float64(row[2])
		order := int(word)*len(frames) + int(frame)
		if !(0 <= word && word < float32(len(words)) && 0 <= frame && frame < float32(len(frames)) && leastCount/2 < count && count < MaxCount*MaxCount && order > last) {
			return nil, fmt.Errorf("its entry %v is out of range or out of order", row)
		}
		t, last = append(t, observation{word: words[int(word)], frame: frames[int(frame)], count: count}), order
	}
	return t, nil
}
