package sparse

import (
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Lenient returns a parser that gives a tree to every sentence that is not too long
// for a chart. Where the grammar has none, an unknown word may take any tag, and failing
// that the fewest constituents are joined under the start symbol. Such a tree has
// the status Fallback. Probabilities and counts stay the grammar's own.
func (p *Parser) Lenient() *Parser {
	e, lenient := p.engine, *p
	weights := make([]float64, len(e.grammar.Symbols))
	for _, rule := range e.lexical.Members {
		weights[e.grammar.Rules[rule].Parent] += e.grammar.Rules[rule].Weight
	}
	lenient.tags = []Reading{}
	for category, weight := range weights {
		if weight > 0 {
			lenient.tags = append(lenient.tags, Reading{int32(category), weight})
		}
	}
	return &lenient
}

// fail is the Parse of a sentence for which the engine gave an error.
func (p *Parser) fail(tokens []string, s Sentence, err error) model.Parse {
	score := p.explain(tokens, s, err)
	parse := model.Parse{Status: score.Status, Reason: score.Reason}
	if p.tags == nil || parse.Status == model.TooLong {
		return parse
	}
	parse.Status = model.Fallback
	for i, readings := range s.Tokens {
		if len(readings) == 0 {
			s.Tokens[i] = p.tags
		}
	}
	if best, err := p.engine.Best(s); err == nil {
		parse.Tree = p.engine.Tree(best.Derivation, tokens)
		return parse
	}
	parse.Tree = &tree.Node{Label: p.engine.name(p.engine.start), Children: p.engine.CoverTrees(s, tokens, nil)}
	return parse
}

// CoverTrees gives the pieces of Cover as trees over the tokens, or the bare
// tokens if there can be no chart.
func (e *Engine) CoverTrees(s Sentence, tokens []string, admit func(category int32) bool) (nodes []*tree.Node) {
	pieces, err := e.Cover(s, admit)
	if err != nil {
		for _, token := range tokens {
			nodes = append(nodes, &tree.Node{Word: token})
		}
	}
	for _, piece := range pieces {
		nodes = append(nodes, e.Tree(piece, tokens))
	}
	return nodes
}
