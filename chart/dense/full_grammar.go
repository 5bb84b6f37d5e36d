package dense

import (
	"iter"
	"math/rand/v2"
)

// FullGrammar is a grammar in Chomsky normal form in which each phrase state
// has a weight of its own for every pair of children (Lari and Young 1990,
// "The Estimation of Stochastic Context-Free Grammars Using the Inside-Outside
// Algorithm"). Its numbers are probabilities, or expected counts.
type FullGrammar struct {
	Size

	// Root has one entry for each state. A preterminal at the root makes a
	// sentence of one word.
	Root []float64

	Binary    []float64 // Phrases × States × States: see Pairs
	Emissions []float64 // Preterminals × Symbols: see Words

	values []float64 // all of the above
}

// NewFullGrammar returns a grammar of zeros.
func NewFullGrammar(size Size) *FullGrammar {
	states := size.States()
	rules := states + size.Phrases*states*states
	values := make([]float64, rules+size.Preterminals*size.Symbols)
	return &FullGrammar{size, values[:states], values[states:rules], values[rules:], values}
}

// RandomFullGrammar returns a start for EM, noisy enough that no two states
// stay alike.
func RandomFullGrammar(size Size, random *rand.Rand) *FullGrammar {
	g := NewFullGrammar(size)
	for i := range g.values {
		g.values[i] = random.ExpFloat64()
	}
	g.Reestimate(g)
	return g
}

// Pairs returns the rules of a phrase state, indexed by left×States + right.
func (g *FullGrammar) Pairs(parent int) []float64 {
	pairs := g.States() * g.States()
	return g.Binary[parent*pairs:][:pairs]
}

// Words returns the rules of state Phrases+preterminal, indexed by symbol.
func (g *FullGrammar) Words(preterminal int) []float64 {
	return g.Emissions[preterminal*g.Symbols:][:g.Symbols]
}

// Values returns all the numbers, for arithmetic on grammars of one size.
func (g *FullGrammar) Values() []float64 { return g.values }

// Reestimate sets g to the relative frequencies of counts, which may be g
// itself. A state that was never used keeps its rules.
func (g *FullGrammar) Reestimate(counts *FullGrammar) {
	normalize(g.Root, counts.Root)
	for parent := range g.Phrases {
		normalize(g.Pairs(parent), counts.Pairs(parent))
	}
	for preterminal := range g.Preterminals {
		normalize(g.Words(preterminal), counts.Words(preterminal))
	}
}

func normalize(probabilities, counts []float64) {
	var total float64
	for _, count := range counts {
		total += count
	}
	if total > 0 {
		for i, count := range counts {
			probabilities[i] = count / total
		}
	}
}

// childPairs yields each left and right child, in the order of Pairs.
func (s Size) childPairs() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for left := range s.States() {
			for right := range s.States() {
				if !yield(left, right) {
					return
				}
			}
		}
	}
}
