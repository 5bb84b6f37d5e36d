package dmv

import (
	"math"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/learn/tagging"
)

// pseudocount is added to every count. At 1 it swamps a few hundred sentences.
const pseudocount = 0.1

// Layout is a number of tags. It places the counts and probabilities of a grammar
// in one list, as a run of distributions:
//
//	root    [tag]
//	stop    [head][side][valence][stop, go on]
//	attach  [head][side][bare, taken, either][dependent]
type Layout int

// either is the attachment table that both valences share.
const either = 2

func (l Layout) stop(head int32, side, valence int) int {
	return int(l) + ((int(head)*2+side)*2+valence)*2
}

func (l Layout) attach(head int32, side, table int) int {
	return int(l) * (9 + (int(head)*2+side)*3 + table)
}

// Size is the length of the list.
func (l Layout) Size() int { return l.attach(int32(l), 0, 0) }

// Count adds a sentence's expected roots, stops and arcs to a tally. They make a
// list of counts once [Grammar.Complete] has worked out the rest.
func (l Layout) Count(tags []int32, expected *dependency.Scores, into *tagging.Tally) {
	n := len(tags)
	for head, tag := range tags {
		into.Add(int(tag), expected.Root[head])
		for side, words := range [2][2]int{{0, head}, {head + 1, n}} {
			for valence, arcs := range expected.Arc {
				into.Add(l.stop(tag, side, valence), expected.Stop[side][valence][head])
				table := l.attach(tag, side, valence)
				for dependent := words[0]; dependent < words[1]; dependent++ {
					if count := arcs[head*n+dependent]; count > 0 {
						into.Add(table+int(tags[dependent]), count)
					}
				}
			}
		}
	}
}

// Form is the kind of model that counts stand for.
type Form struct {
	// Stopless leaves out the choice to stop or go on: every tree is as likely as
	// another before its words are drawn.
	Stopless bool `json:"stopless,omitzero"`
	// ByValence is the chance that a dependent is drawn from the table for its head's
	// valence, and not the shared one (Headden, Johnson and McClosky 2009).
	ByValence float64 `json:"by_valence,omitzero"`
}

// Grammar is the probabilities that make some counts likeliest.
type Grammar struct {
	Layout
	Form
	probabilities []float64
	arcs          []float64 // the roots and, in the attachment tables, going on and then drawing a dependent
}

// NewGrammar smooths and normalises counts.
func NewGrammar(layout Layout, form Form, counts []float32) *Grammar {
	g := &Grammar{Layout: layout, Form: form, probabilities: make([]float64, len(counts)), arcs: make([]float64, len(counts))}
	tags := int(layout)
	for start := 0; start < len(counts); {
		end := start + tags
		if tags <= start && start < layout.attach(0, 0, 0) {
			end = start + 2
		}
		total := pseudocount * float64(end-start)
		for _, count := range counts[start:end] {
			total += float64(count)
		}
		for ; start < end; start++ {
			g.probabilities[start] = (float64(counts[start]) + pseudocount) / total
		}
	}
	if form.Stopless {
		for i := tags; i < layout.attach(0, 0, 0); i++ {
			g.probabilities[i] = 1
		}
	}
	copy(g.arcs, g.probabilities[:tags])
	g.eachTable(func(stop, own, shared int) {
		p := g.probabilities
		for tag := range tags {
			g.arcs[own+tag] = p[stop+1] * (form.ByValence*p[own+tag] + (1-form.ByValence)*p[shared+tag])
		}
	})
	return g
}

// favour applies the biases that depend on a tag alone.
func (g *Grammar) favour(biases []bias) {
	for tag, b := range biases {
		g.arcs[tag] *= b.Root
		for i := g.attach(int32(tag), 0, 0); i < g.attach(int32(tag)+1, 0, 0); i++ {
			g.arcs[i] *= b.Head
		}
		for side := 0; side < 2 && b.Precedes != 0; side++ {
			weight := b.onSide(side)
			for head := range int32(g.Layout) {
				g.arcs[g.attach(head, side, dependency.Bare)+tag] *= weight
				g.arcs[g.attach(head, side, dependency.Taken)+tag] *= weight
			}
		}
	}
}

// eachTable visits each head, side and valence.
func (l Layout) eachTable(visit func(stop, own, shared int)) {
	for head := range int32(l) {
		for side := range 2 {
			for valence := range 2 {
				visit(l.stop(head, side, valence), l.attach(head, side, valence), l.attach(head, side, either))
			}
		}
	}
}

// Weigh sets weights to the probabilities of a sentence's decisions.
func (g *Grammar) Weigh(tags []int32, weights *dependency.Scores) {
	n := len(tags)
	weights.Reset(n)
	for head, tag := range tags {
		weights.Root[head] = g.arcs[tag]
		for side, words := range [2][2]int{{0, head}, {head + 1, n}} {
			for valence, arcs := range weights.Arc {
				weights.Stop[side][valence][head] = g.probabilities[g.stop(tag, side, valence)]
				table := g.arcs[g.attach(tag, side, valence):]
				for dependent := words[0]; dependent < words[1]; dependent++ {
					arcs[head*n+dependent] = table[tags[dependent]]
				}
			}
		}
	}
}

// Complete counts going on, and divides each arc between the two tables that may
// have drawn it. Tables out of use keep whole counts, to start from if they come in.
func (g *Grammar) Complete(counts []float64) {
	g.eachTable(func(stop, own, shared int) {
		for tag := range int(g.Layout) {
			count := counts[own+tag]
			counts[stop+1] += count
			if g.ByValence > 0 {
				byOwn, byShared := g.ByValence*g.probabilities[own+tag], (1-g.ByValence)*g.probabilities[shared+tag]
				counts[own+tag], count = count*byOwn/(byOwn+byShared), count*byShared/(byOwn+byShared)
			}
			counts[shared+tag] += count
		}
	})
}

// LogPrior is what smoothing adds to the log likelihood. EM raises their sum.
func (g *Grammar) LogPrior() float64 {
	tags := int(g.Layout)
	sum := sumOfLogs(g.probabilities[:g.attach(0, 0, 0)])
	for table := g.attach(0, 0, 0); table < g.Size(); table += tags {
		if g.ByValence > 0 || table/tags%3 == either {
			sum += sumOfLogs(g.probabilities[table:][:tags])
		}
	}
	return pseudocount * sum
}

// sumOfLogs takes one logarithm for many values, which lie between 1e-30 and 1e30.
func sumOfLogs(values []float64) (sum float64) {
	product := 1.0
	for i, value := range values {
		if product *= value; i%8 == 7 {
			sum, product = sum+math.Log(product), 1
		}
	}
	return sum + math.Log(product)
}
