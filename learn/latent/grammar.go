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

// division is how each symbol is split into substates.
type division struct {
	substates []int
	shares    []simd.Block // of each substate among its symbol's uses
}

// byShare lists a symbol's substates, commonest first.
func (d *division) byShare(symbol int) []int {
	order := make([]int, d.substates[symbol])
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(d.shares[symbol][b], d.shares[symbol][a]) })
	return order
}

// grammar is one refinement of a skeleton. A rule has a block for each pair of its
// children's substates that the treebank uses, which is under a tenth of them. The
// block has the probability of the rule and the pair, for each substate of the parent.
type grammar struct {
	division
	simd.Sparse
	firsts []int32 // the first block of each rule, and the end
}

// tensor returns a rule's blocks. An unseen rule has none.
func (g *grammar) tensor(rule int32) simd.Sparse {
	if rule == unseen {
		return simd.Sparse{}
	}
	first, end := g.firsts[rule], g.firsts[rule+1]
	return simd.Sparse{Blocks: g.Blocks[first:end], Pairs: g.Pairs[first:end]}
}

// In a file each block has a place: its rule, and its left and right substates.
const placeSize = 3

func (g *grammar) store(into model.Archive) error {
	places := make([]float32, 0, placeSize*len(g.Pairs))
	for rule := range int32(len(g.firsts) - 1) {
		for _, pair := range g.tensor(rule).Pairs {
			places = append(places, float32(rule), float32(pair.X), float32(pair.Y))
		}
	}
	into.PutArray("places", places, len(g.Pairs), placeSize)
	into.PutArray("rules", simd.Flat(g.Blocks), len(g.Blocks), simd.BlockSize)
	into.PutArray("shares", simd.Flat(g.shares), len(g.shares), simd.BlockSize)
	return into.Put("sizes", sizes{g.substates, len(g.Blocks)})
}

type sizes struct {
	Substates []int `json:"substates"`
	Blocks    int   `json:"blocks"`
}

func loadGrammar(from model.Archive, s *skeleton) (*grammar, error) {
	size, err := from.Get[sizes]("sizes")
	if err != nil {
		return nil, err
	}
	substates := size.Substates
	if len(substates) != len(s.Symbols) || substates[top] != 1 || slices.Min(substates) < 1 || slices.Max(substates) > maxSubstates {
		return nil, errors.New("a grammar's substates do not fit its symbols")
	}
	places, placesErr := from.GetArray("places", size.Blocks, placeSize)
	weights, weightsErr := from.GetArray("rules", size.Blocks, simd.BlockSize)
	shares, sharesErr := from.GetArray("shares", len(substates), simd.BlockSize)
	if err := errors.Join(placesErr, weightsErr, sharesErr); err != nil {
		return nil, err
	}
	for _, values := range [][]float32{weights, shares} {
		for _, value := range values {
			if !(leastWeight <= value && value <= 2) {
				return nil, errors.New("a grammar has an impossible probability")
			}
		}
	}
	g := &grammar{substates: substates, shares: simd.Blocks(shares), Blocks: simd.Blocks(weights)}
	return g, g.place(places, s)
}

// place reads where each block belongs. Every rule has one at least.
func (g *grammar) place(places []float32, s *skeleton) error {
	misplaced := errors.New("a grammar's probabilities do not fit its rules")
	for place := range slices.Chunk(places, placeSize) {
		if place[0] == float32(len(g.firsts)) {
			g.firsts = append(g.firsts, int32(len(g.Pairs)))
		}
		rule := len(g.firsts) - 1
		if rule < 0 || rule >= len(s.Rules) || place[0] != float32(rule) {
			return misplaced
		}
		for child := 1; child < placeSize; child++ {
			if !(0 <= place[child] && place[child] < float32(g.substates[s.Rules[rule][child]])) {
				return misplaced
			}
		}
		g.Pairs = append(g.Pairs, simd.Pair{X: uint8(place[1]), Y: uint8(place[2])})
	}
	if len(g.firsts) != len(s.Rules) {
		return misplaced
	}
	g.firsts = append(g.firsts, int32(len(g.Pairs)))
	return nil
}
