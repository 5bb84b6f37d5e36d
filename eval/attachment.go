package eval

import (
	"cmp"
	"errors"
	"slices"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/tree"
)

// Attachment is the protocol of Attachments.
const Attachment Protocol = "attachment"

// Accuracy is the share of words that are rightly attached (Klein and Manning
// 2004, "Corpus-Based Induction of Syntactic Structure").
type Accuracy struct {
	Directed   Percent `json:"directed"`   // to their gold head; the root counts
	Undirected Percent `json:"undirected"` // to their gold head, or to a gold dependent
}

// AttachmentReport is the result of Attachments.
type AttachmentReport struct {
	Protocol  Protocol `json:"protocol"`
	Sentences int      `json:"sentences"` // how many were scored
	Words     int      `json:"words"`     // in those, punctuation aside
	Accuracy

	// NextWord and PreviousWord make a neighbour the head of each word. Random
	// is the exact mean over all projective trees with one root.
	NextWord     Accuracy `json:"next_word"`
	PreviousWord Accuracy `json:"previous_word"`
	Random       Accuracy `json:"random"`

	NonProjective int `json:"non_projective"` // gold sentences with crossing arcs, scored as they are
	SeveralRoots  int `json:"several_roots"`  // gold sentences with more than one, scored as they are
	Failed        int `json:"failed"`         // predictions without heads, in which every word is wrong
	TooLong       int `json:"too_long"`       // not scored: over MaxLength, or under it with punctuation alone

	Errors *Errors `json:"errors,omitzero"` // if the options ask for them
}

// ErrNoWords says that there is no word to score.
var ErrNoWords = errors.New("nothing to score: no gold sentence has a word, punctuation aside, and is within the length limit")

// Attachments scores unlabelled dependencies, without punctuation: a dependent
// of a mark climbs to the nearest word above it. Sentences are matched as Spans
// matches trees. A gold sentence without heads, or any with a cycle, is an error.
func Attachments(gold, predicted []corpus.Sentence, options Options) (AttachmentReport, error) {
	if i := slices.IndexFunc(gold, func(s corpus.Sentence) bool { return s.Dependencies == nil }); i >= 0 {
		return AttachmentReport{}, faultIn(gold[i], i, "has no heads", "fill its HEAD column, or remove it from both files")
	}
	if err := errors.Join(checkHeads(gold), checkHeads(predicted)); err != nil {
		return AttachmentReport{}, err
	}
	pairs, tooLong, err := alignWords(gold, predicted, options)
	if err != nil {
		return AttachmentReport{}, err
	}
	report := AttachmentReport{Protocol: Attachment, Sentences: len(pairs), TooLong: tooLong}
	var result, next, previous, random attached
	var chance uniformTrees
	mistakes := newErrorTally(options)
	for _, p := range pairs {
		wanted := p.gold.Dependencies.Heads
		report.Words += len(wanted)
		report.NonProjective += oneIf(!isProjective(wanted))
		if first := slices.Index(wanted, 0); first >= 0 && slices.Contains(wanted[first+1:], 0) {
			report.SeveralRoots++
		}
		random.addChance(&chance, wanted)
		for word := 1; word <= len(wanted); word++ {
			next.add(wanted, word, (word+1)%(len(wanted)+1))
			previous.add(wanted, word, word-1)
			if found := p.predicted.Dependencies; found != nil {
				result.add(wanted, word, found.Heads[word-1])
			}
		}
		report.Failed += oneIf(p.predicted.Dependencies == nil)
		mistakes.addArcs(p)
	}
	if report.Words == 0 {
		return AttachmentReport{}, ErrNoWords
	}
	report.Accuracy, report.Random = result.among(report.Words), random.among(report.Words)
	report.NextWord, report.PreviousWord = next.among(report.Words), previous.among(report.Words)
	report.Errors = mistakes.list()
	return report, nil
}

func checkHeads(sentences []corpus.Sentence) error {
	for i, s := range sentences {
		switch arcs := s.Dependencies; {
		case arcs == nil:
		case len(arcs.Heads) != len(s.Tokens) || slices.ContainsFunc(arcs.Heads, func(head int) bool { return head < 0 || head > len(s.Tokens) }):
			return faultIn(s, i, "has heads that are not of its words", "")
		case arcs.Cycle() != nil:
			return faultIn(s, i, "has heads that form a cycle", "")
		}
	}
	return nil
}

// attached counts the words that are rightly attached, or that are expected to be.
type attached struct{ directed, undirected float64 }

// add counts a word that is given a head. Both are numbered from 1.
func (a *attached) add(gold []int, word, head int) {
	a.directed += float64(oneIf(gold[word-1] == head))
	a.undirected += float64(oneIf(gold[word-1] == head || head > 0 && gold[head-1] == word))
}

// exactChances bounds the words of a sentence whose chances are worked out, since
// each takes time in proportion to the sentence. Others go by a word near them.
const exactChances = 1000

// addChance counts the chance that a random tree has each gold arc.
func (a *attached) addChance(trees *uniformTrees, gold []int) {
	stride := (len(gold) + exactChances - 1) / exactChances
	for i := 0; i < len(gold); i += stride {
		word, head, weight := i+1, gold[i], float64(min(stride, len(gold)-i))
		chance := weight * trees.chance(len(gold), head, word)
		a.directed += chance
		a.undirected += chance
		if head > 0 {
			a.undirected += weight * trees.chance(len(gold), word, head)
		}
	}
}

func (a attached) among(words int) Accuracy {
	return Accuracy{Share(a.directed, words), Share(a.undirected, words)}
}

// extentOf places an arc so that two arcs cross just if their extents do. The
// root's comes from before the first word.
func extentOf(head, word int) tree.Span {
	return tree.Span{Start: min(head, word), End: max(head, word)}
}

func extentsOf(heads []int) []tree.Span {
	extents := make([]tree.Span, len(heads))
	for i, head := range heads {
		extents[i] = extentOf(head, i+1)
	}
	return extents
}

func isProjective(heads []int) bool {
	extents := extentsOf(heads)
	slices.SortFunc(extents, func(a, b tree.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var ends []int // of the arcs that are open, innermost last
	for _, extent := range extents {
		for len(ends) > 0 && ends[len(ends)-1] <= extent.Start {
			ends = ends[:len(ends)-1]
		}
		if len(ends) > 0 && ends[len(ends)-1] < extent.End {
			return false
		}
		ends = append(ends, extent.End)
	}
	return true
}
