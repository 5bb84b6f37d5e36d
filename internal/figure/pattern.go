package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
)

// These keep a pattern small enough to take in.
const (
	mostAlternatives = 4
	mostLeaves       = 24
)

// Pattern draws what a category of the model's grammar can stand for, or its
// start symbol for "". Categories are opened from the top down, each once, while
// there is room; the others stand in angle brackets.
func Pattern(m *espalier.Model, category string) (draw.Pattern, error) {
	if err := m.Need(espalier.Listing); err != nil {
		return draw.Pattern{}, fmt.Errorf("the method %s has no list of rules to draw a pattern from", m.Method().Name)
	}
	g := m.Learned().(model.Grammarian).Grammar()
	if translator, ok := m.Learned().(model.Translator); ok {
		g = translator.RealWords()
	}
	rules := map[int32][]grammar.Rule{}
	for _, rule := range g.Rules {
		rules[rule.Parent] = append(rules[rule.Parent], rule)
	}
	top := g.Start
	if category != "" {
		if top = symbolFor(category, g.Symbols, rules); top < 0 {
			return draw.Pattern{}, fmt.Errorf("the grammar has no category %q; 'espalier export' lists its rules", category)
		}
	}

	var root draw.Pattern
	type place struct {
		*draw.Pattern
		symbol int32
	}
	queue, leaves := []place{{&root, top}}, 1
	fill := func(sequence *draw.Pattern, children []int32) {
		sequence.Parts = make([]draw.Pattern, max(len(children), 1)) // a part without a name is ε
		for i, child := range children {
			queue = append(queue, place{&sequence.Parts[i], child})
		}
		leaves += len(sequence.Parts)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		own := rules[next.symbol]
		if next.Name = g.Symbols[next.symbol].Name; g.Symbols[next.symbol].Terminal {
			continue
		}
		if len(own) == 0 || leaves > mostLeaves {
			next.Name = "<" + next.Name + ">"
			continue
		}
		delete(rules, next.symbol)
		if leaves--; len(own) == 1 {
			fill(next.Pattern, own[0].Children)
			continue
		}
		slices.SortStableFunc(own, func(a, b grammar.Rule) int { return cmp.Compare(b.Weight, a.Weight) })
		next.Choice, next.Parts = true, make([]draw.Pattern, min(len(own), mostAlternatives+1))
		for i := range next.Parts {
			switch part, children := &next.Parts[i], own[i].Children; {
			case i == mostAlternatives && len(own) > i+1:
				part.Name = fmt.Sprintf("(%d more)", len(own)-i)
			case len(children) == 1:
				queue, leaves = append(queue, place{part, children[0]}), leaves+1
			default:
				fill(part, children)
			}
		}
	}
	return root, nil
}

// symbolFor returns -1 if there is none. A treebank's grammar splits a label by its
// parent, as in NP^S, and the part with the most rules then stands for it.
func symbolFor(label string, symbols []grammar.Symbol, rules map[int32][]grammar.Rule) int32 {
	found := int32(-1)
	for i, symbol := range symbols {
		switch {
		case symbol.Terminal:
		case symbol.Name == label:
			return int32(i)
		case strings.HasPrefix(symbol.Name, label+"^") && len(rules[int32(i)]) > len(rules[found]):
			found = int32(i)
		}
	}
	return found
}
