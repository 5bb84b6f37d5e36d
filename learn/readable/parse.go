package readable

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Parse always returns a tree. It is a fallback if the grammar has none.
func (m *Model) Parse(tokens []string) model.Parse {
	return m.orFallback(m.Parser.Parse(tokens), tokens)
}

// Parses yields the grammar's trees, best first, or else one fallback.
func (m *Model) Parses(tokens []string) iter.Seq[model.Parse] {
	return model.Revised(m.Parser.Parses(tokens), tokens, m.orFallback)
}

// orFallback lets an unknown word join an open class. If there is still no tree, it
// joins the fewest phrases that cover the sentence and do not cross its punctuation.
func (m *Model) orFallback(parse model.Parse, tokens []string) model.Parse {
	if parse.Status == model.OK {
		return parse
	}
	engine, g := m.Engine(), m.Grammar()
	fallback := model.Parse{Status: model.Fallback, Reason: parse.Reason, Tree: &tree.Node{Label: g.Symbols[g.Start].Name}}
	readings, guessed := engine.Read(m.Spell(tokens)).Tokens, false
	for i := range readings {
		if readings[i] == nil && !lexicon.IsPunctuation(tokens[i]) {
			readings[i], guessed = m.guesses(), true
		}
	}
	longest := len(tokens)
	if parse.Status == model.TooLong {
		longest = pieceTokens
	} else if guessed {
		if best, err := engine.Best(sparse.Sentence{Tokens: readings}); err == nil {
			fallback.Tree = engine.Tree(best.Derivation, tokens)
			return fallback
		}
	}
	isInner := func(category int32) bool { return category != g.Start }
	for piece := range lexicon.Pieces(len(tokens), longest, func(i int) bool { return lexicon.IsPunctuation(tokens[i]) }) {
		words := tokens[piece.Start:piece.End]
		groups := groupsOf(words)
		phrases := engine.CoverTrees(sparse.Sentence{Tokens: readings[piece.Start:piece.End], Brackets: groups}, words, isInner)
		fallback.Tree.Children = append(fallback.Tree.Children, join(phrases, groups, m.stored.HeadLast)...)
	}
	return fallback
}

// pieceTokens keeps the cost of a sentence too long for a chart in line with its length.
const pieceTokens = 40

// openClasses finds, when first asked, the few categories that are likeliest to take
// a new word: those with the most words, each weighed by its words per use.
func openClasses(g *grammar.Grammar, uses []float64) func() []sparse.Reading {
	const most = 16
	return sync.OnceValue(func() (classes []sparse.Reading) {
		words := make([]float64, len(g.Symbols))
		for _, rule := range g.Rules {
			if len(rule.Children) == 1 && g.Symbols[rule.Children[0]].Terminal {
				words[rule.Parent]++
			}
		}
		for category, count := range words {
			if count > 1 {
				classes = append(classes, sparse.Reading{Symbol: int32(category), Weight: count / (count + uses[category])})
			}
		}
		slices.SortStableFunc(classes, func(a, b sparse.Reading) int { return cmp.Compare(words[b.Symbol], words[a.Symbol]) })
		return classes[:min(len(classes), most)]
	})
}
