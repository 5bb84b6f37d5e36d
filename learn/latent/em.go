package latent

import (
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// leastWeight keeps products of probabilities clear of denormal numbers.
const leastWeight = 1e-12

// estimator fits a grammar to trees whose substates are hidden.
type estimator struct {
	*skeleton
	division
	layout
	phrases, words smoothing

	weights  []simd.Block // the probability of each rule, given its parent's substate
	counts   []simd.Block // the expected uses of each rule
	gradient []simd.Block // of the log likelihood, by the weights

	// For each step of one derivation. Inside scores sum to 1, and so do their
	// products with outside scores.
	inside, outside []simd.Block
	scales          []float32
}

func newEstimator(s *skeleton, phrases, words smoothing) *estimator {
	e, substates := &estimator{skeleton: s, phrases: phrases, words: words}, make([]int, len(s.Symbols))
	for symbol := range substates {
		substates[symbol] = 1
	}
	e.layOut(substates)
	for i, count := range s.Counts {
		e.counts[i][0] = float32(count)
	}
	e.maximize()
	return e
}

func (e *estimator) layOut(substates []int) {
	e.substates, e.layout = substates, newLayout(e.skeleton, substates)
	e.weights, e.counts, e.gradient = simd.NewBlocks(e.size()), simd.NewBlocks(e.size()), simd.NewBlocks(e.size())
	e.shares = simd.NewBlocks(len(substates))
}

// children returns the scores of the substates of a step's children.
func (e *estimator) children(scores []simd.Block, s step) (left, right []float32) {
	r := &e.Rules[s.rule]
	return scores[s.left][:e.substates[r.left()]], scores[s.right][:e.substates[r.right()]]
}

// pass finds the inside and outside scores of a derivation, and adds to the gradient.
func (e *estimator) pass(d derivation) {
	if len(e.inside) < len(d) {
		e.inside, e.outside, e.scales = simd.NewBlocks(2*len(d)), simd.NewBlocks(2*len(d)), make([]float32, 2*len(d))
		e.inside[absent][0] = 1
	}
	for i := 1; i < len(d); i++ {
		left, right := e.children(e.inside, d[i])
		e.scales[i] = 1 / simd.Contract(&e.inside[i], e.tensor(e.weights, d[i].rule), left, right)
		simd.Scale(e.inside[i][:], e.inside[i][:], e.scales[i])
	}
	clear(e.outside[:len(d)])
	e.outside[len(d)-1][0] = 1 / e.inside[len(d)-1][0]
	var parent simd.Block
	for i := len(d) - 1; i > 0; i-- {
		s := d[i]
		left, right := e.children(e.inside, s)
		toLeft, toRight := e.children(e.outside, s)
		simd.Scale(parent[:], e.outside[i][:], e.scales[i])
		simd.AddOuter(e.tensor(e.gradient, s.rule), left, right, &parent)
		if s.left != absent {
			simd.ProjectOntoX(toLeft, e.tensor(e.weights, s.rule), right, &parent)
		}
		if s.right != absent {
			simd.ProjectOntoY(toRight, e.tensor(e.weights, s.rule), left, &parent)
		}
	}
}

var ones = slices.Repeat([]float32{1}, maxSubstates)

// byParent sums one rule's tensor over the substates of its children, and returns
// the sum of that.
func (e *estimator) byParent(sums *simd.Block, blocks []simd.Block, rule int32) float32 {
	r := e.Rules[rule]
	return simd.Contract(sums, e.tensor(blocks, rule), ones[:e.substates[r.left()]], ones[:e.substates[r.right()]])
}

// inertia is the uses of a rule in a part of the treebank that move its counts halfway.
const inertia = 10

// expect updates the counts from a part of the treebank. Each rule's counts move as
// far as the part's uses of it warrant, and still sum to its uses in the whole
// (after Liang and Klein 2009, "Online EM for Unsupervised Models"). On the whole
// treebank this is the E step.
func (e *estimator) expect(part []derivation) {
	uses := make([]float32, len(e.Rules))
	for _, d := range part {
		e.pass(d)
		for _, s := range d[1:] {
			uses[s.rule]++
		}
	}
	for rule, seen := range uses {
		if seen == 0 {
			continue
		}
		all, counts, gradient := float32(e.Counts[rule]), simd.Flat(e.tensor(e.counts, int32(rule))), simd.Flat(e.tensor(e.gradient, int32(rule)))
		move := max(seen/all, seen/(seen+inertia))
		simd.Scale(counts, counts, 1-move)
		simd.AddMultiplied(counts, gradient, simd.Flat(e.tensor(e.weights, int32(rule))), move*all/seen)
		clear(gradient)
	}
}

// smoothing is how far a rule's probability moves to its mean over the parent's
// substates: by a share, and as if by so many more uses.
type smoothing struct{ share, uses float32 }

// maximize sets the weights from the counts.
func (e *estimator) maximize() {
	totals := make([]simd.Block, len(e.Symbols))
	var sums simd.Block
	for i, r := range e.Rules {
		e.byParent(&sums, e.counts, int32(i))
		simd.AddScaled(totals[r.parent()][:], sums[:], 1)
	}
	for symbol := range totals {
		total := totals[symbol][:e.substates[symbol]]
		simd.Rectify(total, total, 1e-6)
		shares := e.shares[symbol][:]
		simd.Scale(shares, totals[symbol][:], 1/simd.Sum(total))
		simd.Rectify(shares, shares, leastWeight)
	}

	// One product both normalises a tensor and smooths it.
	mixing := simd.NewMatrix(maxSubstates, maxSubstates)
	for i, r := range e.Rules {
		by, substates := e.phrases, e.substates[r.parent()]
		if r.lexical() {
			by = e.words
		}
		moved := by.share + (1-by.share)*by.uses/(by.uses+float32(e.Counts[i]))
		var mean simd.Block
		for substate := range substates {
			mean[substate] = moved / float32(e.uses[r.parent()])
		}
		for substate, total := range totals[r.parent()][:substates] {
			row := (*simd.Block)(mixing.Row(substate))
			*row = mean
			row[substate] += (1 - moved) / total
		}
		counts, weights := rowsOf(e.tensor(e.counts, int32(i))), rowsOf(e.tensor(e.weights, int32(i)))
		simd.Product(weights, counts.SliceColumns(0, substates), mixing.SliceRows(0, substates))
		simd.Rectify(weights.Values, weights.Values, leastWeight)
	}
}

func rowsOf(tensor []simd.Block) simd.Matrix {
	return simd.Shape(simd.Flat(tensor), len(tensor), simd.BlockSize)
}

// leastPairUses is what a pair of substates needs to stay in a finished grammar.
const leastPairUses = 0.02

// finish returns the grammar without the blocks that the treebank hardly uses. Each
// rule keeps its commonest.
func (e *estimator) finish() *grammar {
	g := &grammar{division: e.division, firsts: []int32{0}}
	var uses []float32
	for i, r := range e.Rules {
		tensor, width := e.tensor(e.weights, int32(i)), e.substates[r.right()]
		uses = uses[:0]
		for at := range tensor {
			uses = append(uses, simd.Dot(tensor[at][:], e.shares[r.parent()][:])*float32(e.uses[r.parent()]))
		}
		least := min(leastPairUses, slices.Max(uses))
		for at := range tensor {
			if uses[at] >= least {
				g.Blocks, g.Pairs = append(g.Blocks, tensor[at]), append(g.Pairs, simd.Pair{X: uint8(at / width), Y: uint8(at % width)})
			}
		}
		g.firsts = append(g.firsts, int32(len(g.Pairs)))
	}
	return g
}
