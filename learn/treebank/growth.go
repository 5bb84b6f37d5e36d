package treebank

import (
	"math"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// The kinds of thing whose growth is followed.
const (
	rules = iota
	categories
	words
	taggedWords
	kinds
)

// occurrences calls note for everything in a tree, with a key for its type.
func occurrences(node *tree.Node, note func(kind int, key string)) {
	note(categories, node.Label)
	if node.IsWord() {
		note(words, node.Word)
		note(taggedWords, node.Label+"\x00"+node.Word)
		return
	}
	labels := []string{node.Label}
	for _, child := range node.Children {
		labels = append(labels, child.Label)
		occurrences(child, note)
	}
	note(rules, strings.Join(labels, "\x00"))
}

// tally counts the types of one kind in the trees so far.
type tally struct {
	counts       map[string]int
	tokens, once int
}

func (t *tally) add(key string) {
	t.tokens++
	t.counts[key]++
	switch t.counts[key] {
	case 1:
		t.once++
	case 2:
		t.once--
	}
}

// Growth follows a treebank's types as its trees are read, at 10, 30, 100, 300
// trees and so on. Given no held-out trees, it takes the last tenth for them,
// until it comes to read those too.
func Growth(trees, heldOut []*tree.Node) (curve []model.Growth) {
	lastTested := len(trees)
	if len(heldOut) == 0 {
		lastTested -= len(trees) / 10
		heldOut = trees[lastTested:]
	}
	stops := []int{lastTested, len(trees)}
	for power := 10; power < lastTested; power *= 10 {
		stops = append(stops, power, min(3*power, lastTested))
	}

	var tallies [kinds]tally
	for kind := range tallies {
		tallies[kind].counts = map[string]int{}
	}
	for i, root := range trees {
		occurrences(root, func(kind int, key string) { tallies[kind].add(key) })
		if read := i + 1; slices.Contains(stops, read) {
			if read > lastTested {
				heldOut = nil
			}
			curve = append(curve, measure(read, &tallies, heldOut))
		}
	}
	return curve
}

func measure(read int, tallies *[kinds]tally, heldOut []*tree.Node) model.Growth {
	var met, missed [kinds]int
	treesMissed := 0
	for _, root := range heldOut {
		before := missed[rules]
		occurrences(root, func(kind int, key string) {
			if met[kind]++; tallies[kind].counts[key] == 0 {
				missed[kind]++
			}
		})
		if missed[rules] > before {
			treesMissed++
		}
	}
	share := func(part, whole int) *float64 {
		if whole == 0 {
			return nil
		}
		return new(float64(part) / float64(whole))
	}
	coverage := func(kind int) model.Coverage {
		t := tallies[kind]
		return model.Coverage{Types: len(t.counts), Expected: float64(t.once) / math.Max(float64(t.tokens), 1), Missed: share(missed[kind], met[kind])}
	}
	return model.Growth{
		Trees: read, Tokens: tallies[words].tokens, TreesMissed: share(treesMissed, len(heldOut)),
		Rules: coverage(rules), Categories: coverage(categories), Words: coverage(words), TaggedWords: coverage(taggedWords),
	}
}
