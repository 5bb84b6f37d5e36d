package dop

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// The oracles work on the trees as written, and share nothing with the product.

// listed is a fragment at a node, with the nodes at its sites.
type listed struct {
	text                string
	depth, inner, words int // inner counts the nonterminals below the root
	sites               []*tree.Node
}

func fragmentsOf(node *tree.Node) []listed {
	if node.IsWord() {
		return []listed{{text: node.String(), depth: 1, words: 1}}
	}
	all := []listed{{text: "(" + node.Label, depth: 1}}
	for _, child := range node.Children {
		options := []listed{{text: child.Word, words: 1, inner: -1}}
		if child.Label != "" {
			options = append(fragmentsOf(child), listed{text: "(" + child.Label + " )", sites: []*tree.Node{child}})
		}
		var longer []listed
		for _, f := range all {
			for _, o := range options {
				longer = append(longer, listed{f.text + " " + o.text, max(f.depth, o.depth+1), f.inner + o.inner + 1, f.words + o.words, slices.Concat(f.sites, o.sites)})
			}
		}
		all = longer
	}
	for i := range all {
		all[i].text += ")"
	}
	return all
}

func nodesOf(trees ...*tree.Node) (nodes []*tree.Node) {
	for _, node := range trees {
		if node.Label != "" {
			nodes = append(append(nodes, node), nodesOf(node.Children...)...)
		}
	}
	return nodes
}

func weightsByDefinition(trees []*tree.Node, estimator model.Estimator) map[string]float64 {
	nodes, fragments, weights := map[string]float64{}, map[string]float64{}, map[string]float64{}
	for _, node := range nodesOf(trees...) {
		nodes[node.Label]++
		fragments[node.Label] += float64(len(fragmentsOf(node)))
	}
	for _, node := range nodesOf(trees...) {
		own, n, a := fragmentsOf(node), nodes[node.Label], fragments[node.Label]
		for _, f := range own {
			weights[f.text] += map[model.Estimator]float64{
				model.RelativeFrequency: 1 / a,
				model.Bonnema:           math.Pow(2, -float64(f.inner)) / n,
				model.EqualWeights:      1 / (float64(len(own)) * n),
				model.BodWeights:        1 / (a * n),
			}[estimator]
		}
	}
	return weights
}

// derivations sums up those of a tree.
type derivations struct {
	count, sum, best float64
	fewest           int
}

func derivationsOf(node *tree.Node, weights map[string]float64) derivations {
	all := derivations{fewest: math.MaxInt32}
	for _, f := range fragmentsOf(node) {
		if weights[f.text] == 0 {
			continue
		}
		own := derivations{1, weights[f.text], weights[f.text], 1}
		for _, site := range f.sites {
			below := derivationsOf(site, weights)
			own = derivations{own.count * below.count, own.sum * below.sum, own.best * below.best, own.fewest + below.fewest}
		}
		all = derivations{all.count + own.count, all.sum + own.sum, max(all.best, own.best), min(all.fewest, own.fewest)}
	}
	return all
}

// randomTrees have long and unary rules, and words with and without tags.
func randomTrees(random *rand.Rand, count int) (trees []*tree.Node) {
	var phrase func(label string, words int) *tree.Node
	phrase = func(label string, words int) *tree.Node {
		node := &tree.Node{Label: label}
		for left := words; left > 0; {
			size := 1 + random.IntN(min(left, max(1, words-1)))
			if left -= size; size > 1 || label == "S" && random.IntN(4) == 0 {
				node.Children = append(node.Children, phrase([]string{"P", "Q"}[random.IntN(2)], size))
			} else {
				node.Children = append(node.Children, &tree.Node{Label: []string{"A", "A", "B", ""}[random.IntN(4)], Word: []string{"a", "b"}[random.IntN(2)]})
			}
		}
		return node
	}
	for range count {
		trees = append(trees, phrase("S", 2+random.IntN(3)))
	}
	return trees
}

func TestReductionAndListedFragmentsEqualTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 6 {
		trees := randomTrees(random, 6)
		for _, estimator := range []model.Estimator{model.RelativeFrequency, model.Bonnema, model.EqualWeights, model.BodWeights} {
			weights := weightsByDefinition(trees, estimator)
			for _, depth := range []int{0, 99} {
				m := trained(t, Train, trees, model.DopOptions{Estimator: estimator, MaxDepth: depth})
				if m.grammar.Implicit != (depth == 0) {
					t.Fatalf("at depth %d, Implicit is %v", depth, m.grammar.Implicit)
				}
				got := map[string]float64{}
				for _, fragment := range m.Describe().Fragments {
					got[fragment.Tree] = fragment.Weight
				}
				if diff := cmp.Diff(weights, got, cmp.Comparer(near)); diff != "" {
					t.Fatalf("%s at depth %d of %v: %s", estimator, depth, trees, diff)
				}
				for _, known := range trees {
					checkObjectives(t, m, known.Words(), weights)
				}
			}
		}
	}
}

