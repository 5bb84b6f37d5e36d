package abl

import (
	"cmp"
	"context"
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

// Induce learns a grammar from a text.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	return learn(ctx, text, nil, options, run)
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
	corpus, err := readable.NewCorpus(text, options.KeepCase, min(cmp.Or(options.MaxLength, DefaultMaxLength), model.MaxTokens), run)
	if err != nil {
		return nil, err
	}
	sentences, counts := yield.Distinct(corpus.Sentences)
	space := NewSpace(options)
	if err := space.restore(sentences, known); err != nil {
		return nil, err
	}
	if err := space.Add(ctx, sentences[len(known):], run); err != nil {
		return nil, err
	}
	selected, err := space.Select(ctx, cmp.Or(options.Selection, model.LeafSelection), counts, run)
	if err != nil {
		return nil, err
	}
	labels := nameTypes(selected, space.Types, run)
	builder := readable.NewBuilder(corpus)
	var brackets []tree.Bracket
	for i, hypotheses := range selected {
		brackets = brackets[:0]
		for _, h := range hypotheses {
			brackets = append(brackets, tree.Bracket{Label: labels[h.Type], Span: h.Span()})
		}
		builder.AddTree(tree.Build(corpus.Spell(sentences[i]), nil, brackets), float64(counts[i]))
	}
	m := &Model{text: text}
	if space.byPairs() {
		m.hypotheses = space.Hypotheses
	}
	if m.Model, err = builder.Model(); err != nil {
		return nil, err
	}
	return m, nil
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

// nameTypes calls the types X1, X2 and so on, commonest first, and says if
// clustering has let one swallow the others.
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
	for rank, t := range used {
		labels[t] = "X" + strconv.Itoa(rank+1)
	}
	switch {
	case total == 0:
		run.Report(model.Progress{Note: "the sentences have no parts that replace each other, so the grammar only lists them"})
	case 2*uses[used[0]] > total:
		run.Report(model.Progress{Note: fmt.Sprintf("one type, X1, holds %d%% of the phrases", 100*uses[used[0]]/total)})
	}
	return labels
}
