package latent

import (
	"cmp"
	"errors"
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/model"
)

// maxSubstates is as many as one vector instruction takes.
const maxSubstates = simd.BlockSize

// layout places a tensor for each rule in one slice. A tensor has a block for each
// pair of substates of the children, and that has a lane for each of the parent.
type layout struct {
	substates []int // of each symbol
	firsts    []int // the first block of each rule, and the end
}

func newLayout(s *skeleton, substates []int) layout {
	l := layout{substates, make([]int, len(s.Rules)+1)}
	for i, r := range s.Rules {
		l.firsts[i+1] = l.firsts[i] + substates[r.left()]*substates[r.right()]
	}
	return l
}

func (l *layout) size() int { return l.firsts[len(l.firsts)-1] }

func (l *layout) tensor(blocks []simd.Block, rule int32) []simd.Block {
	return blocks[l.firsts[rule]:l.firsts[rule+1]]
}

// grammar is one refinement of a skeleton.
type grammar struct {
	layout
	weights []simd.Block // the probability of each rule, given its parent's substate
	shares  []simd.Block // of each symbol's substates among its uses
}

// byShare lists a symbol's substates, commonest first.
func (g *grammar) byShare(symbol int) []int {
	order := make([]int, g.substates[symbol])
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(g.shares[symbol][b], g.shares[symbol][a]) })
	return order
}

func (g *grammar) store(into model.Archive) error {
	into.PutArray("rules", simd.Flat(g.weights), len(g.weights), simd.BlockSize)
	into.PutArray("shares", simd.Flat(g.shares), len(g.shares), simd.BlockSize)
	return into.Put("substates", g.substates)
}

func loadGrammar(from model.Archive, s *skeleton) (*grammar, error) {
	substates, err := from.Get[[]int]("substates")
	if err != nil {
		return nil, err
	}
	if len(substates) != len(s.Symbols) || substates[top] != 1 || slices.Min(substates) < 1 || slices.Max(substates) > maxSubstates {
		return nil, errors.New("a grammar's substates do not fit its symbols")
	}
	l := newLayout(s, substates)
	weights, weightsErr := from.GetArray("rules", l.size(), simd.BlockSize)
	shares, sharesErr := from.GetArray("shares", len(substates), simd.BlockSize)
	if err := errors.Join(weightsErr, sharesErr); err != nil {
		return nil, err
	}
	for _, values := range [][]float32{weights, shares} {
		for _, value := range values {
			if !(leastWeight <= value && value <= 2) {
				return nil, errors.New("a grammar has an impossible probability")
			}
		}
	}
	return &grammar{l, simd.Blocks(weights), simd.Blocks(shares)}, nil
}
