package espalier

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Train learns a model from the phrase trees of sentences, which it holds in
// memory. The method frames also learns from dependencies. It takes no checkpoints.
func Train(ctx context.Context, sentences Sentences, options Options, run Run) (*Model, error) {
	method, err := options.method(Supervised)
	if err != nil {
		return nil, err
	}
	if err := run.check(); err != nil {
		return nil, err
	}
	if !run.Shard.IsWhole() || run.Resume != nil {
		return nil, errors.New("training takes no shards and no checkpoints")
	}
	train := method.trainAsGiven
	if train == nil {
		train = trainOnTrees
	}
	return train(ctx, method, wellFormed(sentences), options, run.forLearner())
}

// wellFormed ends the sentences at the first whose parts do not fit.
func wellFormed(sentences Sentences) Sentences {
	return func(yield func(corpus.Sentence, error) bool) {
		for sentence, err := range sentences {
			if err == nil {
				err = sentence.Check()
			}
			if !yield(sentence, err) || err != nil {
				return
			}
		}
	}
}

func trainOnTrees(ctx context.Context, method Method, sentences Sentences, options Options, run model.Run) (*Model, error) {
	bank, text := treebank.Treebank{Tags: options.Tags}, trainingText{Tagged: options.Tags}
	if err := text.read(ctx, keepTrees(sentences, options, &bank.Trees), true); err != nil {
		return nil, err
	}
	if text.Len() == 0 && options.MaxLength > 0 {
		return nil, fmt.Errorf("%w with --max-length %d; raise it", ErrNoSentences, options.MaxLength)
	} else if text.Len() == 0 {
		return nil, ErrNoSentences
	}
	if options.HeldOut != nil {
		for _, err := range keepTrees(wellFormed(options.HeldOut), options, &bank.HeldOut) {
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
		}
	}
	blank, err := text.blank(method, options)
	if err != nil {
		return nil, err
	}
	learned, err := method.train(ctx, bank, blank.manifest.Options, run)
	if err != nil {
		return nil, err
	}
	return blank.holding(learned, nil), nil
}

// keepTrees passes on the sentences within the length limit, and appends their
// normalised trees.
func keepTrees(sentences Sentences, options Options, trees *[]*tree.Node) Sentences {
	return func(yield func(corpus.Sentence, error) bool) {
		for sentence, err := range sentences {
			switch {
			case err != nil:
			case sentence.Tree == nil:
				err = faultIn(sentence, "the sentence has no phrase tree", "give trees in Penn brackets, or learn from the words alone with 'espalier induce'")
			case options.MaxLength > 0 && len(sentence.Tokens) > options.MaxLength:
				continue
			default:
				*trees = append(*trees, treebank.Normalize(sentence.Tree))
			}
			if !yield(sentence, err) {
				return
			}
		}
	}
}
