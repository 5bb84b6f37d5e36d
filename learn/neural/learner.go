package neural

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/chart/dense"
	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/model"
)

// recipe is the size of a member and how it is trained.
type recipe struct {
	phrases, preterminals int
	width                 int // of the vectors of states and symbols
	batch, steps          int
	rate                  float64
}

// Adam's settings, after Kim, Dyer and Rush (2019).
const (
	meanDecay    = 0.75
	squareDecay  = 0.999
	epsilon      = 1e-8
	largestSlope = 3 // the norm to which a batch's mean gradient is clipped
)

const (
	weightDecay = 0.03

	// The evidence in the prior fades from 1 to this: it picks the kind of
	// grammar early on, and then lets the grammar overrule its mistakes.
	lastStrength = 0.15
)

// learner trains one member by gradient ascent on
//
//	log Σ_tree p(tree, sentence) × prior(tree).
type learner struct {
	*material
	recipe

	network      *network
	engine       *dense.Engine
	counts       *dense.Grammar
	mean, square []float32

	// The member visits examples offset, offset+stride, … modulo their number:
	// a shuffle that needs no memory, whatever the size of the text.
	offset, stride int
	sentence       sentence
}

func newLearner(m *material, r recipe, seed uint64, member int) *learner {
	random := rand.New(rand.NewPCG(seed, uint64(member)))
	size := dense.Size{Phrases: r.phrases, Preterminals: r.preterminals, Symbols: m.lexicon.SymbolCount()}
	l := &learner{material: m, recipe: r, counts: dense.NewGrammar(size)}
	l.network = newNetwork(size, r.width, m.unigram(), m.vectors(), random)
	l.engine = dense.NewEngine(l.network.grammar)
	l.mean, l.square = simd.Floats(len(l.network.values)), simd.Floats(len(l.network.values))

	// A stride near the golden section spreads each batch over the whole text.
	examples := len(m.examples)
	l.offset, l.stride = random.IntN(examples), int(float64(examples)*(0.6+0.03*random.Float64()))
	for !coprime(l.stride, examples) {
		l.stride++
	}
	return l
}

func coprime(a, b int) bool {
	for b != 0 {
		a, b = b, a%b
	}
	return a == 1
}

// exampleAt is the turn-th example that the member sees. Those with the user's
// brackets get extra turns, or a few would be lost among thousands.
func (l *learner) exampleAt(turn int) example {
	const bracketedEvery = 8
	if len(l.bracketed) > 0 && turn%bracketedEvery == 0 {
		return l.bracketed[turn/bracketedEvery%len(l.bracketed)]
	}
	if len(l.bracketed) > 0 {
		turn -= turn/bracketedEvery + 1
	}
	return l.examples[(l.offset+turn%len(l.examples)*l.stride)%len(l.examples)]
}

// gradient sets the network's slopes for one batch, and returns its objective.
func (l *learner) gradient(step int) (objective float64) {
	l.network.forward()
	l.engine.Refresh()
	g, counts, s := l.engine.Grammar, l.counts, &l.sentence
	strength := 1 - (1-lastStrength)*float32(step)/float32(l.steps)
	for turn := step * l.batch; turn < (step+1)*l.batch; turn++ {
		example := l.exampleAt(turn)
		l.read(s, l.formsOf(example))
		s.steer(l.evidence, example, strength)
		s.forbid(l.bracketsOf(example))
		logScore := s.chart.Inside(l.engine, s.symbols, &s.prior)
		if math.IsInf(logScore, 0) {
			continue
		}
		objective += logScore
		tags := s.chart.AddGradient(counts.Root, counts.Children)
		for position, symbol := range s.symbols {
			simd.AddScaled(counts.Emissions.Row(int(symbol)), tags.Row(position), 1)
		}
	}
	simd.Multiply(counts.Root, counts.Root, g.Root, 1)
	simd.Multiply(counts.Children.Values, counts.Children.Values, g.Children.Values, 1)
	l.network.backward(counts)
	return objective
}

// Step makes one update. The rate falls to zero over the second half of them.
func (l *learner) Step(step int) {
	l.gradient(step)
	slopes := l.network.slopes
	norm := math.Sqrt(float64(simd.Dot(slopes, slopes)))
	rate := l.rate * min(1, 2*float64(l.steps-step)/float64(l.steps))
	meanScale := (1 - meanDecay) / (1 - math.Pow(meanDecay, float64(step+1)))
	rootSquareScale := math.Sqrt((1 - squareDecay) / (1 - math.Pow(squareDecay, float64(step+1))))
	simd.AdamStep{
		Gain:      float32(1 / max(float64(l.batch), norm/largestSlope)),
		MeanDecay: meanDecay, SquareDecay: squareDecay,
		Rate: float32(rate * meanScale / rootSquareScale), Epsilon: float32(epsilon / rootSquareScale),
		Keep: float32(1 - rate*weightDecay),
	}.Ascend(l.network.values, slopes, l.mean, l.square)
}

// Model returns the grammar as it stands.
func (l *learner) Model() *member {
	l.network.forward()
	m := &member{lexicon: l.lexicon, engine: dense.NewEngine(l.network.grammar.Clone())}
	m.survey = l.surveyBy(m, &l.sentence)
	return m
}

// Save stores the weights and Adam's moments.
func (l *learner) Save(into model.Archive) {
	into.PutArray("adam", slices.Concat(l.network.values, l.mean, l.square), 3, len(l.mean))
}

// Restore reads what Save stored.
func (l *learner) Restore(from model.Archive) error {
	saved, err := from.GetArray("adam", 3, len(l.mean))
	if err != nil {
		return err
	}
	for _, part := range [][]float32{l.network.values, l.mean, l.square} {
		saved = saved[copy(part, saved):]
	}
	return nil
}
