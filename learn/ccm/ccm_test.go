package ccm

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// binaryTree has the spans of a tree, and its probability if splits are uniform.
type binaryTree struct {
	spans   [][2]int
	bySplit float64
}

func allTrees(start, end int) (trees []binaryTree) {
	whole := [][2]int{{start, end}}
	if end == start+1 {
		return []binaryTree{{whole, 1}}
	}
	for split := start + 1; split < end; split++ {
		for _, left := range allTrees(start, split) {
			for _, right := range allTrees(split, end) {
				trees = append(trees, binaryTree{slices.Concat(whole, left.spans, right.spans), left.bySplit * right.bySplit / float64(end-start-1)})
			}
		}
	}
	return trees
}

func TestStartsAgreeWithEnumeration(t *testing.T) {
	for words := 3; words <= 7; words++ {
		trees := allTrees(0, words)
		eachInner(words, func(_, start, end int) {
			var bySplit, byTree float64
			for _, tree := range trees {
				if slices.Contains(tree.spans, [2]int{start, end}) {
					bySplit, byTree = bySplit+tree.bySplit, byTree+1/float64(len(trees))
				}
			}
			if math.Abs(splitUniform(words, start, end)-bySplit)+math.Abs(treeUniform(words, start, end)-byTree) > 1e-9 {
				t.Errorf("span (%d, %d) of %d: want %v and %v", start, end, words, bySplit, byTree)
			}
		})
	}
}

// The oracle writes out the generative story: four tables, and every span of every tree.
func TestObjectiveAgreesWithEnumeration(t *testing.T) {
	l := &learner{material: newMaterial(3, []tagging.Example{{Tags: []int32{2}}, {Tags: []int32{0, 1}}, {Tags: []int32{0, 1, 2, 0}}, {Tags: []int32{1, 2, 0, 0, 1}}})}
	counts := l.start(splitUniform)
	for range 3 {
		var want float64
		probabilities := map[bool][]float64{}
		for _, constituent := range []bool{true, false} {
			pseudocount, table := map[bool]float64{true: asConstituent, false: asDistituent}[constituent], make([]float64, l.size())
			sums := map[bool]float64{}
			for f, total := range l.totals {
				if total > 0 {
					table[f] = pseudocount + float64(map[bool]float32{true: counts[f], false: total - counts[f]}[constituent])
					sums[f < l.emptyYield()] += table[f]
				}
			}
			for f := range table {
				if table[f] /= sums[f < l.emptyYield()]; table[f] > 0 {
					want += pseudocount * math.Log(table[f])
				}
			}
			probabilities[constituent] = table
		}
		for _, e := range l.examples[1:] {
			n, sum := len(e.Tags), 0.0
			trees := allTrees(0, n)
			for _, tree := range trees {
				p := 1 / float64(len(trees))
				for start := range n + 1 {
					for end, yield := start, int32(none); end <= n && end-start < n; end++ {
						if end > start {
							yield, _ = l.yields.Find(yield, e.Tags[end-1])
						}
						table := probabilities[slices.Contains(tree.spans, [2]int{start, end})]
						p *= table[l.yield(yield)] * table[l.context(e.Tags, start, end)]
					}
				}
				sum += p
			}
			want += math.Log(sum)
		}
		next := make([]float64, len(counts))
		if pass, err := l.update(t.Context(), model.Run{}, counts, next); err != nil || math.Abs(pass.LogLikelihood-want) > 1e-4 {
			t.Errorf("got %v, %v; want %v", pass.LogLikelihood, err, want)
		}
		counts = fit.Rounded(next)
	}
}

func TestModelKeepsOnlyLongYieldsThatRecur(t *testing.T) {
	text := new(lexicon.Text)
	for _, line := range []string{"a b c d e f g h i j k l", "a b c d e f g h i j k m"} {
		text.Add(strings.Fields(line), nil)
	}
	learned, err := Induce(t.Context(), text, model.Options{Iterations: 1}, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	var long []string
	for m, number := learned.(*Model), int32(0); int(number) < m.yields.Len(); number++ {
		if yield := m.spell(number); len(strings.Fields(yield)) > tagging.ShortSentence {
			long = append(long, yield)
		}
	}
	if got, want := fmt.Sprint(long), "[a b c d e f g h i j k]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
