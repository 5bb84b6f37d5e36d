package ensemble

import (
	"fmt"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

// Mixer mixes the sentences of one text, in order, and measures perplexity. It
// is not safe for concurrent use.
type Mixer struct {
	weight float64
	belief []float64 // in each candidate weight; nil if the weight is fixed

	sentences, unparsed int
	known, open, whole  bitTotals
}

// NewMixer gives the model a fixed weight, above 0 and below 1.
func NewMixer(weight float64) (*Mixer, error) {
	if !(0 < weight && weight < 1) {
		return nil, fmt.Errorf("a mixture's weight is above 0 and below 1, not %v", weight)
	}
	return &Mixer{weight: weight}, nil
}

// candidates is how many evenly spaced weights an adaptive Mixer considers.
const candidates = 128

// NewAdaptiveMixer needs no held-out text. Each word's weight is the posterior
// mean of the candidates, given the words before it. A whole text then costs
// at most 7 bits more than it would under the best candidate.
func NewAdaptiveMixer() *Mixer {
	return &Mixer{weight: 0.5, belief: slices.Repeat([]float64{1.0 / candidates}, candidates)}
}

func (m *Mixer) adapt(step odds) {
	const leastBelief = 1e-200 // so that none becomes zero for good
	evidence := 1 / step.mix(m.weight)
	var total, mean float64
	for i, belief := range m.belief {
		candidate := (float64(i) + 0.5) / candidates
		m.belief[i] = max(belief*step.mix(candidate)*evidence, leastBelief)
		total += m.belief[i]
		mean += m.belief[i] * candidate
	}
	m.weight = mean / total
}

// Mix returns the mixture's prediction of the next sentence, which has no
// entropies or next words. The n-gram takes over after the token where the
// model finds a sentence impossible, and takes all of one that is too long.
func (m *Mixer) Mix(c Comparison) model.Prediction {
	prediction := model.Prediction{Status: model.OK, Steps: slices.Clone(c.NGram.Steps)}
	mixed, parsed := c.mixed(), c.Model.Status == model.OK
	if m.sentences++; !parsed {
		m.unparsed++
	}
	for i := range prediction.Steps {
		step := &prediction.Steps[i]
		if i < mixed {
			if c.Model.Steps[i].Ignored {
				*step = model.Step{Ignored: true}
				continue
			}
			odds := c.odds(i)
			step.Surprisal = odds.bits - math.Log2(odds.mix(m.weight))
			step.Unknown = step.Unknown && c.Model.Steps[i].Unknown
			if m.belief != nil {
				m.adapt(odds)
			}
		}
		prediction.LogProb -= step.Surprisal * math.Ln2

		ngram := c.NGram.Steps[i]
		m.whole.add(0, ngram.Surprisal, step.Surprisal)
		if parsed {
			own := c.Model.Steps[i]
			if m.open.add(own.Surprisal, ngram.Surprisal, step.Surprisal); !own.Unknown && !ngram.Unknown {
				m.known.add(own.Surprisal, ngram.Surprisal, step.Surprisal)
			}
		}
	}
	return prediction
}

// MixReport compares a mixture with its parts.
type MixReport struct {
	Weight    float64 `json:"weight"` // the model's; if adapted, the latest
	Sentences int     `json:"sentences"`
	Unparsed  int     `json:"unparsed"` // rejected by the model, or too long for it

	// Known and Open are over the other sentences. Known is over one vocabulary:
	// the words that both parts have met. Open is over all tokens, and so also
	// measures how each part guesses at spellings.
	Known Perplexities `json:"known"`
	Open  Perplexities `json:"open"`

	// Whole is over all tokens of all sentences, and has no figure for the model.
	Whole Perplexities `json:"whole"`
}

// Perplexities are over the same steps: tokens, and the end of each sentence.
// They are 0 if there is none.
type Perplexities struct {
	Steps   int     `json:"steps"`
	Model   float64 `json:"model,omitzero"`
	NGram   float64 `json:"ngram,omitzero"`
	Mixture float64 `json:"mixture,omitzero"`
}

// Report covers the sentences mixed so far.
func (m *Mixer) Report() MixReport {
	report := MixReport{m.weight, m.sentences, m.unparsed, m.known.perplexities(), m.open.perplexities(), m.whole.perplexities()}
	report.Whole.Model = 0
	return report
}

type bitTotals struct {
	steps                 int
	model, ngram, mixture float64
}

func (t *bitTotals) add(model, ngram, mixture float64) {
	*t = bitTotals{t.steps + 1, t.model + model, t.ngram + ngram, t.mixture + mixture}
}

func (t bitTotals) perplexities() Perplexities {
	if t.steps == 0 {
		return Perplexities{}
	}
	// JSON has no infinity, and one very long unknown word can reach it.
	perplexity := func(bits float64) float64 { return min(math.Exp2(bits/float64(t.steps)), math.MaxFloat64) }
	return Perplexities{t.steps, perplexity(t.model), perplexity(t.ngram), perplexity(t.mixture)}
}
