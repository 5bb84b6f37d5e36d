package dop

import (
	"context"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/model"
)

// Double-DOP keeps each fragment that is the largest shared by some pair of nodes.
// No pairs are compared here. A fragment grows in preorder, with the set of all its
// matches: at each open child, the set either splits by the rule found there, or
// stays whole and leaves a site. The fragment is on the way to a largest one exactly
// if two of its matches differ at every site so far, in their parents' rules, and in
// their trees. So the search has no dead ends, its time goes with the occurrences of
// what it finds, and the size of the final set is the fragment's count.

// node is one of the treebank's, all of which are laid out in preorder.
type node struct {
	top int32 // as bank.top gives it
	end int32 // the first node past its subtree
}

// match is a place where the fragment so far occurs.
type match struct {
	next  int32 // the node at its first open child
	marks int32 // the last of a chain
}

// mark is something in which two matches must differ.
type mark struct{ value, previous int32 }

// origin is a node at which a fragment may start.
type origin struct{ node, tree, attachment int32 }

// recurring returns the bank's single rules and its largest shared fragments.
func (b *bank) recurring(ctx context.Context, run model.Run) (*tsg.Grammar, error) {
	rules, err := b.list(ctx, limits{depth: 1})
	if err != nil {
		return nil, err
	}
	nodes, origins := b.layOut()
	origins = slices.DeleteFunc(origins, func(of []origin) bool { return len(of) < 2 })
	pairs := 0
	for _, of := range origins {
		pairs += len(of) * len(of)
	}
	all, done, stage := &rules.fragments, 0, run.Begin("finding fragments", pairs)
	single := len(all.Pieces)
	err = fit.InOrder(ctx, run, len(origins),
		func() *miner { return &miner{bank: b, nodes: nodes, sizes: make([]int32, b.tops())} },
		func(rule int, m *miner) { m.mine(origins[rule]) },
		func(m *miner) {
			for found := m.found; len(found) > 0; {
				count := found[0]
				found = found[1:]
				if piece := b.intern(all, &found); int(piece) >= single {
					all.Counts[piece] = float64(count)
				}
			}
			stage.Add(len(origins[done]) * len(origins[done]))
			done++
		})
	g := b.with(all.Pieces, all.Counts)
	g.Weights = shares(g, g.Counts)
	return g, err
}

// layOut returns the nodes of all trees, and the origins that have each rule.
func (b *bank) layOut() (nodes []node, origins [][]origin) {
	origins = make([][]origin, len(b.Rules))
	var visit func(subtree, tree, attachment int32)
	visit = func(subtree, tree, attachment int32) {
		at, rule := int32(len(nodes)), b.Pieces[subtree].Rule
		if nodes = append(nodes, node{top: b.top(subtree)}); b.IsFree(subtree) && !b.Rules[rule].Lexical() {
			origins[rule] = append(origins[rule], origin{at, tree, attachment})
		}
		for side, child := range b.Parts(subtree) {
			visit(child, tree, 2*rule+int32(side))
		}
		nodes[at].end = int32(len(nodes))
	}
	for tree, root := range b.roots {
		visit(root, int32(tree), -1-int32(tree))
	}
	return nodes, origins
}

// intern adds the fragment that a list of tops and sites begins with.
func (b *bank) intern(into *tsg.Tally, preorder *[]int32) int32 {
	top := (*preorder)[0]
	*preorder = (*preorder)[1:]
	if top == tsg.Site {
		return tsg.Site
	} else if subtree := int(top) - len(b.Rules); subtree >= 0 {
		return into.Count(b.Pieces[subtree], 0)
	}
	piece := tsg.Piece{Rule: top, Children: [2]int32{tsg.Site, tsg.Site}}
	for side := range b.Rules[top].Arity() {
		piece.Children[side] = b.intern(into, preorder)
	}
	return into.Count(piece, 0)
}

