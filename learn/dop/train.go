// Package dop is data-oriented parsing (Bod 1992): a tree is built from fragments of
// the treebank's trees, of any size, and weighs the sum over all ways to build it.
package dop

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/model"
)

// DefaultDepth limits fragments that must be listed, unless the options do.
const DefaultDepth = 3

// Train makes a *Model of all fragments, or of those within the options' limits.
func Train(ctx context.Context, trees treebank.Treebank, options model.Options, run model.Run) (model.Model, error) {
	estimator := cmp.Or(options.Estimator, model.Bonnema)
	asked := limits{options.MaxDepth, options.MaxWords, options.MaxSites, options.MinCount}
	switch {
	case min(asked.depth, asked.words, asked.sites, asked.count, options.Iterations) < 0:
		return nil, errors.New("limits and iterations cannot be negative")
	case options.Iterations > 0 && estimator != model.MaximumLikelihood:
		return nil, fmt.Errorf("--iterations is for --estimator %s, not %s", model.MaximumLikelihood, estimator)
	case asked != limits{} && estimator == model.DopStar:
		return nil, fmt.Errorf("--estimator %s chooses its own fragments, and takes no limits on them", estimator)
	}
	return train(ctx, trees, options, func(b *bank) (*tsg.Grammar, error) { return b.estimate(ctx, estimator, asked, options.Iterations, run) })
}

// TrainDouble makes a *Model of the largest fragments that pairs of trees share,
// and all single rules, weighed by relative frequency.
func TrainDouble(ctx context.Context, trees treebank.Treebank, options model.Options, run model.Run) (model.Model, error) {
	return train(ctx, trees, options, func(b *bank) (*tsg.Grammar, error) { return b.recurring(ctx, run) })
}

func (b *bank) estimate(ctx context.Context, estimator model.Estimator, asked limits, updates int, run model.Run) (*tsg.Grammar, error) {
	switch estimator {
	case model.DopStar:
		return b.dopStar(ctx, run)
	case model.EqualWeights, model.RelativeFrequency, model.Bonnema, model.BodWeights:
		if asked == (limits{}) {
			return b.reduce(estimator)
		}
	case model.MaximumLikelihood, model.BackOff:
	default:
		return nil, fmt.Errorf("there is no estimator %q", estimator)
	}
	asked.depth = cmp.Or(asked.depth, DefaultDepth)
	l, err := b.list(ctx, asked)
	if err != nil {
		return nil, err
	}
	var weights []float64
	switch estimator {
	case model.MaximumLikelihood:
		weights, err = l.maximizeLikelihood(ctx, updates, run)
	case model.BackOff:
		weights, err = l.backOff(ctx, l.fragments.Counts, l.katz())
	default:
		weights = l.weights(estimator)
	}
	if err != nil {
		return nil, err
	}
	return l.grammar(weights), nil
}

func train(ctx context.Context, trees treebank.Treebank, options model.Options, estimate func(*bank) (*tsg.Grammar, error)) (model.Model, error) {
	if len(trees.Trees) == 0 {
		return nil, treebank.ErrNoTrees
	}
	memory, err := treebank.NewMarkovization(options)
	if err != nil {
		return nil, err
	}
	vocabulary, entries := treebank.LearnVocabulary(trees, options.KeepCase)
	words, binarizer := newWords(vocabulary), newBinarizer(memory)
	for _, root := range trees.Trees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var tokens []string
		for leaf := range root.Leaves() {
			if tokens = append(tokens, leaf.Word); trees.Tags {
				tokens[len(tokens)-1] = leaf.Label
			}
		}
		binarizer.add(root, words.numbersOf(tokens))
	}
	b := binarizer.finish()
	g, err := estimate(b)
	if err != nil {
		return nil, err
	}

	// The model is read from its own archive, so that saving it rounds nothing further.
	archive, taggings := model.NewArchive(), b.taggings(entries)
	archive.PutArray(taggingsName, taggings, len(taggings)/taggingLength, taggingLength)
	s := stored{vocabulary, len(taggings) / taggingLength, b.ruleCounts(), options.Effort, treebank.Summarize(trees)}
	if err := errors.Join(g.Store(archive), archive.Put(documentName, s)); err != nil {
		return nil, err
	}
	return Load(archive)
}