// checkObjectives compares each objective's tree with all that the fragments build.
func checkObjectives(t *testing.T, m *Model, words []string, weights map[string]float64) {
	t.Helper()
	best := derivations{fewest: math.MaxInt32}
	for parse := range m.Parses(words) {
		own := derivationsOf(parse.Tree, weights)
		if own.count == 0 {
			continue // it has a word under a borrowed tag
		}
		if !near(math.Exp(parse.LogProb), own.sum) {
			t.Fatalf("%v has probability %g, want %g", parse.Tree, math.Exp(parse.LogProb), own.sum)
		}
		best = derivations{1, max(best.sum, own.sum), max(best.best, own.best), min(best.fewest, own.fewest)}
	}
	if best.count == 0 {
		t.Fatalf("no tree for %v", words)
	}
	for objective, loses := range map[string]func(derivations, model.Parse) bool{
		"parse":      func(own derivations, _ model.Parse) bool { return own.sum < best.sum*0.999999 },
		"sample":     func(own derivations, _ model.Parse) bool { return own.sum < best.sum*0.999999 },
		"derivation": func(own derivations, _ model.Parse) bool { return own.best < best.best*0.999999 },
		"shortest":   func(_ derivations, parse model.Parse) bool { return len(parse.Fragments) > best.fewest },
	} {
		parse := m.Choosing(objective).Parse(words)
		if own := derivationsOf(parse.Tree, weights); own.count > 0 && loses(own, parse) {
			t.Fatalf("%s gives %v with %+v, and the best have %+v", objective, parse.Tree, own, best)
		}
	}
}

func countsOf(m *Model) map[string]float64 {
	counts := map[string]float64{}
	for _, fragment := range m.Describe().Fragments {
		counts[fragment.Tree] = fragment.Count
	}
	return counts
}

// countsWhere counts all occurrences of the single rules, and of the fragments picked.
func countsWhere(trees []*tree.Node, pick func(f listed, count float64) bool) map[string]float64 {
	all, picked := map[string]float64{}, map[string]float64{}
	for _, node := range nodesOf(trees...) {
		for _, f := range fragmentsOf(node) {
			all[f.text]++
		}
	}
	for _, node := range nodesOf(trees...) {
		for _, f := range fragmentsOf(node) {
			if f.depth == 1 || pick(f, all[f.text]) {
				picked[f.text] = all[f.text]
			}
		}
	}
	return picked
}

func TestLimitsPickTheirFragments(t *testing.T) {
	trees := randomTrees(rand.New(rand.NewPCG(2, 2)), 60)
	for options, pick := range map[model.DopOptions]func(listed, float64) bool{
		{MaxDepth: 1}:              func(listed, float64) bool { return false },
		{MaxDepth: 2}:              func(f listed, _ float64) bool { return f.depth <= 2 },
		{MaxDepth: 9, MaxWords: 1}: func(f listed, _ float64) bool { return f.words <= 1 },
		{MaxDepth: 9, MaxSites: 1}: func(f listed, _ float64) bool { return len(f.sites) <= 1 },
		{MaxDepth: 9, MinCount: 2}: func(_ listed, count float64) bool { return count >= 2 },
	} {
		if diff := cmp.Diff(countsWhere(trees, pick), countsOf(trained(t, Train, trees, options))); diff != "" {
			t.Errorf("%+v: %s", options, diff)
		}
	}
}

func ruleOf(node *tree.Node) string {
	all := fragmentsOf(node)
	return all[len(all)-1].text
}

func TestDoubleDOPEqualsComparingAllPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 8 {
		trees, largest := randomTrees(random, 40), map[string]bool{}
		inner := map[[2]*tree.Node]bool{}
		var shared func(a, b *tree.Node) string
		shared = func(a, b *tree.Node) string {
			if a.Label == "" {
				return a.Word
			} else if ruleOf(a) != ruleOf(b) {
				return "(" + a.Label + " )"
			} else if a.IsWord() {
				return a.String()
			}
			parts := []string{a.Label}
			for i, child := range a.Children {
				inner[[2]*tree.Node{child, b.Children[i]}], parts = true, append(parts, shared(child, b.Children[i]))
			}
			return "(" + strings.Join(parts, " ") + ")"
		}
		for i, one := range trees {
			for _, a := range nodesOf(one) {
				for _, b := range nodesOf(trees[:i]...) {
					if a.Label == b.Label && !inner[[2]*tree.Node{a, b}] {
						largest[shared(a, b)] = true
					}
				}
			}
		}
		want := countsWhere(trees, func(f listed, _ float64) bool { return largest[f.text] })
		if diff := cmp.Diff(want, countsOf(trained(t, TrainDouble, trees, model.DopOptions{}))); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestDopStarCountsTheShortestDerivations(t *testing.T) {
	trees, want := randomTrees(rand.New(rand.NewPCG(4, 4)), 150), map[string]float64{}
	for i, heldOut := range trees {
		atHand := map[string]bool{}
		for j, other := range trees {
			for _, node := range nodesOf(other) {
				for _, f := range fragmentsOf(node) {
					atHand[f.text] = atHand[f.text] || node.IsWord() || j%folds != i%folds
				}
			}
		}
		var derive func(open []*tree.Node, used []string)
		var shortest [][]string
		derive = func(open []*tree.Node, used []string) {
			if len(open) == 0 {
				shortest = append(shortest, slices.Clone(used))
				return
			}
			for _, f := range fragmentsOf(open[0]) {
				if atHand[f.text] {
					derive(slices.Concat(f.sites, open[1:]), append(used, f.text))
				}
			}
		}
		if derive([]*tree.Node{heldOut}, nil); shortest == nil {
			continue
		}
		fewest := len(slices.MinFunc(shortest, func(a, b []string) int { return len(a) - len(b) }))
		shortest = slices.DeleteFunc(shortest, func(used []string) bool { return len(used) > fewest })
		for _, text := range slices.Concat(shortest...) {
			want[text] += 1 / float64(len(shortest))
		}
	}
	got := countsOf(trained(t, Train, trees, model.DopOptions{Estimator: model.DopStar}))
	for text, count := range got {
		if count == 0 {
			delete(got, text)
		}
	}
	if diff := cmp.Diff(want, got, cmp.Comparer(near)); diff != "" || len(want) < 50 {
		t.Errorf("of %d fragments: %s", len(want), diff)
	}
}
