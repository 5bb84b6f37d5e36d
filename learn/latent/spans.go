package latent

import (
	"github.com/espalier-nlp/espalier/chart/forest"
	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/tree"
)

// Posteriors gives the probability that each span of two or more tokens is a phrase,
// averaged over the grammars.
func (m *Model) Posteriors(tokens []string) *span.Table {
	posteriors := span.NewTable(len(tokens))
	v := votes.Get().(*vote)
	defer votes.Put(v)
	if !v.take(m, tokens, nil) {
		return nil
	}
	for _, it := range v.items {
		if v.branches(it) {
			sum := &posteriors.From(it.Start)[it.End]
			*sum = min(*sum+float32(it.posterior), 1)
		}
	}
	return posteriors
}

// branches reports whether an item is a phrase with more than one child.
func (v *vote) branches(it item) bool {
	return it.Len() > 1 && it.chain != bare && v.Chains[it.chain].Below == bare
}

// Decode returns, of the trees that pruning leaves, the one in which right phrases
// most outnumber wrong ones in expectation.
func (m *Model) Decode(tokens []string, posteriors *span.Table) *tree.Node {
	v := votes.Get().(*vote)
	defer votes.Put(v)
	if !v.take(m, tokens, nil) {
		return m.Parse(tokens).Tree
	}
	const tieBreak = 1e-6 // the vote still chooses the labels
	for _, at := range v.order {
		it := v.items[at]
		for i := it.first; i < it.end; i++ {
			if v.scores[i] *= tieBreak; v.branches(it) {
				v.scores[i] += float64(posteriors.From(it.Start)[it.End]) - 0.5
			}
		}
	}
	v.findBest()
	return v.appendNodes(nil, forest.Best(v, topItem))[0]
}
