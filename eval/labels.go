package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/tree"
)

// Evalb is the protocol of Labels.
const Evalb Protocol = "evalb"

// LabelOptions say how to score labelled brackets.
type LabelOptions struct {
	Options                // its Protocol is not read
	Parameters *Parameters // nil for Collins

	// SkipFailures does just as EVALB does. Failed parses are left out of the
	// totals. Each tree's own tags decide which of its words are deleted, and
	// a sentence whose words then differ is left out too, up to one more than
	// MaxErrors. A top labelled ROOT, or not at all, counts as a bracket.
	SkipFailures bool
}

// ErrNothingScored says that no sentence was left for Labels to score.
var ErrNothingScored = errors.New("nothing to score: every sentence is over the length limit or was skipped")

const (
	noParse      = "NOPARSE" // the top of the tree that stands for a rejected sentence
	severalTrees = " "       // joins the trees of one line; no file can hold this label
)

// Labels scores labelled brackets as EVALB does, but by default counts a failed
// parse against the score. The sentences are matched as Spans matches trees. If
// the last prediction is on the line whose number is that of the gold trees,
// each line is one prediction, of however many trees.
func Labels(gold, predicted []corpus.Sentence, options LabelOptions) (LabelReport, error) {
	s := labelScorer{LabelOptions: options, gold: sourcesOf(gold), unmatched: map[int]bool{}}
	s.Parameters = cmp.Or(s.Parameters, Collins())
	trees, origins := predictionsOf(predicted, len(gold))
	pairs, err := align(s.gold, trees, options.Options, s.accept)
	if err != nil {
		if mismatch, ok := errors.AsType[*Mismatch](err); ok && mismatch.Predicted >= 0 {
			mismatch.Predicted = origins[mismatch.Predicted]
		}
		return LabelReport{}, err
	}
	table := newLabelTable(s.Parameters.CutoffLength)
	mistakes := newErrorTally(options.Options)
	for i := range pairs {
		if p := &pairs[i]; options.tooLong(p) || options.MaxLength > 0 && p.length == 0 {
			table.tooLong++
		} else {
			result := s.score(p, table.byLabel)
			if table.add(s.Parameters.length(s.gold[i]), result); result.scored > 0 {
				mistakes.addPhrases(p)
			}
		}
	}
	if table.all.scored == 0 {
		return LabelReport{}, ErrNothingScored
	}
	report := table.report()
	report.Errors = mistakes.list()
	return report, nil
}

func sourcesOf(sentences []corpus.Sentence) []*tree.Node {
	trees := make([]*tree.Node, len(sentences))
	for i, sentence := range sentences {
		trees[i] = cmp.Or(sentence.Source, sentence.Tree)
	}
	return trees
}

// predictionsOf also returns the index of the sentence where each begins.
func predictionsOf(sentences []corpus.Sentence, goldTrees int) (trees []*tree.Node, origins []int) {
	byLine := len(sentences) > 0 && sentences[len(sentences)-1].Line == goldTrees
	for i, root := range sourcesOf(sentences) {
		line := sentences[i].Line
		for byLine && len(trees)+1 < line {
			trees, origins = append(trees, nil), append(origins, i)
		}
		switch last := len(trees) - 1; {
		case !byLine || len(trees) < line || last < 0:
			trees, origins = append(trees, root), append(origins, i)
		case root == nil || trees[last] == nil:
			trees[last] = cmp.Or(trees[last], root)
		case trees[last].Label == severalTrees:
			trees[last].Children = append(trees[last].Children, root)
		default:
			trees[last] = &tree.Node{Label: severalTrees, Children: []*tree.Node{trees[last], root}}
		}
	}
	return trees, origins
}

type labelScorer struct {
	LabelOptions
	gold      []*tree.Node
	unmatched map[int]bool // EVALB's "error sentences", by gold index
}

func (s *labelScorer) equalWords(a, b string) bool {
	return s.sameWord(a, b) || equated(s.Parameters.EqualWords, a, b)
}

func (s *labelScorer) accept(p *pair, predicted *tree.Node) (problem string) {
	if !s.SkipFailures {
		p.gold = tree.Unwrap(p.gold)
		p.goldKept = s.Parameters.kept(p.gold)
		return p.acceptByGold(tree.Unwrap(predicted), s.equalWords)
	}

	p.gold, p.predicted = s.gold[p.index], predicted
	p.goldKept, p.predictedKept = s.Parameters.kept(p.gold), s.Parameters.kept(predicted)
	if !slices.Contains(p.predictedKept, true) || predicted.Label == noParse {
		p.predicted = nil
		return ""
	}
	words := func() (wanted, found []string) {
		return keptOf(p.gold.Words(), p.goldKept), keptOf(predicted.Words(), p.predictedKept)
	}
	wanted, found := words()
	if len(wanted) != len(found) {
		s.Parameters.restoreQuotes(p)
		wanted, found = words()
	}
	if problem = firstDifference(wanted, found, s.equalWords); problem == "" && len(wanted) != len(found) {
		problem = fmt.Sprintf("has %d words to score but its prediction has %d", len(wanted), len(found))
	}
	if problem == "" {
		return ""
	}
	if s.unmatched[p.index] = true; len(s.unmatched)-1 <= s.Parameters.MaxErrors {
		return ""
	}
	return fmt.Sprintf("%s; that makes %d such sentences, too many for MAX_ERROR %d", problem, len(s.unmatched), s.Parameters.MaxErrors)
}