// miner finds the fragments that start with one rule.
type miner struct {
	bank  *bank
	nodes []node

	path  []int32 // the fragment so far, as tops and sites
	found []int32 // each fragment's count, and then its path

	// Stacks, which grow with the path.
	matches []match
	marks   []mark
	groups  []group

	sizes []int32 // by top; zeros between uses
}

// group is the matches that have the same rule at the open child.
type group struct{ top, first, end int32 }

const noMark = -1

func (m *miner) mine(origins []origin) {
	m.found, m.matches, m.marks = m.found[:0], m.matches[:0], m.marks[:0]
	for _, o := range origins {
		m.marks = append(m.marks, mark{o.tree, noMark}, mark{o.attachment, int32(len(m.marks))})
		m.matches = append(m.matches, match{o.node, int32(len(m.marks) - 1)})
	}
	m.grow(m.matches, 1)
}

// grow finds all that the path leads to. So many of its children are still open.
func (m *miner) grow(matches []match, open int) {
	if !m.hasDifferingPair(matches) {
		return
	}
	if open == 0 {
		m.found = append(append(m.found, int32(len(matches))), m.path...)
		return
	}
	matchesBefore, marksBefore, groupsBefore, step := len(m.matches), len(m.marks), len(m.groups), len(m.path)
	groups, grouped := m.split(matches)
	for _, g := range groups {
		if g.end-g.first < 2 {
			continue
		}
		children := 0
		if int(g.top) < len(m.bank.Rules) {
			children = m.bank.Rules[g.top].Arity()
		}
		m.path = append(m.path[:step], g.top)
		m.grow(grouped[g.first:g.end], open-1+children)
	}
	if len(groups) > 1 {
		for i, old := range matches {
			site := m.nodes[old.next]
			grouped[i], m.marks = match{site.end, int32(len(m.marks))}, append(m.marks, mark{site.top, old.marks})
		}
		m.path = append(m.path[:step], tsg.Site)
		m.grow(grouped, open-1)
	}
	m.matches, m.marks, m.groups, m.path = m.matches[:matchesBefore], m.marks[:marksBefore], m.groups[:groupsBefore], m.path[:step]
}

// split sorts matches by the rule at their open child, and steps into it.
func (m *miner) split(matches []match) (groups []group, grouped []match) {
	before := len(m.groups)
	for _, old := range matches {
		top := m.nodes[old.next].top
		if m.sizes[top]++; m.sizes[top] == 1 {
			m.groups = append(m.groups, group{top: top})
		}
	}
	groups, end := m.groups[before:], int32(0)
	for i := range groups {
		g := &groups[i]
		g.first, g.end = end, end+m.sizes[g.top]
		m.sizes[g.top], end = g.first, g.end
	}
	before = len(m.matches)
	m.matches = slices.Grow(m.matches, len(matches))[:before+len(matches)]
	grouped = m.matches[before:]
	for _, old := range matches {
		place := &m.sizes[m.nodes[old.next].top]
		grouped[*place] = match{old.next + 1, old.marks}
		*place++
	}
	for _, g := range groups {
		m.sizes[g.top] = 0
	}
	return groups, grouped
}

// hasDifferingPair reports whether two matches differ in all their marks. Where none
// do, it is nearly always because all agree in one mark, which the first pass shows.
func (m *miner) hasDifferingPair(matches []match) bool {
	const later = 63 // the bit for all marks from there on
	for i, pivot := range matches {
		always := uint64(math.MaxUint64)
		for _, other := range matches[i+1:] {
			agreed := uint64(0)
			for bit, a, b := 0, pivot.marks, other.marks; a != noMark; bit, a, b = bit+1, m.marks[a].previous, m.marks[b].previous {
				if m.marks[a].value == m.marks[b].value {
					agreed |= 1 << min(bit, later)
				}
			}
			if agreed == 0 {
				return true
			}
			always &= agreed
		}
		if always&^(1<<later) != 0 {
			return false
		}
	}
	return false
}
