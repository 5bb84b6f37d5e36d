package grammar

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
)

// flaws lists, in order of first mention, the categories with each flaw.
type flaws struct {
	undefined    []int32 // used, but without rules
	unproductive []int32 // with rules, none of which ends
	unreachable  []int32
	unnormalized []int32 // with weights, as written, that do not sum to one
	sums         []float64
	lines        []int // of each symbol's first rule, or else of its first use
}

func (g *Grammar) flaws(slack float64) flaws {
	f := flaws{lines: make([]int, len(g.Symbols))}
	defined, used := make([]bool, len(g.Symbols)), make([]bool, len(g.Symbols))
	used[g.Start] = true
	for _, rule := range slices.Backward(g.Rules) {
		defined[rule.Parent], f.lines[rule.Parent] = true, rule.Line
		for _, child := range rule.Children {
			if used[child] = true; !defined[child] {
				f.lines[child] = rule.Line
			}
		}
	}
	if g.source != nil {
		f.sums = g.source.sums
	} else {
		f.sums = g.Sums()
	}
	productive, reached := g.Productive(), g.reachable(func(int32) bool { return true })
	for i, symbol := range g.Symbols {
		if !defined[i] {
			if used[i] && !symbol.Terminal {
				f.undefined = append(f.undefined, int32(i))
			}
			continue
		}
		if !productive[i] {
			f.unproductive = append(f.unproductive, int32(i))
		}
		if !reached[i] {
			f.unreachable = append(f.unreachable, int32(i))
		}
		if math.Abs(f.sums[i]-1) > slack {
			f.unnormalized = append(f.unnormalized, int32(i))
		}
	}
	return f
}

// Warnings lists what is likely to be a mistake, though the grammar works as it
// stands. Each kind of mistake gets a few warnings at most.
func (g *Grammar) Warnings() []*corpus.Error {
	const mostOfAKind = 3
	var warnings []*corpus.Error
	f := g.flaws(roundingSlack)
	warn := func(symbols []int32, word func(symbol int32) (problem, cure string)) {
		for i, symbol := range symbols[:min(len(symbols), mostOfAKind)] {
			problem, cure := word(symbol)
			if more := len(symbols) - mostOfAKind; i == mostOfAKind-1 && more > 0 {
				problem += fmt.Sprintf(" (and so for %d more)", more)
			}
			warnings = append(warnings, g.fault(f.lines[symbol], cure, "%s", problem))
		}
	}
	if g.source != nil {
		warnings = slices.Clone(g.source.warnings)
	}
	warn(f.undefined, func(symbol int32) (string, string) {
		return g.quote(symbol) + " has no rules", g.cureForUndefined(symbol)
	})
	warn(f.unproductive, func(symbol int32) (string, string) {
		return g.quote(symbol) + " derives nothing", "give it a rule, of weight above 0, that can end in words"
	})
	warn(f.unreachable, func(symbol int32) (string, string) {
		cure := "use it in a rule, or begin there with %start " + nltkCategory(g.Symbols[symbol].Name)
		if g.source != nil && g.source.syntax == InsideOutside {
			cure = "use it in a rule, or put its rules first to begin there"
		}
		return g.quote(symbol) + " is unreachable from the start symbol " + g.quote(g.Start), cure
	})
	if g.source == nil || g.source.syntax == NLTK {
		warn(f.unnormalized, func(symbol int32) (string, string) {
			treatment := "are used as written"
			if g.source != nil && f.sums[symbol] > 1 {
				treatment = "were scaled down"
			}
			return fmt.Sprintf("the probabilities of %s sum to %.6g, and %s", g.quote(symbol), f.sums[symbol], treatment), "make them sum to 1"
		})
	}
	return warnings
}

// cureForUndefined looks for the category that was meant.
func (g *Grammar) cureForUndefined(symbol int32) string {
	name := g.Symbols[symbol].Name
	for _, rule := range g.Rules {
		if strings.EqualFold(g.Symbols[rule.Parent].Name, name) {
			return "did you mean " + g.quote(rule.Parent) + "?"
		}
	}
	return "give it some, or put it in quotes if it is a word"
}
