// Package abl is alignment-based learning (van Zaanen 2000, "ABL: Alignment-Based
// Learning"). Parts of sentences that can replace each other are hypothesised to
// be phrases, hypotheses that share a span are clustered into types, and a
// selection keeps in each sentence a set that does not cross.
package abl

import (
	"cmp"
	"context"
	"fmt"

	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Hypothesis says that the words of a sentence from Start up to End may be a phrase.
type Hypothesis struct {
	Start, End int16
	Type       int32 // shared by the hypotheses that can replace each other
}

// Span is the hypothesis's extent.
func (h Hypothesis) Span() tree.Span { return tree.Span{Start: int(h.Start), End: int(h.End)} }

// StartType is the type of whole sentences, and of nothing else.
const StartType = 0

// Space is the hypotheses about a text.
type Space struct {
	Alignment model.Alignment
	// Partners is the most earlier sentences that an edit distance aligns a sentence with.
	Partners int

	Sentences [][]int32
	// Hypotheses lists those of each sentence, oldest first. The first is the whole
	// sentence. They may cross, but no two have the same span.
	Hypotheses [][]Hypothesis
	Types      int // they count from StartType, in order of first use

	// OnArrival is how many of each sentence's hypotheses, if more than one, came from
	// earlier sentences. Only Add with an alignment of pairs sets it.
	OnArrival []int

	aligned int // the sentences that an alignment of pairs has dealt with, even if it was cancelled
}

// NewSpace returns an empty space, with the alignment that options ask for.
func NewSpace(options model.Options) *Space {
	partners := map[model.Effort]int{model.Quick: 100, model.Best: 2500}[options.Effort]
	return &Space{Alignment: cmp.Or(options.Alignment, model.EditAlignment), Partners: cmp.Or(partners, 500)}
}

// Add aligns more sentences with the earlier ones and with each other. The space
// is the same however a text is divided among calls. Words are numbers from 0; a
// sentence has from 1 to model.MaxTokens of them, and should not be a repeat. After
// an error, no more can be added.
func (s *Space) Add(ctx context.Context, sentences [][]int32, run model.Run) error {
	for _, sentence := range sentences {
		if len(sentence) < 1 || len(sentence) > model.MaxTokens {
			return fmt.Errorf("a sentence to align has %d tokens, and must have from 1 to %d", len(sentence), model.MaxTokens)
		}
	}
	old := len(s.Sentences)
	s.Sentences = append(s.Sentences, sentences...)
	if err := s.checkSize(); err != nil {
		return err
	}
	for _, sentence := range sentences {
		s.Hypotheses = append(s.Hypotheses, []Hypothesis{{End: int16(len(sentence)), Type: StartType}})
	}
	switch {
	case s.byPairs():
		return s.alignPairs(ctx, old, run)
	case s.byEdges() || s.Alignment == model.InfixAlignment:
		return s.alignAtBranches(ctx)
	}
	return fmt.Errorf("there is no alignment %q", s.Alignment)
}

func (s *Space) byPairs() bool {
	return s.Alignment == model.EditAlignment || s.Alignment == model.BiasedAlignment || s.Alignment == model.AllAlignments
}

// byEdges reports whether every hypothesis reaches an edge of its sentence.
func (s *Space) byEdges() bool {
	return s.Alignment == model.SuffixAlignment || s.Alignment == model.PrefixAlignment || s.Alignment == model.BothAlignments
}

// maxSpans bounds the memory of the alignments that can propose any span.
const maxSpans = 60_000_000

func (s *Space) checkSize() error {
	spans := 0
	for _, sentence := range s.Sentences {
		spans += spanCount(len(sentence))
	}
	if spans > maxSpans && !s.byEdges() {
		return fmt.Errorf("the sentences have %d spans, and the alignment %q takes at most %d; use --alignment suffix, or a lower --max-length",
			spans, s.Alignment, maxSpans)
	}
	return nil
}

func spanCount(words int) int { return words * (words + 1) / 2 }

// spanIndex numbers the spans of a sentence from 0.
func spanIndex(start, end int16) int { return spanCount(int(end)-1) + int(start) }

// renumber gives each hypothesis the type that cluster maps its own to, counted
// in order of first use.
func (s *Space) renumber(types int, cluster func(int32) int32) {
	numbers := make([]int32, types)
	s.Types = StartType + 1
	for _, hypotheses := range s.Hypotheses {
		for i := 1; i < len(hypotheses); i++ {
			number := &numbers[cluster(hypotheses[i].Type)]
			if *number == StartType {
				*number = int32(s.Types)
				s.Types++
			}
			hypotheses[i].Type = *number
		}
	}
}

func (s *Space) vocabulary() (words int) {
	for _, sentence := range s.Sentences {
		for _, word := range sentence {
			words = max(words, int(word)+1)
		}
	}
	return words
}
