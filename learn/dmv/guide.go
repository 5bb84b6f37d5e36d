package dmv

import (
	"cmp"
	"context"
	"math"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/learn/neural"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// guide is a neural grammar of the same text. It knows phrases far better than EM over
// classes does, so in parsing its posteriors weigh the phrases that attachments make.
// In learning they would only lead EM to worse optima.
type guide interface {
	model.Model
	model.Bracketer
}

var guideMembers = map[model.Effort]int{model.Quick: 1, model.Normal: 2, model.Best: 8}

// leastPosterior drops all but a few spans a word, which makes a quartic chart cheap.
const leastPosterior = 0.01

func induceGuide(ctx context.Context, text *lexicon.Text, tagger *tagging.Tagger, options model.Options, run model.Run) (guide, error) {
	if text.Tagged {
		tags, forms := text, tagger.Spell(text.Forms())
		text = new(lexicon.Text)
		var tokens []string
		for i := range tags.Len() {
			tokens = tokens[:0]
			for _, form := range tags.Sentence(i) {
				tokens = append(tokens, forms[form])
			}
			text.Add(tokens, nil)
		}
	}
	induced, err := neural.Induce(ctx, text, model.Options{
		Effort: model.Quick, Members: cmp.Or(options.Members, guideMembers[cmp.Or(options.Effort, model.Normal)]), Seed: options.Seed,
		Direction: options.Direction, KeepCase: options.KeepCase, PlainPunctuation: options.PlainPunctuation,
	}, model.Run{Threads: run.Threads, Progress: func(p model.Progress) {
		if p.Stage != "" {
			p.Stage = "phrases"
		}
		run.Report(p)
	}})
	if err != nil {
		return nil, err
	}
	return induced.(guide), nil
}

func (m *Model) weighSpans(s *tagging.Sentence, weights *span.Table) {
	weights.Pool(m.guide.Posteriors(m.Spell(s.Tokens)), s.WordsBefore)
	span.Prune(weights, weights, leastPosterior)
	for i, posterior := range weights.Values() {
		weights.Values()[i] *= float32(math.Sqrt(float64(posterior))) // the guide deserves more trust than it claims
	}
}
