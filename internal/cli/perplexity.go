package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/model"
)

// perplexityReport is over the sentences that a model accepts.
type perplexityReport struct {
	Sentences  int     `json:"sentences"`
	Unscored   int     `json:"unscored"`
	Steps      int     `json:"steps"` // tokens, and the end of each sentence
	Unknown    int     `json:"unknown"`
	LogProb    float64 `json:"logprob"`
	Perplexity float64 `json:"perplexity"`
}

func (r *perplexityReport) add(score model.Score, tokens, unknown int) {
	if score.Status != model.OK {
		r.Unscored++
		return
	}
	r.Sentences, r.Steps, r.Unknown, r.LogProb = r.Sentences+1, r.Steps+tokens+1, r.Unknown+unknown, r.LogProb+score.LogProb
	r.Perplexity = min(math.Exp(-r.LogProb/float64(r.Steps)), math.MaxFloat64)
}

func (s *scoring) reportPerplexity() error {
	r := s.total
	if r.Sentences == 0 {
		return errors.New("no sentence has a probability, so there is no perplexity")
	}
	if s.format == toJSONL {
		return s.printJSONLine(r)
	}
	_, err := fmt.Fprintf(s.out, "sentences\tunscored\tsteps\tunknown\tlogprob\tperplexity\n%d\t%d\t%d\t%d\t%.6f\t%.4f\n",
		r.Sentences, r.Unscored, r.Steps, r.Unknown, r.LogProb, r.Perplexity)
	return err
}

// mixing is the state of score --mix.
type mixing struct {
	path, heldOut string
	weight        float64
	fixed         bool // the user gave the weight

	mixture *espalier.Mixture
	mixer   *ensemble.Mixer
}

func (s *scoring) prepareMixture() error {
	mix := &s.mixing
	ngram, err := s.loadModel([]string{mix.path})
	if err != nil {
		return err
	}
	if mix.mixture, err = s.model.MixWith(ngram); err != nil {
		return fmt.Errorf("%s: %w", mix.path, err)
	}
	if mix.heldOut != "" {
		var comparisons []ensemble.Comparison
		in := s.input
		in.readFor(s.model)
		in.required = true
		err := inOrder(s.sentences(&in, mix.heldOut), s.workers(), s.out, mix.mixture.Compare, func(c ensemble.Comparison) error {
			comparisons = append(comparisons, c)
			return nil
		})
		if err != nil {
			return err
		}
		mix.weight, mix.fixed = ensemble.FitWeight(comparisons), true
	}
	if mix.mixer = ensemble.NewAdaptiveMixer(); mix.fixed {
		mix.mixer, err = ensemble.NewMixer(mix.weight)
	}
	return err
}

func (s *scoring) answerMixed(sentence corpus.Sentence, unknown []int) (answer, error) {
	comparison, err := s.mixing.mixture.Compare(sentence)
	return answer{inTurn: func() (answer, error) {
		prediction := s.mixing.mixer.Mix(comparison)
		if s.perplexity {
			return answer{status: prediction.Status}, nil
		}
		return s.recordFor(sentence, prediction, slices.DeleteFunc(slices.Clone(unknown), func(i int) bool { return !prediction.Steps[i].Unknown }))
	}}, err
}

// reportMixture compares the mixture with its parts: as the result under
// --perplexity, and else as a note after the records.
func (s *scoring) reportMixture() error {
	report := s.mixing.mixer.Report()
	if s.perplexity && s.format == toJSONL {
		return s.printJSONLine(report)
	}
	cell := func(perplexity float64) string {
		if perplexity == 0 {
			return ""
		}
		return strconv.FormatFloat(perplexity, 'f', 2, 64)
	}
	row := func(name string, p ensemble.Perplexities) []string {
		return []string{name, strconv.Itoa(p.Steps), cell(p.Model), cell(p.NGram), cell(p.Mixture)}
	}
	rows := [][]string{{"perplexity", "steps", "model", "ngram", "mixture"}, row("known", report.Known), row("open", report.Open)}
	if report.Unparsed > 0 {
		rows = append(rows, row("whole", report.Whole))
		s.report.warn("the model has no probability for %d of %s, which only the row \"whole\" counts", report.Unparsed, counted(report.Sentences, "sentence"))
	}
	s.report.note("the model's share of the mixture is %.3f", report.Weight)
	if !s.perplexity {
		for _, line := range draw.Columns(rows, "lrrrr") {
			s.report.note("%s", line)
		}
		return nil
	}
	text, err := tsv(rows...)
	s.out.Write(text)
	return err
}
