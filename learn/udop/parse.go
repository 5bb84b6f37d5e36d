package udop

import (
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// parser is a model with an objective.
type parser struct {
	model     *Model
	objective tsg.Objective
}

// charts are the memory of one parse.
type charts struct {
	all    chart
	pruned tsg.Chart
}

// Objectives names the ideas of the best tree, the default first.
func (p parser) Objectives() []string { return tsg.Objectives() }

// Choosing returns the parser that has one of those.
func (p parser) Choosing(objective string) model.Parser {
	return parser{p.model, tsg.Objective(objective)}
}

// Parse gives a binary tree over the words, with each punctuation mark as high as it can
// be. A sentence for which hypotheses were chosen has just those.
func (p parser) Parse(tokens []string) model.Parse {
	m := p.model
	words, positions := m.wordsOf(tokens)
	if len(words) > maxWords {
		return ensemble.ParseInPieces(p, tokens, tree.Placeholder)
	}
	var factors *span.Table
	chosen, isChosen := m.Chosen[keyOf(words)]
	if isChosen {
		factors = keeping(chosen, len(words))
	}
	c := m.charts.Get().(*charts)
	defer m.charts.Put(c)
	threshold := float32(0.05)
	if p.objective == tsg.MostConstituents {
		threshold = 2 // the posteriors are exact already, so only the best tree is needed
	}
	forest := m.forestOf(likeliest(c.all.posteriors(words, factors, m.Frontier, m.weigh), threshold))
	c.pruned.Load(m.grammar, forest, words, m.index.For(words))
	spellings := make([]string, len(words))
	for i, position := range positions {
		spellings[i] = tokens[position]
	}
	best, found := c.pruned.Best(forest, p.objective, spellings)
	brackets := []tree.Bracket{{Label: tree.Placeholder, End: len(tokens)}}
	if !found {
		return model.Parse{Status: model.Fallback, Reason: "the fragments build no tree for the sentence", Tree: tree.Build(tokens, nil, brackets)}
	}
	for _, b := range best.Tree.Nodes(spellings)[0].Brackets() {
		if b.Len() < len(words) && (!isChosen || slices.Contains(chosen, [2]int{b.Start, b.End})) {
			brackets = append(brackets, tree.Bracket{Label: b.Label, Start: positions[b.Start], End: positions[b.End-1] + 1})
		}
	}
	return best.Parse(tree.Build(tokens, nil, brackets))
}

// forestOf has the trees whose spans of several words all have a number above zero.
func (m *Model) forestOf(kept *span.Table) *tsg.Forest {
	n, forest := kept.Tokens(), &tsg.Forest{Symbols: symbols}
	items := map[tree.Span]int32{}
	for end := 1; end <= n; end++ {
		for start := end - 1; start >= 0; start-- {
			before := len(forest.Edges)
			if start == end-1 {
				forest.Edges = append(forest.Edges, tsg.Edge{Rule: wordRule, Tails: [2]int32{tsg.None, tsg.None}, Prior: m.newWord})
			}
			for split := start + 1; split < end && kept.From(start)[end] > 0; split++ {
				left, hasLeft := items[tree.Span{Start: start, End: split}]
				if right, hasRight := items[tree.Span{Start: split, End: end}]; hasLeft && hasRight {
					forest.Edges = append(forest.Edges, tsg.Edge{Rule: phraseRule, Tails: [2]int32{left, right}})
				}
			}
			if len(forest.Edges) > before {
				items[tree.Span{Start: start, End: end}] = forest.Close(phrase, int32(start), int32(end))
			}
		}
	}
	forest.Edges = append(forest.Edges, tsg.Edge{Rule: startRule, Tails: [2]int32{items[tree.Span{End: n}], tsg.None}})
	forest.Close(tsg.Start, 0, int32(n))
	return forest
}
