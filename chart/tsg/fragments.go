package tsg

import (
	"cmp"
	"slices"

	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// mostDescribed keeps a description within a few hundred megabytes.
const mostDescribed = 1_000_000

// Describe lists the fragments of a grammar that is not implicit, commonest first
// and up to a million, and says how many it has.
func (g *Grammar) Describe(words []string) (fragments []model.Fragment, total int) {
	var listed []int32
	for piece := range int32(len(g.Pieces)) {
		if g.Weights[piece] > 0 && g.Root(piece) != Start {
			listed = append(listed, piece)
		}
	}
	slices.SortFunc(listed, func(a, b int32) int { return cmp.Or(cmp.Compare(g.Counts[b], g.Counts[a]), cmp.Compare(a, b)) })
	fragments = slices.Grow(fragments, min(len(listed), mostDescribed))
	for _, piece := range listed[:min(len(listed), mostDescribed)] {
		fragment := model.Fragment{Count: g.Counts[piece], Weight: g.Weights[piece]}
		fragment.Tree = g.Symbols[g.Root(piece)].spell(g.write(piece, words, &fragment.Rules))
		fragments = append(fragments, fragment)
	}
	return fragments, len(listed)
}

// write returns a piece as a tree, and counts its rules.
func (g *Grammar) write(piece int32, words []string, rules *int) *tree.Node {
	if g.IsFree(piece) {
		*rules++
	}
	rule := g.Rules[g.Pieces[piece].Rule]
	node := g.Symbols[rule.Parent].node()
	if rule.Lexical() {
		node.Word = words[g.Pieces[piece].Children[0]]
	}
	for side, part := range g.Parts(piece) {
		if child := g.Symbols[rule.Child(side)]; part == Site {
			child.attach(child.node(), node)
		} else {
			child.attach(g.write(part, words, rules), node)
		}
	}
	return node
}

// fragments writes those of a derivation, in the order of substitution.
func (c *Chart) fragments(d *Derivation, words []string) (fragments []string) {
	symbolOf := func(d *Derivation) Symbol { return c.grammar.Symbols[c.forest.Items[d.Item.item].Symbol] }
	var sites []*Derivation
	var write func(d *Derivation) *tree.Node
	write = func(d *Derivation) *tree.Node {
		if d.Item.slot == 0 {
			sites = append(sites, d)
			return symbolOf(d).node()
		}
		if d.Tails[0] == nil {
			return &tree.Node{Label: symbolOf(d).Label, Word: words[c.forest.Items[d.Item.item].Start]}
		}
		node := symbolOf(d).node()
		for _, tail := range d.Tails {
			if tail != nil {
				symbolOf(tail).attach(write(tail), node)
			}
		}
		return node
	}
	for sites = append(sites, d); len(sites) > 0; {
		site, waiting := sites[len(sites)-1], len(sites)-1
		sites = sites[:waiting]
		if fragment := write(site.Tails[0]); c.forest.Items[site.Item.item].Symbol != Start {
			fragments = append(fragments, symbolOf(site).spell(fragment))
		}
		slices.Reverse(sites[waiting:])
	}
	return fragments
}

// node returns a site for the symbol, as fragments are written. @NP is the rest of
// the children of an NP.
func (s Symbol) node() *tree.Node {
	if s.Hidden {
		return &tree.Node{Label: "@" + s.Label}
	}
	return &tree.Node{Label: s.Label}
}

// attach puts a node with this symbol under a parent, or its children if it is hidden.
func (s Symbol) attach(node, parent *tree.Node) {
	if s.Hidden && node.Children != nil {
		parent.Children = append(parent.Children, node.Children...)
	} else {
		parent.Children = append(parent.Children, node)
	}
}

// spell writes a fragment that has this symbol at its root. Only the root shows its
// context, as those of the other nodes follow from it.
func (s Symbol) spell(fragment *tree.Node) string {
	fragment.Label += s.Context
	return fragment.String()
}
