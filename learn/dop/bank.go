package dop

import (
	"slices"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// bank is a binarised treebank. Its pieces are the distinct subtrees, with their
// counts, and a rule from the start to each symbol that is over a whole tree.
type bank struct {
	tsg.Grammar
	roots []int32 // the subtree that each tree is
}

// binarizer makes a bank. A long rule becomes a chain of hidden symbols, which
// remember the last sisters before them. If rules are kept whole, the links are
// bound, and remember the whole rule. So is a word without a tag.
type binarizer struct {
	treebank.Markovization

	bank     bank
	subtrees tsg.Tally
	symbols  map[symbolKey]int32
	coarse   map[symbolKey]int32
	rules    map[tsg.Rule]int32
}

// symbolKey identifies a symbol. Its context cannot, as labels may hold ^ and /.
type symbolKey struct {
	label              string
	hidden, bare       bool
	tag                bool // set only where phrases have ancestors; else a label is one symbol
	ancestors, sisters treebank.Context
	// What a bound symbol always has under it: a word, or the rest of a rule.
	below [2]int32
}

func newBinarizer(memory treebank.Markovization) *binarizer {
	b := &binarizer{Markovization: memory, symbols: map[symbolKey]int32{}, coarse: map[symbolKey]int32{}, rules: map[tsg.Rule]int32{}}
	b.bank.Symbols = []tsg.Symbol{tsg.Start: {Hidden: true}}
	return b
}

func (b *binarizer) symbol(key symbolKey) int32 {
	symbol, found := b.symbols[key]
	if found {
		return symbol
	}
	symbol = int32(len(b.bank.Symbols))
	plain := symbolKey{label: key.label, hidden: key.hidden, bare: key.bare, tag: key.tag}
	if _, found := b.coarse[plain]; !found {
		b.coarse[plain] = symbol
	}
	b.symbols[key] = symbol
	b.bank.Symbols = append(b.bank.Symbols, tsg.Symbol{
		Label: key.label, Hidden: key.hidden, Coarse: b.coarse[plain],
		Context: key.ancestors.Spell("^") + key.sisters.Spell("/"),
		Bound:   key.bare || key.hidden && b.Horizontal == model.WholeRules,
	})
	return symbol
}

func (b *binarizer) count(rule tsg.Rule, left, right int32) int32 {
	number, found := b.rules[rule]
	if !found {
		number = int32(len(b.bank.Rules))
		b.rules[rule], b.bank.Rules = number, append(b.bank.Rules, rule)
	}
	return b.subtrees.Count(tsg.Piece{Rule: number, Children: [2]int32{left, right}}, 1)
}

// rootOf is the symbol of a subtree, or None for a Site.
func (b *binarizer) rootOf(subtree int32) int32 {
	if subtree == tsg.Site {
		return tsg.None
	}
	return b.bank.Rules[b.subtrees.Pieces[subtree].Rule].Parent
}

func (b *binarizer) join(key symbolKey, left, right int32) int32 {
	return b.count(tsg.Rule{Parent: b.symbol(key), Left: b.rootOf(left), Right: b.rootOf(right)}, left, right)
}

// add takes a tree, and the numbers of its words.
func (b *binarizer) add(root *tree.Node, words []int32) {
	if root.IsWord() && root.Label == "" {
		root = &tree.Node{Label: tree.Placeholder, Word: root.Word} // a bound word needs a parent
	}
	subtree := b.addBelow(root, []string{"ROOT"}, &words)
	b.bank.roots = append(b.bank.roots, subtree)
	b.count(tsg.Rule{Parent: tsg.Start, Left: b.rootOf(subtree), Right: tsg.None}, tsg.Site, tsg.Site)
}

// addBelow returns the subtree of a node, whose ancestors come nearest first.
func (b *binarizer) addBelow(node *tree.Node, ancestors []string, words *[]int32) int32 {
	key := symbolKey{label: node.Label}
	if node.IsWord() {
		word := (*words)[0]
		key.tag = b.Vertical > 1
		if *words = (*words)[1:]; node.Label == "" {
			key.bare, key.below[0] = true, word
		}
		return b.count(tsg.Rule{Parent: b.symbol(key), Left: tsg.None, Right: tsg.None}, word, tsg.Site)
	}
	key.ancestors, ancestors = b.Descend(node.Label, ancestors)
	children, labels := make([]int32, len(node.Children)), make([]string, len(node.Children))
	for i, child := range node.Children {
		children[i], labels[i] = b.addBelow(child, ancestors, words), child.Label
	}
	if len(children) == 1 {
		return b.join(key, children[0], tsg.Site)
	}
	rest := children[len(children)-1]
	for i, child := range slices.Backward(children[1 : len(children)-1]) {
		link := key
		if link.hidden, link.sisters = true, b.Sisters(labels[:i+1]); b.Horizontal == model.WholeRules {
			link.below = [2]int32{b.rootOf(child), b.rootOf(rest)}
		}
		rest = b.join(link, child, rest)
	}
	return b.join(key, children[0], rest)
}

func (b *binarizer) finish() *bank {
	b.bank.Pieces, b.bank.Counts = b.subtrees.Pieces, b.subtrees.Counts
	return &b.bank
}

// with returns a grammar of the bank's symbols and rules, and other pieces.
func (b *bank) with(pieces []tsg.Piece, counts []float64) *tsg.Grammar {
	return &tsg.Grammar{Symbols: b.Symbols, Rules: b.Rules, Pieces: pieces, Counts: counts}
}

func (b *bank) ruleCounts() []float64 {
	counts := make([]float64, len(b.Rules))
	for subtree, piece := range b.Pieces {
		counts[piece.Rule] += b.Counts[subtree]
	}
	return counts
}

// top is the single rule at the top of a subtree, which for a word includes it.
func (b *bank) top(subtree int32) int32 {
	if rule := b.Pieces[subtree].Rule; !b.Rules[rule].Lexical() {
		return rule
	}
	return int32(len(b.Rules)) + subtree
}

// tops is a bound on what top returns.
func (b *bank) tops() int { return len(b.Rules) + len(b.Pieces) }

// eachNode visits the nodes of a subtree, in preorder.
func (b *bank) eachNode(subtree int32, visit func(subtree int32)) {
	visit(subtree)
	for _, child := range b.Parts(subtree) {
		b.eachNode(child, visit)
	}
}

// sumByRoot adds up a number of each piece, by the symbol at its top.
func sumByRoot(g *tsg.Grammar, values []float64) []float64 {
	sums := make([]float64, len(g.Symbols))
	for piece, value := range values {
		sums[g.Root(int32(piece))] += value
	}
	return sums
}

// shares gives each fragment its share of the mass of those with its root. The
// start's rules always go by their counts, and a bound piece gets nothing.
func shares(g *tsg.Grammar, mass []float64) []float64 {
	weights := slices.Clone(mass)
	for piece := range int32(len(weights)) {
		if g.Root(piece) == tsg.Start {
			weights[piece] = g.Counts[piece]
		} else if !g.IsFree(piece) {
			weights[piece] = 0
		}
	}
	sums := sumByRoot(g, weights)
	for piece, weight := range weights {
		if weight > 0 {
			weights[piece] /= sums[g.Root(int32(piece))]
		}
	}
	return weights
}
