package frames

import "math"

// A walk starts at one of the word's own frames or at any listed frame, and
// either keeps that frame or edits it at least once. Or it escapes: it draws a frame
// from the bigram model, so that every frame has some probability. The arcs out
// of the start are log-linear in traits of the counts, so what is learned from
// most of the counts still holds with all of them.
const (
	keeping = iota
	editing
	manners
)

type (
	wordTraits  [5]float64
	frameTraits [5]float64
	entryTraits [6]float64
)

// startWeights are views into a vector of weights, or into its gradient.
type startWeights struct {
	escape       []float64          // of wordTraits
	own, general [manners][]float64 // of wordTraits
	entry        [manners][]float64 // of entryTraits
	frame        [manners][]float64 // of frameTraits
}

// weights are all those of one left side.
type weights struct {
	all []float64
	startWeights
	perFrame []float64 // by vertex, for every word
	perEntry []float64 // each word's exceptions, in the order of the tally
	edits    []float64 // as arcs lays them out
}

const startSize = (1+2*manners)*len(wordTraits{}) + manners*(len(entryTraits{})+len(frameTraits{}))

func newWeights(frames, entries, edits int) *weights {
	w := &weights{all: make([]float64, startSize+frames+entries+edits)}
	rest := w.all
	take := func(length int) (view []float64) {
		view, rest = rest[:length], rest[length:]
		return view
	}
	w.escape = take(len(wordTraits{}))
	for manner := range manners {
		w.own[manner], w.general[manner] = take(len(wordTraits{})), take(len(wordTraits{}))
		w.entry[manner], w.frame[manner] = take(len(entryTraits{})), take(len(frameTraits{}))
	}
	w.perFrame, w.perEntry, w.edits = take(frames), take(entries), take(edits)
	return w
}

// guess sets the start's weights to what serves before any are learned: frames
// in proportion to their counts, and about as much again for smoothing as a
// word has frames.
func (w *startWeights) guess() {
	const bias, types, count = 0, 3, 0
	w.escape[bias], w.escape[types] = -1, 1
	for manner := range manners {
		w.general[manner][bias], w.general[manner][types] = -1, 1
		w.own[manner][bias] = -1
	}
	w.entry[keeping][count], w.frame[keeping][count], w.frame[editing][count] = 1, 1, 1
}

// handicap makes walks begin at the word's own frames. Edits must then explain its
// new ones, and so are learned. Else the start turns away from them while they are
// still random, and in a small treebank never comes back.
func (w *startWeights) handicap() {
	const bias = 0
	for _, weights := range [][]float64{w.escape, w.general[keeping], w.general[editing]} {
		weights[bias] -= 3
	}
}

func dot(weights, traits []float64) (total float64) {
	for i, trait := range traits {
		total += weights[i] * trait
	}
	return total
}

func addScaled(gradient, traits []float64, scale float64) {
	for i, trait := range traits {
		gradient[i] += scale * trait
	}
}

// census is what the start needs to know of some counts.
type census struct {
	tally    tally
	vertices []int32 // of each observation
	bigram   *markov

	listed []bool // by vertex
	list   []int32
	traits []frameTraits // by vertex
	tokens []float64     // by vertex
}

func newCensus(g *graph, t tally) *census {
	c := &census{
		tally: t, vertices: make([]int32, len(t)), bigram: newMarkov(t, g.labels, 2),
		listed: make([]bool, len(g.frames)), traits: make([]frameTraits, len(g.frames)), tokens: make([]float64, len(g.frames)),
	}
	words := make([]float64, len(g.frames))
	for i, o := range t {
		vertex := g.numbers[o.frame]
		c.vertices[i], c.listed[vertex] = vertex, true
		c.tokens[vertex] += o.count
		words[vertex] += presence(o.count)
	}
	for vertex, frame := range g.frames {
		if !c.listed[vertex] {
			continue
		}
		tokens, likeliness := c.tokens[vertex], c.bigram.probability(frame, func(s step) float64 { return s.base })
		c.list = append(c.list, int32(vertex))
		// Traits are scaled to vary about alike, which suits one step size and one prior.
		c.traits[vertex] = frameTraits{
			math.Log(tokens), math.Log(tokens / words[vertex]), exactly(max(tokens, 1), 1),
			float64(len(frame)-4) / 3, math.Log(max(likeliness, 1e-20))/4 + 2,
		}
	}
	return c
}

// shares sets the probability of starting at each listed frame.
func (c *census) shares(w *weights, manner int, into []float64) {
	total := 0.0
	for _, vertex := range c.list {
		into[vertex] = boundedExp(dot(w.frame[manner], c.traits[vertex][:]) + w.perFrame[vertex])
		total += into[vertex]
	}
	for _, vertex := range c.list {
		into[vertex] /= total
	}
}

// boundedExp stays finite and above zero, whatever counts and weights a file has.
func boundedExp(x float64) float64 { return math.Exp(min(max(x, -200), 200)) }

// lexeme is what the start needs to know of one word.
type lexeme struct {
	traits   wordTraits
	vertices []int32
	entries  []ownEntry
}

type ownEntry struct {
	index    int32 // in perEntry
	presence float64
	traits   entryTraits
}

func (c *census) lexeme(word string) lexeme {
	first, end := c.tally.bounds(word)
	l := lexeme{vertices: c.vertices[first:end], entries: make([]ownEntry, end-first)}
	var tokens, types, once float64
	for i, o := range c.tally[first:end] {
		tokens, types, once = tokens+o.count, types+presence(o.count), once+exactly(o.count, 1)
		count, frame := max(o.count, 1), &c.traits[l.vertices[i]]
		elsewhere := max(c.tokens[l.vertices[i]]-o.count, 0)
		l.entries[i] = ownEntry{int32(first + i), presence(o.count), entryTraits{
			math.Log(count), exactly(count, 1), math.Log1p(elsewhere)/2 - 1, 1 - presence(elsewhere), frame[3], frame[4],
		}}
	}
	l.traits = wordTraits{1, 1 - presence(tokens), math.Log((1 + tokens) / (1 + types)), math.Log1p(types) / 2, math.Log((1 + types) / (1 + once))}
	return l
}

// opening is the weights of the arcs out of one word's start.
type opening struct {
	total, escape float64
	general       [manners]float64   // each shared among the listed frames
	own           [manners][]float64 // by entry
}

func (o *opening) weigh(w *weights, l *lexeme, anyListed bool) {
	o.escape = boundedExp(dot(w.escape, l.traits[:]))
	o.total = o.escape
	for manner := range manners {
		if o.general[manner] = 0; anyListed {
			o.general[manner] = boundedExp(dot(w.general[manner], l.traits[:]))
		}
		common := dot(w.own[manner], l.traits[:])
		o.own[manner] = o.own[manner][:0]
		for i := range l.entries {
			e := &l.entries[i]
			o.own[manner] = append(o.own[manner], e.presence*boundedExp(common+dot(w.entry[manner], e.traits[:])+w.perEntry[e.index]))
		}
		o.total += o.general[manner] + sum(o.own[manner])
	}
}
