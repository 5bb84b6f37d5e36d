// Package eval scores predicted trees, heads and word classes against gold ones,
// and tallies people's ratings of generated sentences.
package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/tree"
)

// Protocol is a convention for comparing unlabelled brackets. Both leave out
// punctuation, as the gold tags mark it, and spans of one word.
type Protocol string

const (
	// Sentence is the mean F1 of sentences, without the span of the whole (Kim,
	// Dyer and Rush 2019, "Compound Probabilistic Context-Free Grammars for
	// Grammar Induction").
	Sentence Protocol = "sentence"
	// Klein is the F1 of counts pooled over sentences, with the span of the
	// whole (Klein and Manning 2002, "A Generative Constituent-Context Model
	// for Improved Grammar Induction").
	Klein Protocol = "klein"
)

// ParseProtocol returns the protocol of the given name.
func ParseProtocol(name string) (Protocol, error) {
	if protocol := Protocol(name); protocol == Sentence || protocol == Klein {
		return protocol, nil
	}
	return "", fmt.Errorf("unknown protocol %q; use sentence or klein", name)
}

// Options say what to score.
type Options struct {
	Protocol  Protocol // "" for Sentence
	MaxLength int      // the longest sentence, punctuation aside; 0 for any
	// AnyWords matches words by position alone, for the output of tools that
	// fold case or replace rare words. Their number must still agree.
	AnyWords bool
	// Errors is how many of the commonest errors of each kind to list.
	Errors int
}

func (o Options) tooLong(p *pair) bool { return o.MaxLength > 0 && p.length > o.MaxLength }

func (o Options) sameWord(a, b string) bool { return o.AnyWords || tree.SameWord(a, b) }

// Report is the result of an evaluation.
type Report struct {
	Protocol  Protocol `json:"protocol"`
	Sentences int      `json:"sentences"` // how many were scored
	Scores

	// Left and Right are the scores of left- and right-branching trees.
	Left  Scores `json:"left"`
	Right Scores `json:"right"`
	// UpperBound is the score of the best binary trees: they have every gold
	// span, and must add others wherever a gold phrase is flat.
	UpperBound Scores `json:"upper_bound"`

	Trivial  int `json:"trivial"`   // scored as 100, with no span in either tree
	Failed   int `json:"failed"`    // scored as having no spans, for want of a parse
	TooShort int `json:"too_short"` // not scored: fewer than two words
	TooLong  int `json:"too_long"`  // not scored: over MaxLength
	Rejected int `json:"rejected"`  // scored as the flat NOPARSE trees that they are

	Errors *Errors `json:"errors,omitzero"` // if the options ask for them
}

// ErrNothingToScore says that no sentence has a length that can be scored.
var ErrNothingToScore = errors.New("nothing to score: no gold sentence has two or more words, punctuation aside, and is within the length limit")

// Spans scores unlabelled brackets. There is one prediction for each gold tree,
// or for each within the length limit; it may lack the punctuation, and is nil
// where the parser failed. Anything else is a *Mismatch.
func Spans(gold, predicted []*tree.Node, options Options) (Report, error) {
	protocol, err := ParseProtocol(string(cmp.Or(options.Protocol, Sentence)))
	if err != nil {
		return Report{}, err
	}
	pairs, err := align(gold, predicted, options, func(p *pair, predicted *tree.Node) string {
		return p.acceptByGold(predicted, options.sameWord)
	})
	if err != nil {
		return Report{}, err
	}
	report := Report{Protocol: protocol}
	var result, left, right, upper totals
	mistakes := newErrorTally(options)
	for _, pair := range pairs {
		switch {
		case pair.length < 2:
			report.TooShort++
			continue
		case options.tooLong(&pair):
			report.TooLong++
			continue
		}
		report.Sentences++
		counted := func(spans []tree.Span) []tree.Span { return protocol.counted(spans, pair.length) }
		wanted := counted(spansOf(pair.gold, pair.goldKept))
		left.add(counted(branching(pair.length, false)), wanted)
		right.add(counted(branching(pair.length, true)), wanted)
		upper.addCounts(counts{matched: len(wanted), found: pair.length - 2 + oneIf(protocol == Klein), wanted: len(wanted)})
		mistakes.addPhrases(&pair)
		if pair.predicted == nil {
			report.Failed++
			result.addFailure(wanted)
			continue
		}
		report.Rejected += oneIf(pair.predicted.Label == noParse)
		found := counted(spansOf(pair.predicted, pair.predictedKept))
		if len(found)+len(wanted) == 0 {
			report.Trivial++
		}
		result.add(found, wanted)
	}
	if report.Sentences == 0 {
		return Report{}, ErrNothingToScore
	}
	report.Scores, report.Left, report.Right = result.scores(), left.scores(), right.scores()
	report.UpperBound, report.Errors = upper.scores(), mistakes.list()
	return report, nil
}

// bracketsOf lists a tree's phrases in preorder, counting only the words marked
// in kept. Some may be left empty.
func bracketsOf(root *tree.Node, kept []bool) []tree.Bracket {
	keptBefore := make([]int, len(kept)+1)
	for i, keep := range kept {
		if keptBefore[i+1] = keptBefore[i]; keep {
			keptBefore[i+1]++
		}
	}
	brackets := root.Brackets()
	for i, bracket := range brackets {
		brackets[i].Span = tree.Span{Start: keptBefore[bracket.Start], End: keptBefore[bracket.End]}
	}
	return brackets
}

func spansOf(root *tree.Node, kept []bool) (spans []tree.Span) {
	for _, bracket := range bracketsOf(root, kept) {
		spans = append(spans, bracket.Span)
	}
	return spans
}

func branching(length int, toRight bool) []tree.Span {
	spans := make([]tree.Span, length)
	for i := range spans {
		if spans[i] = (tree.Span{End: i}); toRight {
			spans[i] = tree.Span{Start: i, End: length}
		}
	}
	return spans
}

// counted reduces spans, in place, to the sorted set that the protocol counts.
func (p Protocol) counted(spans []tree.Span, length int) []tree.Span {
	spans = slices.DeleteFunc(spans, func(span tree.Span) bool { return span.Len() < 2 || span.Len() == length })
	if p == Klein {
		spans = append(spans, tree.Span{End: length})
	}
	slices.SortFunc(spans, compareSpans)
	return slices.Compact(spans)
}

func compareSpans(a, b tree.Span) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }
