// Package mdl rewrites a grammar of a text, and keeps account of its description
// length: the bits that spell its rules, and those that derive the text by them
// (Stolcke and Omohundro 1994, "Inducing Probabilistic Grammars by Bayesian Model
// Merging").
package mdl

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/espalier-nlp/espalier/learn/internal/yield"
	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/model"
)

// Rule rewrites Parent as Children, so many times in the derivation of the text.
type Rule struct {
	Parent   int32
	Children []int32
	Count    int
}

func (r Rule) key() yield.Hash { return yield.Of(r.Children).Then(r.Parent) }

// Grammar derives a text. Its symbols are the words, then Start, then the other
// categories. It is not safe for concurrent use.
type Grammar struct {
	Start int32

	rules  []Rule // a Count of 0 marks one that is gone
	byKey  map[yield.Hash]int32
	totals []int // the counts of each symbol's rules
	// mentions lists for each symbol the rules that have it, as parent or child, or once had.
	mentions [][]int32

	size    int // symbols in all rules, parents included
	symbols int // words, and categories that have rules

	change change
	roles  []role // of each symbol; zero except during TryUnion
}

// New returns the grammar that has one rule for each distinct sentence. Words are
// numbers below words.
func New(sentences [][]int32, words int) *Grammar {
	g := withSymbols(int32(words), words+1)
	for _, sentence := range sentences {
		g.add(Rule{g.Start, sentence, 1})
	}
	return g
}

// Clone returns a grammar that can be changed apart from g.
func (g *Grammar) Clone() *Grammar {
	clone := withSymbols(g.Start, g.Symbols())
	for rule := range g.Rules() {
		clone.add(rule)
	}
	return clone
}

func withSymbols(start int32, symbols int) *Grammar {
	return &Grammar{
		Start: start, byKey: map[yield.Hash]int32{}, symbols: int(start),
		totals: make([]int, symbols), mentions: make([][]int32, symbols), roles: make([]role, symbols),
	}
}

// add pools a rule with its like, or else takes a copy.
func (g *Grammar) add(rule Rule) {
	if g.totals[rule.Parent] == 0 {
		g.symbols++
	}
	g.totals[rule.Parent] += rule.Count
	key := rule.key()
	if index, found := g.byKey[key]; found {
		g.rules[index].Count += rule.Count
		return
	}
	index := int32(len(g.rules))
	g.byKey[key], g.rules = index, append(g.rules, Rule{rule.Parent, slices.Clone(rule.Children), rule.Count})
	g.size += len(rule.Children) + 1
	g.mention(index)
}

func (g *Grammar) mention(index int32) {
	note := func(symbol int32) {
		if list := g.mentions[symbol]; len(list) == 0 || list[len(list)-1] != index {
			g.mentions[symbol] = append(list, index)
		}
	}
	note(g.rules[index].Parent)
	for _, child := range g.rules[index].Children {
		note(child)
	}
}

func (g *Grammar) remove(index int32) {
	rule := g.rules[index]
	delete(g.byKey, rule.key())
	g.rules[index] = Rule{}
	g.size -= len(rule.Children) + 1
	if g.totals[rule.Parent] -= rule.Count; g.totals[rule.Parent] == 0 {
		g.symbols--
	}
}

// compact forgets the rules that are gone, once they outnumber the others.
func (g *Grammar) compact() {
	if len(g.rules) < 2*len(g.byKey) {
		return
	}
	g.rules = slices.DeleteFunc(g.rules, func(rule Rule) bool { return rule.Count == 0 })
	for symbol := range g.mentions {
		g.mentions[symbol] = g.mentions[symbol][:0]
	}
	for index, rule := range g.rules {
		g.byKey[rule.key()] = int32(index)
		g.mention(int32(index))
	}
}

// Rules yields the rules, which the caller must not change.
func (g *Grammar) Rules() iter.Seq[Rule] {
	return func(yield func(Rule) bool) {
		for _, rule := range g.rules {
			if rule.Count > 0 && !yield(rule) {
				return
			}
		}
	}
}

// Count says how often the text uses a rule.
func (g *Grammar) Count(parent int32, children []int32) int {
	if index, found := g.byKey[Rule{Parent: parent, Children: children}.key()]; found {
		return g.rules[index].Count
	}
	return 0
}

// Total says how often the text uses a category.
func (g *Grammar) Total(category int32) int { return g.totals[category] }

// Symbols is one more than the highest symbol so far.
func (g *Grammar) Symbols() int { return len(g.totals) }

// IsCategory reports whether a sequence is one category alone.
func (g *Grammar) IsCategory(sequence []int32) bool {
	return len(sequence) == 1 && sequence[0] >= g.Start
}

// SymbolBits is the cost of one symbol of a rule, or of the rule's end.
func (g *Grammar) SymbolBits() float64 { return symbolBits(g.symbols) }

// CategoryBits is what one more category adds to the cost of all the rules.
func (g *Grammar) CategoryBits() float64 {
	return float64(g.size) * (symbolBits(g.symbols+1) - g.SymbolBits())
}

func symbolBits(symbols int) float64 { return math.Log2(float64(symbols + 1)) }

// Spread is n log₂ n. Choices made a and b times cost Spread(a+b) - Spread(a) - Spread(b) bits.
func Spread(n int) float64 {
	if n < 2 {
		return 0
	}
	return float64(n) * math.Log2(float64(n))
}

// Bits is the description length.
func (g *Grammar) Bits() float64 {
	bits := float64(g.size) * g.SymbolBits()
	for _, total := range g.totals {
		bits += Spread(total)
	}
	for rule := range g.Rules() {
		bits -= Spread(rule.Count)
	}
	return bits
}

// Model returns the grammar over a corpus's words. The categories are numbered from
// the commonest: C1 and on if they have only single words, and else N1 and on.
func (g *Grammar) Model(corpus *readable.Corpus) (*readable.Model, error) {
	phrasal := make([]bool, g.Symbols())
	rules := slices.Collect(g.Rules())
	for _, rule := range rules {
		phrasal[rule.Parent] = phrasal[rule.Parent] || len(rule.Children) > 1 || rule.Children[0] >= g.Start
	}
	slices.SortStableFunc(rules, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(min(a.Parent, g.Start+1), min(b.Parent, g.Start+1)),
			cmp.Compare(g.totals[b.Parent], g.totals[a.Parent]), cmp.Compare(a.Parent, b.Parent), cmp.Compare(b.Count, a.Count))
	})
	builder := readable.NewBuilder(corpus)
	categories, named := map[int32]int32{g.Start: builder.Start}, map[string]int{}
	for _, rule := range rules {
		if _, found := categories[rule.Parent]; !found {
			letter := "C"
			if phrasal[rule.Parent] {
				letter = "N"
			}
			named[letter]++
			categories[rule.Parent] = builder.Category(letter + strconv.Itoa(named[letter]))
		}
	}
	var children []int32
	for _, rule := range rules {
		children = children[:0]
		for _, child := range rule.Children {
			if child < g.Start {
				children = append(children, builder.Terminal(child))
			} else {
				children = append(children, categories[child])
			}
		}
		builder.Add(float64(rule.Count), categories[rule.Parent], children...)
	}
	return builder.Model()
}

// SaveUnfinished gives the grammar to the run's checkpoint, if it has one. It keeps
// no state, so a resumed run starts afresh.
func (g *Grammar) SaveUnfinished(corpus *readable.Corpus, run model.Run) error {
	if run.Checkpoint == nil {
		return nil
	}
	sofar, err := g.Model(corpus)
	if err != nil {
		return err
	}
	return run.Checkpoint(sofar, model.NewArchive())
}
