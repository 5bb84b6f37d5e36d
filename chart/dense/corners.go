package dense

import (
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/simd"
)

// leftCorners says which states begin where another does, by way of any number
// of left children (Jelinek and Lafferty 1991, "Computation of the Probability
// of Initial Substring Generation by Stochastic Context-Free Grammars"). Each
// right child passed on the way weighs its chance of ever ending.
type leftCorners struct {
	ofRoot       []float32   // for each state
	ofRightChild simd.Matrix // the parent of that child × States
}

func (e *Engine) findLeftCorners() *leftCorners {
	m := e.Phrases
	corners := &leftCorners{simd.Floats(e.States()), simd.NewMatrix(m, e.States())}
	finishing := make([]float64, e.States())
	for symbol := range e.Symbols {
		for preterminal, probability := range e.Emissions.Row(symbol) {
			finishing[m+preterminal] += float64(probability)
		}
	}
	left, right := e.solveFinishing(finishing)

	var edges []grammar.Edge
	for parent := range m {
		if left[parent] == 0 {
			continue // its left children may go round for ever
		}
		for child, probability := range e.parents.Row(parent) {
			edges = append(edges, grammar.Edge{From: int32(parent), To: int32(child), Weight: float64(probability) * right[parent]})
		}
	}
	closure, err := grammar.NewClosure(e.States(), edges)
	if err != nil {
		return corners // the numbers are not probabilities, so no prefix has any
	}
	weights := make([]float64, e.States())
	spread := func(into, from []float32) {
		for state, probability := range from {
			weights[state] = float64(probability)
		}
		closure.SolveTransposed(weights)
		for state, weight := range weights {
			into[state] = single(weight)
		}
	}
	spread(corners.ofRoot, e.Root)
	for parent := range m {
		spread(corners.ofRightChild.Row(parent), e.parents.Row(m+parent))
	}
	return corners
}

// solveFinishing sets the chance that each phrase state's derivation ends, given
// that of the preterminals, and returns the chances for its left and its right
// child. It is Newton's method from zero, which rises to the least solution.
func (e *Engine) solveFinishing(finishing []float64) (left, right []float64) {
	const (
		mostSteps = 100 // even a critical grammar gains a bit with each
		tolerance = 1e-12
	)
	m := e.Phrases
	both, gains := make([]float64, 2*m), make([]float64, m)
	left, right = both[:m], both[m:]
	var slopes []grammar.Edge
	for step := 0; ; step++ {
		clear(both)
		for side := range both {
			for child, probability := range e.parents.Row(side) {
				both[side] += float64(probability) * finishing[child]
			}
		}
		settled := true
		slopes = slopes[:0]
		for parent := range m {
			gains[parent] = max(left[parent]*right[parent]-finishing[parent], 0)
			settled = settled && gains[parent] <= tolerance*finishing[parent]
			if left[parent]*right[parent] == 0 {
				continue
			}
			for child := range m {
				slope := float64(e.parents.Row(parent)[child])*right[parent] + float64(e.parents.Row(m + parent)[child])*left[parent]
				slopes = append(slopes, grammar.Edge{From: int32(parent), To: int32(child), Weight: slope})
			}
		}
		closure, err := grammar.NewClosure(m, slopes)
		if settled || err != nil || step == mostSteps+m {
			return left, right // an error means that rounding has tipped a critical grammar
		}
		closure.Solve(gains)
		for state, gain := range gains {
			finishing[state] += gain
		}
	}
}
