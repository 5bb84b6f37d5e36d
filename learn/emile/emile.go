// Package emile finds types as dense blocks in the matrix of expressions and their
// contexts, and writes rules by putting types in place of expressions (Adriaans,
// Trautwein and Vervoort 2000, "Towards High Speed Grammar Induction on Large Text
// Corpora").
package emile

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/espalier-nlp/espalier/learn/internal/yield"
	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Induce learns a grammar from a text.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	corpus, err := readable.NewCorpus(text, options, model.MaxTokens, run)
	if err != nil {
		return nil, err
	}
	sentences, counts := yield.Distinct(corpus.Sentences)
	m, err := newMatrix(ctx, sentences)
	if err != nil {
		return nil, err
	}
	blocks, err := m.blocks(ctx, run)
	if err != nil {
		return nil, err
	}
	if len(blocks) == 0 {
		run.Note("no two sentences differ in just one short part, so the grammar only lists them")
	}
	types, builder := newTyping(m, blocks), readable.NewBuilder(corpus)
	var frames yield.Frames
	for i, sentence := range sentences {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		builder.AddTree(tree.Build(corpus.Spell(sentence), nil, types.brackets(m, sentence, &frames)), float64(counts[i]))
	}
	return builder.Model()
}

// brackets returns a sentence's typed expressions in preorder. Where two cross, the
// type of the larger block wins.
func (t *typing) brackets(m *matrix, sentence []int32, frames *yield.Frames) []tree.Bracket {
	type phrase struct {
		tree.Span
		number int32
	}
	var phrases []phrase
	for s := range splits(sentence, frames) {
		if number := t.of(m, s); number != noType && s.Len() < len(sentence) {
			phrases = append(phrases, phrase{s.Span, number})
		}
	}
	slices.SortStableFunc(phrases, func(a, b phrase) int { return cmp.Compare(a.number, b.number) })
	brackets := []tree.Bracket{{Label: label(startType), End: len(sentence)}}
	for _, p := range phrases {
		if !slices.ContainsFunc(brackets, func(b tree.Bracket) bool { return b.Crosses(p.Span) }) {
			brackets = append(brackets, tree.Bracket{Label: label(p.number), Span: p.Span})
		}
	}
	slices.SortFunc(brackets, func(a, b tree.Bracket) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	return brackets
}

func label(number int32) string {
	if number == startType {
		return model.TopLabel
	}
	return "T" + strconv.Itoa(int(number))
}