// counted lists the brackets that are scored, in preorder.
func (s *labelScorer) counted(root *tree.Node, kept []bool) (counted []tree.Bracket) {
	for _, bracket := range bracketsOf(root, kept) {
		uncounted := bracket.Label == severalTrees
		if !s.SkipFailures {
			bracket.Label = tree.Category(bracket.Label)
			uncounted = uncounted || bracket.Label == "" || bracket.Label == "ROOT" || bracket.Label == "TOP"
		} else if cut := strings.IndexAny(bracket.Label, "-="); cut >= 0 {
			bracket.Label = bracket.Label[:cut]
		}
		if !uncounted && bracket.Len() > 0 && !s.Parameters.deletes(bracket.Label) {
			counted = append(counted, bracket)
		}
	}
	return counted
}

// score tallies one sentence, and adds its brackets to byLabel.
func (s *labelScorer) score(p *pair, byLabel map[string]counts) tally {
	switch {
	case s.unmatched[p.index]:
		return tally{unmatched: 1}
	case s.SkipFailures && p.predicted == nil:
		return tally{skipped: 1}
	}
	wanted, found := s.counted(p.gold, p.goldKept), s.counted(p.predicted, p.predictedKept)
	goldLeaves := keptOf(slices.Collect(p.gold.Leaves()), p.goldKept)
	t := tally{scored: 1, words: len(goldLeaves), crossing: countCrossing(wanted, found, len(p.goldKept))}
	t.brackets = s.match(wanted, found, byLabel)
	for i, leaf := range keptOf(slices.Collect(p.predicted.Leaves()), p.predictedKept) {
		t.rightTags += oneIf(equated(s.Parameters.EqualLabels, leaf.Label, goldLeaves[i].Label))
	}
	// A missing parse is not a flawless one.
	parsed := p.predicted != nil && p.predicted.Label != noParse
	t.failed = oneIf(!parsed && p.gold != nil)
	t.exact = oneIf(t.failed == 0 && t.brackets.matched == len(wanted) && t.brackets.matched == len(found))
	t.noCrossing, t.fewCrossing = oneIf(t.failed == 0 && t.crossing == 0), oneIf(t.failed == 0 && t.crossing <= 2)
	return t
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// match pairs off brackets, each at most once.
func (s *labelScorer) match(wanted, found []tree.Bracket, byLabel map[string]counts) (total counts) {
	count := func(label string, c counts) {
		total.add(c)
		label = s.Parameters.rowOf(label)
		c.add(byLabel[label])
		byLabel[label] = c
	}
	unpaired := make(map[tree.Span][]string, len(found))
	for _, bracket := range found {
		unpaired[bracket.Span] = append(unpaired[bracket.Span], bracket.Label)
	}
	for _, bracket := range wanted {
		labels := unpaired[bracket.Span]
		at := slices.IndexFunc(labels, func(label string) bool {
			return !s.Parameters.Labelled || equated(s.Parameters.EqualLabels, label, bracket.Label)
		})
		if at < 0 {
			count(bracket.Label, counts{wanted: 1})
			continue
		}
		count(bracket.Label, counts{matched: 1, found: 1, wanted: 1})
		copy(labels[1:], labels[:at])
		unpaired[bracket.Span] = labels[1:]
	}
	for _, labels := range unpaired {
		for _, label := range labels {
			count(label, counts{found: 1})
		}
	}
	return total
}

// countCrossing counts the found brackets that cross a wanted one.
func countCrossing(wanted, found []tree.Bracket, words int) (crossing int) {
	crosses := crossesPhrase(wanted, words)
	for _, bracket := range found {
		crossing += oneIf(crosses(bracket.Span))
	}
	return crossing
}

// crossesPhrase takes a tree's brackets in preorder, none empty. As they nest, it
// is enough to try the innermost around each end of a span.
func crossesPhrase(wanted []tree.Bracket, words int) func(tree.Span) bool {
	around := make([]tree.Span, words+1)
	var open []tree.Span
	for boundary := range around {
		for len(open) > 0 && open[len(open)-1].End == boundary {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			around[boundary] = open[len(open)-1]
		}
		for ; len(wanted) > 0 && wanted[0].Start == boundary; wanted = wanted[1:] {
			open = append(open, wanted[0].Span)
		}
	}
	return func(span tree.Span) bool { return span.Crosses(around[span.Start]) || span.Crosses(around[span.End]) }
}
