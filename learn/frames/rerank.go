package frames

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/model"
)

// Frames make a tree from the top down: each label chooses its head word, and the
// word its frame. A tree's score is a weighted mean of its log probabilities under
// that model and the parser. The weight was chosen on parts of training data.
const frameWeight = 0.5

// CanRerank says why the model cannot judge a parser's trees, if it cannot.
func (m *Model) CanRerank() error {
	switch {
	case m.dependencies:
		return errors.New("the frames were learned from dependencies, and reranking needs those of phrase trees")
	case m.options.FunctionTags:
		return errors.New("the frames have function tags, which a parser's trees lack; train them without --function-tags")
	}
	return nil
}

// Rerank orders a parser's trees for one sentence by its scores and their frames
// together, and gives each tree's posterior probability among them. If the model
// does not know the trees' labels, they keep their order and are marked as a
// fallback.
func (m *Model) Rerank(parses []model.Parse) (reranked []model.Parse, posteriors []float64) {
	if parses[0].Tree == nil {
		return parses, Posteriors(parses)
	}
	// All trees must pay for the same words, whichever they tag as punctuation.
	tags := parses[0].Tree.Tags()
	if !m.knowsLabels(m.fromTree(parses[0].Tree, tags)) {
		reranked = slices.Clone(parses)
		for i := range reranked {
			reranked[i].Status, reranked[i].Reason = model.Fallback, "not reranked: the frames were learned from a treebank with other labels"
		}
		return reranked, Posteriors(parses)
	}
	scores, order, known := make([]float64, len(parses)), make([]int, len(parses)), map[[3]string]float64{}
	for i, parse := range parses {
		scores[i], order[i] = (1-frameWeight)*parse.LogProb, i
		for _, entry := range m.fromTree(parse.Tree, tags) {
			key := [3]string{entry.Word, entry.Left, entry.Frame}
			score, found := known[key]
			if !found {
				word, frame := m.logProbabilities(entry)
				score = frameWeight * (word + frame)
				known[key] = score
			}
			scores[i] += score
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, i := range order {
		reranked, posteriors = append(reranked, parses[i]), append(posteriors, scores[i])
	}
	return reranked, softmax(posteriors)
}

func (m *Model) knowsLabels(entries []Entry) bool {
	known := 0
	for _, entry := range entries {
		if m.byLabel[entry.Left] != nil {
			known++
		}
	}
	return 2*known >= len(entries)
}

// logProbabilities are those of the word given the left side, but for a term that
// depends on the word alone, and of the frame given both.
func (m *Model) logProbabilities(entry Entry) (word, frame float64) {
	l := m.byLabel[entry.Left]
	if l == nil {
		// An unknown label costs as much as one word of all, for each of its children.
		cost := -math.Log1p(m.tokens)
		return cost, cost * float64(strings.Count(entry.Frame, " "))
	}
	return math.Log(m.weight(l, entry.Word) * m.tokens / l.tokens), l.smoother().word(entry.Word).logProbability(l.alphabet.encode(entry.Frame))
}

// Posteriors gives each of a sentence's trees its share of their probability.
func Posteriors(parses []model.Parse) []float64 {
	scores := make([]float64, len(parses))
	for i, parse := range parses {
		scores[i] = parse.LogProb
	}
	return softmax(scores)
}

// softmax works in place.
func softmax(scores []float64) []float64 {
	top := slices.Max(scores)
	for i, score := range scores {
		if scores[i] = 1; score < top {
			scores[i] = math.Exp(score - top)
		}
	}
	total := sum(scores)
	for i := range scores {
		scores[i] /= total
	}
	return scores
}

// Expected gives the entries of a sentence's trees, each counted by its tree's
// posterior. Trees with under a hundredth of the best one's are left out.
func (x *Extractor) Expected(parses []model.Parse, posteriors []float64) (entries []Entry) {
	if parses[0].Tree == nil {
		return nil
	}
	least, total, tags := slices.Max(posteriors)/100, 0.0, parses[0].Tree.Tags()
	for i, parse := range parses {
		if posteriors[i] < least {
			continue
		}
		total += posteriors[i]
		for _, entry := range x.fromTree(parse.Tree, tags) {
			entry.Count = posteriors[i]
			entries = append(entries, entry)
		}
	}
	for i := range entries {
		entries[i].Count /= total
	}
	return entries
}
