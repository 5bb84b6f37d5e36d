package adios

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// Spectrum gives the share of a model's patterns that are of each type. A type spells
// a pattern's parts: T for a word (a terminal), E for a class and P for a pattern.
type Spectrum map[string]float64

// Spectrum counts each distinct pattern once. It is nil if there are none.
func (m *Model) Spectrum() Spectrum {
	g, spectrum, patterns := m.Grammar(), Spectrum{}, 0.0
	for _, rule := range g.Rules {
		if !strings.HasPrefix(g.Symbols[rule.Parent].Name, patternLetter) {
			continue
		}
		var kind strings.Builder
		for _, child := range rule.Children {
			switch symbol := g.Symbols[child]; {
			case symbol.Terminal:
				kind.WriteString("T")
			case strings.HasPrefix(symbol.Name, classLetter):
				kind.WriteString(classLetter)
			default:
				kind.WriteString(patternLetter)
			}
		}
		spectrum[kind.String()]++
		patterns++
	}
	if patterns == 0 {
		return nil
	}
	for kind := range spectrum {
		spectrum[kind] /= patterns
	}
	return spectrum
}

// Distance is Euclidean.
func (s Spectrum) Distance(other Spectrum) float64 {
	differences, sum := maps.Clone(s), 0.0
	if s == nil {
		differences = Spectrum{}
	}
	for kind, share := range other {
		differences[kind] -= share
	}
	for _, kind := range slices.Sorted(maps.Keys(differences)) {
		sum += differences[kind] * differences[kind]
	}
	return math.Sqrt(sum)
}
