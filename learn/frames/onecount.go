package frames

import (
	"math"
	"slices"
)

// evidence is what some counts say of one outcome in one context.
type evidence struct {
	count float64 // of the outcome
	total float64 // of the context
	once  float64 // outcomes seen once in the context
}

// constants are those of one level of one-count smoothing (Chen and Goodman
// 1996), which trusts a context less the more outcomes it has had just once.
type constants struct {
	Beta  float64 `json:"beta"`
	Gamma float64 `json:"gamma"`
}

// constantLimit bounds a constant, and its inverse.
const constantLimit = 1e4

func (c constants) valid() bool {
	return min(c.Beta, c.Gamma) >= 1/constantLimit && max(c.Beta, c.Gamma) <= constantLimit
}

func (c constants) smooth(e evidence, backoff float64) float64 {
	if e.total == 0 {
		return backoff
	}
	weight := c.Gamma * (e.once + c.Beta)
	return (e.count + weight*backoff) / (e.total + weight)
}

// counter gathers evidence. The zero value is ready.
type counter[Outcome comparable] struct {
	counts   map[event[Outcome]]float64
	contexts map[uint64]evidence
}

type event[Outcome comparable] struct {
	context uint64
	outcome Outcome
}

func (c *counter[Outcome]) add(context uint64, outcome Outcome, count float64) {
	if c.counts == nil {
		c.counts, c.contexts = map[event[Outcome]]float64{}, map[uint64]evidence{}
	}
	key, sums := event[Outcome]{context, outcome}, c.contexts[context]
	before := c.counts[key]
	c.counts[key] = before + count
	sums.total += count
	sums.once = max(0, sums.once+exactly(before+count, 1)-exactly(before, 1))
	c.contexts[context] = sums
}

func (c *counter[Outcome]) evidence(context uint64, outcome Outcome) evidence {
	e, found := c.contexts[context]
	if found {
		e.count = c.counts[event[Outcome]{context, outcome}]
	}
	return e
}

// smoothing is the constants of a baseline, from its longest context down.
type smoothing struct {
	whole   constants // a word's whole frames; zero unless the model is a hybrid
	own     constants // a word's steps
	general constants // the steps of all words
}

var untuned = smoothing{own: constants{1, 1}, general: constants{1, 1}}

func (s *smoothing) step(own, general evidence, base float64) float64 {
	return s.own.smooth(own, s.general.smooth(general, base))
}

func (s *smoothing) frame(whole evidence, stepwise float64) float64 {
	if s.whole == (constants{}) {
		return stepwise
	}
	return s.whole.smooth(whole, stepwise)
}

// trial is a held-out entry, with all that its probability depends on but the
// constants.
type trial struct {
	count float64
	whole evidence
	steps []trialStep
}

type trialStep struct {
	own, general evidence
	base         float64
}

// leastProbability keeps a long frame of rare labels from rounding to zero.
const leastProbability = 1e-280

func (t *trial) probability(s *smoothing) float64 {
	product := 1.0
	for i := range t.steps {
		product *= s.step(t.steps[i].own, t.steps[i].general, t.steps[i].base)
	}
	return max(s.frame(t.whole, product), leastProbability)
}

func logLikelihood(trials []trial, s *smoothing) (sum float64) {
	for i := range trials {
		sum += trials[i].count * math.Log(trials[i].probability(s))
	}
	return sum
}

// tune moves each constant that is in use by ever smaller factors, while that
// makes the trials likelier. A weak prior holds those that few trials bear on.
func tune(s smoothing, trials []trial) smoothing {
	free := []*float64{&s.own.Gamma, &s.own.Beta}
	if s.whole != (constants{}) {
		free = append(free, &s.whole.Gamma, &s.whole.Beta)
	}
	if slices.ContainsFunc(trials, func(t trial) bool { return t.steps[0].general.total > 0 }) {
		free = append(free, &s.general.Gamma, &s.general.Beta)
	}
	objective := func() float64 {
		sum := logLikelihood(trials, &s)
		for _, constant := range free {
			sum -= math.Pow(math.Log(*constant), 2) / 8
		}
		return sum
	}
	const leastGain = 0.05
	best := objective()
	improves := func(constant *float64, factor float64) bool {
		before := *constant
		*constant = min(max(before*factor, 1/constantLimit), constantLimit)
		if value := objective(); value > best+leastGain {
			best = value
			return true
		}
		*constant = before
		return false
	}
	for factor := 2.0; factor > 1.05; {
		moved := false
		for _, constant := range free {
			moved = improves(constant, factor) || improves(constant, 1/factor) || moved
		}
		if !moved {
			factor = math.Sqrt(factor)
		}
	}
	return s
}
