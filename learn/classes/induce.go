// Package classes sorts words into classes by their neighbours and their
// spelling, and tags sentences with them.
//
// It raises the likelihood of a class bigram model by moving one word at a time
// (Kneser and Ney 1993), under a prior that draws words of one shape and ending
// together (after Clark 2003, "Combining Distributional and Morphological
// Information for Part of Speech Induction"). It starts with spare classes and
// merges them away (Brown et al. 1992), which gets it out of poor optima.
// Nothing in it is random.
package classes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

const (
	// DefaultCount is between the sizes of coarse and of fine tag sets.
	DefaultCount = 32
	// MaxCount bounds merging, whose time is cubic in the number of classes.
	MaxCount = 500
)

// Sweeps over the words, before the first merge and after the last.
const firstSweeps, lastSweeps = 5, 4

// Induce learns count classes (0 for DefaultCount), or one for each word if the
// text has fewer. It does best on all the text there is, with its punctuation.
func Induce(ctx context.Context, text *lexicon.Text, count int, options lexicon.Options, run model.Run) (*Model, error) {
	switch {
	case count < 0 || count > MaxCount:
		return nil, fmt.Errorf("the number of classes must be from 1 to %d, not %d", MaxCount, count)
	case text.Tokens() == 0:
		return nil, errors.New("the text has no words")
	case text.Tokens()+text.Len() > math.MaxInt32:
		return nil, fmt.Errorf("classes are learned from at most %d tokens; use a part of the text", math.MaxInt32)
	}
	words := lexicon.New(text, options, 0)
	count = min(cmp.Or(count, DefaultCount), len(words.Words))
	start := min(count+max(count/2, 16), len(words.Words))

	// The commonest words found the classes, and the first sweep places the rest.
	classOf := slices.Repeat([]int32{unplaced(start)}, len(words.Words))
	for word := range start {
		classOf[word] = int32(word)
	}
	p := newPartition(newMaterial(text, words), start, classOf)

	joins := make([]int, firstSweeps) // before each sweep
	for left := start; left > count; left -= joins[len(joins)-1] {
		joins = append(joins, min(max(left/10, 2), left-count, left/2))
	}
	joins = append(joins, make([]int, lastSweeps)...)
	settled, stage := false, run.Begin("word classes", len(joins))
	for _, pairs := range joins {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if pairs > 0 {
			p = p.merged(pairs)
		}
		if pairs > 0 || !settled {
			settled = p.sweep() == 0
		}
		stage.Add(1)
	}
	return newModel(words, p.largestFirst()), nil
}
