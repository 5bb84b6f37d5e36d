// Package frames learns which dependents each word takes. A frame is a flat rule
// with its head word blanked, such as S → NP _ NP PP. Frames that are one edit
// apart have related probabilities, so a model that has learned which edits the
// language favours can give a sound distribution to a word seen once (Eisner
// 2002, "Transformational Priors Over Grammars").
//
// Each left side is modelled on its own: sample.go codes its counts, edits.go,
// graph.go and arcs.go make its graph, start.go and walk.go solve the random walk,
// and fit.go learns the weights. The baselines are in lexical.go and the files it
// names.
package frames

import (
	"slices"
	"strings"
)

// Blank stands for the head word in a frame.
const Blank = "_"

// MaxDependents bounds the frames that are learned from, edited and compared.
// Longer ones are lists, and get their probability from the bigram model alone.
const MaxDependents = 40

// Entry is a word with a frame that it heads.
type Entry struct {
	Word  string
	Left  string // the label of the word's largest phrase
	Frame string // the labels of its dependents around Blank, with a space between
	Count float64

	// These are set in an entry from a sentence.
	Position int     // of the word, among the sentence's tokens
	Levels   []Level // the phrases that the word heads, from its tag outward
}

// Level is one phrase in a word's chain of heads.
type Level struct {
	Label         string
	Before, After []Dependent // each from left to right
}

// Dependent is a child other than the head.
type Dependent struct {
	Label    string
	Argument bool
}

func (e Entry) tooLong() bool { return strings.Count(e.Frame, " ") > MaxDependents }

// Nested is the frame with the brackets of its levels, as in NP [VP [VBZ _] NP].
func (e Entry) Nested() string {
	if len(e.Levels) == 0 {
		return e.Frame
	}
	var parts []string
	for i, level := range slices.Backward(e.Levels) {
		if i < len(e.Levels)-1 {
			parts = append(parts, "["+level.Label)
		}
		parts = appendLabels(parts, level.Before)
	}
	parts = append(parts, Blank)
	for i, level := range e.Levels {
		if parts = appendLabels(parts, level.After); i < len(e.Levels)-1 {
			parts[len(parts)-1] += "]"
		}
	}
	return strings.Join(parts, " ")
}

// flatten makes one level of a chain.
func flatten(levels []Level) Level {
	flat := Level{Label: levels[len(levels)-1].Label}
	for i, level := range levels {
		flat.Before = append(flat.Before, levels[len(levels)-1-i].Before...)
		flat.After = append(flat.After, level.After...)
	}
	return flat
}

func (l Level) frame() string {
	if len(l.Before)+len(l.After) == 0 {
		return Blank
	}
	return strings.Join(appendLabels(append(appendLabels(nil, l.Before), Blank), l.After), " ")
}

func appendLabels(labels []string, dependents []Dependent) []string {
	for _, dependent := range dependents {
		labels = append(labels, dependent.Label)
	}
	return labels
}
