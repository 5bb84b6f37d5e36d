package treebank

import (
	"errors"
	"slices"
	"sync"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/tree"
)

// translation is a Markovised grammar, with the way back to the treebank's labels.
type translation struct {
	Grammar *grammar.Grammar `json:"grammar"`
	Origins []origin         `json:"origins"` // of the grammar's first symbols, its categories

	byName func() map[string]origin
}

func (t *translation) prepare() error {
	if t.Grammar == nil || len(t.Origins) > len(t.Grammar.Symbols) ||
		slices.ContainsFunc(t.Grammar.Symbols[len(t.Origins):], func(symbol grammar.Symbol) bool { return !symbol.Terminal }) {
		return errors.New("the grammar and its labels do not fit one another")
	}
	t.byName = sync.OnceValue(func() map[string]origin {
		origins := make(map[string]origin, len(t.Origins))
		for symbol, origin := range t.Origins {
			origins[t.Grammar.Symbols[symbol].Name] = origin
		}
		return origins
	})
	return nil
}

// restore appends what a node of the grammar's tree stands for: itself under the
// treebank's label or, if it is hidden, what its children stand for. The words
// are taken from the front of tokens.
func (t *translation) restore(nodes []*tree.Node, node *tree.Node, tokens *[]string) []*tree.Node {
	origin := t.byName()[node.Label]
	if node.IsWord() {
		word := &tree.Node{Label: origin.Label, Word: (*tokens)[0]}
		*tokens = (*tokens)[1:]
		return append(nodes, word)
	}
	if origin.Hidden {
		for _, child := range node.Children {
			nodes = t.restore(nodes, child, tokens)
		}
		return nodes
	}
	phrase := &tree.Node{Label: origin.Label}
	for _, child := range node.Children {
		phrase.Children = t.restore(phrase.Children, child, tokens)
	}
	return append(nodes, phrase)
}
