package neural

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/chart/dense"
	"github.com/espalier-nlp/espalier/internal/simd"
)

// network computes a grammar's tables from a vector for each state and symbol.
// States that are alike share what they learn, which finds far better grammars
// than free tables do. It runs once a step, not once a sentence.
type network struct {
	parameters
	grammar *dense.Grammar

	states, symbols, root parameter

	parent   *residual
	children [2]childSide // left, right

	tagInput  *linear
	tagBlocks []*residual
	tags      simd.Matrix // the preterminals' vectors, as they meet the symbols'
	emissions *softmax

	parentSlope, childSlope, tagSlope simd.Matrix
}

type childSide struct {
	vectors *residual
	choice  *softmax
}

const tagBlocks = 2

// likenessGain is the length of a symbol's first vector. Long ones make alike
// symbols share their preterminals from the first step.
const likenessGain = 10

// These floors keep every sentence possible, and the chart's products clear of
// denormal numbers.
const (
	smallestRule     = 1e-9
	smallestEmission = 1e-20
)

// newNetwork starts each symbol's vector from a random projection of its row
// in likeness. Unigram is the symbols' frequencies, a fixed part of emissions.
func newNetwork(size dense.Size, width int, unigram []float32, likeness simd.Matrix, random *rand.Rand) *network {
	const linears = 4 + 2*tagBlocks
	weights := (size.States() + size.Symbols + 1 + linears*(width+1)) * width
	n := &network{
		values: simd.Floats(weights)[:0], slopes: simd.Floats(weights)[:0], random: random,
		grammar:     dense.NewGrammar(size),
		tags:        simd.NewMatrix(size.Preterminals, width),
		parentSlope: simd.NewMatrix(size.Phrases, width),
		childSlope:  simd.NewMatrix(size.States(), width),
		tagSlope:    simd.NewMatrix(size.Preterminals, width),
	}
	n.states, n.symbols, n.root = n.addXavier(size.States(), width), n.addXavier(size.Symbols, width), n.addXavier(1, width)

	projection := simd.NewMatrix(likeness.Columns, width)
	for i := range projection.Values {
		projection.Values[i] = float32(random.NormFloat64() * likenessGain / math.Sqrt(float64(width)))
	}
	simd.AddProduct(n.symbols.value, likeness, projection)

	n.parent = newResidual(&n.parameters, size.Phrases, width, 1)
	for side := range n.children {
		n.children[side] = childSide{
			newResidual(&n.parameters, size.States(), width, 1),
			newSoftmax(sideOf(n.grammar.Children, side), slices.Repeat([]float32{1}, size.States()), smallestRule, width),
		}
	}
	n.tagInput = newLinear(&n.parameters, size.Preterminals, width)
	for range tagBlocks {
		n.tagBlocks = append(n.tagBlocks, newResidual(&n.parameters, size.Preterminals, width, 2))
	}
	n.emissions = newSoftmax(n.grammar.Emissions, unigram, smallestEmission, width)
	n.seedPreterminals(unigram, random)
	return n
}

// seedPreterminals starts each preterminal with a leaning toward one symbol and
// its like. From a flat start a few of them take all the words.
func (n *network) seedPreterminals(unigram []float32, random *rand.Rand) {
	const (
		leaning    = 0.7
		flattening = 0.7 // a power of the frequencies, so that rarer kinds of word get some too
		quieting   = 0.1 // of the layers between a preterminal and the symbols
	)
	cumulative, total := make([]float64, len(unigram)), 0.0
	for symbol, frequency := range unigram {
		total += math.Pow(float64(frequency), flattening)
		cumulative[symbol] = total
	}
	for state := n.grammar.Phrases; state < n.grammar.States(); state++ {
		symbol, _ := slices.BinarySearch(cumulative, total*random.Float64())
		simd.AddScaled(n.states.value.Row(state), n.symbols.value.Row(symbol), leaning/likenessGain)
	}
	weights := n.tagInput.weight.value.Values
	simd.Scale(weights, weights, quieting)
}

// sideOf picks the left (0) or the right (1) half of a table of children.
func sideOf(children simd.Matrix, side int) simd.Matrix {
	return children.SliceColumns(side*children.Columns/2, (side+1)*children.Columns/2)
}

// forward fills the grammar.
func (n *network) forward() {
	g, states := n.grammar, n.states.value
	for state := range g.Root {
		g.Root[state] = simd.Dot(states.Row(state), n.root.value.Values)
	}
	simd.Exp(g.Root, g.Root, -simd.Max(g.Root))
	simd.Scale(g.Root, g.Root, 1/simd.Sum(g.Root))
	simd.Rectify(g.Root, g.Root, smallestRule)

	parents := n.parent.forward(states.SliceRows(0, g.Phrases))
	for _, side := range n.children {
		side.choice.forward(side.vectors.forward(states), parents)
	}

	preterminals := states.SliceRows(g.Phrases, g.States())
	x := n.tagInput.forward(preterminals)
	for _, block := range n.tagBlocks {
		x = block.forward(x)
	}
	copy(n.tags.Values, preterminals.Values)
	simd.AddScaled(n.tags.Values, x.Values, 1)
	n.emissions.forward(n.symbols.value, n.tags)
}

// backward sets every slope from the expected count of each rule, and leaves
// counts at zero for the next step.
func (n *network) backward(counts *dense.Grammar) {
	g, stateSlope := n.grammar, n.states.slope

	simd.AddScaled(counts.Root, g.Root, -simd.Sum(counts.Root))
	rootScores := simd.Shape(counts.Root, g.States(), 1)
	simd.Product(stateSlope, rootScores, n.root.value)
	simd.TransposedProduct(n.root.slope, rootScores, n.states.value)
	clear(counts.Root)

	clear(n.parentSlope.Values)
	for i, side := range n.children {
		side.choice.backward(n.childSlope, n.parentSlope, sideOf(counts.Children, i))
		side.vectors.backward(n.childSlope)
		simd.AddScaled(stateSlope.Values, n.childSlope.Values, 1)
	}
	n.parent.backward(n.parentSlope)
	simd.AddScaled(stateSlope.SliceRows(0, g.Phrases).Values, n.parentSlope.Values, 1)

	clear(n.tagSlope.Values)
	n.emissions.backward(n.symbols.slope, n.tagSlope, counts.Emissions)
	preterminalSlope := stateSlope.SliceRows(g.Phrases, g.States())
	simd.AddScaled(preterminalSlope.Values, n.tagSlope.Values, 1)
	for _, block := range slices.Backward(n.tagBlocks) {
		block.backward(n.tagSlope)
	}
	n.tagInput.backward(preterminalSlope, n.tagSlope)
}
