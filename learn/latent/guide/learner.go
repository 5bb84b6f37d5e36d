package guide

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
)

const (
	// A batch has fewer words where an epoch would otherwise have too few batches.
	mostBatchWords, leastBatchWords, leastBatches = 300, 30, 50
	sortedTogether                                = 128 // sentences, which are then cut into batches

	warmUp                 = 0.03 // the share of training over which the rate rises
	featureRate            = 4    // relative to the rest: a feature has few updates
	weightDecay            = 0.05
	meanDecay, squareDecay = 0.9, 0.99

	// Any feature is hidden this often, and a rare one more, as if its word were new.
	leastHidden = 0.07
	taggedShare = 0.15 // of sentences, whose tags are shown
)

// A wider network takes smaller steps, and drops more of its inputs.
func (s Shape) peakRate() float64 { return 0.008 * (64 / float64(s.Width)) }
func (s Shape) dropout() float64  { return min(float64(s.Width-16)/320, 0.5) }

// learner trains one network.
type learner struct {
	backward
	examples   []*Example
	batchWords int
	random     *rand.Rand
	hiding     []float32 // the probability that each feature is hidden
	noise      []float32 // a dropout mask is a slice of this

	updates      int
	mean, square []float32

	featureGradient, featureMean, featureSquare simd.Matrix

	shown     []int32 // the features of the batch that are not hidden
	sentences []Sentence
}

// Learn trains a network in so many passes over the examples. It stops early if
// proceed, which is told the share of the work done, says so.
func Learn(shape Shape, examples []*Example, epochs int, random *rand.Rand, proceed func(done float64) bool) *Network {
	l := newLearner(shape, examples, random)
	for epoch := range epochs {
		batches := l.batches()
		doneAfter := func(taken float64) float64 { return (float64(epoch) + taken/float64(len(batches))) / float64(epochs) }
		for i, batch := range batches {
			midway := doneAfter(float64(i) + 0.5)
			l.encode(l.Network, l.hide(batch), l.thin)
			l.run(batch)
			l.update(float32(l.peakRate() * min(midway/warmUp, 1-midway)))
			if !proceed(doneAfter(float64(i + 1))) {
				return nil
			}
		}
	}
	return l.Network
}

// newLearner starts from random weights.
func newLearner(shape Shape, examples []*Example, random *rand.Rand) *learner {
	features := func() simd.Matrix { return simd.NewMatrix(shape.Features, shape.Width) }
	l := &learner{
		examples: slices.Clone(examples), random: random, hiding: make([]float32, shape.Features),
		mean: simd.Floats(shape.size()), square: simd.Floats(shape.size()),
		featureGradient: features(), featureMean: features(), featureSquare: features(),
	}
	l.Network, l.gradient = &Network{shape, features(), shape.newParameters()}, shape.newParameters()
	words := 0
	for _, example := range examples {
		words += len(example.Words)
		for _, word := range example.Words {
			for _, feature := range word {
				l.hiding[feature]++
			}
		}
	}
	l.batchWords = min(max(words/leastBatches, leastBatchWords), mostBatchWords)
	for feature, count := range l.hiding {
		l.hiding[feature] = leastHidden + (1-leastHidden)/(1+count)
	}

	scatter := func(m simd.Matrix, inputs int) {
		for i := range m.Values {
			m.Values[i] = float32(random.NormFloat64() / math.Sqrt(float64(inputs)))
		}
	}
	scatter(l.embeddings, 100) // a word sums about ten, and starts faint
	scatter(simd.Shape(l.node, 1, l.vector()), l.vector())
	for _, mapping := range append(l.feed[:], l.tags, l.edges, l.labels) {
		scatter(mapping.weights, mapping.weights.Rows)
	}
	for layer := range layers {
		for direction := range directions {
			scatter(l.recurrent[layer][direction], 2*l.Width)
		}
	}
	return l
}

// batches groups sentences of much the same length, in random order.
func (l *learner) batches() (batches [][]*Example) {
	shuffle(l.random, l.examples)
	for pool := range slices.Chunk(l.examples, sortedTogether) {
		slices.SortStableFunc(pool, func(a, b *Example) int { return cmp.Compare(len(b.Words), len(a.Words)) })
		for first, end, words := 0, 1, 0; end <= len(pool); end++ {
			if words += len(pool[end-1].Words); words >= l.batchWords || end == len(pool) {
				batches, first, words = append(batches, pool[first:end]), end, 0
			}
		}
	}
	shuffle(l.random, batches)
	return batches
}

func shuffle[T any](random *rand.Rand, items []T) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// hide returns the batch's sentences without some of their features.
func (l *learner) hide(batch []*Example) []Sentence {
	l.shown, l.sentences = l.shown[:0], l.sentences[:0]
	for _, example := range batch {
		sentence := make(Sentence, len(example.Words))
		tagged := l.random.Float64() < taggedShare
		for position, features := range example.Words {
			first := len(l.shown)
			if tagged && l.random.Float64() >= leastHidden {
				l.shown = append(l.shown, int32(l.Features-l.Tags)+example.Tags[position])
			}
			for _, feature := range features {
				if l.random.Float32() >= l.hiding[feature] {
					l.shown = append(l.shown, feature)
				}
			}
			sentence[position] = l.shown[first:]
		}
		l.sentences = append(l.sentences, sentence)
	}
	return l.sentences
}

func (l *learner) thin(input int, values []float32) {
	for len(l.noise) < 2*len(values) {
		l.noise = append(l.noise, 0)
		if l.random.Float64() >= l.dropout() {
			l.noise[len(l.noise)-1] = float32(1 / (1 - l.dropout()))
		}
	}
	l.masks[input] = l.noise[l.random.IntN(len(l.noise)-len(values)):]
	simd.Multiply(values, values, l.masks[input], 1)
}

// update is Adam, which passes over the features that the batch lacks.
func (l *learner) update(rate float32) {
	l.updates++
	unbiased := func(decay float64) float64 { return (1 - decay) / (1 - math.Pow(decay, float64(l.updates))) }
	step := simd.AdamStep{
		Gain: 1, MeanDecay: meanDecay, SquareDecay: squareDecay, Epsilon: 1e-4, Keep: 1 - rate*weightDecay,
		Rate: rate * float32(unbiased(meanDecay)/math.Sqrt(unbiased(squareDecay))),
	}
	step.Ascend(l.values, l.gradient.values, l.mean, l.square)

	l.gatherFeatures()
	step.Rate *= featureRate
	step.Keep = 1 - rate*featureRate*weightDecay
	slices.Sort(l.shown)
	for _, feature := range slices.Compact(l.shown) {
		row := int(feature)
		step.Ascend(l.embeddings.Row(row), l.featureGradient.Row(row), l.featureMean.Row(row), l.featureSquare.Row(row))
		clear(l.featureGradient.Row(row))
	}
}

// gatherFeatures passes the adjoint of each word to its features.
func (l *learner) gatherFeatures() {
	for s, sentence := range l.batch {
		for position, features := range sentence {
			for _, feature := range features {
				simd.AddScaled(l.featureGradient.Row(int(feature)), l.words.Row(l.firstRow[position]+s), 1)
			}
		}
	}
}
