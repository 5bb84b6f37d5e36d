package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/heads"
	"github.com/espalier-nlp/espalier/tree"
)

// Trees returns the phrase tree of each sentence, made from its dependencies
// if it has only those. A sentence without tokens, a failed parse, gives nil.
func Trees(sentences []corpus.Sentence) (trees []*tree.Node, err error) {
	trees = make([]*tree.Node, len(sentences))
	for i, sentence := range sentences {
		switch {
		case sentence.Tree != nil || len(sentence.Tokens) == 0:
			trees[i] = sentence.Tree
		case sentence.Dependencies == nil:
			return nil, faultIn(sentence, i, "has neither phrases nor heads", "give Penn brackets, or CoNLL-U with its HEAD column")
		default:
			if trees[i], err = heads.Phrases(sentence.Tokens, sentence.Tags, sentence.Dependencies); err != nil {
				return nil, faultIn(sentence, i, "has heads that are no tree: "+err.Error(), "")
			}
		}
	}
	return trees, nil
}

// WithHeads returns a copy of the sentences in which those that have only
// phrases have dependencies too. It refuses rules that do not fit their labels.
func WithHeads(sentences []corpus.Sentence, rules *heads.Rules) ([]corpus.Sentence, error) {
	sentences = slices.Clone(sentences)
	coverage := rules.Coverage()
	for i, sentence := range sentences {
		if sentence.Dependencies == nil && sentence.Tree != nil && sentence.Tree.Label != noParse {
			coverage.Add(sentence)
			sentences[i].Dependencies = rules.Dependencies(sentence.Tree)
		}
	}
	return sentences, coverage.Err()
}

func faultIn(sentence corpus.Sentence, index int, problem, cure string) error {
	return &corpus.Error{
		File: cmp.Or(sentence.File, "input"), Line: sentence.Line, Cure: cure,
		Problem: fmt.Sprintf("sentence %d, %s, %s", index+1, excerpt(sentence.Tokens), problem),
	}
}

// wordPair is a gold sentence and its prediction, cut down to the words that
// are scored. The prediction has none if it is a failure.
type wordPair struct {
	index           int
	gold, predicted corpus.Sentence
}

// alignWords matches sentences as align matches trees, and returns those that
// are within the length limit. Their dependencies must have no cycles.
func alignWords(gold, predicted []corpus.Sentence, options Options) (pairs []wordPair, tooLong int, err error) {
	sentenceOf := map[*tree.Node]corpus.Sentence{}
	flatten := func(sentences []corpus.Sentence) []*tree.Node {
		trees := make([]*tree.Node, len(sentences))
		for i, sentence := range sentences {
			if len(sentence.Tokens) > 0 {
				trees[i] = tree.Build(sentence.Tokens, sentence.Tags, []tree.Bracket{{End: len(sentence.Tokens)}})
				sentenceOf[trees[i]] = sentence
			}
		}
		return trees
	}
	// The masks of a pair are over the words that are left without traces.
	scoredPart := func(flat *tree.Node, kept []bool) (part corpus.Sentence) {
		var mask []bool
		for leaf := range flat.Leaves() {
			keep := false
			if !leaf.IsTrace() {
				keep, kept = kept[0], kept[1:]
			}
			if mask = append(mask, keep); keep {
				part.Tokens, part.Tags = append(part.Tokens, leaf.Word), append(part.Tags, leaf.Label)
			}
		}
		if arcs := sentenceOf[flat].Dependencies; arcs != nil {
			part.Dependencies = arcs.Keep(mask)
		}
		return part
	}
	goldTrees, predictionOf := flatten(gold), map[int]*tree.Node{}
	aligned, err := align(goldTrees, flatten(predicted), options, func(p *pair, predicted *tree.Node) string {
		predictionOf[p.index] = predicted
		return p.acceptByGold(predicted, options.sameWord)
	})
	for _, p := range aligned {
		prediction, due := predictionOf[p.index]
		if options.tooLong(&p) || options.MaxLength > 0 && p.length == 0 {
			tooLong++
		} else if due {
			pairs = append(pairs, wordPair{p.index, scoredPart(goldTrees[p.index], p.goldKept), scoredPart(prediction, p.predictedKept)})
		}
	}
	return pairs, tooLong, err
}
