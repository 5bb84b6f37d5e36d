package abl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/espalier-nlp/espalier/learn/internal/yield"
	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// DefaultMaxLength is the longest sentence to align, unless options say otherwise.
const DefaultMaxLength = 100

// Model is the grammar of the selected trees. It keeps its text and hypotheses, so
// that it can take more sentences.
type Model struct {
	*readable.Model
	text       *lexicon.Text
	hypotheses [][]Hypothesis // nil unless they come from pairs; the others are quick to make again
}

// Induce learns a grammar from a text. If ctx is cancelled, the checkpoint gets a
// grammar that only lists the sentences not yet aligned, and a state to go on from.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	var known [][]Hypothesis
	if run.Resume != nil {
		s, err := run.Resume.Get[stored](documentName)
		if err != nil {
			return nil, err
		}
		if known, err = s.readHypotheses(*run.Resume); err != nil {
			return nil, err
		}
	}
	return learn(ctx, text, known, options, run)
}

// Extend returns the model that Induce would learn from an old model's text and then
// another, given the same options. It aligns no pair of old sentences again.
func Extend(ctx context.Context, learned model.Model, more *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	old, whole := learned.(*Model), new(lexicon.Text)
	var tokens []string
	for _, text := range []*lexicon.Text{old.text, more} {
		for i := range text.Len() {
			tokens = tokens[:0]
			for _, form := range text.Sentence(i) {
				tokens = append(tokens, text.Forms()[form])
			}
			whole.Add(tokens, nil)
		}
	}
	return learn(ctx, whole, old.hypotheses, options, run)
}

// learn starts from the known hypotheses of the text's first distinct sentences.
func learn(ctx context.Context, text *lexicon.Text, known [][]Hypothesis, options model.Options, run model.Run) (model.Model, error) {
	corpus, err := readable.NewCorpus(text, options, DefaultMaxLength, run)
	if err != nil {
		return nil, err
	}
	sentences, counts := yield.Distinct(corpus.Sentences)
	space := NewSpace(options)
	if err := space.restore(sentences, known); err != nil {
		return nil, err
	}
	// What is left after aligning pairs is quick, so it is finished for a checkpoint's sake.
	aligning, finishing := ctx, ctx
	if run.Checkpoint != nil {
		if finishing = context.WithoutCancel(ctx); !space.byPairs() {
			aligning = finishing
		}
	}
	stopped := space.Add(aligning, sentences[len(known):], run)
	if stopped != nil && (run.Checkpoint == nil || !errors.Is(stopped, ctx.Err())) {
		return nil, stopped
	}
	m := &Model{text: text}
	if space.byPairs() {
		m.hypotheses = space.Hypotheses[:space.aligned]
	}
	if m.Model, err = space.grammar(finishing, corpus, counts, options, run); err != nil {
		return nil, err
	}
	if stopped != nil {
		state := model.NewArchive()
		if err := m.storeAlignment(state); err != nil {
			return nil, err
		}
		return nil, errors.Join(stopped, run.Checkpoint(m, state))
	}
	return m, nil
}

// grammar reads the rules off the selected trees.
func (s *Space) grammar(ctx context.Context, corpus *readable.Corpus, counts []int, options model.Options, run model.Run) (*readable.Model, error) {
	selected, err := s.Select(ctx, cmp.Or(options.Selection, model.LeafSelection), counts, run)
	if err != nil {
		return nil, err
	}
	labels := nameTypes(selected, s.Types, run)
	builder := readable.NewBuilder(corpus)
	var brackets []tree.Bracket
	for i, hypotheses := range selected {
		brackets = brackets[:0]
		for _, h := range hypotheses {
			if label := labels[h.Type]; label != "" {
				brackets = append(brackets, tree.Bracket{Label: label, Span: h.Span()})
			}
		}
		builder.AddTree(tree.Build(corpus.Spell(s.Sentences[i]), nil, brackets), float64(counts[i]))
	}
	return builder.Model()
}

// restore fills an empty space with copies of the first sentences' hypotheses.
func (s *Space) restore(sentences [][]int32, known [][]Hypothesis) error {
	for i, hypotheses := range known {
		if i >= len(sentences) || int(hypotheses[0].End) != len(sentences[i]) {
			return fmt.Errorf("the model's hypotheses do not fit its text, at sentence %d", i+1)
		}
		s.Sentences, s.Hypotheses = append(s.Sentences, sentences[i]), append(s.Hypotheses, slices.Clone(hypotheses))
		for _, h := range hypotheses {
			s.Types = max(s.Types, int(h.Type)+1)
		}
	}
	return nil
}

// mostTypes bounds the categories of a grammar. Aligned pairs make a type of each two
// neighbours, so that in a long text a common word would have thousands of readings,
// and every span a great many.
const mostTypes = 2000

// nameTypes calls the commonest types X1, X2 and so on, and leaves the others without
// a label. It says if clustering has let one swallow the others.
func nameTypes(selected [][]Hypothesis, types int, run model.Run) []string {
	uses, total := make([]int, types), 0
	var used []int32
	for _, hypotheses := range selected {
		for _, h := range hypotheses[1:] {
			if uses[h.Type] == 0 {
				used = append(used, h.Type)
			}
			uses[h.Type]++
			total++
		}
	}
	slices.SortStableFunc(used, func(a, b int32) int { return cmp.Compare(uses[b], uses[a]) })
	labels := make([]string, types)
	labels[StartType] = model.TopLabel
	for rank, t := range used[:min(len(used), mostTypes)] {
		labels[t] = "X" + strconv.Itoa(rank+1)
	}
	switch {
	case total == 0:
		run.Note("the sentences have no parts that replace each other, so the grammar only lists them")
	case len(used) > mostTypes:
		run.Note("kept the commonest %d of %d types; phrases of the others are written out in the rules above them", mostTypes, len(used))
	case 2*uses[used[0]] > total:
		run.Note("one type, X1, holds %d%% of the phrases", 100*uses[used[0]]/total)
	}
	return labels
}
