package readable

import (
	"cmp"
	"slices"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/tree"
)

// piece is a tree over some tokens of a sentence.
type piece struct {
	*tree.Node
	span tree.Span
}

// groupsOf returns the spans that punctuation sets apart, shortest first: words
// joined by hyphens, stretches between other marks, and pairs of brackets or quotes.
func groupsOf(tokens []string) []tree.Span {
	marks := make([]lexicon.Token, len(tokens))
	for i, token := range tokens {
		marks[i].Mark = lexicon.MarkOf(token)
	}
	var layout lexicon.Layout
	layout.Read(marks)
	groups := layout.Pairs
	for _, within := range [][]lexicon.Gap{{lexicon.Joint}, {lexicon.Joint, lexicon.Plain}} {
		first := 0
		for last, position := range layout.Words {
			if !slices.Contains(within, layout.Gaps[last+1]) {
				if last > first {
					groups = append(groups, tree.Span{Start: layout.Words[first], End: position + 1})
				}
				first = last + 1
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b tree.Span) int { return cmp.Compare(a.Len(), b.Len()) })
	return groups
}

// join makes one phrase of the pieces within each group, and returns the children
// of a phrase over them all. No piece may cross a group.
func join(nodes []*tree.Node, groups []tree.Span, headLast bool) []*tree.Node {
	pieces, end := make([]piece, len(nodes)), 0
	for i, node := range nodes {
		pieces[i] = piece{node, tree.Span{Start: end, End: end + len(node.Words())}}
		end = pieces[i].span.End
	}
	if end == 0 {
		return nil
	}
	for _, group := range groups {
		first := slices.IndexFunc(pieces, func(p piece) bool { return p.span.Start == group.Start })
		last := slices.IndexFunc(pieces, func(p piece) bool { return p.span.End == group.End })
		if 0 <= first && first < last && group.Len() < end {
			pieces = slices.Replace(pieces, first, last+1, phrase(pieces[first:last+1], headLast))
		}
	}
	return phrase(pieces, headLast).Children
}

// phrase takes the piece at the head's side for a head, and makes all the others
// its complement, in the same way. Marks stay outside the complement.
func phrase(pieces []piece, headLast bool) piece {
	var words []int // the pieces that are not marks
	for i, p := range pieces {
		if p.span.Len() > 1 || !lexicon.IsPunctuation(p.Words()[0]) {
			words = append(words, i)
		}
	}
	if len(words) > 2 {
		from, to := words[1], words[len(words)-1]+1
		if headLast {
			from, to = words[0], words[len(words)-2]+1
		}
		pieces = slices.Concat(pieces[:from], []piece{phrase(pieces[from:to], headLast)}, pieces[to:])
	}
	whole := piece{&tree.Node{Label: tree.Placeholder}, tree.Span{Start: pieces[0].span.Start, End: pieces[len(pieces)-1].span.End}}
	for _, p := range pieces {
		whole.Children = append(whole.Children, p.Node)
	}
	return whole
}
