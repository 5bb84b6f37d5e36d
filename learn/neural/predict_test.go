package neural

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

func TestEnsemblePredictsWhatItScores(t *testing.T) {
	var text lexicon.Text
	for range 8 {
		for line := range strings.Lines("the goat eats pears .\nthe hen eats corn .\na hen sleeps .\nquiet") {
			text.Add(strings.Fields(line), nil)
		}
	}
	learned, err := Induce(t.Context(), &text, model.Options{Effort: model.Quick, Members: 2, Steps: 20}, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	predictor, tokens := learned.(model.Predictor), strings.Fields("The hen eats quinces .")
	var bits float64
	for i, step := range predictor.Predict(tokens, model.Detail{Entropy: true, Next: 4}).Steps {
		bits += step.Surprisal
		if len(step.Next) != 4 || step.Unknown != (i == 3) || step.Entropy < -math.Log2(step.Next[0].Probability)/2 {
			t.Fatalf("step %d is %+v", i, step)
		}
		for _, next := range step.Next {
			longer := append(slices.Clone(tokens[:i]), strings.Fields(next.Word)...)
			if want := math.Exp2(-predictor.Predict(longer, model.Detail{}).Steps[i].Surprisal); math.Abs(next.Probability/want-1) > 1e-4 {
				t.Errorf("step %d gives %q %v, but %v when it comes", i, next.Word, next.Probability, want)
			}
		}
	}
	if want := -learned.(model.Scorer).Score(tokens).LogProb / math.Ln2; math.Abs(bits-want) > 1e-9 {
		t.Errorf("the surprisals sum to %v, want %v", bits, want)
	}
	if long := predictor.Predict(slices.Repeat(tokens, model.MaxTokens), model.Detail{}); long.Status != model.TooLong || long.Steps != nil {
		t.Errorf("a sentence past the limit has the status %q and %d steps", long.Status, len(long.Steps))
	}
}
