package grammar

import "slices"

// Spelling is one way to write a word, and its share of the word's uses.
type Spelling struct {
	Word  string
	Share float64
}

// Respell returns the grammar in which the words that have spellings may be written
// in any of them. A sentence's weight is divided among the ways to write it. No spelling
// may be another word of the grammar.
//
// A rule of one word is repeated for each spelling. A word beside other children
// becomes a category, such as W_the, so that the rules do not multiply.
func (g *Grammar) Respell(spellings map[int32][]Spelling) *Grammar {
	if len(spellings) == 0 {
		return g
	}
	respelt := &Grammar{File: g.File, Symbols: slices.Clone(g.Symbols), Rules: slices.Clone(g.Rules), Start: g.Start}
	respelt.wrapWords(newNamer(g, len(g.Symbols)), func(word int32) bool { return spellings[word] != nil })
	symbols := map[string]int32{}
	for word := range spellings {
		symbols[g.Symbols[word].Name] = word
	}
	var rules []Rule
	for _, rule := range respelt.Rules {
		if len(rule.Children) != 1 || spellings[rule.Children[0]] == nil {
			rules = append(rules, rule)
			continue
		}
		for _, spelling := range spellings[rule.Children[0]] {
			symbol, found := symbols[spelling.Word]
			if !found {
				symbol, symbols[spelling.Word] = int32(len(respelt.Symbols)), int32(len(respelt.Symbols))
				respelt.Symbols = append(respelt.Symbols, Symbol{Name: spelling.Word, Terminal: true})
			}
			rules = append(rules, Rule{Parent: rule.Parent, Children: []int32{symbol}, Weight: rule.Weight * spelling.Share})
		}
	}
	return respelt.WithRules(rules)
}
