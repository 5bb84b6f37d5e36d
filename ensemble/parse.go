package ensemble

import (
	"fmt"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// pieceTokens is the longest piece of a sentence that is too long for a chart.
// Short pieces keep the cost of such a sentence in line with its length.
const pieceTokens = 60

// Parse returns the tree with the most correct phrases in expectation. A
// sentence of more than model.MaxTokens is parsed in pieces, under one root.
func (e *Ensemble) Parse(tokens []string) model.Parse {
	if len(tokens) <= model.MaxTokens {
		return model.Parse{Status: model.OK, Tree: e.Decode(tokens, e.Posteriors(tokens))}
	}
	return ParseInPieces(e, tokens, model.TopLabel)
}

// ParseInPieces gives a fallback tree to a sentence that is too long for a
// parser's chart: its pieces, under one root with the given label.
func ParseInPieces(parser model.Parser, tokens []string, label string) model.Parse {
	root := &tree.Node{Label: label}
	for piece := range lexicon.Pieces(len(tokens), min(pieceTokens, (len(tokens)+1)/2), func(i int) bool { return lexicon.IsPunctuation(tokens[i]) }) {
		root.Children = append(root.Children, parser.Parse(tokens[piece.Start:piece.End]).Tree)
	}
	reason := fmt.Sprintf("%d tokens are more than the %d of a full chart", len(tokens), model.MaxTokens)
	if len(tokens) <= model.MaxTokens {
		reason = fmt.Sprintf("%d tokens are too many for a full chart of this model", len(tokens))
	}
	return model.Parse{Status: model.Fallback, Tree: root, Reason: reason + ", so it was parsed in pieces"}
}
