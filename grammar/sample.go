package grammar

import (
	"math/rand/v2"
	"sort"

	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/tree"
)

// Sampler draws trees in proportion to their weights. It is safe for concurrent
// use.
type Sampler struct {
	grammar  *Grammar
	byParent lists.Groups[int32]
	running  []float64 // along byParent.Members, the sum of the parent's weights so far
	shortest []int     // the fewest words that each symbol derives
}

// MaxSampleNodes bounds a sampled tree, which unary and empty rules could grow
// without adding a word. Each word allowed raises it by ten.
const MaxSampleNodes = 10_000

func tooManyNodes(nodes, words int) bool { return (nodes-MaxSampleNodes)/10 > words }

// NewSampler fails for a grammar that has no sentences.
func NewSampler(g *Grammar) (*Sampler, error) {
	shortest := g.shortestYields()
	if shortest[g.Start] == never {
		return nil, g.emptyLanguage()
	}
	s := &Sampler{grammar: g, byParent: g.rulesByParent(), running: make([]float64, len(g.Rules)), shortest: shortest}
	sums := make([]float64, len(g.Symbols))
	for at, i := range s.byParent.Members {
		sums[g.Rules[i].Parent] += g.Rules[i].Weight
		s.running[at] = sums[g.Rules[i].Parent]
	}
	return s, nil
}

// Shortest is the length of the grammar's shortest sentence.
func (s *Sampler) Shortest() int { return s.shortest[s.grammar.Start] }

// Generate expands the start symbol by chance. It returns nil, so that the caller
// can try again and count, if the derivation meets a dead end, is sure to have
// more than maxTokens words, or outgrows MaxSampleNodes. The tree may have no
// words.
func (s *Sampler) Generate(random *rand.Rand, maxTokens int) *tree.Node {
	g := s.grammar
	var derivation []int32 // leftmost
	pending, least := []int32{g.Start}, s.Shortest()
	for len(pending) > 0 {
		symbol := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; g.Symbols[symbol].Terminal {
			continue
		}
		rule, found := s.choose(random, symbol)
		if !found || tooManyNodes(len(derivation)+len(pending), maxTokens) {
			return nil
		}
		derivation, least = append(derivation, rule), least-s.shortest[symbol]
		children := g.Rules[rule].Children
		for i := range children {
			child := children[len(children)-1-i]
			if pending, least = append(pending, child), least+s.shortest[child]; least > maxTokens || least >= never {
				return nil
			}
		}
	}
	return g.treeOf(&derivation)
}

// choose finds no rule with the probability that the symbol's rules leave over.
func (s *Sampler) choose(random *rand.Rand, symbol int32) (rule int32, found bool) {
	running := s.running[s.byParent.Starts[symbol]:s.byParent.Starts[symbol+1]]
	point := random.Float64() * max(running[len(running)-1], 1)
	at := sort.Search(len(running), func(i int) bool { return running[i] > point })
	if at == len(running) {
		return 0, false
	}
	return s.byParent.Of(symbol)[at], true
}

// treeOf takes the rules of one tree from the front of a leftmost derivation.
func (g *Grammar) treeOf(derivation *[]int32) *tree.Node {
	rule := g.Rules[(*derivation)[0]]
	*derivation = (*derivation)[1:]
	node := &tree.Node{Label: g.Symbols[rule.Parent].Name}
	for _, child := range rule.Children {
		switch symbol := g.Symbols[child]; {
		case !symbol.Terminal:
			node.Children = append(node.Children, g.treeOf(derivation))
		case len(rule.Children) == 1:
			node.Word = symbol.Name
		default:
			node.Children = append(node.Children, &tree.Node{Word: symbol.Name})
		}
	}
	return node
}
