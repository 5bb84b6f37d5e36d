package baseline

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

func shape(node *tree.Node) string {
	if node.IsWord() {
		return node.Word
	}
	parts := make([]string, len(node.Children))
	for i, child := range node.Children {
		parts[i] = shape(child)
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestShapes(t *testing.T) {
	for _, test := range []struct {
		parser     model.Parser
		text, want string
	}{
		{Left{}, "a b c d", "(((a b) c) d)"},
		{Right{}, "a b c d", "(a (b (c d)))"},
		{Left{}, "a", "(a)"},
		{Right{}, "a", "(a)"},
		{Random{}, "a", "(a)"},
		{Random{}, "a b", "(a b)"},
	} {
		parse := test.parser.Parse(strings.Fields(test.text))
		if got := shape(parse.Tree); got != test.want || parse.Status != model.OK {
			t.Errorf("%T parses %q as %s (%s), want %s", test.parser, test.text, got, parse.Status, test.want)
		}
	}
}

func TestRandomIsUniformOverBinaryTrees(t *testing.T) {
	const trees, each = 14, 1000 // five words have Catalan(4) trees
	counts := map[string]int{}
	for seed := range uint64(trees * each) {
		counts[shape(Random{Seed: seed}.Parse(strings.Fields("a b c d e")).Tree)]++
	}
	if len(counts) != trees {
		t.Fatalf("drew %d shapes, want %d: %v", len(counts), trees, counts)
	}
	for drawn, count := range counts {
		if math.Abs(float64(count-each)) > 4*math.Sqrt(each) {
			t.Errorf("%s was drawn %d times, want about %d", drawn, count, each)
		}
	}
}

func TestRandomDependsOnSeedAndSentenceAlone(t *testing.T) {
	tokens := make([]string, 30)
	for i := range tokens {
		tokens[i] = strconv.Itoa(i)
	}
	saved, archive := Random{Seed: 7}, model.NewArchive()
	want := shape(saved.Parse(tokens).Tree)
	if err := saved.Store(archive); err != nil {
		t.Fatal(err)
	}
	loaded, err := LoadRandom(archive)
	if err != nil {
		t.Fatal(err)
	}
	if got := shape(loaded.(model.Parser).Parse(tokens).Tree); got != want {
		t.Errorf("the loaded model gives %s, want %s", got, want)
	}
	if shape(Random{Seed: 8}.Parse(tokens).Tree) == want {
		t.Error("another seed gives the same tree")
	}
	tokens[0] = "x"
	if strings.Replace(shape(saved.Parse(tokens).Tree), "x", "0", 1) == want {
		t.Error("another sentence gets the same shape")
	}
}
