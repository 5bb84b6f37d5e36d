package eval_test

import (
	"encoding/json/v2"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/tree"
)

// tagged makes a sentence whose words are its tags in small letters.
func tagged(tags string, heads ...int) []corpus.Sentence {
	s := corpus.Sentence{Tokens: strings.Fields(strings.ToLower(tags)), Tags: strings.Fields(tags)}
	if heads != nil {
		s.Dependencies = &tree.Dependencies{Heads: heads}
	}
	return []corpus.Sentence{s}
}

// wantInResult looks in the JSON of a report, or in the error.
func wantInResult(t *testing.T, name string, report any, err error, want string) {
	t.Helper()
	got, _ := json.Marshal(report)
	if err != nil {
		got = []byte(err.Error())
	}
	if !strings.Contains(string(got), want) {
		t.Errorf("%s: got %s, want %s", name, got, want)
	}
}

func TestAttachments(t *testing.T) {
	plain := tagged("D N V", 2, 3, 0)
	for _, c := range []struct {
		name            string
		gold, predicted []corpus.Sentence
		want            string
	}{
		{"an arc reversed", plain, tagged("D N V", 3, 1, 0), `"directed":33.33,"undirected":66.67`},
		{"neighbours", plain, plain, `"next_word":{"directed":100.00,"undirected":100.00},"previous_word":{"directed":0.00,"undirected":66.67}`},
		{"climbing from a mark", tagged("N , V", 2, 3, 0), tagged("N V", 2, 0), `"words":2,"directed":100.00`},
		{"a mark as the root", tagged("N , V", 2, 0, 2), tagged("N , V", 3, 3, 0), `"several_roots":1`},
		{"a trace", tagged("N -NONE- V", 2, 3, 0), tagged("N V", 2, 0), `"words":2,"directed":100.00`},
		{"crossing arcs", tagged("A B C D", 3, 4, 4, 0), tagged("A B C D", 3, 4, 4, 0), `"non_projective":1`},
		{"an arc over the root", tagged("A B C", 3, 0, 2), tagged("A B C", 3, 0, 2), `"non_projective":1`},
		{"no predicted heads", slices.Concat(plain, plain), slices.Concat(plain, tagged("D N V")), `"directed":50.00`},
		{"no gold heads", slices.Concat(plain, tagged("N V")), plain, `sentence 2, "n v", has no heads`},
		{"a cycle", tagged("N V", 2, 1), plain, `sentence 1, "n v", has heads that form a cycle`},
		{"a head outside", plain, tagged("D N V", 2, 9, 0), "not of its words"},
		{"other words", plain, tagged("D N X", 2, 3, 0), `has "v" as word 3 where the prediction has "x"`},
		{"marks alone", tagged(".", 0), tagged(".", 0), "nothing to score"},
		{"over-proposed", plain, tagged("D N V", 3, 1, 0), `"over_proposed":[{"pattern":"D -> N","count":1,"example":"d -> n","sentence":1},{"pattern":"D <- V"`},
		{"crossing", plain, tagged("D N V", 2, 0, 2), `"crossing":[]`},
		{"a crossing root", tagged("D N V", 3, 3, 0), tagged("D N V", 2, 0, 2), `"crossing":[{"pattern":"ROOT -> N"`},
		{"by label", plain, tagged("D N V", 3, 1, 0), `{"label":"V","gold":1,"found":1,"recall":100.00}`},
	} {
		report, err := eval.Attachments(c.gold, c.predicted, eval.Options{Errors: 5})
		wantInResult(t, c.name, report, err, c.want)
	}
}

// projectiveTrees tries every assignment of heads.
func projectiveTrees(words int) (trees [][]int) {
	for code := range int(math.Pow(float64(words+1), float64(words))) {
		heads, roots := make([]int, words), 0
		var arcs []tree.Span
		for i := range heads {
			if heads[i], code = code%(words+1), code/(words+1); heads[i] == 0 {
				roots++
			}
			arcs = append(arcs, tree.Span{Start: min(i+1, heads[i]), End: max(i+1, heads[i])})
		}
		crosses := func(arc tree.Span) bool { return slices.ContainsFunc(arcs, arc.Crosses) }
		if roots == 1 && !slices.ContainsFunc(arcs, crosses) && (&tree.Dependencies{Heads: heads}).Cycle() == nil {
			trees = append(trees, heads)
		}
	}
	return trees
}

