package ensemble

import (
	"math"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// CaseFolder is a model that may take "The" and "the" for one word. Any other
// model is taken to tell them apart.
type CaseFolder interface {
	FoldsCase() bool
}

// NGram is the part of a Mixture that gives every sentence some probability.
type NGram interface {
	model.Predictor
	CaseFolder
	Casing() *lexicon.Casing
}

// Mixture joins a model and an n-gram model, word by word. Compare does the
// costly part and is safe for concurrent use; a Mixer takes its results in order.
type Mixture struct {
	Model model.Predictor
	NGram NGram
}

// Comparison is what both parts make of one sentence.
type Comparison struct {
	Model, NGram model.Prediction
}

// Compare asks both parts. If just one folds case, it pays for each token's
// capitals, so that both give probabilities to the same spellings.
func (m Mixture) Compare(tokens []string) Comparison {
	c := Comparison{m.Model.Predict(tokens, model.Detail{}), m.NGram.Predict(tokens, model.Detail{})}
	if modelFolds := foldsCase(m.Model); modelFolds != m.NGram.FoldsCase() {
		payer := &c.NGram
		if modelFolds {
			payer = &c.Model
		}
		for i := range min(len(tokens), len(payer.Steps)) {
			if step := &payer.Steps[i]; !step.Ignored {
				logProb := m.NGram.Casing().LogProb(tokens[i], i)
				step.Surprisal -= logProb / math.Ln2
				payer.LogProb += logProb
			}
		}
	}
	return c
}

// mixed is how many steps the model has a say in: up to and including the one
// where it finds the sentence impossible.
func (c Comparison) mixed() int {
	for i, step := range c.Model.Steps {
		if math.IsInf(step.Surprisal, 1) {
			return i + 1
		}
	}
	return len(c.Model.Steps)
}

// odds is what the parts give one step, as multiples of the larger, which is
// 2^-bits. The spelling of a long word can be too unlikely for a float64.
type odds struct{ model, ngram, bits float64 }

func (c Comparison) odds(step int) odds {
	model, ngram := c.Model.Steps[step].Surprisal, c.NGram.Steps[step].Surprisal
	bits := min(model, ngram)
	return odds{math.Exp2(bits - model), math.Exp2(bits - ngram), bits}
}

func (o odds) mix(weight float64) float64 { return weight*o.model + (1-weight)*o.ngram }

// FitWeight returns the model's weight under which held-out sentences are
// likeliest, by EM (Jelinek and Mercer 1980, "Interpolated Estimation of Markov
// Source Parameters from Sparse Data"). One imagined word for each part keeps
// it away from 0 and 1.
func FitWeight(heldOut []Comparison) float64 {
	const (
		maxPasses = 1000 // it gets there only where the likelihood is nearly flat
		tolerance = 1e-7
	)
	var steps []odds
	for _, c := range heldOut {
		for i := range c.mixed() {
			if !c.Model.Steps[i].Ignored {
				steps = append(steps, c.odds(i))
			}
		}
	}
	weight := 0.5
	for range maxPasses {
		credit, before := 1.0, weight
		for _, step := range steps {
			credit += weight * step.model / step.mix(weight)
		}
		if weight = credit / float64(len(steps)+2); math.Abs(weight-before) < tolerance {
			break
		}
	}
	return weight
}
