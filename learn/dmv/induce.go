// Package dmv is the dependency model with valence (Klein and Manning 2004,
// "Corpus-Based Induction of Syntactic Structure"). A head draws its dependents on each
// side, from the nearest outward, and before each it chooses whether to stop.
//
// The package learns it as published, or under biases that make it far more accurate,
// or without the stops. docs/dependencies.md has the methods and their sources.
package dmv

import (
	"cmp"
	"context"
	"errors"

	"github.com/espalier-nlp/espalier/learn/neural"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// The strongest variant ends with a quarter as many passes again, over longer
// sentences and with extended valence. From a crude start, that would do harm.
const (
	longerSentence = 15
	byValence      = 2.0 / 3
)

// Induce learns the strongest variant, or the published one.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	switch {
	case !options.Published:
		return induceStrongest(ctx, text, options, run)
	case options.Leaves != "" || options.Members != 0 || options.Direction != "":
		return nil, errors.New("--published takes no --leaves, --members or --direction")
	}
	return inducePlain(ctx, text, Form{}, options, run)
}

// InduceStopless learns the model over word classes that came before the DMV, after
// Carroll and Charniak 1992. It knows neither distance nor valence.
func InduceStopless(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	return inducePlain(ctx, text, Form{Stopless: true}, options, run)
}

func newLearner(ctx context.Context, text *lexicon.Text, words int, options model.Options, run model.Run) (*learner, error) {
	tagger, err := tagging.Induce(ctx, text, options, run)
	if err != nil {
		return nil, err
	}
	examples, err := tagger.Examples(text, words, options, run)
	return &learner{tagger: tagger, examples: examples}, err
}

func inducePlain(ctx context.Context, text *lexicon.Text, form Form, options model.Options, run model.Run) (model.Model, error) {
	l, err := newLearner(ctx, text, tagging.ShortSentence, options, run)
	if err != nil {
		return nil, err
	}
	l.stages = []stage{{cmp.Or(options.Iterations, tagging.Passes), l.examples, form}}
	return l.run(ctx, run)
}

func induceStrongest(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	l, err := newLearner(ctx, text, longerSentence, options, run)
	if err != nil {
		return nil, err
	}
	passes := cmp.Or(options.Iterations, tagging.Passes)
	l.stages = []stage{{passes, tagging.Shortest(l.examples), Form{}}, {(passes + 3) / 4, l.examples, Form{ByValence: byValence}}}
	l.Fenced = true

	l.Biases = knownBiases(l.tagger)
	known := l.Biases != nil
	if options.Leaves != "" {
		if l.Biases, err = chosenBiases(l.tagger, options.Leaves); err != nil {
			return nil, err
		}
	} else if known {
		orient(l.Biases, text, l.tagger)
		run.Note("the tag set is a known one, so its function words are taken as leaves and its verbs as roots; --leaves none assumes nothing")
	}
	if !known || options.Members != 0 {
		if options.Direction == "" || options.Direction == model.Auto {
			options.Direction = neural.GuessDirection(text, lexicon.Options{KeepCase: options.KeepCase, PlainPunctuation: options.PlainPunctuation})
			run.Note("the text looks %s", options.Direction)
		}
		// If this is cancelled, the run below takes a checkpoint without a guide.
		if l.guide, err = induceGuide(ctx, text, l.tagger, options, run); err != nil && ctx.Err() == nil {
			return nil, err
		}
	}
	if l.Biases == nil {
		l.Biases, l.Placed = countedBiases(text, l.tagger, options.Direction), true
	}
	return l.run(ctx, run)
}
