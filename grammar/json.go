package grammar

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"slices"
)

// document is a grammar in columns, which a million rules make far smaller and
// quicker than objects. Decimals are as long as exact weights need.
type document struct {
	Start        int32     `json:"start"`
	Names        []string  `json:"names"`     // of each symbol
	Terminals    []bool    `json:"terminals"` // of each symbol
	Parents      []int32   `json:"parents"`   // of each rule
	Lengths      []int     `json:"lengths"`   // of each rule
	Children     []int32   `json:"children"`  // of all rules, end to end
	Weights      []float64 `json:"weights"`
	Pseudocounts []float64 `json:"pseudocounts,omitempty"`
}

// MarshalJSON writes the symbols, the rules and their exact weights, but not
// the places that they were read from.
func (g *Grammar) MarshalJSON() ([]byte, error) {
	rules := len(g.Rules)
	d := document{
		Start: g.Start, Parents: make([]int32, 0, rules), Lengths: make([]int, 0, rules),
		Children: make([]int32, 0, g.size()), Weights: make([]float64, 0, rules),
	}
	for _, symbol := range g.Symbols {
		d.Names, d.Terminals = append(d.Names, symbol.Name), append(d.Terminals, symbol.Terminal)
	}
	hasPseudocounts := slices.ContainsFunc(g.Rules, func(rule Rule) bool { return rule.Pseudocount != 0 })
	for _, rule := range g.Rules {
		d.Parents, d.Weights = append(d.Parents, rule.Parent), append(d.Weights, rule.Weight)
		d.Lengths, d.Children = append(d.Lengths, len(rule.Children)), append(d.Children, rule.Children...)
		if hasPseudocounts {
			d.Pseudocounts = append(d.Pseudocounts, rule.Pseudocount)
		}
	}
	return json.Marshal(d)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (g *Grammar) UnmarshalJSON(text []byte) error {
	var d document
	if err := json.Unmarshal(text, &d); err != nil {
		return err
	}
	rules := len(d.Parents)
	if len(d.Terminals) != len(d.Names) || len(d.Lengths) != rules || len(d.Weights) != rules || len(d.Pseudocounts) != 0 && len(d.Pseudocounts) != rules {
		return errInconsistent
	}
	*g = Grammar{Start: d.Start, Symbols: make([]Symbol, len(d.Names)), Rules: make([]Rule, rules)}
	for i, name := range d.Names {
		g.Symbols[i] = Symbol{Name: name, Terminal: d.Terminals[i]}
	}
	for i, length := range d.Lengths {
		if length < 0 || length > len(d.Children) {
			return errInconsistent
		}
		g.Rules[i] = Rule{Parent: d.Parents[i], Children: d.Children[:length:length], Weight: d.Weights[i]}
		if d.Children = d.Children[length:]; len(d.Pseudocounts) > 0 {
			g.Rules[i].Pseudocount = d.Pseudocounts[i]
		}
	}
	return g.Check()
}

// writeJSON writes an object for each rule, which is easier for other programs
// to read than a document's columns.
func (g *Grammar) writeJSON(output io.Writer) error {
	type symbol struct {
		Category *string `json:"category,omitzero"`
		Word     *string `json:"word,omitzero"`
	}
	type rule struct {
		Parent      string   `json:"parent"`
		Children    []symbol `json:"children"`
		Probability float64  `json:"probability"`
	}
	rules := make([]rule, len(g.Rules))
	for i, own := range g.Rules {
		rules[i] = rule{Parent: g.Symbols[own.Parent].Name, Children: make([]symbol, len(own.Children)), Probability: own.Weight}
		for k, child := range own.Children {
			if name := &g.Symbols[child].Name; g.Symbols[child].Terminal {
				rules[i].Children[k].Word = name
			} else {
				rules[i].Children[k].Category = name
			}
		}
	}
	return json.MarshalEncode(jsontext.NewEncoder(output), struct {
		Start string `json:"start"`
		Rules []rule `json:"rules"`
	}{g.Symbols[g.Start].Name, rules})
}
