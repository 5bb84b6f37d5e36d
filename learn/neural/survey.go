package neural

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/model"
)

// survey is what a member makes of a sample of its text, kept so that its
// categories can be shown by example.
type survey struct {
	Direction model.Direction `json:"direction"`
	States    []usage         `json:"states"`
}

type usage struct {
	Count    int      `json:"count"`
	Examples []string `json:"examples"`
}

const (
	surveySentences = 800
	examplesKept    = 8
	// Longer phrases are shown by their first words and their last.
	exampleTokens = 7
)

// surveyBy parses evenly spaced examples with one member.
func (m *material) surveyBy(by *member, s *sentence) survey {
	type sighting struct{ count, first, length int }
	seen := make([]map[string]sighting, by.engine.States())
	result := survey{Direction: m.evidence.direction, States: make([]usage, len(seen))}
	see := func(state int, forms []int32) {
		if seen[state] == nil {
			seen[state] = map[string]sighting{}
		}
		result.States[state].Count++
		phrase := m.spell(forms)
		earlier := cmp.Or(seen[state][phrase], sighting{first: result.States[state].Count, length: len(forms)})
		earlier.count++
		seen[state][phrase] = earlier
	}

	sample := min(surveySentences, len(m.examples))
	for i := range sample {
		forms := m.formsOf(m.examples[i*len(m.examples)/sample])
		m.read(s, forms)
		phrases := s.bestPhrases(by.posteriors(s))
		states, tags := by.classify(s, phrases)
		for i, extent := range s.Place(phrases) {
			see(states[i], forms[extent.Start:extent.End])
		}
		for position, tag := range tags {
			see(tag, forms[position:position+1])
		}
	}

	// Typical examples recur; failing that, they can at least be shown whole.
	for state, sightings := range seen {
		examples := slices.SortedFunc(maps.Keys(sightings), func(a, b string) int {
			x, y := sightings[a], sightings[b]
			return cmp.Or(y.count-x.count, max(x.length, exampleTokens)-max(y.length, exampleTokens), x.first-y.first)
		})
		result.States[state].Examples = slices.Clone(examples[:min(len(examples), examplesKept)])
	}
	return result
}

// spell writes out a phrase as the text has it.
func (m *material) spell(forms []int32) string {
	if len(forms) > exampleTokens {
		return m.spell(forms[:exampleTokens-3]) + " … " + m.spell(forms[len(forms)-2:])
	}
	words := make([]string, len(forms))
	for i, form := range forms {
		words[i] = m.text.Forms()[form]
	}
	return strings.Join(words, " ")
}