func TestRandomBaselineIsTheMeanOfAllTrees(t *testing.T) {
	for _, heads := range [][]int{{0}, {2, 0}, {3, 0, 2}, {3, 4, 4, 0}, {0, 1, 5, 5, 1}, {6, 1, 0, 3, 2, 3}, {0, 0, 6, 2, 1, 2}} {
		tags := strings.Repeat("W ", len(heads))
		var gold, all []corpus.Sentence
		for _, other := range projectiveTrees(len(heads)) {
			gold, all = append(gold, tagged(tags, heads...)...), append(all, tagged(tags, other...)...)
		}
		report, err := eval.Attachments(gold, all, eval.Options{})
		if err != nil || fmt.Sprint(report.Random) != fmt.Sprint(report.Accuracy) {
			t.Errorf("%v: the baseline is %v, and all %d trees score %v (%v)", heads, report.Random, len(all), report.Accuracy, err)
		}
		if report, err := eval.Attachments(all, all, eval.Options{}); err != nil || report.NonProjective+report.SeveralRoots != 0 {
			t.Errorf("projective trees are reported as %+v (%v)", report, err)
		}
	}
}

func TestRandomBaselineStaysInRange(t *testing.T) {
	const words = 3000
	heads := make([]int, words)
	for i := range heads {
		heads[i] = i
	}
	long := tagged(strings.Repeat("W ", words), heads...)
	if report, err := eval.Attachments(long, long, eval.Options{}); err != nil || !(10 < report.Random.Directed && report.Random.Directed < 30) {
		t.Errorf("got %v (%v)", report.Random, err)
	}
}

func TestWordClasses(t *testing.T) {
	gold := tagged("N N V V .")
	for classes, want := range map[string]string{
		"a a b b a": `"words":4,"tags":2,"many_to_one":100.00,"v_measure":100.00`,
		"a b a b c": `"tags":2,"many_to_one":50.00,"v_measure":0.00`,
		"a b c d e": `"many_to_one":100.00,"v_measure":66.67,"homogeneity":100.00,"completeness":50.00,"classes":4`,
		// The classes explain 1 - ¾·H(⅓) = 0.3113 bits, and have H(¼) = 0.8113.
		"a a a b b": `"many_to_one":75.00,"v_measure":34.37,"homogeneity":31.13,"completeness":38.37`,
		"b a a a a": `"by_class":[{"class":"a","words":3,"tags":[{"tag":"V","words":2},{"tag":"N","words":1}]}]`,
	} {
		predicted := []corpus.Sentence{{Tokens: gold[0].Tokens, Tags: strings.Fields(classes)}}
		report, err := eval.WordClasses(gold, predicted, eval.Options{Errors: 1})
		wantInResult(t, classes, report, err, want)
	}
	report, err := eval.WordClasses(gold, []corpus.Sentence{{Tokens: gold[0].Tokens}}, eval.Options{})
	wantInResult(t, "untagged", report, err, "has no tags")
}

func TestErrorsOfSpans(t *testing.T) {
	const gold = "(S (NP-SBJ (D the) (A old) (N ice)) (VP (V melts) (R fast)) (. .))"
	for _, want := range []string{
		`"upper_bound":{"sentence_f1":80.00,"precision":66.67,"recall":100.00`,
		`"over_proposed":[{"pattern":"A N","count":2,"example":"old ice","sentence":1},{"pattern":"D A N V","count":2`,
		`"under_proposed":[{"pattern":"V R","count":2`,
		`"crossing":[{"pattern":"D A N V","count":2,"example":"the old ice melts","sentence":1}]`,
		`"recall_by_label":[{"label":"NP","gold":2,"found":2,"recall":100.00},{"label":"VP","gold":2,"found":0,"recall":0.00}]`,
	} {
		report, err := score(t, gold+gold, strings.Repeat("(X (X (X the (X old ice)) melts) fast)", 2), eval.Options{Errors: 5})
		wantInResult(t, "errors", report, err, want)
	}
}
