package forecast

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

func lexiconOf(words string) *lexicon.Lexicon {
	var text lexicon.Text
	text.Add(strings.Fields(words), nil)
	return lexicon.New(&text, lexicon.Options{}, lexicon.EveryWord)
}

// unigram gives each word's symbol, and the end as "", the same probability at
// every step.
func unigram(words *lexicon.Lexicon, probabilities map[string]float32, tokens ...string) Forecast {
	f := Forecast{Lexicon: words, Tokens: tokens, Words: words.Look(tokens)}
	var logProb float64
	for _, token := range append(tokens, "") {
		logProb += math.Log(float64(probabilities[token]))
		f.LogProbs = append(f.LogProbs, logProb)
	}
	f.Next = func(_ int, next []float32) {
		clear(next)
		for word, probability := range probabilities {
			if word == "" {
				next[len(next)-1] = probability
			} else {
				next[words.Look([]string{word})[0].Symbol] = probability
			}
		}
	}
	return f
}

func entropyOf(probabilities ...float64) (bits float64) {
	for _, probability := range probabilities {
		bits -= probability * math.Log2(probability)
	}
	return bits
}

var nearly = cmpopts.EquateApprox(1e-6, 0)

func TestModelsWeighAsTheirPrefixesDo(t *testing.T) {
	words := lexiconOf("a a b b")
	// After "a" the models weigh 3 to 1.
	want := model.Prediction{Status: model.OK, LogProb: math.Log(0.4 * 0.175), Steps: []model.Step{
		{Surprisal: -math.Log2(0.4), Entropy: entropyOf(0.4, 0.35, 0.25), Next: []model.NextWord{{Word: "a", Probability: 0.4}}},
		{Surprisal: -math.Log2(0.175), Entropy: entropyOf(0.5, 0.325, 0.175), Next: []model.NextWord{{Word: "a", Probability: 0.5}}},
	}}
	for _, others := range []*lexicon.Lexicon{words, lexiconOf("c c B B A A")} {
		got := Predict(model.Detail{Entropy: true, Next: 1},
			unigram(words, map[string]float32{"a": 0.6, "b": 0.3, "": 0.1}, "a"),
			unigram(others, map[string]float32{"a": 0.2, "b": 0.4, "": 0.4}, "a"))
		if diff := cmp.Diff(want, got, nearly); diff != "" {
			t.Errorf("with the words %q: %s", others.Words, diff)
		}
	}
}

func TestAClassIsSharedAmongItsWords(t *testing.T) {
	// Two words met once leave three fifths of their class to new words.
	got := Predict(model.Detail{Entropy: true, Next: 5}, unigram(lexiconOf("quince medlar"), map[string]float32{"quince": 0.5, "": 0.5}, "quince"))
	want := model.Step{
		Surprisal: -math.Log2(0.1), Entropy: entropyOf(0.5, 0.1, 0.1, 0.3),
		Next: []model.NextWord{{Probability: 0.5}, {Word: "quince", Probability: 0.1}, {Word: "medlar", Probability: 0.1}},
	}
	if diff := cmp.Diff(want, got.Steps[0], nearly); diff != "" {
		t.Error(diff)
	}
}

func TestADeadPrefixStaysDead(t *testing.T) {
	got := Predict(model.Detail{Entropy: true}, unigram(lexiconOf("a a b b"), map[string]float32{"a": 0.5, "": 0.5}, "a", "b", "z"))
	never := math.Inf(1)
	want := model.Prediction{
		Status: model.Rejected, Reason: `no sentence of the model goes on with "b", token 2`, LogProb: -never,
		Steps: []model.Step{{Surprisal: 1, Entropy: 1}, {Surprisal: never, Entropy: 1}, {Surprisal: never, Unknown: true}, {Surprisal: never}},
	}
	if diff := cmp.Diff(want, got, nearly); diff != "" {
		t.Error(diff)
	}
}
