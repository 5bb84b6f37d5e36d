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
	length                  int    // how many are
}

// align returns a pair for each gold tree, having checked that the predictions
// due are there and have the right words.
func align(gold, predicted []*tree.Node, options Options) ([]pair, error) {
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
			if options.MaxLength == 0 || p.length <= options.MaxLength {
				within = append(within, p)
			}
		}
	}
	// Sentences of punctuation alone vanish from text that is stripped of it.
	candidates := [][]*pair{all, within, withWords}
	for _, due := range candidates {
		if len(due) == len(predicted) {
			if mismatch := match(due, predicted, options); mismatch != nil {
				return nil, mismatch
			}
			return pairs, nil
		}
	}

	nearest := slices.MinFunc(candidates, func(a, b []*pair) int {
		return distance(len(a), len(predicted)) - distance(len(b), len(predicted))
	})
	mismatch := match(nearest, predicted, options)
	expected := fmt.Sprint(len(gold))
	if options.MaxLength > 0 {
		expected += fmt.Sprintf(" (%d within the length limit)", len(within))
	}
	mismatch.Problem = fmt.Sprintf("the predicted trees number %d and the gold trees %s: %s", len(predicted), expected, mismatch.Problem)
	return nil, mismatch
}

func distance(a, b int) int { return max(a-b, b-a) }

// match gives each pair its prediction, or returns the first difference.
func match(due []*pair, predicted []*tree.Node, options Options) *Mismatch {
	for i, p := range due {
		if i == len(predicted) {
			return &Mismatch{p.index, -1, fmt.Sprintf("sentence %d, %s, has no prediction", p.index+1, excerpt(p.gold.Words()))}
		}
		if problem := p.accept(tree.RemoveTraces(predicted[i]), options.AnyWords); problem != "" {
			return &Mismatch{p.index, i, fmt.Sprintf("sentence %d, %s, %s", p.index+1, excerpt(p.gold.Words()), problem)}
		}
	}
	if extra := len(due); extra < len(predicted) {
		return &Mismatch{-1, extra, fmt.Sprintf("prediction %d, %s, has no gold tree", extra+1, excerpt(predicted[extra].Words()))}
	}
	return nil
}

// accept takes predicted as the pair's prediction, or says what is wrong with it.
func (p *pair) accept(predicted *tree.Node, anyWords bool) (problem string) {
	if predicted == nil {
		return ""
	}
	wanted, found := p.gold.Words(), predicted.Words()
	p.predicted, p.predictedKept = predicted, p.goldKept
	if len(found) == p.length {
		p.predictedKept = slices.Repeat([]bool{true}, p.length)
		wanted = tree.RemovePunctuation(p.gold).Words()
	}
	var problems []string
	if len(found) != len(wanted) {
		problems = append(problems, fmt.Sprintf("has %d tokens (%d without punctuation) but its prediction has %d", len(wanted), p.length, len(found)))
	}
	for i := range min(len(wanted), len(found)) {
		if !anyWords && !tree.SameWord(wanted[i], found[i]) {
			problems = append(problems, fmt.Sprintf("has %q as word %d where the prediction has %q", wanted[i], i+1, found[i]))
			break
		}
	}
	return strings.Join(problems, ", and ")
}

// excerpt quotes enough of a sentence to find it by.
func excerpt(words []string) string {
	const shown = 6
	if len(words) > shown {
		words = append(words[:shown:shown], "...")
	}
	return fmt.Sprintf("%q", strings.Join(words, " "))
}
