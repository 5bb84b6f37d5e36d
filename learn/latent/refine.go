package latent

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
)

const (
	cycles                 = 5
	splitSteps, mergeSteps = 20, 6 // of EM in a cycle, each on a part of the treebank
	finalSteps             = 3     // on all of it
	allSteps               = cycles*(splitSteps+mergeSteps) + finalSteps

	// A part has about this many words, or more where there would be too many parts.
	partWords, mostParts = 27_000, 6

	// noise is the most by which a split changes a count. Twins that start this far
	// apart need fewer steps.
	noise = 0.3
)

var (
	phraseSmoothing = smoothing{share: 0.01, uses: 0.5}
	wordSmoothing   = smoothing{share: 0.02, uses: 0.5}
)

// refine learns a grammar by cycles of splitting substates, EM, and merging the half
// that gained least (Petrov, Barrett, Thibaux and Klein 2006, "Learning Accurate,
// Compact, and Interpretable Tree Annotation"). It stops early if proceed, which is
// told the share of the work done, says so.
func refine(m *material, random *rand.Rand, proceed func(done float64) bool) *grammar {
	e, trees := newEstimator(&m.skeleton, phraseSmoothing, wordSmoothing), slices.Clone(m.derivations)
	taken := 0
	run := func(steps, parts int) bool {
		for step := range steps {
			part := step % parts
			if part == 0 {
				random.Shuffle(len(trees), func(i, j int) { trees[i], trees[j] = trees[j], trees[i] })
			}
			e.expect(trees[part*len(trees)/parts : (part+1)*len(trees)/parts])
			e.maximize()
			if taken++; !proceed(float64(taken) / allSteps) {
				return false
			}
		}
		return true
	}
	parts := min(max(m.words/partWords, 1), mostParts)
	for range cycles {
		twins := e.split(random, noise)
		if !run(splitSteps, parts) {
			return nil
		}
		e.weigh(twins, trees)
		slices.SortStableFunc(twins, func(a, b twin) int { return cmp.Compare(a.gain, b.gain) })
		e.merge(twins[:len(twins)/2])
		if !run(mergeSteps, parts) {
			return nil
		}
	}
	run(finalSteps, 1)
	return e.finish()
}

// twin is a substate that has just been split in two.
type twin struct {
	symbol, older, younger int
	gain                   float64 // what the log likelihood would lose were they one again
}

// leastUses is the fewest that a substate needs to be split.
const leastUses = 4

// split divides each substate or, where there is no room for that, the commonest.
func (e *estimator) split(random *rand.Rand, noise float32) (twins []twin) {
	heirs := e.sameSubstates()
	for symbol := firstTag; symbol < len(heirs); symbol++ {
		next := e.substates[symbol]
		for _, older := range e.byShare(symbol) {
			if next < maxSubstates && float64(e.shares[symbol][older])*e.uses[symbol] >= leastUses {
				heirs[symbol][older], twins = []int{older, next}, append(twins, twin{symbol: symbol, older: older, younger: next})
				next++
			}
		}
	}
	e.regroup(heirs)
	for i, count := range simd.Flat(e.counts) {
		if count > 0 {
			simd.Flat(e.counts)[i] *= 1 + noise*(2*random.Float32()-1)
		}
	}
	e.maximize()
	return twins
}

// weigh finds the gain of each pair of twins, which are in the order of their
// symbols, as if they were merged at one node at a time.
func (e *estimator) weigh(twins []twin, derivations []derivation) {
	bySymbol := make([][]twin, len(e.Symbols))
	for i, t := range twins {
		bySymbol[t.symbol] = twins[i-len(bySymbol[t.symbol]) : i+1]
	}
	for _, d := range derivations {
		e.pass(d)
		for i := 1; i < len(d); i++ {
			symbol := e.Rules[d[i].rule].parent()
			for k := range bySymbol[symbol] {
				t := &bySymbol[symbol][k]
				t.gain -= math.Log(t.mergedRatio(&e.inside[i], &e.outside[i], &e.shares[symbol]))
			}
		}
	}
	clear(e.gradient)
}

// mergedRatio is what merging at a node multiplies the tree's probability by, where
// the products of the node's scores sum to 1.
func (t *twin) mergedRatio(inside, outside, shares *simd.Block) float64 {
	a, b := t.older, t.younger
	merged := (shares[a]*inside[a] + shares[b]*inside[b]) / (shares[a] + shares[b]) * (outside[a] + outside[b])
	return float64(max(1-inside[a]*outside[a]-inside[b]*outside[b], 0) + merged + leastWeight)
}

func (e *estimator) merge(twins []twin) {
	heirs := e.sameSubstates()
	for _, t := range twins {
		heirs[t.symbol][t.younger] = heirs[t.symbol][t.older]
	}
	for _, symbolHeirs := range heirs {
		next := 0
		for substate, heir := range symbolHeirs {
			// A merged substate shares its slice with an older one, and so its new number.
			if heir[0] == substate {
				heir[0] = next
				next++
			}
		}
	}
	e.regroup(heirs)
	e.maximize()
}

// sameSubstates returns heirs for regroup that change nothing.
func (e *estimator) sameSubstates() [][][]int {
	heirs := make([][][]int, len(e.Symbols))
	for symbol, substates := range e.substates {
		for substate := range substates {
			heirs[symbol] = append(heirs[symbol], []int{substate})
		}
	}
	return heirs
}

// regroup shares the counts of each symbol's substates evenly among their heirs.
func (e *estimator) regroup(heirs [][][]int) {
	old, oldCounts, oldSubstates, substates := e.layout, e.counts, e.substates, make([]int, len(heirs))
	for symbol := range heirs {
		substates[symbol] = slices.Max(slices.Concat(heirs[symbol]...)) + 1
	}
	e.layOut(substates)
	for i, r := range e.Rules {
		from, to := old.tensor(oldCounts, int32(i)), e.tensor(e.counts, int32(i))
		for at := range from {
			var block simd.Block
			for substate, parents := range heirs[r.parent()] {
				for _, parent := range parents {
					block[parent] += from[at][substate] / float32(len(parents))
				}
			}
			lefts, rights := heirs[r.left()][at/oldSubstates[r.right()]], heirs[r.right()][at%oldSubstates[r.right()]]
			for _, left := range lefts {
				for _, right := range rights {
					simd.AddScaled(to[left*substates[r.right()]+right][:], block[:], 1/float32(len(lefts)*len(rights)))
				}
			}
		}
	}
}
