package frames

import "math"

// emitter makes a frame in steps, whatever the word. The n-gram model of
// markov.go and that of collins.go are such. This file conditions them on the
// word; katz.go and nested.go build on that.
type emitter interface {
	// steps appends those that make a training frame.
	steps(into []step, frame string) []step
	// probability sums the ways to make a frame that has no marks.
	probability(frame string, weigh func(step) float64) float64
}

// step is one choice in making a frame.
type step struct {
	context, outcome uint64
	general          evidence
	base             float64 // what general backs off to
}

// profile is what one word's entries say of steps and of whole frames.
type profile struct {
	emitter emitter
	steps   counter[uint64]
	frames  counter[string]
}

func newProfile(e emitter, own tally) *profile {
	p := &profile{emitter: e}
	var steps []step
	for _, o := range own {
		steps = e.steps(steps[:0], o.frame)
		for _, s := range steps {
			p.steps.add(s.context, s.outcome, o.count)
		}
		p.frames.add(0, unmarked(o.frame), o.count)
	}
	return p
}

func (p *profile) weigh(s *smoothing, st step) float64 {
	return s.step(p.steps.evidence(st.context, st.outcome), st.general, st.base)
}

func (p *profile) probability(s *smoothing, frame string) float64 {
	stepwise := p.emitter.probability(frame, func(st step) float64 { return p.weigh(s, st) })
	return s.frame(p.frames.evidence(0, frame), stepwise)
}

// logSteps is the log probability of the steps of a frame of any length.
func (p *profile) logSteps(s *smoothing, frame string) (sum float64) {
	for _, st := range p.emitter.steps(nil, frame) {
		sum += math.Log(p.weigh(s, st))
	}
	return sum
}

// appendTrials adds a trial for each held-out observation, in order.
func appendTrials(trials []trial, e emitter, others, held tally) []trial {
	var steps []step
	for events := range held.byWord() {
		p := newProfile(e, others.of(events[0].word))
		for _, o := range events {
			steps = e.steps(steps[:0], o.frame)
			t := trial{count: o.count, whole: p.frames.evidence(0, unmarked(o.frame)), steps: make([]trialStep, len(steps))}
			for i, s := range steps {
				t.steps[i] = trialStep{p.steps.evidence(s.context, s.outcome), s.general, s.base}
			}
			trials = append(trials, t)
		}
	}
	return trials
}

// baseline is an emitter for each of some samples, and the constants that they
// share. Those are the best at predicting each fold from the others.
type baseline struct {
	emitters      []emitter
	tallies       []tally
	plain, hybrid smoothing
	fit           float64 // the hybrid's log-likelihood in doing so
}

func newBaseline(learn func(tally) emitter, samples ...sample) *baseline {
	b := new(baseline)
	var trials []trial
	for _, s := range samples {
		for fold := range folds {
			if others, held := s.split(fold); len(held) > 0 {
				trials = appendTrials(trials, learn(others), others, held)
			}
		}
		all := s.all()
		b.emitters, b.tallies = append(b.emitters, learn(all)), append(b.tallies, all)
	}
	b.plain = tune(untuned, trials)
	b.hybrid = b.plain
	b.hybrid.whole = constants{Beta: 1, Gamma: 4}
	b.hybrid = tune(b.hybrid, trials)
	b.fit = logLikelihood(trials, &b.hybrid)
	return b
}

// distribution gives the probability of any frame, for one word.
type distribution func(frame string) float64

// estimator gives the distribution of any word.
type estimator func(word string) distribution

// estimator is that of one of the samples.
func (b *baseline) estimator(index int, s *smoothing) estimator {
	return func(word string) distribution {
		p := newProfile(b.emitters[index], b.tallies[index].of(word))
		return func(frame string) float64 { return p.probability(s, frame) }
	}
}
