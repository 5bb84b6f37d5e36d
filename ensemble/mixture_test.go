package ensemble

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

func predictionOf(probabilities ...float64) model.Prediction {
	prediction := model.Prediction{Status: model.OK}
	for _, probability := range probabilities {
		prediction.Steps = append(prediction.Steps, model.Step{Surprisal: -math.Log2(probability)})
		if prediction.LogProb += math.Log(probability); probability == 0 {
			prediction.Status = model.Rejected
		}
	}
	return prediction
}

func TestMixerOnAWorkedExample(t *testing.T) {
	mixer, err := NewMixer(0.25)
	if err != nil {
		t.Fatal(err)
	}
	parsed := Comparison{predictionOf(0.8, 0.1, 0.2), predictionOf(0.4, 0.5, 0.1)}
	parsed.Model.Steps[1].Unknown = true
	got := []model.Prediction{
		mixer.Mix(parsed),
		mixer.Mix(Comparison{predictionOf(0.8, 0, 0), predictionOf(0.4, 0.4, 0.4)}),
		mixer.Mix(Comparison{model.Prediction{Status: model.TooLong}, predictionOf(0.5)}),
	}
	want := []model.Prediction{predictionOf(0.5, 0.4, 0.125), predictionOf(0.5, 0.3, 0.4), predictionOf(0.5)}
	wantReport := MixReport{
		Weight: 0.25, Sentences: 3, Unparsed: 2,
		Known: Perplexities{2, 2.5, 5, 4},
		Open:  Perplexities{3, 1 / math.Cbrt(0.016), 1 / math.Cbrt(0.02), 1 / math.Cbrt(0.025)},
		Whole: Perplexities{7, 0, math.Pow(0.02*0.064*0.5, -1.0/7), math.Pow(0.025*0.06*0.5, -1.0/7)},
	}
	if diff := cmp.Diff([]any{want, wantReport}, []any{got, mixer.Report()}, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Error(diff)
	}
	if _, err := NewMixer(1); err == nil {
		t.Error("a weight of 1 was taken, though it leaves a rejected sentence nothing")
	}
}

// Two words have 0.9 and 0.1 under the model, and the reverse under the n-gram.
var firstWord, secondWord = Comparison{predictionOf(0.9), predictionOf(0.1)}, Comparison{predictionOf(0.1), predictionOf(0.9)}

func TestWeightIsRecovered(t *testing.T) {
	const weight = 0.3
	random, text := rand.New(rand.NewPCG(1, 0)), make([]Comparison, 20_000)
	for i := range text {
		if text[i] = secondWord; random.Float64() < weight*0.9+(1-weight)*0.1 {
			text[i] = firstWord
		}
	}
	fitted := FitWeight(text)
	fixed, err := NewMixer(fitted)
	if err != nil {
		t.Fatal(err)
	}
	adaptive, regret := NewAdaptiveMixer(), 0.0
	for _, c := range text {
		regret += (fixed.Mix(c).LogProb - adaptive.Mix(c).LogProb) / math.Ln2
	}
	if adapted := adaptive.Report().Weight; math.Abs(fitted-weight) > 0.015 || math.Abs(adapted-fitted) > 0.002 || regret < 0 || regret > 8 {
		t.Errorf("fitted %v and adapted %v at a cost of %v bits; want %v, and 0 to 8 bits", fitted, adapted, regret, weight)
	}
}

// A mixer that looked at the word in hand would give all texts more than 1.
func TestAdaptiveMixtureSumsToOne(t *testing.T) {
	const length = 6
	var total float64
	for text := range 1 << length {
		mixer, logProb := NewAdaptiveMixer(), 0.0
		for i := range length {
			logProb += mixer.Mix([]Comparison{firstWord, secondWord}[text>>i&1]).LogProb
		}
		total += math.Exp(logProb)
	}
	if math.Abs(total-1) > 1e-12 {
		t.Errorf("all texts sum to %v", total)
	}
}

// evenPart gives every step one half.
type evenPart struct {
	folds  bool
	casing *lexicon.Casing
}

func (p evenPart) Predict([]string, model.Detail) model.Prediction { return predictionOf(0.5, 0.5) }
func (p evenPart) FoldsCase() bool                                 { return p.folds }
func (p evenPart) Casing() *lexicon.Casing                         { return p.casing }

func TestOnlyALoneFolderPaysForCapitals(t *testing.T) {
	casing := lexicon.NewCasing(new(lexicon.Text)) // so each letter is a coin toss
	free, paid := predictionOf(0.5, 0.5), predictionOf(0.125, 0.5)
	for folds, want := range map[[2]bool]Comparison{
		{false, false}: {free, free}, {true, true}: {free, free}, {true, false}: {paid, free}, {false, true}: {free, paid},
	} {
		got := Mixture{evenPart{folds: folds[0]}, evenPart{folds[1], casing}}.Compare([]string{"Ox"})
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
			t.Errorf("folding %v: %s", folds, diff)
		}
	}
}
