// Package forecast turns what models expect of a lexicon's symbols into
// predictions of words.
package forecast

import (
	"fmt"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Forecast is what one model expects at each step of a sentence: at each token,
// and at the end.
type Forecast struct {
	Lexicon *lexicon.Lexicon
	Tokens  []string
	Words   []lexicon.Token // what the lexicon makes of them

	// LogProbs has, for each step, the log probability that a sentence has these
	// symbols up to and including that step.
	LogProbs []float64

	// Next sets the probability of each symbol, and last that of the end, given
	// the tokens before a step. It is called only if NeedsNext, and only where
	// those tokens are possible.
	Next func(step int, probabilities []float32)
}

// NeedsNext reports whether a detail takes whole distributions.
func NeedsNext(detail model.Detail) bool { return detail.Entropy || detail.Next > 0 }

// Predict gives the prediction of the mixture, with equal weights, of one or
// more models of whole sentences. At each step, each thus counts in proportion
// to the probability that it gave the tokens so far.
func Predict(detail model.Detail, forecasts ...Forecast) model.Prediction {
	tokens := forecasts[0].Tokens
	prediction := model.Prediction{Status: model.OK, Steps: make([]model.Step, len(tokens)+1)}
	spellings, logProbs := make([]float64, len(forecasts)), make([]float64, len(forecasts))
	weights := slices.Repeat([]float64{1 / float64(len(forecasts))}, len(forecasts))
	var outlooks outlooks
	for at := range prediction.Steps {
		step := &prediction.Steps[at]
		step.Unknown = at < len(tokens) && !slices.ContainsFunc(forecasts, func(f Forecast) bool { return f.Words[at].Word != lexicon.Unknown })
		if step.Surprisal = math.Inf(1); prediction.Status != model.OK {
			continue
		}
		if NeedsNext(detail) {
			outlooks.mix(forecasts, weights, at)
			step.Entropy, step.Next = outlooks.summarise(detail)
		}
		for i, f := range forecasts {
			if at < len(tokens) {
				spellings[i] += f.Lexicon.LogProb(f.Words[at], tokens[at])
			}
			logProbs[i] = f.LogProbs[at] + spellings[i]
		}
		before := prediction.LogProb
		prediction.LogProb = weigh(weights, logProbs)
		if step.Surprisal = (before - prediction.LogProb) / math.Ln2; math.IsInf(step.Surprisal, 1) {
			prediction.Status, prediction.Reason = model.Rejected, "no sentence of the model ends here"
			if at < len(tokens) {
				prediction.Reason = fmt.Sprintf("no sentence of the model goes on with %q, token %d", tokens[at], at+1)
			}
		}
	}
	return prediction
}

// weigh sets weights in proportion to the probabilities, and returns the
// logarithm of their mean.
func weigh(weights, logProbs []float64) float64 {
	best, total := slices.Max(logProbs), 0.0
	if len(logProbs) == 1 || math.IsInf(best, -1) {
		return best
	}
	for i, logProb := range logProbs {
		weights[i] = math.Exp(logProb - best)
		total += weights[i]
	}
	for i := range weights {
		weights[i] /= total
	}
	return best + math.Log(total/float64(len(weights)))
}

// outlooks is a distribution of the next word, as a part for each lexicon.
type outlooks struct {
	parts   []outlook
	scratch []float32
}

// A model that weighs less than this is left out of a distribution, which keeps
// denormal numbers out of it.
const leastWeight = 1e-20

func (o *outlooks) mix(forecasts []Forecast, weights []float64, step int) {
	for _, part := range o.parts {
		clear(part.symbols)
	}
	for i, f := range forecasts {
		if weights[i] < leastWeight {
			continue
		}
		size := f.Lexicon.SymbolCount() + 1
		part := slices.IndexFunc(o.parts, func(part outlook) bool { return part.lexicon == f.Lexicon })
		if part < 0 {
			part, o.parts = len(o.parts), append(o.parts, outlook{f.Lexicon, make([]float32, size)})
		}
		o.scratch = slices.Grow(o.scratch[:0], size)[:size]
		f.Next(step, o.scratch)
		simd.AddScaled(o.parts[part].symbols, o.scratch, float32(weights[i]))
	}
}
