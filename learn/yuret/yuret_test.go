package yuret

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

func TestStrongerLinksReplaceWeakerOnes(t *testing.T) {
	for _, test := range []struct {
		attractions map[[2]int]float64
		want        string
	}{
		{map[[2]int]float64{{0, 1}: 1, {1, 2}: 3, {0, 2}: 2}, "[{1 2 3} {0 2 2}]"}, // a cycle
		{map[[2]int]float64{{0, 1}: 2, {1, 2}: 3, {0, 2}: 1}, "[{0 1 2} {1 2 3}]"},
		{map[[2]int]float64{{0, 2}: 1, {1, 3}: 2}, "[{1 3 2}]"}, // a crossing
		{map[[2]int]float64{{0, 2}: 2, {1, 3}: 1, {2, 3}: -1}, "[{0 2 2}]"},
	} {
		if got := fmt.Sprint(new(linker).link(4, func(left, right int) float64 { return test.attractions[[2]int{left, right}] })); got != test.want {
			t.Errorf("%v: got %s, want %s", test.attractions, got, test.want)
		}
	}
}

// A tree can hold all the links only if they neither cross nor close a cycle.
func TestParseKeepsEveryLink(t *testing.T) {
	sentence := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("a b c d e f g")), 1, 12)
	rapid.Check(t, func(t *rapid.T) {
		text := new(lexicon.Text)
		for _, tokens := range rapid.SliceOfN(sentence, 1, 10).Draw(t, "text") {
			text.Add(tokens, nil)
		}
		learned, err := Induce(t.Context(), text, model.Options{}, model.Run{})
		if err != nil {
			t.Fatal(err)
		}
		m, tokens := learned.(*Model), sentence.Draw(t, "tokens")
		heads := m.Parse(tokens).Dependencies.Heads
		for _, l := range m.links(new(linker), m.Read(tokens).Tags) {
			if heads[l.left] != l.right+1 && heads[l.right] != l.left+1 {
				t.Fatalf("heads %v lack %v", heads, l)
			}
		}
		if slices.Index(heads, 0) != len(heads)-1 {
			t.Fatalf("the root of %v is not the last word", heads)
		}
	})
}
