package tree_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/tree"
)

func parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	reader, err := corpus.NewReader(strings.NewReader(text), "test", corpus.ReadOptions{Format: corpus.Brackets, KeepFailures: true})
	if err != nil {
		t.Fatal(err)
	}
	for sentence, err := range reader.All() {
		if err != nil {
			t.Fatal(err)
		}
		return sentence.Source
	}
	t.Fatalf("no tree in %q", text)
	return nil
}

func TestTransforms(t *testing.T) {
	upper := func(n *tree.Node) *tree.Node { return tree.MapWords(n, strings.ToUpper) }
	for _, c := range []struct {
		transform   func(*tree.Node) *tree.Node
		input, want string
	}{
		{tree.StripFunctionTags, "(NP-TMP=2 (-LRB- -LRB-) (HYPH -) (NN x-ray))", "(NP (-LRB- -LRB-) (HYPH -) (NN x-ray))"},
		{tree.StripFunctionTags, "(ADVP|PRT (NP=2 (NN-HL up)) (-X- (A b)))", "(ADVP (NP (NN-HL up)) (-X- (A b)))"},
		{tree.RemoveTraces, "(S (NP (-NONE- *)) (VP (V run)))", "(S (VP (V run)))"},
		{tree.RemoveTraces, "(S (CD 0) (SYM *) (-NONE- 0) (NN *0*))", "(S (CD 0) (SYM *))"},
		{tree.RemoveTraces, "(S (NP (-NONE- *)))", "(())"},
		{tree.RemovePunctuation, "(S (P (, ,) (HYPH -)) (NN !) (Fc ,) (FW de) bare)", "(S (NN !) (FW de) bare)"},
		{tree.Unwrap, "( (TOP (S (N rain))))", "(S (N rain))"},
		{tree.Unwrap, "(ROOT (A up) (B away))", "(ROOT (A up) (B away))"},
		{tree.CollapseUnaries, "(S (VP (X (V go) (NP (Y (N home))))))", "(S (V go) (NP (N home)))"},
		{upper, "(S (n a) b)", "(S (n A) B)"},
	} {
		input := parse(t, c.input)
		if got := c.transform(input).String(); got != c.want {
			t.Errorf("%s became %s, want %s", c.input, got, c.want)
		}
		if got := input.String(); got != c.input {
			t.Errorf("the argument %s was changed to %s", c.input, got)
		}
		if got := c.transform(nil); got != nil {
			t.Errorf("nil became %s", got)
		}
	}
}

func TestBuildUndoesBrackets(t *testing.T) {
	const text = "(S (NP (NP (N ice))) (VP (V melts) (PP in (NP (N May)))))"
	root := parse(t, text)
	if got := tree.Build(root.Words(), root.Tags(), root.Brackets()).String(); got != text {
		t.Errorf("got %s", got)
	}
}

func TestEscapes(t *testing.T) {
	for escaped, want := range map[string]string{"-LRB-": "(", "f-LRB-x-RRB-": "f(x)", "-LCB--RSB-": "{]", `3\/4`: "3/4", `\*`: "*", `\`: `\`, "B-cell": "B-cell"} {
		if got := tree.Unescape(escaped); got != want || !tree.SameWord(escaped, want) {
			t.Errorf("Unescape(%q) = %q, want %q", escaped, got, want)
		}
	}
	for word, want := range map[string]string{":-)": ":--RRB-", "12 500": "12_500", "12\u00a0500": "12_500", "": "_", "雨": "雨"} {
		if got := tree.Escape(word); got != want {
			t.Errorf("Escape(%q) = %q, want %q", word, got, want)
		}
	}
	if tree.SameWord("(", ")") {
		t.Error("( and ) are the same word")
	}
}

func TestCycleAgreesWithClimbing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 6).Draw(t, "size")
		arcs := tree.Dependencies{Heads: rapid.SliceOfN(rapid.IntRange(0, size), size, size).Draw(t, "heads")}
		cyclic := false
		for _, word := range arcs.Heads {
			for step := 0; step < size && word != 0; step++ {
				word = arcs.Heads[word-1]
			}
			cyclic = cyclic || word != 0
		}
		cycle := arcs.Cycle()
		if cyclic != (cycle != nil) {
			t.Fatalf("cycle = %v", cycle)
		}
		for i, word := range cycle {
			if arcs.Heads[word-1] != cycle[(i+1)%len(cycle)] {
				t.Fatalf("%v is not a cycle", cycle)
			}
		}
	})
}

func TestKeepClimbsPastRemovedWords(t *testing.T) {
	arcs := tree.Dependencies{Heads: []int{2, 3, 5, 2, 0}, Relations: strings.Fields("a b c d e")}
	got := arcs.Keep([]bool{true, false, false, true, true})
	if !slices.Equal(got.Heads, []int{3, 3, 0}) || !slices.Equal(got.Relations, strings.Fields("a d e")) {
		t.Errorf("got %v", got)
	}
}
