package sparse

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/tree"
)

var alphabet = []string{"a", "b"}

// randomGrammar has long, mixed, unary and empty rules, and often cycles and useless
// symbols. Each category keeps back some probability, so that every sum converges fast.
func randomGrammar(random *rand.Rand) *grammar.Grammar {
	var b grammar.Builder
	categories := 1 + random.IntN(4)
	for i := range categories {
		b.Category(string(rune('A' + i)))
	}
	for _, word := range alphabet {
		b.Word(word)
	}
	shortest := random.IntN(2)
	for parent := range int32(categories) {
		rules := 2 + random.IntN(3)
		for range rules {
			children := make([]int32, max(shortest, []int{0, 1, 1, 1, 2, 2, 3, 4}[random.IntN(8)]))
			for i := range children {
				if children[i] = random.Int32N(int32(categories)); random.IntN(5) < 2 {
					children[i] = b.Word(alphabet[random.IntN(len(alphabet))])
				}
			}
			b.Add((0.2+0.5*random.Float64())/float64(rules), parent, children...)
		}
	}
	return b.Build()
}

// sentencesUpTo lists every string over the alphabet, the empty one first.
func sentencesUpTo(length int) [][]string {
	all := [][]string{{}}
	for i := 0; len(all[i]) < length; i++ {
		for _, word := range alphabet {
			all = append(all, append(slices.Clone(all[i]), word))
		}
	}
	return all
}

// naive solves the inside equations in the grammar's own rules, by plain iteration
// over each span.
type naive struct {
	*grammar.Grammar
	tokens  []string
	add     func(x, y float64) float64
	allowed func(tree.Span) bool
	inside  map[[3]int]float64
}

func plus(x, y float64) float64 { return x + y }

func naiveInside(g *grammar.Grammar, tokens []string, add func(x, y float64) float64, allowed func(tree.Span) bool) float64 {
	n := naive{g, tokens, add, allowed, map[[3]int]float64{}}
	for width := range len(tokens) + 1 {
		for start := range len(tokens) - width + 1 {
			for round := 0; round < 1000 && n.update(start, start+width); round++ {
			}
		}
	}
	return n.sequence([]int32{g.Start}, 0, len(tokens))
}

func (n naive) update(start, end int) (changed bool) {
	if n.allowed != nil && !n.allowed(tree.Span{Start: start, End: end}) {
		return false
	}
	sums := make([]float64, len(n.Symbols))
	for _, rule := range n.Rules {
		sums[rule.Parent] = n.add(sums[rule.Parent], rule.Weight*n.sequence(rule.Children, start, end))
	}
	for symbol, sum := range sums {
		key := [3]int{symbol, start, end}
		changed, n.inside[key] = changed || sum > n.inside[key]*(1+1e-15), sum
	}
	return changed
}

func (n naive) sequence(symbols []int32, start, end int) (sum float64) {
	if len(symbols) == 0 {
		if start == end {
			return 1
		}
		return 0
	}
	if first := n.Symbols[symbols[0]]; first.Terminal {
		if start < end && n.tokens[start] == first.Name {
			return n.sequence(symbols[1:], start+1, end)
		}
		return 0
	}
	for split := start; split <= end; split++ {
		if first := n.inside[[3]int{int(symbols[0]), start, split}]; first > 0 {
			sum = n.add(sum, first*n.sequence(symbols[1:], split, end))
		}
	}
	return sum
}

// enumerated is a whole tree, written out.
type enumerated struct {
	text   string
	weight float64
}

// enumerate lists the trees of a sentence that weigh at least floor, heaviest first,
// by trying every leftmost derivation. It gives up on too many, and says whether the
// floor cut any off.
func enumerate(g *grammar.Grammar, tokens []string, floor float64) (trees []enumerated, cut, finished bool) {
	const closing = -1
	productive, nullable, budget := g.Productive(), g.Nullable(), 50_000
	var expand func(pending []int32, tokens []string, text string, weight float64)
	expand = func(pending []int32, tokens []string, text string, weight float64) {
		least := 0
		for _, symbol := range pending {
			if symbol != closing && !productive[symbol] {
				return
			} else if symbol != closing && !nullable[symbol] {
				least++
			}
		}
		switch budget--; {
		case budget < 0 || least > len(tokens):
		case weight < floor:
			cut = true
		case len(pending) == 0:
			if len(tokens) == 0 {
				trees = append(trees, enumerated{strings.ReplaceAll(text, " ", ""), weight})
			}
		case pending[0] == closing:
			expand(pending[1:], tokens, text+")", weight)
		case g.Symbols[pending[0]].Terminal:
			if g.Symbols[pending[0]].Name == tokens[0] {
				expand(pending[1:], tokens[1:], text+tokens[0], weight)
			}
		default:
			for _, rule := range g.Rules {
				if rule.Parent == pending[0] {
					expand(slices.Concat(rule.Children, []int32{closing}, pending[1:]), tokens,
						fmt.Sprintf("%s(%s", text, g.Symbols[rule.Parent].Name), weight*rule.Weight)
				}
			}
		}
	}
	expand([]int32{g.Start}, tokens, "", 1)
	slices.SortStableFunc(trees, func(a, b enumerated) int { return int(math.Copysign(1, b.weight-a.weight)) })
	return trees, cut, budget >= 0
}
