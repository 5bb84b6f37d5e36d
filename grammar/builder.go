package grammar

import (
	"slices"
	"strings"
)

// Builder makes a grammar from names, a rule at a time. The zero value is
// ready to use.
type Builder struct {
	Grammar

	categories, words nameTable
	arena             []int32 // the children of many rules, in one allocation
	lastWithHash      map[uint64]int32
	earlierWithHash   []int32 // of each rule, or -1
}

const arenaSymbols = 1 << 12

// Category returns the symbol of a category, which it adds if need be.
func (b *Builder) Category(name string) int32 { return b.intern(&b.categories, name, false) }

// Word returns the symbol of a word, which it adds if need be.
func (b *Builder) Word(name string) int32 { return b.intern(&b.words, name, true) }

func (b *Builder) intern(symbols *nameTable, name string, terminal bool) int32 {
	symbol, found := symbols.find(name)
	if !found {
		// The name may be a slice of a large file, which must not live on.
		name, symbol = strings.Clone(name), int32(len(b.Symbols))
		symbols.add(name, symbol)
		b.Symbols = append(b.Symbols, Symbol{Name: name, Terminal: terminal})
	}
	return symbol
}

// Add adds to the weight of a rule, which it makes if need be.
func (b *Builder) Add(weight float64, parent int32, children ...int32) {
	hash := hashRule(parent, children)
	last, found := b.lastWithHash[hash]
	if !found {
		last = -1
	}
	for i := last; i >= 0; i = b.earlierWithHash[i] {
		if rule := &b.Rules[i]; rule.Parent == parent && slices.Equal(rule.Children, children) {
			rule.Weight += weight
			return
		}
	}
	if b.lastWithHash == nil {
		b.lastWithHash = map[uint64]int32{}
	}
	b.lastWithHash[hash], b.earlierWithHash = int32(len(b.Rules)), append(b.earlierWithHash, last)
	b.Rules = append(b.Rules, Rule{Parent: parent, Children: b.keep(children), Weight: weight})
}

// AddNew adds a rule that comes only once, and spares the table by which Add finds it.
func (b *Builder) AddNew(weight float64, parent int32, children ...int32) {
	b.earlierWithHash = append(b.earlierWithHash, -1)
	b.Rules = append(b.Rules, Rule{Parent: parent, Children: b.keep(children), Weight: weight})
}

func hashRule(parent int32, children []int32) uint64 {
	const golden = 0x9e3779b97f4a7c15
	hash := (uint64(parent) + 1) * golden
	for _, child := range children {
		hash = (hash ^ hash>>29 + uint64(child)) * golden
	}
	return hash
}

// keep returns a copy of a rule's children.
func (b *Builder) keep(children []int32) []int32 {
	if len(children) > cap(b.arena) {
		b.arena = make([]int32, 0, max(len(children), arenaSymbols))
	}
	kept := append(b.arena, children...)
	b.arena = kept[len(kept):]
	return slices.Clip(kept)
}

// Build returns the grammar, without the builder's tables.
func (b *Builder) Build() *Grammar { return b.WithRules(b.Rules) }
