// Package grammar holds weighted context-free grammars: their text syntaxes,
// properties, normal forms and sampling.
package grammar

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/internal/lists"
)

// Grammar is a weighted context-free grammar in its author's own rules. Rules
// may be empty, unary or long, and may mix words with categories.
//
// No method changes a grammar; one that returns another shares memory with it.
type Grammar struct {
	File    string // where it was read from, for messages
	Symbols []Symbol
	Rules   []Rule
	Start   int32

	source *source // nil unless the grammar is just as it was read
}

// Symbol is a word or a category. A word and a category may share a name.
type Symbol struct {
	Name     string
	Terminal bool
}

// Rule rewrites Parent as Children, which index the grammar's Symbols.
type Rule struct {
	Parent   int32
	Children []int32
	Weight   float64
	Line     int // in File, or 0

	// Pseudocount is added to the rule's expected count when its weight is
	// estimated. It may be negative.
	Pseudocount float64
}

var errInconsistent = errors.New("the grammar's tables do not fit one another")

// Check refuses a grammar that a program or a damaged file has made, if its rules
// name symbols that it lacks or have weights that no rule can.
func (g *Grammar) Check() error {
	missing := func(symbol int32) bool { return symbol < 0 || int(symbol) >= len(g.Symbols) }
	notCategory := func(symbol int32) bool { return missing(symbol) || g.Symbols[symbol].Terminal }
	if g == nil || notCategory(g.Start) {
		return errors.New("the grammar has no start symbol")
	}
	for _, rule := range g.Rules {
		if notCategory(rule.Parent) || slices.ContainsFunc(rule.Children, missing) {
			return errInconsistent
		}
		if !(0 <= rule.Weight && rule.Weight <= math.MaxFloat64 && math.Abs(rule.Pseudocount) <= math.MaxFloat64) {
			return g.fault(rule.Line, "", "a rule for %s has the weight %v and the pseudocount %v", g.quote(rule.Parent), rule.Weight, rule.Pseudocount)
		}
	}
	return nil
}

// WithRules returns a grammar with the same symbols and other rules.
func (g *Grammar) WithRules(rules []Rule) *Grammar {
	return &Grammar{File: g.File, Symbols: g.Symbols, Rules: rules, Start: g.Start}
}

// size counts the children of all the rules.
func (g *Grammar) size() (children int) {
	for _, rule := range g.Rules {
		children += len(rule.Children)
	}
	return children
}

// Sums adds up the weights of each symbol's rules.
func (g *Grammar) Sums() []float64 {
	sums := make([]float64, len(g.Symbols))
	for _, rule := range g.Rules {
		sums[rule.Parent] += rule.Weight
	}
	return sums
}

// Normalize turns counts into probabilities by relative frequency. A category
// whose rules all weigh nothing stays so.
func (g *Grammar) Normalize() *Grammar {
	return g.WithRules(slices.Clone(g.Rules)).normalizeInPlace()
}

func (g *Grammar) normalizeInPlace() *Grammar {
	sums := g.Sums()
	for i, rule := range g.Rules {
		if rule.Weight > 0 {
			g.Rules[i].Weight /= sums[rule.Parent]
		}
	}
	return g
}

// fault is a problem with a line of the grammar's file.
func (g *Grammar) fault(line int, cure, problem string, values ...any) *corpus.Error {
	file := g.File
	if file == "" {
		file = "the grammar"
	}
	return &corpus.Error{File: file, Line: line, Problem: fmt.Sprintf(problem, values...), Cure: cure}
}

// rulesByParent lists the rules of each symbol.
func (g *Grammar) rulesByParent() lists.Groups[int32] {
	return lists.Gather(len(g.Symbols), func(add func(key, member int32)) {
		for i, rule := range g.Rules {
			add(rule.Parent, int32(i))
		}
	})
}

// rulesByChild lists the rules that use each symbol, once for each use.
func (g *Grammar) rulesByChild() lists.Groups[int32] {
	return lists.Gather(len(g.Symbols), func(add func(key, member int32)) {
		for i, rule := range g.Rules {
			for _, child := range rule.Children {
				add(child, int32(i))
			}
		}
	})
}
