package tagging

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

func textOf(tagged bool, lines ...string) *lexicon.Text {
	text := &lexicon.Text{Tagged: tagged}
	for _, line := range lines {
		text.Add(strings.Fields(line), nil)
	}
	return text
}

// parsers weigh arcs, spans and both, in a way that has few ties.
func parsers(tagger *Tagger) []*Parser {
	arcs := func(s *Sentence, weights *dependency.Scores) {
		weights.Reset(len(s.Tags))
		for i := range weights.Values() {
			weights.Values()[i] = 0.01 + float64(i*i%17)/100
		}
	}
	spans := func(_ *Sentence, weights *span.Table) {
		for i := range weights.Values() {
			weights.Values()[i] = 0.1 + float32(i*i%13)
		}
	}
	return []*Parser{{Tagger: tagger, Arcs: arcs, Fenced: true}, {Tagger: tagger, Spans: spans}, {Tagger: tagger, Arcs: arcs, Spans: spans}}
}

func checkParse(t rapid.TB, p *Parser, tokens []string) model.Parse {
	parse := p.Parse(tokens)
	if !slices.Equal(parse.Tree.Words(), tokens) {
		t.Fatalf("the tree of %q is %v", tokens, parse.Tree)
	}
	if p.Arcs == nil {
		return parse
	}
	heads, roots := parse.Dependencies.Heads, 0
	for i, head := range heads {
		if head == 0 {
			roots++
		}
		for between := min(i+1, head) + 1; between < max(i+1, head); between++ {
			if other := heads[between-1]; other < min(i+1, head) || other > max(i+1, head) {
				t.Fatalf("arcs cross in %q: %v", tokens, heads)
			}
		}
	}
	if len(heads) != len(tokens) || roots != 1 || parse.Dependencies.Cycle() != nil {
		t.Fatalf("%v is no tree of %q", heads, tokens)
	}
	return parse
}

func TestEverySentenceGetsOneProjectiveTree(t *testing.T) {
	all := parsers(Words(textOf(false, "a b , c"), model.Options{}))
	rapid.Check(t, func(t *rapid.T) {
		tokens := rapid.SliceOfN(rapid.SampledFrom(strings.Fields(`a b c new , - ( ) "`)), 1, 12).Draw(t, "tokens")
		for _, p := range all {
			parse, posteriors := checkParse(t, p, tokens), p.Posteriors(tokens)
			var phrases float64
			for _, posterior := range posteriors.Values() {
				phrases += float64(posterior)
			}
			if want := len(p.Read(tokens).Words) - 1; math.Abs(phrases-float64(want)) > 1e-4 {
				t.Fatalf("posteriors sum to %v, not %d", phrases, want)
			}
			if decoded := p.Decode(tokens, posteriors); p.Spans != nil && fmt.Sprint(decoded) != fmt.Sprint(parse.Tree) {
				t.Fatalf("decoded %v, but parsed %v", decoded, parse.Tree)
			}
		}
	})
}

func TestLongSentences(t *testing.T) {
	for _, p := range parsers(Words(textOf(false, "a b , c"), model.Options{})) {
		for repeats, want := range map[int]model.Status{20: model.OK, 76: model.Fallback} {
			tokens := slices.Repeat([]string{"a", "b", ",", "c"}, repeats)
			if status := checkParse(t, p, tokens).Status; status != want {
				t.Errorf("%d tokens: status %s, want %s", len(tokens), status, want)
			}
		}
	}
}

func TestTagsForPunctuationAreSetAside(t *testing.T) {
	text := textOf(true, "NOUN PUNCT VERB HYPH ADV PUNCT", "PUNCT", "VERB")
	examples, err := Words(text, model.Options{}).Examples(text, ShortSentence, model.Options{}, model.Run{})
	if got, want := fmt.Sprint(examples, err), "[{[1] [true] 2} {[2 1 4] [true true false] 0}] <nil>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTooFewShortSentencesRaiseTheLength(t *testing.T) {
	text := textOf(false, "a b", strings.Repeat("a ", 20), strings.Repeat("a ", 20), strings.Repeat("a ", 30))
	for limit, want := range map[int]int{0: 3, 10: 1, 30: 4} {
		examples, _ := Words(text, model.Options{}).Examples(text, ShortSentence, model.Options{MaxLength: limit}, model.Run{})
		if len(examples) != want {
			t.Errorf("--max-length %d: %d examples, want %d", limit, len(examples), want)
		}
	}
}

func TestALongSentenceHasTruePosteriorsOrNone(t *testing.T) {
	for _, p := range parsers(Words(textOf(false, "a b c"), model.Options{})) {
		if p.Spans != nil {
			continue
		}
		var phrases float64
		posteriors := p.Posteriors(slices.Repeat([]string{"a", "b", "c"}, 20)).Values()
		for _, posterior := range posteriors {
			phrases += float64(posterior)
		}
		if doubtful := slices.ContainsFunc(posteriors, func(x float32) bool { return 0.01 < x && x < 0.99 }); !doubtful || math.Abs(phrases-59) > 1e-3 {
			t.Errorf("60 words have %v phrases; some are in doubt: %v", phrases, doubtful)
		}
		if p.Posteriors(slices.Repeat([]string{"a"}, mostWithPosteriors+1)) != nil {
			t.Error("too long a sentence has posteriors")
		}
	}
}
