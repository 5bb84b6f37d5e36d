package frames

import "math"

// exercise is one fold, to be predicted from the counts of the others.
type exercise struct {
	*census
	general route
	words   []wordExercise
}

type wordExercise struct {
	lexeme
	route   route
	counts  []float64 // of the route's targets
	escapes []float64 // their probabilities under the bigram model
}

// objective is the log-likelihood of exercises, and its exact gradient.
type objective struct {
	arcs         *arcs
	usage        *usage
	own, general *walk
	opening      opening
	kept         []float64 // by vertex: the general start's shares for keeping
	keptWorth    []float64
	ownKept      []float64 // by vertex; zero between words
}

func newObjective(a *arcs) *objective {
	vector := func() []float64 { return make([]float64, len(a.frames)) }
	return &objective{arcs: a, usage: a.newUsage(), own: newWalk(a), general: newWalk(a), kept: vector(), keptWorth: vector(), ownKept: vector()}
}

// newExercises also tunes the bigram model that walks escape to.
func newExercises(g *graph, s sample, all tally) (exercises []*exercise, bigram smoothing) {
	var trials []trial
	p := newPlanner(g)
	for fold := range folds {
		if others, held := s.split(fold); len(held) > 0 {
			x := newExercise(p, all, others, held)
			exercises, trials = append(exercises, x), appendTrials(trials, x.bigram, others, held)
		}
	}
	bigram = tune(untuned, trials)
	for _, x := range exercises {
		for _, word := range x.words {
			for i := range word.escapes {
				word.escapes[i], trials = trials[0].probability(&bigram), trials[1:]
			}
		}
	}
	return exercises, bigram
}

func newExercise(p *planner, all, others, held tally) *exercise {
	x := &exercise{census: newCensus(p.graph, others)}
	var targets []int32
	isTarget := make([]bool, len(p.frames))
	for events := range held.byWord() {
		word := wordExercise{lexeme: x.lexeme(events[0].word), escapes: make([]float64, len(events))}
		index, _ := all.bounds(events[0].word)
		for i := range word.entries {
			for all[index].frame != p.frames[word.vertices[i]] {
				index++
			}
			word.entries[i].index = int32(index)
		}
		var own []int32
		for _, o := range events {
			vertex := p.numbers[o.frame]
			if own, word.counts = append(own, vertex), append(word.counts, o.count); !isTarget[vertex] {
				targets, isTarget[vertex] = append(targets, vertex), true
			}
		}
		word.route = p.plan(word.vertices, own, x.listed)
		x.words = append(x.words, word)
	}
	x.general = p.plan(x.list, targets, x.listed)
	return x
}

// evaluate returns the log-likelihood of an exercise, and adds its gradient.
func (o *objective) evaluate(x *exercise, w, gradient *weights) (logLikelihood float64) {
	o.arcs.weigh(w.edits)
	clear(o.usage.moves)
	clear(o.usage.halts)
	clear(o.kept)
	clear(o.keptWorth)
	x.shares(w, keeping, o.kept)
	x.shares(w, editing, o.general.mass[0])
	o.general.forward(&x.general)
	for i := range x.words {
		logLikelihood += o.evaluateWord(x, &x.words[i], w, gradient)
	}
	o.general.backward(&x.general, x.listed, o.usage)
	x.addGradient(gradient, keeping, o.kept, o.keptWorth)
	x.addGradient(gradient, editing, o.general.mass[0], o.general.worth[0])
	o.general.reset(&x.general)
	o.arcs.addGradient(gradient.edits, o.usage)
	return logLikelihood
}

// addGradient is the reverse of shares.
func (c *census) addGradient(gradient *weights, manner int, shares, worth []float64) {
	mean := dot(shares, worth)
	for _, vertex := range c.list {
		excess := shares[vertex] * (worth[vertex] - mean)
		addScaled(gradient.frame[manner], c.traits[vertex][:], excess)
		gradient.perFrame[vertex] += excess
	}
}

func (o *objective) evaluateWord(x *exercise, word *wordExercise, w, gradient *weights) (logLikelihood float64) {
	start, own := &o.opening, o.own
	start.weigh(w, &word.lexeme, len(x.list) > 0)
	for i, vertex := range word.vertices {
		o.ownKept[vertex], own.mass[0][vertex] = start.own[keeping][i], start.own[editing][i]
	}
	own.forward(&word.route)

	var escapeWorth float64
	var generalWorth [manners]float64
	for i, target := range word.route.targets {
		kept, edited := o.kept[target], o.general.halted(target, x.listed)
		mass := o.ownKept[target] + own.halted(target, x.listed) +
			start.general[keeping]*kept + start.general[editing]*edited + start.escape*word.escapes[i]
		mass = max(mass, leastProbability)
		logLikelihood += word.counts[i] * math.Log(mass/start.total)

		worth := word.counts[i] / mass
		own.worth[2][target] = worth
		o.keptWorth[target] += start.general[keeping] * worth
		o.general.worth[2][target] += start.general[editing] * worth
		escapeWorth += worth * word.escapes[i]
		generalWorth[keeping] += worth * kept
		generalWorth[editing] += worth * edited
	}
	own.backward(&word.route, x.listed, o.usage)

	mean, traits := sum(word.counts)/start.total, word.traits[:]
	addScaled(gradient.escape, traits, start.escape*(escapeWorth-mean))
	for manner, worth := range [manners][]float64{keeping: own.worth[2], editing: own.worth[0]} {
		addScaled(gradient.general[manner], traits, start.general[manner]*(generalWorth[manner]-mean))
		total := 0.0
		for i, vertex := range word.vertices {
			excess := start.own[manner][i] * (worth[vertex] - mean)
			addScaled(gradient.entry[manner], word.entries[i].traits[:], excess)
			gradient.perEntry[word.entries[i].index] += excess
			total += excess
			o.ownKept[vertex] = 0
		}
		addScaled(gradient.own[manner], traits, total)
	}
	own.reset(&word.route)
	return logLikelihood
}
