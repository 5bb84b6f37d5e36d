package dmv

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

func TestWorkedExample(t *testing.T) {
	const d, n, v = 0, 1, 2
	layout := Layout(3)
	counts := make([]float32, layout.Size())
	set := func(at int, probabilities ...float32) {
		for i, p := range probabilities {
			counts[at+i] = 100*p - pseudocount
		}
	}
	set(0, .1, .2, .7)
	for side := range 2 {
		for head, dependents := range [][]float32{d: {1, 1, 1}, n: {.6, .2, .2}, v: {.2, .6, .2}} {
			set(layout.stop(int32(head), side, dependency.Bare), .6, .4)
			set(layout.stop(int32(head), side, dependency.Taken), .8, .2)
			set(layout.attach(int32(head), side, either), dependents...)
		}
	}
	var c tagging.Charts
	NewGrammar(layout, Form{}, counts).Weigh([]int32{d, n, v}, &c.Arcs)
	if got, want := math.Exp(c.Heads.Inside(&c.Arcs, dependency.Fragments{})), 0.0051093504; math.Abs(got-want) > 1e-8 {
		t.Errorf("got probability %v, want %v", got, want)
	}
}

func TestHarmonicGuessHasTheCountsOfATree(t *testing.T) {
	const words = 6
	var guess dependency.Scores
	harmonic(words, &guess)
	var decisions float64
	for _, count := range guess.Values() {
		decisions += count
	}
	if want := 3.0 * words; math.Abs(decisions-want) > 1e-9 { // a head and two stops each
		t.Errorf("got %v decisions, want %v", decisions, want)
	}
}

func textOf(tagged bool, lines ...string) *lexicon.Text {
	text := &lexicon.Text{Tagged: tagged}
	for _, line := range lines {
		text.Add(strings.Fields(line), nil)
	}
	return text
}

func TestLeavesFollowTheTagSet(t *testing.T) {
	for tags, want := range map[string]string{
		"DET NOUN AUX VERB ADP PROPN CCONJ": "DET AUX ADP CCONJ",
		"DET NOUN VERB ADP PRON CONJ PRT":   "DET CONJ PRT",
		"DT NN VBD IN CC":                   "DT CC",
		"ART NN VVFIN APPR":                 "",
		"N P VB AX ADV NUM CONJ":            "", // Keyaki shares some names with the universal tags
		"DT NN VV CC AD P JJ CD":            "", // and the Chinese Treebank with Penn's
		"DT NN , VBD HYPH -LRB- .":          "DT",
	} {
		tagger := tagging.Words(textOf(true, tags), model.Options{})
		var leaves []string
		for tag, b := range knownBiases(tagger) {
			if b.Head == leafWeight {
				leaves = append(leaves, tagger.Name(int32(tag)))
			}
		}
		if got := strings.Join(leaves, " "); got != want {
			t.Errorf("%s: got leaves %q, want %q", tags, got, want)
		}
	}
}

func TestFunctionWordsShunAnEdge(t *testing.T) {
	for direction, line := range map[model.Direction]string{model.HeadFirst: "the owl sees the vole", model.HeadLast: "vole the sees owl the"} {
		text := textOf(false, slices.Repeat([]string{line, "sees"}, 50)...)
		tagger := tagging.Words(text, model.Options{})
		biases := countedBiases(text, tagger, direction)
		for word, want := range map[string]float64{"the": 1, "vole": 0, "sees": 0} {
			if got := biases[tagger.Read([]string{word}).Tags[0]].Function; got != want {
				t.Errorf("%s: %q is a function word by %v, want %v", direction, word, got, want)
			}
		}
	}
}

func TestDefaultFindsTheHeadsOfASmallLanguage(t *testing.T) {
	lines := []string{"DT NN VBD .", "PRP VBD DT NN .", "DT JJ NN VBD NN .", "NN VBD DT JJ NN .", "PRP VBD ."}
	learned, err := Induce(t.Context(), textOf(true, slices.Repeat(lines, 5)...), model.Options{}, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	got := learned.(model.Parser).Parse(strings.Fields("DT JJ NN VBD DT NN .")).Dependencies.Heads
	if want := []int{3, 3, 4, 0, 6, 4, 4}; !slices.Equal(got, want) {
		t.Errorf("got heads %v, want %v", got, want)
	}
}

func TestHeadLastWordsPrecedeTheirHeadsAndPostpositionsFollow(t *testing.T) {
	lines := []string{"N P V", "N P N P V", "「 N 」 P V", "A N P V", "V", "N P A N P V"}
	text := textOf(true, slices.Repeat(lines, 30)...)
	l, err := newLearner(t.Context(), text, tagging.ShortSentence, model.Options{}, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	l.stages = []stage{{10, l.examples, Form{}}}
	l.Biases, l.Placed = countedBiases(text, l.tagger, model.HeadLast), true
	learned, err := l.run(t.Context(), model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	got := learned.(model.Parser).Parse(strings.Fields("A N P V")).Dependencies.Heads
	if want := []int{2, 4, 2, 0}; !slices.Equal(got, want) {
		t.Errorf("got heads %v, want %v", got, want)
	}
}

func TestAdpositionsTakeTheSideThatTheTextShows(t *testing.T) {
	for line, want := range map[string]float64{"ADP NOUN PUNCT NOUN VERB": 1, "NOUN ADP PUNCT NOUN VERB": -1, "NOUN ADP NOUN VERB": 0} {
		text := textOf(true, slices.Repeat([]string{line}, 20)...)
		tagger := tagging.Words(text, model.Options{})
		biases := knownBiases(tagger)
		orient(biases, text, tagger)
		if got := biases[tagger.Read([]string{"ADP"}).Tags[0]].Precedes; got != want {
			t.Errorf("%s: ADP precedes its head by %v, want %v", line, got, want)
		}
	}
}
