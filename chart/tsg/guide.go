package tsg

import (
	"cmp"
	"slices"

	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/internal/simd"
)

// Guide is the treebank's PCFG, which finds the rules worth trying in a sentence.
// It looks first with coarse symbols, and then with the grammar's own at what is
// left (Charniak and others 2006, "Multilevel Coarse-to-Fine PCFG Parsing").
type Guide struct {
	grammar *Grammar
	priors  []float64 // of each rule, given its parent
	variant []int32   // the place of each symbol among those with its coarse one

	// Coarse symbols are renumbered, so that those that can span several words come
	// first, in whole vectors. Each has its grammar's symbols.
	symbols     []Symbol
	coarseOf    []int32
	variants    lists.Groups[int32]
	wide, width int

	rules      []coarseRule
	refined    lists.Groups[int32] // the grammar's rules of each coarse one
	ruleOf     []int32
	binaries   [][]coarseRule // by parent
	inner      [][]coarseRule // the same, with only the rules that need no child to be a word
	unaries    [][]coarseRule // by parent
	unaryOrder []int32        // the parents of unary rules, children first but for cycles
	// The binary rules with two wide children, and by its child those with one that
	// is always a word.
	widePairs           []coarseRule
	wordLeft, wordRight [][]coarseRule
}

type coarseRule struct {
	Rule
	number int32
	prior  float32
}

// Tagging is a way to have a word: a lexical rule, and the word's weight given
// that rule's parent.
type Tagging struct {
	Rule   int32
	Weight float64
}

// NewGuide makes the guide of a grammar from the count of each of its rules.
func NewGuide(g *Grammar, counts []float64) *Guide {
	u := &Guide{grammar: g, priors: make([]float64, len(g.Rules)), ruleOf: make([]int32, len(g.Rules))}
	u.numberSymbols()
	totals, coarseTotals := make([]float64, len(g.Symbols)), make([]float64, u.width)
	for r, rule := range g.Rules {
		totals[rule.Parent] += counts[r]
		coarseTotals[u.coarseOf[rule.Parent]] += counts[r]
	}
	numbers := map[Rule]int32{}
	for r, rule := range g.Rules {
		coarse := Rule{u.coarse(rule.Parent), u.coarse(rule.Left), u.coarse(rule.Right)}
		number, found := numbers[coarse]
		if !found {
			number = int32(len(u.rules))
			numbers[coarse], u.rules = number, append(u.rules, coarseRule{Rule: coarse, number: number})
		}
		u.ruleOf[r], u.priors[r] = number, counts[r]/totals[rule.Parent]
		u.rules[number].prior += float32(counts[r] / coarseTotals[coarse.Parent])
	}
	u.refined = lists.GroupNumbers(len(u.rules), u.ruleOf)
	u.fileRules()
	return u
}

func (u *Guide) coarse(symbol int32) int32 {
	if symbol == None {
		return None
	}
	return u.coarseOf[symbol]
}

func (u *Guide) numberSymbols() {
	g := u.grammar
	numbers := slices.Repeat([]int32{None}, len(g.Symbols))
	number := func(symbol int32) {
		if coarse := g.Symbols[symbol].Coarse; numbers[coarse] == None {
			numbers[coarse], u.symbols = int32(len(u.symbols)), append(u.symbols, g.Symbols[symbol])
		}
	}
	number(Start)
	for _, rule := range g.Rules {
		if !rule.Lexical() {
			number(rule.Parent)
		}
	}
	u.wide = simd.Padded(len(u.symbols))
	u.symbols = append(u.symbols, make([]Symbol, u.wide-len(u.symbols))...)
	for symbol := range g.Symbols {
		number(int32(symbol))
		u.coarseOf = append(u.coarseOf, numbers[g.Symbols[symbol].Coarse])
	}
	u.width = len(u.symbols)
	u.variants, u.variant = lists.GroupNumbers(u.width, u.coarseOf), make([]int32, len(g.Symbols))
	for coarse := range int32(u.width) {
		for place, symbol := range u.variants.Of(coarse) {
			u.variant[symbol] = int32(place)
		}
	}
}

