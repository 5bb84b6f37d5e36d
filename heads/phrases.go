package heads

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/tree"
)

// Phrases turns dependencies into a flat phrase tree, labelled tree.Placeholder
// throughout. Tags may be nil.
//
// A word's phrase is the longest unbroken run of words around it that descend
// from it, if that is more than the word itself. Without crossing arcs this is
// all that it dominates; with them, the parts that are cut off from it fall to
// the nearest ancestor that reaches them. Several roots share one top phrase.
// A cycle, or a head outside the sentence, is an error. No words give nil.
func Phrases(words, tags []string, dependencies *tree.Dependencies) (*tree.Node, error) {
	heads := dependencies.Heads
	if len(heads) != len(words) {
		return nil, fmt.Errorf("%d words have %d heads", len(words), len(heads))
	}
	for i, head := range heads {
		if head < 0 || head > len(heads) {
			return nil, fmt.Errorf("word %d has head %d, outside the sentence", i+1, head)
		}
	}
	if cycle := dependencies.Cycle(); cycle != nil {
		return nil, fmt.Errorf("word %d is its own ancestor", cycle[0])
	}
	if len(words) == 0 {
		return nil, nil
	}
	whole := tree.Span{End: len(words)}
	brackets := []tree.Bracket{{Label: tree.Placeholder, Span: whole}}
	for _, run := range runs(heads) {
		if run.Len() > 1 && run != whole {
			brackets = append(brackets, tree.Bracket{Label: tree.Placeholder, Span: run})
		}
	}
	slices.SortFunc(brackets, func(a, b tree.Bracket) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return tree.Build(words, tags, brackets), nil
}

// runs finds each word's run in linear time, by leaping over those of its
// descendants. The runs of any two words are nested or apart.
func runs(heads []int) []tree.Span {
	order := bottomUp(heads)
	// In preorder, a word's descendants are the size-1 places after its own.
	size, place, free := make([]int, len(heads)+1), make([]int, len(heads)+1), make([]int, len(heads)+1)
	for _, word := range order {
		size[word]++
		size[heads[word-1]] += size[word]
	}
	for _, word := range slices.Backward(order) {
		head := heads[word-1]
		place[word], free[word] = free[head], free[head]+1
		free[head] += size[word]
	}
	spans := make([]tree.Span, len(heads))
	for _, word := range order {
		descends := func(position int) bool {
			return position >= 0 && position < len(heads) &&
				place[word] < place[position+1] && place[position+1] < place[word]+size[word]
		}
		run := tree.Span{Start: word - 1, End: word}
		for descends(run.Start - 1) {
			run.Start = spans[run.Start-1].Start
		}
		for descends(run.End) {
			run.End = spans[run.End].End
		}
		spans[word-1] = run
	}
	return spans
}

// bottomUp lists the words, from 1, each after all of its dependents.
func bottomUp(heads []int) []int {
	waiting := make([]int, len(heads)+1)
	for _, head := range heads {
		waiting[head]++
	}
	order := make([]int, 0, len(heads))
	for word := 1; word <= len(heads); word++ {
		if waiting[word] == 0 {
			order = append(order, word)
		}
	}
	for i := 0; i < len(order); i++ {
		head := heads[order[i]-1]
		if waiting[head]--; waiting[head] == 0 && head != 0 {
			order = append(order, head)
		}
	}
	return order
}
