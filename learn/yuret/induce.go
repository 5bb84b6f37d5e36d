package yuret

import (
	"context"
	"errors"
	"slices"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

const sentencesPerStep = 200

// Induce reads the text once, in order. What it makes of each sentence depends on all
// before it, so it uses one thread.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	longest, err := options.Longest(model.MaxTokens, model.MaxTokens)
	if err != nil {
		return nil, err
	}
	tagger := tagging.Words(text, options)
	var sentences [][]int32
	for e := range tagger.Each(text) {
		if len(text.Sentence(e.Index)) <= longest {
			sentences = append(sentences, e.Tags)
		}
	}
	if len(sentences) == 0 {
		return nil, tagging.NoExamples(options)
	}
	steps := slices.Collect(slices.Chunk(sentences, sentencesPerStep))
	return fit.Plan[*Model]{
		Members: 1, Steps: len(steps), Load: Load,
		Start: func(int) fit.Learner[*Model] { return &learner{model: newModel(tagger), steps: steps} },
		Join:  func(members []*Model) model.Model { return members[0] },
	}.Run(ctx, run)
}

type learner struct {
	model  *Model
	steps  [][][]int32
	linker linker
}

// Step counts neighbours, and the pairs that a link makes neighbours: each of its words
// with the word just beyond the other. Without those, no long link would be learned.
func (l *learner) Step(step int) {
	for _, words := range l.steps[step] {
		for _, found := range l.model.links(&l.linker, words) {
			if found.left > 0 {
				l.model.count(words[found.left-1], words[found.right], 1)
			}
			if found.right+1 < len(words) {
				l.model.count(words[found.left], words[found.right+1], 1)
			}
		}
		for i := 1; i < len(words); i++ {
			l.model.count(words[i-1], words[i], 1)
		}
	}
}

func (l *learner) Model() *Model { return withCounts(l.model.Tagger, l.model.pairs, l.model.counts) }

func (l *learner) Save(into model.Archive) {
	_ = l.model.Store(into) // the model of the same checkpoint reports any fault
}

func (l *learner) Restore(from model.Archive) error {
	saved, err := Load(from)
	if err != nil {
		return err
	}
	if saved.Count() != l.model.Count() {
		return errors.New("it has other words than the text")
	}
	l.model = saved
	return nil
}
