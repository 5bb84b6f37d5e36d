package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/tree"
)

// Mismatch says that the predictions are not of the gold sentences.
type Mismatch struct {
	// Gold and Predicted are the indices of the first trees that differ, for
	// the caller to turn into lines. One is -1 where that side has run out.
	Gold, Predicted int
	Problem         string
}

func (m *Mismatch) Error() string { return m.Problem }

// pair is a gold tree and its prediction, without traces.
type pair struct {
	index                   int // among the gold trees
	gold, predicted         *tree.Node
	goldKept, predictedKept []bool // for each word, whether it is scored
	length                  int    // in words, punctuation aside
}

// An acceptor takes a tree as a pair's prediction, or says what is wrong with it.
type acceptor func(p *pair, predicted *tree.Node) (problem string)

// align returns a pair for each gold tree, having checked that the predictions
// due are there and acceptable.
func align(gold, predicted []*tree.Node, options Options, accept acceptor) ([]pair, error) {
	pairs := make([]pair, len(gold))
	var all, within, withWords []*pair
	for i, root := range gold {
		p := &pairs[i]
		p.index, p.gold = i, tree.RemoveTraces(root)
		for leaf := range p.gold.Leaves() {
			keep := !tree.IsPunctuationTag(leaf.Label)
			if p.goldKept = append(p.goldKept, keep); keep {
				p.length++
			}
		}
		all = append(all, p)
		if p.length > 0 {
			withWords = append(withWords, p)
			if !options.tooLong(p) {
				within = append(within, p)
			}
		}
	}
	// Sentences of punctuation alone vanish from text that is stripped of it.
	candidates := [][]*pair{all, within, withWords}
	for _, due := range candidates {
		if len(due) == len(predicted) {
			if mismatch := match(due, predicted, accept); mismatch != nil {
				return nil, mismatch
			}
			return pairs, nil
		}
	}

	nearest := slices.MinFunc(candidates, func(a, b []*pair) int {
		return distance(len(a), len(predicted)) - distance(len(b), len(predicted))
	})
	mismatch := match(nearest, predicted, accept)
	expected := fmt.Sprint(len(gold))
	if options.MaxLength > 0 {
		expected += fmt.Sprintf(" (%d within the length limit)", len(within))
	}
	mismatch.Problem = fmt.Sprintf("the predicted trees number %d and the gold trees %s: %s", len(predicted), expected, mismatch.Problem)
	return nil, mismatch
}

func distance(a, b int) int { return max(a-b, b-a) }

// match gives each pair its prediction, or returns the first difference.
func match(due []*pair, predicted []*tree.Node, accept acceptor) *Mismatch {
	for i, p := range due {
		if i == len(predicted) {
			return &Mismatch{p.index, -1, fmt.Sprintf("sentence %d, %s, has no prediction", p.index+1, excerpt(p.gold.Words()))}
		}
		if problem := accept(p, predicted[i]); problem != "" {
			return &Mismatch{p.index, i, fmt.Sprintf("sentence %d, %s, %s", p.index+1, excerpt(p.gold.Words()), problem)}
		}
	}
	if extra := len(due); extra < len(predicted) {
		return &Mismatch{-1, extra, fmt.Sprintf("prediction %d, %s, has no gold tree", extra+1, excerpt(predicted[extra].Words()))}
	}
	return nil
}

// acceptByGold lets the gold tree say which words of the prediction are scored.
// The prediction has all the gold words, or just those.
func (p *pair) acceptByGold(predicted *tree.Node, same func(a, b string) bool) (problem string) {
	if predicted = tree.RemoveTraces(predicted); predicted == nil {
		return ""
	}
	wanted, found := p.gold.Words(), predicted.Words()
	scored := keptOf(wanted, p.goldKept)
	p.predicted, p.predictedKept = predicted, p.goldKept
	if len(found) == len(scored) {
		p.predictedKept, wanted = slices.Repeat([]bool{true}, len(scored)), scored
	}
	var problems []string
	if len(found) != len(wanted) {
		problems = append(problems, fmt.Sprintf("has %d tokens (%d without punctuation) but its prediction has %d", len(wanted), len(scored), len(found)))
	}
	if problem := firstDifference(wanted, found, same); problem != "" {
		problems = append(problems, problem)
	}
	return strings.Join(problems, ", and ")
}

// firstDifference describes the first place that both sentences have and where
// their words differ, if there is one.
func firstDifference(wanted, found []string, same func(a, b string) bool) string {
	for i := range min(len(wanted), len(found)) {
		if !same(wanted[i], found[i]) {
			return fmt.Sprintf("has %q as word %d where the prediction has %q", wanted[i], i+1, found[i])
		}
	}
	return ""
}

func keptOf[T any](items []T, kept []bool) []T {
	result := make([]T, 0, len(items))
	for i, item := range items {
		if kept[i] {
			result = append(result, item)
		}
	}
	return result
}

// excerpt quotes enough of a sentence to find it by.
func excerpt(words []string) string {
	const shown = 6
	if len(words) > shown {
		words = append(words[:shown:shown], "...")
	}
	return fmt.Sprintf("%q", strings.Join(words, " "))
}
