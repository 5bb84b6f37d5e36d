package latent

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// enumerate sums a derivation's probability over every assignment of substates.
func (e *estimator) enumerate(d derivation) float64 {
	substates := make([]int, len(d))
	var from func(i int) float64
	from = func(i int) (sum float64) {
		if i == len(d) {
			return 1
		}
		r := e.Rules[d[i].rule]
		block := e.tensor(e.weights, d[i].rule)[substates[d[i].left]*e.substates[r.right()]+substates[d[i].right]]
		for substates[i] = range e.substates[r.parent()] {
			sum += float64(block[substates[i]]) * from(i+1)
		}
		return sum
	}
	return from(1)
}

func (e *estimator) logLikelihood(derivations ...derivation) (sum float64) {
	for _, d := range derivations {
		e.pass(d)
		for _, scale := range e.scales[1:len(d)] {
			sum -= math.Log(float64(scale))
		}
	}
	clear(e.gradient)
	return sum
}

func unsmoothed(t *testing.T) (*material, *estimator, *rand.Rand) {
	m := newMaterial(bankOf(t, orchard(40)...))
	return m, newEstimator(&m.skeleton, smoothing{}, smoothing{}), rand.New(rand.NewPCG(1, 2))
}

func TestInsideAndOutsideMatchEnumeration(t *testing.T) {
	m, e, random := unsmoothed(t)
	e.split(random, 0.9)
	checked := 0
	for _, d := range m.derivations {
		if len(d) > 14 {
			continue
		}
		checked++
		if got, want := e.logLikelihood(d), math.Log(e.enumerate(d)); math.Abs(got-want) > 1e-4 {
			t.Errorf("the log likelihood is %g, not %g", got, want)
		}
		for i := 1; i < len(d); i++ {
			if sum := simd.Dot(e.inside[i][:], e.outside[i][:]); math.Abs(float64(sum)-1) > 1e-4 {
				t.Errorf("the posteriors of a node's substates sum to %g", sum)
			}
		}
	}
	if checked < 5 {
		t.Errorf("only %d trees were small enough", checked)
	}
}

func TestSplitWithoutNoiseChangesNothing(t *testing.T) {
	m, e, random := unsmoothed(t)
	e.split(random, 0.9)
	for range 10 {
		e.expect(m.derivations)
		e.maximize()
	}
	before, size := e.logLikelihood(m.derivations...), e.size()
	twins := e.split(random, 0)
	split := e.logLikelihood(m.derivations...)
	e.weigh(twins, m.derivations)
	for _, twin := range twins {
		if math.Abs(twin.gain) > 1e-3 {
			t.Errorf("equal twins gain %g", twin.gain)
		}
	}
	e.merge(twins)
	if merged := e.logLikelihood(m.derivations...); len(twins) == 0 || e.size() != size || math.Abs(split-before)+math.Abs(merged-before) > 1e-2 {
		t.Errorf("with %d twins the log likelihood goes from %g to %g to %g", len(twins), before, split, merged)
	}
}

func TestEMNeverLowersTheLikelihood(t *testing.T) {
	m, e, random := unsmoothed(t)
	unsplit := e.logLikelihood(m.derivations...)
	e.split(random, noise)
	last := e.logLikelihood(m.derivations...)
	for range 30 {
		e.expect(m.derivations)
		e.maximize()
		next := e.logLikelihood(m.derivations...)
		if next < last-1e-3 {
			t.Fatalf("the log likelihood falls from %g to %g", last, next)
		}
		last = next
	}
	if last < unsplit+20 {
		t.Errorf("substates raise the log likelihood only from %g to %g", unsplit, last)
	}
}

func TestMergedRatioOfAWorkedExample(t *testing.T) {
	const tree = 0.2*0.5 + 0.1*0.3
	inside, outside, shares := simd.Block{0.2, 0.1}, simd.Block{0.5 / tree, 0.3 / tree}, simd.Block{0.5, 0.5}
	if got := new(twin{younger: 1}).mergedRatio(&inside, &outside, &shares); math.Abs(got-0.12/0.13) > 1e-6 {
		t.Errorf("got %g, want 0.12/0.13", got)
	}
}

func TestFinishingDropsOnlyWhatIsHardlyUsed(t *testing.T) {
	m, e, random := unsmoothed(t)
	e.split(random, 0.9)
	for range 40 {
		e.expect(m.derivations)
		e.maximize()
	}
	g, before := e.finish(), e.logLikelihood(m.derivations...)
	clear(e.weights)
	for i, r := range e.Rules {
		kept := g.tensor(int32(i))
		for k, pair := range kept.Pairs {
			e.tensor(e.weights, int32(i))[int(pair.X)*e.substates[r.right()]+int(pair.Y)] = kept.Blocks[k]
		}
	}
	dropped := len(e.weights) - len(g.Blocks)
	if loss := before - e.logLikelihood(m.derivations...); dropped == 0 || !(math.Abs(loss) <= 2*leastPairUses*float64(dropped)) {
		t.Errorf("dropping %d blocks loses %g of the log likelihood", dropped, loss)
	}
}