func (u *Guide) fileRules() {
	for _, rules := range []*[][]coarseRule{&u.binaries, &u.inner, &u.unaries, &u.wordLeft, &u.wordRight} {
		*rules = make([][]coarseRule, u.width)
	}
	likeliestFirst := slices.SortedStableFunc(slices.Values(u.rules), func(a, b coarseRule) int { return cmp.Compare(b.prior, a.prior) })
	for _, rule := range likeliestFirst {
		switch {
		case rule.Lexical():
			continue
		case rule.Right == None:
			u.unaries[rule.Parent] = append(u.unaries[rule.Parent], rule)
			continue
		case int(rule.Left) >= u.wide:
			u.wordLeft[rule.Left] = append(u.wordLeft[rule.Left], rule)
		case int(rule.Right) >= u.wide:
			u.wordRight[rule.Right] = append(u.wordRight[rule.Right], rule)
		default:
			u.widePairs, u.inner[rule.Parent] = append(u.widePairs, rule), append(u.inner[rule.Parent], rule)
		}
		u.binaries[rule.Parent] = append(u.binaries[rule.Parent], rule)
	}
	seen := make([]bool, u.width)
	var visit func(symbol int32)
	visit = func(symbol int32) {
		if seen[symbol] || len(u.unaries[symbol]) == 0 {
			return
		}
		seen[symbol] = true
		for _, rule := range u.unaries[symbol] {
			visit(rule.Left)
		}
		u.unaryOrder = append(u.unaryOrder, symbol)
	}
	for symbol := range int32(u.wide) {
		visit(symbol)
	}
}

// Refine returns the trees of the grammar's own symbols that lie within a coarse
// forest, or nil if there are none.
func (u *Guide) Refine(coarse *Forest, words [][]Tagging) *Forest {
	const edgesEach = 4 // about what the default contexts make of a coarse edge
	rules, most := u.grammar.Rules, 0
	for _, item := range coarse.Items {
		most += len(u.variants.Of(item.Symbol))
	}
	fine := &Forest{Symbols: u.grammar.Symbols, Items: make([]Item, 0, most), Edges: make([]Edge, 0, edgesEach*len(coarse.Edges))}
	// For each coarse item, the fine one of each variant.
	first, items := make([]int32, len(coarse.Items)), make([]int32, 0, most)
	var byParent [][]Edge
	for i, item := range coarse.Items {
		variants := u.variants.Of(item.Symbol)
		for len(byParent) < len(variants) {
			byParent = append(byParent, nil)
		}
		for _, edge := range coarse.Edges[item.First:item.Last] {
			tails := edge.tails()
			if len(tails) == 0 {
				for _, tagging := range words[item.Start] {
					if place := u.variant[rules[tagging.Rule].Parent]; u.ruleOf[tagging.Rule] == edge.Rule {
						byParent[place] = append(byParent[place], Edge{tagging.Rule, edge.Tails, u.priors[tagging.Rule] * tagging.Weight})
					}
				}
				continue
			}
			for _, r := range u.refined.Of(edge.Rule) {
				rule := &rules[r]
				left, right := items[first[tails[0]]+u.variant[rule.Left]], int32(None)
				if left == None {
					continue
				}
				if len(tails) == 2 {
					if right = items[first[tails[1]]+u.variant[rule.Right]]; right == None {
						continue
					}
				}
				place := u.variant[rule.Parent]
				byParent[place] = append(byParent[place], Edge{r, [2]int32{left, right}, u.priors[r]})
			}
		}
		first[i] = int32(len(items))
		for place, symbol := range variants {
			if items = append(items, None); len(byParent[place]) > 0 {
				fine.Edges, byParent[place] = append(fine.Edges, byParent[place]...), byParent[place][:0]
				items[len(items)-1] = fine.Close(symbol, item.Start, item.End)
			}
		}
	}
	if items[len(items)-1] == None {
		return nil
	}
	return fine
}
