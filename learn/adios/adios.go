// Package adios learns patterns and classes by ADIOS (Solan, Horn, Ruppin and
// Edelman 2005, "Unsupervised Learning of Natural Languages").
//
// A sentence is a path over units: words, patterns (sequences) and classes (sets).
// A pattern is a stretch that many paths enter and leave together (mex.go), perhaps
// with classes in its slots (window.go). It becomes a unit, and the search goes on
// over the shorter paths (round.go). Learners that visit the paths in different
// orders make one grammar (forest.go).
//
// Four things are not in the paper: a guard on classes (guard.go), classes that
// stand outside any pattern (free.go), loops through the final paths (loops.go,
// refold.go, exceptions.go), and the weeding of words found in unspaced text (words.go).
package adios

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// The defaults and bounds of the options.
const (
	DefaultWindow, MinWindow, MaxWindow = 4, 3, 10

	DefaultDrop, WordDrop                 = 0.6, 0.8
	DefaultSignificance, WordSignificance = 0.01, 0.5
	DefaultOverlap                        = 0.65
)

// usualRounds is about how many a learner needs for one level of significance.
const usualRounds = 16

// Within a sweep, a path without a pattern is not searched again until it changes.
// Changes to other paths may give it one, which a second sweep finds.
const sweepsPerLevel = 2

// A sweep ends with a round that shortens the text by less than one part in so many.
// To wait for one that finds nothing would take more rounds the longer the text.
const leastShortening = 300

// settings are the options, with the defaults filled in.
type settings struct {
	model.AdiosOptions
	Published bool
	seed      uint64
	// levels are the significances to converge at, in turn.
	levels []float64
}

func newSettings(options model.Options) (settings, error) {
	s := settings{AdiosOptions: options.AdiosOptions, Published: options.Published, seed: options.Seed}
	drop, significance := DefaultDrop, DefaultSignificance
	switch s.Mode {
	case "", model.AutoMode:
		s.Mode = model.ContextFree
	case model.ContextFree, model.ContextSensitive:
	case model.FindWords:
		if s.Window != 0 || s.Overlap != 0 {
			return s, fmt.Errorf("--window and --overlap are for classes, which --mode %s does not make; drop them, or choose --mode %s", s.Mode, model.ContextFree)
		}
		drop, significance = WordDrop, WordSignificance
	default:
		return s, fmt.Errorf("adios has no mode %q", s.Mode)
	}
	s.Window, s.Overlap = cmp.Or(s.Window, DefaultWindow), cmp.Or(s.Overlap, DefaultOverlap)
	s.Drop, s.Significance = cmp.Or(s.Drop, drop), cmp.Or(s.Significance, significance)
	if s.Window < MinWindow || s.Window > MaxWindow {
		return s, fmt.Errorf("the window must have from %d to %d units", MinWindow, MaxWindow)
	}
	for _, share := range []float64{s.Drop, s.Significance, s.Overlap} {
		if !(0 < share && share <= 1) {
			return s, fmt.Errorf("the drop, the significance and the overlap must be above 0 and at most 1, and one is %v", share)
		}
	}
	for _, level := range []float64{0.001, 0.01, 0.1} {
		if s.Mode == model.FindWords && level < s.Significance {
			s.levels = append(s.levels, level)
		}
	}
	s.levels = append(s.levels, s.Significance)
	return s, nil
}

func (s settings) steps() int { return usualRounds * len(s.levels) }

// joinsFreely reports whether things that behave alike are joined wherever they stand.
func (s settings) joinsFreely() bool { return s.Mode == model.ContextFree && !s.Published }

// learners is the size of the forest. The grammar holds the whole text once for
// each, so a long text gets fewer.
func (s settings) learners(effort model.Effort, tokens int) int {
	most, budget := 30, 1_000_000
	if s.Mode == model.FindWords {
		most = 4
	}
	switch effort {
	case model.Quick:
		most, budget = max(most/6, 1), budget/4
	case model.Best:
		most, budget = most*2, budget*2
	}
	if s.Mode == model.FindWords && s.Published {
		return 1
	}
	return min(max(budget/tokens, 1), most)
}

// Induce learns a [*Model], which is a [*Segmenter] in the mode that finds words.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	s, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	longest := model.MaxTokens
	if s.Mode == model.FindWords {
		longest = math.MaxInt
	}
	corpus, err := readable.NewCorpus(text, options, longest, run)
	if err != nil {
		return nil, err
	}
	learned, err := fit.Plan[*graph]{
		Members: cmp.Or(options.Members, s.learners(options.Effort, text.Tokens())),
		Steps:   s.steps(),
		Start: func(member int) fit.Learner[*graph] {
			return &learner{settings: s, member: member, graph: newGraph(corpus)}
		},
		Load: func(from model.Archive) (*graph, error) { return loadGraph(from, newGraph(corpus)) },
		Join: func(graphs []*graph) model.Model { return join(corpus, graphs, s, run) },
	}.Run(ctx, run)
	if m, ok := learned.(*Model); ok && m.Spectrum() == nil {
		run.Note("found no pattern: too little of the text repeats; more text or a higher --significance may help")
	}
	return learned, err
}

// learner is one member of the forest.
type learner struct {
	settings
	graph  *graph
	member int
}

// Step is one round. The last is all those still needed, which are few and quick.
func (l *learner) Step(step int) {
	random := rand.New(rand.NewPCG(l.seed, uint64(l.member)<<32|uint64(step)))
	for l.round(random); step == l.steps()-1 && !l.isDone(); {
		l.round(random)
	}
}

func (l *learner) round(random *rand.Rand) {
	x := newIndex(l.graph)
	// New classes make neighbours alike, and so bring more classes to light.
	for passes := 4; l.joinsFreely() && passes > 0 && l.graph.isAstir(); passes-- {
		joined := freeClasses(l.graph, x)
		if joined > 0 {
			x = newIndex(l.graph)
		}
		if joined <= len(l.graph.Text)/100 {
			break
		}
		clear(l.graph.Barren)
	}
	before := len(l.graph.Text)
	newRound(l.graph, x, l.settings, l.logLevel()).run(random)
	if (before-len(l.graph.Text))*leastShortening < before {
		l.graph.Sweep++
		clear(l.graph.Barren)
	}
}

func (l *learner) isDone() bool { return l.graph.Sweep >= sweepsPerLevel*len(l.levels) }

// logLevel is the log of the significance that a pattern now needs. Rare patterns
// split the evidence for loops, and how many are worth having depends on the text, so
// learners that make loops take it in turn to the powers 1, 2, 4, 8, 16 and 32.
func (l *learner) logLevel() float64 {
	logLevel := math.Log(l.levels[min(l.graph.Sweep/sweepsPerLevel, len(l.levels)-1)])
	if l.joinsFreely() {
		return math.Ldexp(logLevel, l.member%6)
	}
	return logLevel
}

func (l *learner) Verdict() (converged bool, err error) { return l.isDone(), nil }

func (l *learner) Model() *graph { return l.graph.clone() }

func (l *learner) Save(into model.Archive) {
	_ = l.graph.Store(into) // whole numbers always have a JSON form
}

func (l *learner) Restore(from model.Archive) (err error) {
	l.graph, err = loadGraph(from, l.graph)
	return err
}
