package lexicon

import (
	"math"
	"strings"
	"testing"
)

func TestCasingsOfAWordSumToOne(t *testing.T) {
	var text Text
	for _, line := range []string{"The DNA of the ox", "The ox and Éva", "Ox 2 dna"} {
		text.Add(strings.Fields(line), nil)
	}
	casing := NewCasing(&text)
	for _, word := range []string{"the", "dna", "éva", "new-x", "2"} {
		spellings := []string{""}
		for letter := range strings.SplitSeq(word, "") {
			for i, start := range spellings {
				if spellings[i] += letter; strings.ToUpper(letter) != letter {
					spellings = append(spellings, start+strings.ToUpper(letter))
				}
			}
		}
		for position := range 2 {
			var total float64
			for _, spelling := range spellings {
				total += math.Exp(casing.LogProb(spelling, position))
			}
			if math.Abs(total-1) > 1e-12 {
				t.Errorf("the %d spellings of %q sum to %v at position %d", len(spellings), word, total, position)
			}
		}
	}
	if casing.LogProb("The", 0) < casing.LogProb("the", 0) || casing.LogProb("The", 1) > casing.LogProb("the", 1) {
		t.Error(`"The" should open a sentence, and "the" be within it`)
	}
}
