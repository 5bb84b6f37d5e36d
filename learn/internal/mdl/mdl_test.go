package mdl

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBitsOfAList(t *testing.T) {
	// Two words, Start and an end mark make 2 bits a symbol. The two rules have five
	// symbols, and each of four sentences takes a bit to choose its rule.
	if bits := New([][]int32{{0, 1}, {0, 1}, {1}, {1}}, 2).Bits(); bits != 5*2+4 {
		t.Errorf("got %v", bits)
	}
}

// language lists the sentences of up to four words, a byte for each word.
func language(g *Grammar) map[string]bool {
	const longest = 4
	yields := make([]map[string]bool, g.Symbols())
	for symbol := range yields {
		if yields[symbol] = map[string]bool{}; int32(symbol) < g.Start {
			yields[symbol][fmt.Sprint(symbol)] = true
		}
	}
	for grown := true; grown; {
		grown = false
		for rule := range g.Rules() {
			starts := map[string]bool{"": true}
			for _, child := range rule.Children {
				longer := map[string]bool{}
				for start := range starts {
					for rest := range yields[child] {
						if len(start)+len(rest) <= longest {
							longer[start+rest] = true
						}
					}
				}
				starts = longer
			}
			before := len(yields[rule.Parent])
			maps.Copy(yields[rule.Parent], starts)
			grown = grown || len(yields[rule.Parent]) > before
		}
	}
	return yields[g.Start]
}

// balances gives each symbol's uses on right sides, less those as a parent. In a
// derivation of a text they are its word counts, and for Start, less its sentences.
func balances(g *Grammar) map[int32]int {
	balances := map[int32]int{}
	for rule := range g.Rules() {
		balances[rule.Parent] -= rule.Count
		for _, child := range rule.Children {
			balances[child] += rule.Count
		}
	}
	maps.DeleteFunc(balances, func(_ int32, balance int) bool { return balance == 0 })
	return balances
}

func TestRandomStepsKeepTheAccountsAndTheLanguage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 80 {
		sentences := make([][]int32, 8)
		for i := range sentences {
			for range 1 + random.IntN(4) {
				sentences[i] = append(sentences[i], random.Int32N(3))
			}
		}
		g := New(sentences, 3)
		counts := balances(g)
		for range 8 {
			rules, bits, before := slices.Collect(g.Rules()), g.Bits(), language(g)
			sequence := func() []int32 {
				rule := rules[random.IntN(len(rules))]
				symbols := append([]int32{rule.Parent}, rule.Children...)
				start := random.IntN(len(symbols))
				if start == 0 {
					return symbols[:1]
				}
				return symbols[start : start+1+random.IntN(len(symbols)-start)]
			}
			var saved float64
			kind := random.IntN(3)
			switch kind {
			case 0:
				saved = g.TryUnchunk(rules[random.IntN(len(rules))].Parent)
			case 1:
				saved = g.TryUnion(sequence())
			default:
				saved = g.TryUnion(sequence(), sequence(), sequence())
			}
			g.Commit()
			if recount := g.Clone().Bits(); math.Abs(bits-saved-recount) > 1e-9 || math.Abs(g.Bits()-recount) > 1e-9 {
				t.Fatalf("%v: %v less %v is not %v or %v", rules, bits, saved, g.Bits(), recount)
			}
			after := language(g)
			if kind < 2 && len(after) != len(before) || slices.ContainsFunc(slices.Collect(maps.Keys(before)), func(s string) bool { return !after[s] }) {
				t.Fatalf("step %d on %v: the language %v became %v", kind, rules, before, after)
			}
			if !maps.Equal(balances(g), counts) {
				t.Fatalf("step %d on %v: %v does not derive the text", kind, rules, slices.Collect(g.Rules()))
			}
		}
	}
}
