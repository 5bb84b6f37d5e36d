package eval

import (
	"cmp"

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

// ArcDifference is a sentence as [Attachments] scores it, without punctuation.
type ArcDifference struct {
	Gold, Predicted corpus.Sentence // Predicted has no Dependencies where the parser failed
	Wrong           []bool          // for each word, whether its head is not the gold one
}

// ArcDifferences returns one for each gold sentence.
func ArcDifferences(gold, predicted []corpus.Sentence, options Options) ([]ArcDifference, error) {
	if err := cmp.Or(checkHeads(gold), checkHeads(predicted)); err != nil {
		return nil, err
	}
	pairs, _, err := alignWords(gold, predicted, options)
	if err != nil {
		return nil, err
	}
	differences := make([]ArcDifference, len(gold))
	for _, p := range pairs {
		wanted, found := p.gold.Dependencies, p.predicted.Dependencies
		wrong := make([]bool, len(p.gold.Tokens))
		for i := range wrong {
			wrong[i] = wanted != nil && (found == nil || found.Heads[i] != wanted.Heads[i])
		}
		differences[p.index] = ArcDifference{p.gold, p.predicted, wrong}
	}
	return differences, nil
}
