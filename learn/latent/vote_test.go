package latent

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// listed is one tree of a forest: its edges, and its probability for each substate
// of its item.
type listed struct {
	edges  []int32
	inside []float64
}

func (v *vote) list(g *grammar, at int32) (trees []listed) {
	if at == absent {
		return []listed{{inside: []float64{1}}}
	}
	it := v.items[at]
	for i := it.first; i < it.end; i++ {
		e := v.edges[i]
		tensor := g.tensor(e.rule)
		weight := func(x, y, parent int) float32 {
			sum := e.backoff * g.shares[v.items[e.left].symbol][x] * g.shares[v.items[e.right].symbol][y]
			if at := slices.Index(tensor.Pairs, simd.Pair{X: uint8(x), Y: uint8(y)}); at >= 0 {
				sum += tensor.Blocks[at][parent]
			}
			return sum
		}
		for _, left := range v.list(g, e.left) {
			for _, right := range v.list(g, e.right) {
				whole := listed{slices.Concat(left.edges, right.edges, []int32{i}), make([]float64, g.substates[it.symbol])}
				for parent := range whole.inside {
					for x, leftInside := range left.inside {
						for y, rightInside := range right.inside {
							whole.inside[parent] += float64(weight(x, y, parent)) * leftInside * rightInside * e.factor * v.temper(e.guided)
						}
					}
				}
				trees = append(trees, whole)
			}
		}
	}
	return trees
}

func TestPosteriorsOfEdgesMatchEnumeration(t *testing.T) {
	m, unseenEdges, ambiguous := orchardModel(t), 0, 0
	for _, sentence := range []string{"she sees the pear near the wall", "near sees the", "the the quince", "her"} {
		var v vote
		v.take(m, strings.Fields(sentence), nil)
		v.build()
		v.prepare()
		g := m.grammars[0]
		v.fillInside(g)
		v.fillOutside(g)

		want, total := make([]float64, len(v.edges)), 0.0
		for _, tree := range v.list(g, topItem) {
			total += tree.inside[0]
			for _, i := range tree.edges {
				want[i] += tree.inside[0]
			}
		}
		for i, e := range v.edges {
			posterior := want[i] / total
			if math.Abs(v.support[i]-posterior) > 1e-3 {
				t.Errorf("%s: an edge has the posterior %g, not %g", sentence, v.support[i], posterior)
			}
			if 0.01 < posterior && posterior < 0.99 {
				if ambiguous++; e.rule == unseen {
					unseenEdges++
				}
			}
		}
	}
	if unseenEdges == 0 || ambiguous == unseenEdges {
		t.Errorf("%d edges are in doubt, %d of them unseen; both kinds are needed", ambiguous, unseenEdges)
	}
}

func TestCopiesOfAGrammarChooseItsTree(t *testing.T) {
	one, three := *orchardModel(t), *orchardModel(t)
	one.grammars = one.grammars[:1]
	three.grammars = slices.Repeat(one.grammars, 3)
	for _, root := range bankOf(t, orchard(20)...).Trees {
		if got, want := three.Parse(root.Words()).Tree.String(), one.Parse(root.Words()).Tree.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
