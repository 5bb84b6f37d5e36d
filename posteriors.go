package espalier

import (
	"cmp"
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Posteriors gives the probability that each span of two tokens or more is a
// phrase. If the sentence or its chart is too large, the error is ErrTooLong.
//
// Where the model hangs punctuation in a finished tree, spans that differ only in
// the marks at their edges are one phrase, and one of them has its probability.
func (m *Model) Posteriors(sentence corpus.Sentence) (*span.Table, error) {
	symbols, err := m.symbolsFor(Bracketing, sentence)
	if err != nil {
		return nil, err
	}
	if len(symbols) > model.MaxTokens {
		return nil, ErrTooLong
	}
	bracketer := m.learned.(model.Bracketer)
	posteriors := bracketer.Posteriors(symbols)
	if posteriors == nil {
		return nil, ErrTooLong
	}
	if m.method.Takes(PlainPunctuation) && !m.manifest.Options.PlainPunctuation && slices.ContainsFunc(symbols, lexicon.IsPunctuation) {
		return poolByWords(posteriors, symbols, bracketer.Decode(symbols, posteriors)), nil
	}
	return posteriors, nil
}

// poolByWords gives the sum over spans with the same words to the one that is in
// the best tree, or else to the one without marks at its edges.
func poolByWords(posteriors *span.Table, tokens []string, best *tree.Node) *span.Table {
	var positions []int // of the words
	wordsBefore := make([]int, len(tokens)+1)
	for i, token := range tokens {
		if !lexicon.IsPunctuation(token) {
			positions = append(positions, i)
		}
		wordsBefore[i+1] = len(positions)
	}
	wordsOf := func(s tree.Span) tree.Span { return tree.Span{Start: wordsBefore[s.Start], End: wordsBefore[s.End]} }
	inTree := map[tree.Span]tree.Span{}
	for _, bracket := range slices.Backward(best.Brackets()) {
		inTree[wordsOf(bracket.Span)] = bracket.Span
	}
	pooled := span.NewTable(len(tokens))
	for start := range tokens {
		for end := start + 2; end <= len(tokens); end++ {
			if words := wordsOf(tree.Span{Start: start, End: end}); words.Len() > 1 {
				to := cmp.Or(inTree[words], tree.Span{Start: positions[words.Start], End: positions[words.End-1] + 1})
				pooled.From(to.Start)[to.End] = min(pooled.From(to.Start)[to.End]+posteriors.From(start)[end], 1)
			}
		}
	}
	return pooled
}

// Rivals stands in for a ranked list of trees where a model has only posteriors.
// It returns up to most trees, each the best that does without one doubtful phrase
// of the given tree. Those with the most right phrases in expectation come first.
func (m *Model) Rivals(sentence corpus.Sentence, posteriors *span.Table, best *tree.Node, most int) (rivals []model.Parse) {
	const beyondDoubt = 0.9
	symbols, err := m.symbolsFor(Bracketing, sentence)
	if err != nil {
		return nil
	}
	posterior := func(b tree.Bracket) float32 { return posteriors.From(b.Start)[b.End] }
	doubtful := slices.DeleteFunc(best.Brackets(), func(b tree.Bracket) bool {
		return b.Len() < 2 || b.Len() == len(symbols) || posterior(b) > beyondDoubt
	})
	slices.SortStableFunc(doubtful, func(a, b tree.Bracket) int { return cmp.Compare(posterior(a), posterior(b)) })
	seen, expected := map[string]bool{best.String(): true}, map[*tree.Node]float32{}
	for i := 0; i < len(doubtful) && len(rivals) < most; i++ {
		without := posteriors.Clone()
		without.From(doubtful[i].Start)[doubtful[i].End] = -float32(len(symbols))
		rival := m.withTokens(model.Parse{Status: model.OK, Tree: m.learned.(model.Bracketer).Decode(symbols, without)}, sentence)
		if spelling := rival.Tree.String(); !seen[spelling] {
			seen[spelling], rivals = true, append(rivals, rival)
			for _, bracket := range rival.Tree.Brackets() {
				expected[rival.Tree] += posterior(bracket)
			}
		}
	}
	slices.SortStableFunc(rivals, func(a, b model.Parse) int { return cmp.Compare(expected[b.Tree], expected[a.Tree]) })
	return rivals
}
