// Package neural learns a grammar from raw text: a small PCFG whose rule
// probabilities come from a neural network, steered while it learns by a prior
// over spans that is counted from the text. The result is an ensemble of
// ordinary PCFGs. docs/neural.md has the method and its sources.
package neural

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

const (
	commonWords      = 1500 // words with a symbol of their own
	defaultMaxLength = 40   // a sentence's cost is at least the square of its length
	maxMembers       = 256

	// Of a larger text, a sample of this size is counted and trained on: it is
	// more than a member reads, or the counts need.
	sampleTokens = 2_000_000

	// A small text gets fewer steps, as more passes would only learn it by heart.
	mostPasses  = 20
	fewestSteps = 400
)

// budget is what an effort buys. Longer runs do best at a lower rate.
type budget struct {
	members, steps int
	rate           float64
}

var budgets = map[model.Effort]budget{
	model.Quick:  {members: 4, steps: 500, rate: 0.01},
	model.Normal: {members: 8, steps: 750, rate: 0.01},
	model.Best:   {members: 16, steps: 2500, rate: 0.008},
}

// Induce learns an ensemble of grammars from the words of a text, and from any
// brackets that were added with them.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	plan, known := budgets[cmp.Or(options.Effort, model.Normal)]
	switch {
	case !known:
		return nil, fmt.Errorf("there is no effort %q", options.Effort)
	case options.Members < 0 || options.Members > maxMembers:
		return nil, fmt.Errorf("an ensemble has 1 to %d members, not %d", maxMembers, options.Members)
	case options.Steps < 0:
		return nil, fmt.Errorf("cannot take %d steps", options.Steps)
	case !slices.Contains([]model.Direction{"", model.Auto, model.HeadFirst, model.HeadLast}, options.Direction):
		return nil, fmt.Errorf("there is no direction %q", options.Direction)
	case text.Len() == 0:
		return nil, errors.New("there are no sentences to learn from")
	}
	maxLength, err := options.Longest(defaultMaxLength, model.MaxTokens)
	if err != nil {
		return nil, err
	}

	m := newMaterial(text, lexicon.Options{KeepCase: options.KeepCase, PlainPunctuation: options.PlainPunctuation}, sampleTokens)
	if len(m.sampled) < text.Len() {
		run.Note("learning the words of all %d sentences, and the grammar from a sample of %d", text.Len(), len(m.sampled))
	}
	if taken := m.chooseExamples(maxLength, false); options.MaxLength == 0 && taken < 0.5 {
		m.chooseExamples(maxLength, true)
	}
	if len(m.examples) == 0 {
		return nil, fmt.Errorf("every sentence is longer than --max-length %d; raise it", maxLength)
	}
	direction := options.Direction
	if direction == "" || direction == model.Auto {
		words := m
		if text.Words != nil {
			words = newMaterial(text.Words, m.lexicon.Options, sampleTokens)
		}
		direction = words.guessDirection()
		run.Note("the text looks %s", direction)
	}
	m.evidence = m.gatherEvidence(direction)
	m.learnCorrections()

	r := recipe{phrases: 64, preterminals: 128, width: 64, batch: 16, rate: plan.rate}
	r.steps = cmp.Or(options.Steps, min(plan.steps, max(fewestSteps, mostPasses*len(m.examples)/r.batch)))
	return fit.Plan[*member]{
		Members: cmp.Or(options.Members, plan.members), Steps: r.steps,
		Start: func(index int) fit.Learner[*member] { return newLearner(m, r, options.Seed, index) },
		Load:  loadMember,
		Join:  func(members []*member) model.Model { return ensemble.New(members) },
	}.Run(ctx, run)
}

// Load reads a model that Induce made.
func Load(from model.Archive) (model.Model, error) {
	loaded, err := ensemble.Load(from, loadMember)
	if err != nil {
		return nil, err
	}
	return loaded, nil
}

// Merge makes one ensemble of the members of several.
func Merge(parts []model.Model, _ model.Run) (model.Model, *model.Archive, error) {
	ensembles := make([]*ensemble.Ensemble, len(parts))
	for i, part := range parts {
		ensembles[i], _ = part.(*ensemble.Ensemble)
	}
	return ensemble.Join(ensembles), nil, nil
}
