package espalier

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/tree"
)

func TestPosteriorsAndRivalsOfAnAmbiguousSentence(t *testing.T) {
	garden, err := Load("example:garden")
	if err != nil {
		t.Fatal(err)
	}
	sentence := corpus.Sentence{Tokens: strings.Fields("Ines sees a pear near the wall")}
	posteriors, err := garden.Posteriors(sentence)
	if err != nil {
		t.Fatal(err)
	}
	// The two trees differ in one rule: VP -> VP PP [0.25], or NP -> NP PP [0.2].
	if verb, noun := posteriors.From(1)[4], posteriors.From(2)[7]; math.Abs(float64(verb)-5.0/9) > 1e-6 || math.Abs(float64(noun)-4.0/9) > 1e-6 {
		t.Errorf("the attachments have %v and %v", verb, noun)
	}
	best, _ := garden.Parse(sentence)
	rivals := garden.Rivals(sentence, posteriors, best.Tree, 5)
	if len(rivals) != 1 || !slices.Contains(rivals[0].Tree.Brackets(), tree.Bracket{Label: "NP", Start: 2, End: 7}) {
		t.Errorf("the rivals are %v", rivals)
	}
}

func TestSpansThatDifferInMarksArePooled(t *testing.T) {
	tokens := strings.Fields(`say " old owls " hoot .`)
	posteriors, want := span.NewTable(len(tokens)), span.NewTable(len(tokens))
	posteriors.From(2)[4], posteriors.From(2)[5], want.From(1)[5] = 0.25, 0.5, 0.75 // to the tree's span
	posteriors.From(3)[6], posteriors.From(3)[7], want.From(3)[6] = 0.125, 0.125, 0.25
	posteriors.From(5)[7] = 1 // one word and a mark
	best := tree.Build(tokens, nil, []tree.Bracket{{End: 7}, {Start: 1, End: 5}})
	if got := poolByWords(posteriors, tokens, best); !slices.Equal(got.Values(), want.Values()) {
		t.Errorf("got %v", got.Values())
	}
}
