package insideout

import (
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/model"
)

// given is the user's grammar, on the sparse engine.
type given struct {
	corpus   *corpus
	readings [][]sparse.Reading // of each of the text's forms
	parser   *sparse.Parser
}

func givenStart(c *corpus, options model.Options) (func(int) estimate, error) {
	parser, err := sparse.New(options.Grammar)
	if err != nil {
		return nil, err
	}
	readings := parser.Engine().Read(c.Forms()).Tokens
	return func(int) estimate { return &given{c, readings, parser} }, nil
}

func (g *given) weights() []float64 {
	rules := g.parser.Grammar().Rules
	weights := make([]float64, len(rules))
	for i, rule := range rules {
		weights[i] = rule.Weight
	}
	return weights
}

// setWeights compiles the grammar afresh, which costs little beside a pass and
// drops the rules that have died.
func (g *given) setWeights(weights []float64) error {
	old := g.parser.Grammar()
	rules := slices.Clone(old.Rules)
	for i := range rules {
		rules[i].Weight = weights[i]
	}
	parser, err := sparse.New(old.WithRules(rules))
	if err == nil {
		g.parser = parser
	}
	return err
}

// EM takes an unused rule towards zero for ever. Below this it is dropped, long
// before its products could underflow.
const leastWeight = 1e-30

// maximize leaves a category that was never used as it is.
func (g *given) maximize(counts []float64) []float64 {
	old := g.parser.Grammar()
	totals := make([]float64, len(old.Symbols))
	for i, rule := range old.Rules {
		counts[i] = max(counts[i]+rule.Pseudocount, 0)
		totals[rule.Parent] += counts[i]
	}
	weights := g.weights()
	for i, rule := range old.Rules {
		if total := totals[rule.Parent]; total > 0 {
			if weights[i] = counts[i] / total; weights[i] < leastWeight {
				weights[i] = 0
			}
		}
	}
	return weights
}

func (g *given) explain(sentence int) string {
	var tokens []string
	for _, form := range g.corpus.Sentence(sentence) {
		tokens = append(tokens, g.corpus.Forms()[form])
	}
	if score := g.parser.Score(tokens); score.Status != model.OK {
		return score.Reason
	}
	return crossing
}

const crossing = "no tree keeps to its brackets"

func (g *given) model() *Model { return newModel(g.parser, stored{}) }

func (g *given) counters() func() counter {
	return func() counter { return &givenCounter{given: g, counts: g.parser.Engine().NewCounts()} }
}

type givenCounter struct {
	*given
	counts *sparse.Counts
}

func (c *givenCounter) count(sentences []int32) []float64 {
	logProbs := make([]float64, len(sentences))
	var s sparse.Sentence
	for i, sentence := range sentences {
		s.Tokens, s.Brackets = s.Tokens[:0], c.corpus.Brackets(int(sentence))
		for _, form := range c.corpus.Sentence(int(sentence)) {
			s.Tokens = append(s.Tokens, c.readings[form])
		}
		var err error
		if logProbs[i], err = c.counts.Add(s); err != nil {
			logProbs[i] = math.Inf(-1)
		}
	}
	return logProbs
}

func (c *givenCounter) drain(totals []float64) { c.counts.Drain(totals) }
