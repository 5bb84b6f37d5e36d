package grammar

import (
	"slices"
	"strings"
)

// Builder makes a grammar from names, a rule at a time. The zero value is
// ready to use.
type Builder struct {
	Grammar

	categories, words map[string]int32
	arena             []int32 // the children of many rules, in one allocation
	lastWithHash      map[uint64]int32
	earlierWithHash   []int32 // of each rule, or -1
}

const arenaSymbols = 1 << 12

// Category returns the symbol of a category, which it adds if need be.
func (b *Builder) Category(name string) int32 { return b.intern(&b.categories, name, false) }

// Word returns the symbol of a word, which it adds if need be.
func (b *Builder) Word(name string) int32 { return b.intern(&b.words, name, true) }

func (b *Builder) intern(symbols *map[string]int32, name string, terminal bool) int32 {
	symbol, found := (*symbols)[name]
	if !found {
		if *symbols == nil {
			*symbols = map[string]int32{}
		}
		// The name may be a slice of a large file, which must not live on.
		name, symbol = strings.Clone(name), int32(len(b.Symbols))
		(*symbols)[name] = symbol
		b.Symbols = append(b.Symbols, Symbol{Name: name, Terminal: terminal})
	}
	return symbol
}

// Rule returns a rule, which it adds with no weight if need be. The pointer is
// good until the next call.
func (b *Builder) Rule(parent int32, children ...int32) (rule *Rule, added bool) {
	hash := uint64(parent) + 1
	for _, child := range children {
		hash *= 0x9e3779b97f4a7c15
		hash = hash ^ hash>>29 + uint64(child)
	}
	last, found := b.lastWithHash[hash]
	if !found {
		last = -1
	}
	for i := last; i >= 0; i = b.earlierWithHash[i] {
		if rule := &b.Rules[i]; rule.Parent == parent && slices.Equal(rule.Children, children) {
			return rule, false
		}
	}
	if b.lastWithHash == nil {
		b.lastWithHash = make(map[uint64]int32, cap(b.Rules))
	}
	b.lastWithHash[hash], b.earlierWithHash = int32(len(b.Rules)), append(b.earlierWithHash, last)

	if len(children) > cap(b.arena) {
		b.arena = make([]int32, 0, max(len(children), arenaSymbols))
	}
	stored := append(b.arena, children...)
	b.arena = stored[len(stored):]
	b.Rules = append(b.Rules, Rule{Parent: parent, Children: slices.Clip(stored)})
	return &b.Rules[len(b.Rules)-1], true
}

// Add adds to the weight of a rule.
func (b *Builder) Add(weight float64, parent int32, children ...int32) {
	rule, _ := b.Rule(parent, children...)
	rule.Weight += weight
}

// Build returns the grammar, without the builder's tables.
func (b *Builder) Build() *Grammar { return b.WithRules(b.Rules) }
