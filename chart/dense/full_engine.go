package dense

import "github.com/espalier-nlp/espalier/internal/simd"

// FullEngine is a FullGrammar laid out for charts, which may share it. It does
// not follow later changes to the grammar.
//
// Most rules have a preterminal child, and that child covers one word. So each
// word is multiplied into those rules once, which leaves a small matrix from
// its sibling to its parent, and only the rules with two phrases as children
// are applied span by span.
type FullEngine struct {
	Size
	phraseColumns, tagColumns int // Phrases and Preterminals, in whole vectors

	root      []float32
	emissions simd.Matrix // Symbols × tagColumns

	// Each row of upward is a preterminal's matrix of siblings × parents, and
	// each row of downward its transpose. See sibling for their order.
	upward, downward simd.Matrix
	byTag            simd.Matrix // upward, transposed

	// fromPairs is (left, right) × parent. toPairs is parent × (left, right)
	// and then parent × (right, left).
	fromPairs, toPairs simd.Matrix
}

// EM drives unused rules towards zero. Below this they count as zero, which
// keeps denormal numbers out of the products.
const leastProbability = 0x1p-50

func single(probability float64) float32 {
	if probability < leastProbability {
		return 0
	}
	return float32(probability)
}

// A sibling is what stands next to a word under one parent.
type sibling struct {
	first, count int // its states among the rows of a word's upward matrix
	column       int // where they begin in a word's downward matrix
}

func (e *FullEngine) phraseAfter() sibling  { return sibling{0, e.Phrases, 0} }
func (e *FullEngine) phraseBefore() sibling { return sibling{e.Phrases, e.Phrases, e.phraseColumns} }
func (e *FullEngine) wordAfter() sibling {
	return sibling{2 * e.Phrases, e.Preterminals, 2 * e.phraseColumns}
}

func (e *FullEngine) siblingRows() int    { return 2*e.Phrases + e.Preterminals }
func (e *FullEngine) siblingColumns() int { return 2*e.phraseColumns + e.tagColumns }

// byWord says where the rules with these children, not both phrases, are kept.
func (e *FullEngine) byWord(left, right int) (preterminal int, other sibling, state int) {
	switch m := e.Phrases; {
	case left < m:
		return right - m, e.phraseBefore(), left
	case right < m:
		return left - m, e.phraseAfter(), right
	default:
		return left - m, e.wordAfter(), right - m
	}
}

// NewFullEngine prepares g, whose numbers are probabilities. Those below
// 2^-50 count as zero.
func NewFullEngine(g *FullGrammar) *FullEngine {
	m, columns := g.Phrases, simd.Padded(g.Phrases)
	e := &FullEngine{Size: g.Size, phraseColumns: columns, tagColumns: simd.Padded(g.Preterminals)}
	for _, probability := range g.Root {
		e.root = append(e.root, single(probability))
	}
	e.emissions = simd.NewMatrix(g.Symbols, e.tagColumns)
	for preterminal := range g.Preterminals {
		for symbol, probability := range g.Words(preterminal) {
			e.emissions.Row(symbol)[preterminal] = single(probability)
		}
	}

	e.upward = simd.NewMatrix(g.Preterminals, e.siblingRows()*columns)
	e.downward = simd.NewMatrix(g.Preterminals, m*e.siblingColumns())
	e.fromPairs, e.toPairs = simd.NewMatrix(m*columns, columns), simd.NewMatrix(m, 2*m*columns)
	for left, right := range g.childPairs() {
		preterminal, other, state := e.byWord(left, right)
		for parent := range m {
			probability := single(g.Pairs(parent)[left*g.States()+right])
			if left < m && right < m {
				e.fromPairs.Row(left*columns + right)[parent] = probability
				e.toPairs.Row(parent)[left*columns+right] = probability
				e.toPairs.Row(parent)[(m+right)*columns+left] = probability
			} else {
				e.upward.Row(preterminal)[(other.first+state)*columns+parent] = probability
				e.downward.Row(preterminal)[parent*e.siblingColumns()+other.column+state] = probability
			}
		}
	}
	e.byTag = simd.NewMatrix(e.upward.Columns, e.tagColumns)
	simd.Transpose(e.byTag.SliceColumns(0, g.Preterminals), e.upward)
	return e
}
