package eval

import (
	"cmp"
	"fmt"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/tree"
)

// Difference shows where a prediction loses its points.
type Difference struct {
	Gold, Predicted *tree.Node // without traces; Predicted is nil where the parser failed

	Missing []bool // for each of Gold.Brackets(), whether it counts and was not found
	Wrong   []bool // for each of Predicted.Brackets(), whether it counts and is not in Gold
}

// Differences returns one for each gold tree. It matches and counts as [Spans]
// does or, under the protocol [Evalb], as [Labels] does by default.
func Differences(gold, predicted []*tree.Node, options Options) ([]Difference, error) {
	labels := labelScorer{Options: options, Parameters: Collins()}
	accept := func(p *pair, predicted *tree.Node) string { return p.acceptByGold(predicted, options.sameWord) }
	if options.Protocol == Evalb {
		accept = labels.accept
	}
	pairs, err := align(gold, predicted, options, accept)
	if err != nil {
		return nil, err
	}
	// A key is what two brackets must share to match.
	key := func(bracket tree.Bracket) tree.Bracket {
		if options.Protocol != Evalb {
			return tree.Bracket{Span: bracket.Span}
		}
		return tree.Bracket{Label: labels.Parameters.rowOf(tree.Category(bracket.Label)), Span: bracket.Span}
	}
	differences := make([]Difference, len(pairs))
	for i, p := range pairs {
		surplus := map[tree.Bracket]int{} // of the gold tree over the prediction
		count := func(root *tree.Node, kept []bool, sign int) {
			if options.Protocol == Evalb {
				for _, bracket := range labels.counted(root, kept) {
					surplus[key(bracket)] += sign
				}
			} else if root != nil && p.length > 1 {
				for _, span := range cmp.Or(options.Protocol, Sentence).counted(spansOf(root, kept), p.length) {
					surplus[tree.Bracket{Span: span}] += sign
				}
			}
		}
		unmatched := func(root *tree.Node, kept []bool, sign int) (marks []bool) {
			for _, bracket := range bracketsOf(root, kept) {
				isLeft := sign*surplus[key(bracket)] > 0
				marks = append(marks, isLeft)
				surplus[key(bracket)] -= sign * oneIf(isLeft)
			}
			return marks
		}
		count(p.gold, p.goldKept, +1)
		count(p.predicted, p.predictedKept, -1)
		differences[i] = Difference{p.gold, p.predicted, unmatched(p.gold, p.goldKept, +1), unmatched(p.predicted, p.predictedKept, -1)}
	}
	return differences, nil
}

// WrongHeads says, for each token of each sentence, whether the prediction gives
// it another head than the gold tree does. Punctuation is never wrong.
func WrongHeads(gold, predicted []corpus.Sentence) (wrong [][]bool, _ error) {
	for i, sentence := range gold {
		if i == len(predicted) {
			return nil, &Mismatch{i, -1, fmt.Sprintf("sentence %d, %s, has no prediction", i+1, excerpt(sentence.Tokens))}
		}
		found := predicted[i]
		problem := firstDifference(sentence.Tokens, found.Tokens, tree.SameWord)
		if problem == "" && len(found.Tokens) != len(sentence.Tokens) {
			problem = fmt.Sprintf("has %d tokens but its prediction has %d", len(sentence.Tokens), len(found.Tokens))
		}
		if sentence.Dependencies == nil || found.Dependencies == nil {
			problem = cmp.Or(problem, "has no heads, or its prediction has none")
		}
		if problem != "" {
			return nil, &Mismatch{i, i, fmt.Sprintf("sentence %d, %s, %s", i+1, excerpt(sentence.Tokens), problem)}
		}
		wrong = append(wrong, make([]bool, len(sentence.Tokens)))
		for at, head := range sentence.Dependencies.Heads {
			isMark := sentence.Tags != nil && tree.IsPunctuationTag(sentence.Tags[at])
			wrong[i][at] = !isMark && found.Dependencies.Heads[at] != head
		}
	}
	if extra := len(gold); extra < len(predicted) {
		return nil, &Mismatch{-1, extra, fmt.Sprintf("prediction %d, %s, has no gold tree", extra+1, excerpt(predicted[extra].Tokens))}
	}
	return wrong, nil
}
