package espalier

import (
	"context"
	"fmt"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/learn/frames"
	"github.com/espalier-nlp/espalier/model"
)

func trainFrames(ctx context.Context, method Method, sentences Sentences, options Options, run model.Run) (*Model, error) {
	extractor, err := frames.NewExtractor(options.Options, options.Tags)
	if err != nil {
		return nil, err
	}
	var material frames.Material
	text := trainingText{Tagged: options.Tags}
	err = text.read(ctx, func(yield func(corpus.Sentence, error) bool) {
		for framed, err := range extractor.All(sentences) {
			if material.Add(framed); !yield(framed.Sentence, err) {
				return
			}
		}
	}, false)
	if err != nil {
		return nil, err
	}
	if text.Len() == 0 && options.FrameCounts == nil {
		return nil, ErrNoSentences
	}
	learned, err := frames.Train(ctx, extractor, &material, run)
	if err != nil {
		return nil, err
	}
	options.FrameCounts = nil // as when the model is loaded
	blank, err := text.blank(method, options)
	if err != nil {
		return nil, err
	}
	return blank.holding(learned, nil), nil
}

// Frames returns the lexicon of a model that the method frames made. It predicts
// a word's frames, finds similar words and reranks the trees of [Model.Parses].
func (m *Model) Frames() (*frames.Model, error) {
	lexicon, is := m.learned.(*frames.Model)
	if !is {
		return nil, fmt.Errorf("the model's method is %s; make one with 'espalier train --method frames'", m.method.Name)
	}
	return lexicon, nil
}
