package heads_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/heads"
	"github.com/espalier-nlp/espalier/tree"
)

func sentences(t *testing.T, text string) []corpus.Sentence {
	t.Helper()
	reader, err := corpus.NewReader(strings.NewReader(text), "trees.mrg", corpus.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var all []corpus.Sentence
	for sentence, err := range reader.All() {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, sentence)
	}
	return all
}

func rules(t *testing.T, text string) *heads.Rules {
	t.Helper()
	read, err := heads.Read(strings.NewReader(text), "my.rules")
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestDependencies(t *testing.T) {
	const jim = "(S (NP-SBJ (NNP Jim)) (VP (MD will) (VP (VB eat) (NP (DT a) (NN pie)))) (. .))"
	for _, c := range []struct {
		rules *heads.Rules
		tree  string
		want  []int
	}{
		{heads.Collins(), jim, []int{2, 0, 2, 5, 3, 2}},
		{heads.Content(), jim, []int{3, 3, 0, 5, 3, 3}},
		{heads.Collins(), "(NP (NNS cats) (, ,) (CC and) (NNS dogs))", []int{0, 1, 1, 1}},
		{heads.Content(), "(NP (NNS cats) (, ,) (CC and) (NNS dogs))", []int{4, 4, 4, 0}},
		{heads.Collins(), "(NP (NP (NNP Jo) (POS 's)) (NN hat))", []int{2, 3, 0}},
		{heads.Collins(), "(PRN (-LRB- -LRB-) (NN sic) (-RRB- -RRB-))", []int{2, 0, 2}},
		{rules(t, "* right"), jim, []int{5, 5, 5, 5, 0, 5}},
		{rules(t, "extend collins\nNP left DT\n* right"), jim, []int{2, 0, 2, 3, 4, 2}},
		{rules(t, "V* left Z V*\nV* right"), "(VPa (Na a) (Vx b) (Vy c))", []int{2, 0, 2}},
		{rules(t, "IP left\nIP-REL right"), "(IP-MAT (IP-REL (A a) (B b)) (C c))", []int{2, 0, 2}},
	} {
		if got := c.rules.Dependencies(sentences(t, c.tree)[0].Tree).Heads; !slices.Equal(got, c.want) {
			t.Errorf("%s by %s: got %v, want %v", c.tree, c.rules.Name(), got, c.want)
		}
	}
}

func TestBadRules(t *testing.T) {
	for text, want := range map[string]string{
		"# none\n":             "my.rules: there are no head rules",
		"S left VP\n\nVP":      `my.rules:3: the rule for "VP" has no direction`,
		"S VP NP":              `my.rules:1: "VP" is not a direction`,
		"S left VP | NP":       "my.rules:1: a | lacks a label",
		"S left\nextend stars": "my.rules:2: only built-in",
	} {
		if _, err := heads.Read(strings.NewReader(text), "my.rules"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestCheck(t *testing.T) {
	foreign := sentences(t, "(IP (PP (N a) (P b)) (V c))")
	if err := heads.Collins().Check(foreign); err == nil || !strings.Contains(err.Error(), "100% of its phrases (IP 1, PP 1)") {
		t.Errorf("foreign labels: %v", err)
	}
	if err := rules(t, "* right").Check(foreign); err != nil {
		t.Error(err)
	}
}

func TestTreebanks(t *testing.T) {
	data := os.Getenv("ESPALIER_DATA")
	if data == "" {
		t.Skip("ESPALIER_DATA is not set")
	}
	for name, known := range map[string]bool{"wsj": true, "craft": true, "gum": true, "sinica": false, "japanese": false} {
		text, err := os.ReadFile(filepath.Join(data, name, "dev.mrg"))
		if err != nil {
			t.Fatal(err)
		}
		coverage := heads.Collins().Coverage()
		for _, sentence := range sentences(t, string(text)) {
			coverage.Add(sentence)
		}
		if t.Logf("%s: %.3f", name, coverage.Share()); (coverage.Err() == nil) != known {
			t.Errorf("%s: %v", name, coverage.Err())
		}
	}
}

func TestPhrases(t *testing.T) {
	for _, c := range []struct {
		heads []int
		want  string
	}{
		{[]int{0}, "(X a)"},
		{[]int{2, 3, 0, 5, 3}, "(X (X a b) c (X d e))"},
		{[]int{2, 3, 0, 5, 2}, "(X (X a b) c (X d e))"},
		{[]int{0, 1, 0, 3}, "(X (X a b) (X c d))"},
		{[]int{2, 1}, "word 1 is its own ancestor"},
		{[]int{0, 3}, "word 2 has head 3, outside the sentence"},
	} {
		root, err := heads.Phrases(strings.Fields("a b c d e")[:len(c.heads)], nil, &tree.Dependencies{Heads: c.heads})
		got := root.String()
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%v: got %s, want %s", c.heads, got, c.want)
		}
	}
}

func TestPhrasesAreUnbrokenRunsOfDescendants(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		n := 1 + random.IntN(9)
		parents, order := make([]int, n), random.Perm(n)
		for i, word := range order {
			if earlier := random.IntN(i+1) - 1; earlier >= 0 {
				parents[word] = order[earlier] + 1
			}
		}
		under := func(word, ancestor int) bool {
			for word >= 0 && word < n && word != ancestor {
				word = parents[word] - 1
			}
			return word == ancestor
		}
		want := map[tree.Span]bool{{End: n}: true}
		for word := range n {
			run := tree.Span{Start: word, End: word + 1}
			for under(run.Start-1, word) {
				run.Start--
			}
			for under(run.End, word) {
				run.End++
			}
			if run.Len() > 1 {
				want[run] = true
			}
		}
		root, err := heads.Phrases(slices.Repeat([]string{"w"}, n), nil, &tree.Dependencies{Heads: parents})
		if err != nil {
			t.Fatal(err)
		}
		got := root.Brackets()
		if len(got) != len(want) || slices.ContainsFunc(got, func(b tree.Bracket) bool { return !want[b.Span] }) {
			t.Fatalf("%v: got %v, want %v", parents, got, want)
		}
	}
}
