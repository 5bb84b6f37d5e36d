package eval

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/espalier-nlp/espalier/tree"
)

// anyTree has unary chains and flat phrases, which protocols count differently.
func anyTree(tags []string, random *rand.Rand) *tree.Node {
	node := &tree.Node{Label: []string{"NP", "NP-SBJ", "VP", "ADVP", "PRT"}[random.IntN(5)]}
	for len(tags) > 0 {
		size := 1 + random.IntN(len(tags))
		child := &tree.Node{Label: tags[0], Word: tags[0]}
		if size > 1 || random.IntN(3) == 0 {
			child = anyTree(tags[:size], random)
		}
		node.Children, tags = append(node.Children, child), tags[size:]
	}
	return node
}

func TestDifferencesMarkWhatSpansCounts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tags := []string{"DT", "NN", ",", "VB", "DT", "JJ", "NN", "."}
	marked := func(marks []bool) int { return len(slices.DeleteFunc(marks, func(mark bool) bool { return !mark })) }
	for range 200 {
		gold, predicted := []*tree.Node{anyTree(tags, random)}, []*tree.Node{anyTree(tags, random)}
		options := Options{Protocol: Klein}
		report, err := Spans(gold, predicted, options)
		if err != nil {
			t.Fatal(err)
		}
		differences, err := Differences(gold, predicted, options)
		if err != nil {
			t.Fatal(err)
		}
		kept := []bool{true, true, false, true, true, true, true, false}
		for _, side := range []struct {
			root  *tree.Node
			marks []bool
			score Percent
		}{{gold[0], differences[0].Missing, report.Recall}, {predicted[0], differences[0].Wrong, report.Precision}} {
			counted := len(Klein.counted(spansOf(side.root, kept), 6))
			if want := int(math.Round(float64(counted) * float64(100-side.score) / 100)); marked(side.marks) != want {
				t.Fatalf("of %s and %s, %s should have %d marks", gold[0], predicted[0], side.root, want)
			}
		}
	}
}

func TestDifferencesMatchLabelledBracketsOnceEach(t *testing.T) {
	build := func(labels ...string) []*tree.Node {
		brackets := []tree.Bracket{{Label: "S", End: 2}}
		for _, label := range labels {
			brackets = append(brackets, tree.Bracket{Label: label, End: 1})
		}
		return []*tree.Node{tree.Build([]string{"ice", "melts"}, []string{"N", "V"}, brackets)}
	}
	differences, err := Differences(build("NP-SBJ", "NP", "ADVP"), build("VP", "NP", "PRT"), Options{Protocol: Evalb})
	if want := []bool{false, true, false, false}; err != nil || !slices.Equal(differences[0].Missing, want) || !slices.Equal(differences[0].Wrong, want) {
		t.Errorf("got %+v, %v", differences, err)
	}
}
