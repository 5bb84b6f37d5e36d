package frames

import (
	"math"
	"strings"
	"sync"

	"github.com/espalier-nlp/espalier/internal/lists"
)

// smoother gives the probabilities of one left side's frames. It is safe for
// concurrent use.
type smoother struct {
	*learned
	arcs   *arcs
	census *census
	outOf  lists.Groups[int32]

	kept    []float64    // the general start's shares for keeping, by vertex
	general [3][]float64 // the mass of its walk after 0, 1 and 2 edits; the first is boosted
	words   sync.Map     // *wordSmoother by word, with "" for all unseen ones
}

func newSmoother(l *learned) *smoother {
	g := newGraph(l.frames, l.alphabet.size())
	s := &smoother{learned: l, kept: make([]float64, len(g.frames))}
	// A command that makes one prediction spends most of its time here.
	var counting sync.WaitGroup
	counting.Go(func() { s.census, s.outOf = newCensus(g, l.tally), g.linksOut() })
	s.arcs = newArcs(g, l.features)
	s.arcs.weigh(l.weights.edits)
	counting.Wait()
	for edits := range s.general {
		s.general[edits] = make([]float64, len(g.frames))
	}
	s.census.shares(l.weights, keeping, s.kept)
	s.census.shares(l.weights, editing, s.general[0])
	for vertex, boost := range s.arcs.boosts {
		s.general[0][vertex] *= boost
	}
	for edits := range 2 {
		for i, l := range g.links {
			s.general[edits+1][l.to] += s.general[edits][l.from] * s.arcs.moves[i]
		}
	}
	return s
}

// wordSmoother gives one word's distribution.
type wordSmoother struct {
	*smoother
	start   opening
	profile *profile
	own     map[int32]ownMass // at the word's frames, and those one edit away
}

// ownMass is what reaches a vertex from a word's own frames. Unedited is boosted.
type ownMass struct{ kept, unedited, editedOnce float64 }

func (s *smoother) word(word string) *wordSmoother {
	own := s.tally.of(word)
	if len(own) == 0 {
		word = ""
	}
	if w, found := s.words.Load(word); found {
		return w.(*wordSmoother)
	}
	w := s.newWord(own)
	s.words.Store(strings.Clone(word), w)
	return w
}

// newWord takes the word's part of the tally.
func (s *smoother) newWord(own tally) *wordSmoother {
	word := ""
	if len(own) > 0 {
		word = own[0].word
	}
	w, l := &wordSmoother{smoother: s, profile: newProfile(s.census.bigram, own), own: map[int32]ownMass{}}, s.census.lexeme(word)
	w.start.weigh(s.weights, &l, true)
	for i, vertex := range l.vertices {
		mass := w.own[vertex]
		mass.kept, mass.unedited = w.start.own[keeping][i], w.start.own[editing][i]*s.arcs.boosts[vertex]
		w.own[vertex] = mass
		for _, out := range s.outOf.Of(vertex) {
			to := s.arcs.links[out].to
			next := w.own[to]
			next.editedOnce += mass.unedited * s.arcs.moves[out]
			w.own[to] = next
		}
	}
	return w
}

// Sources says where the walks that end at a frame began.
type Sources struct {
	Own     float64 `json:"own"`     // at one of the word's frames
	General float64 `json:"general"` // at any listed frame
	Bigram  float64 `json:"bigram"`
}

func (s Sources) total() float64 { return s.Own + s.General + s.Bigram }

func (s Sources) over(total float64) Sources {
	return Sources{s.Own / total, s.General / total, s.Bigram / total}
}

// sources is the probability of a frame, in three parts.
func (w *wordSmoother) sources(frame string) Sources {
	var own, edited, kept float64
	if vertex, listed := w.arcs.vertexOf(frame); listed {
		mass, halts := w.own[vertex], w.arcs.halts[vertex]
		own = mass.kept + mass.editedOnce*halts
		for _, l := range w.arcs.linksInto(vertex) {
			own += w.own[l.from].editedOnce * w.arcs.move(l)
		}
		kept, edited = w.kept[vertex], w.general[1][vertex]*halts+w.general[2][vertex]
	} else {
		for _, l := range w.arcs.linksIntoFrame(frame) {
			mass, move := w.own[l.from], w.arcs.move(l)
			own += (mass.unedited + mass.editedOnce) * move
			edited += (w.general[0][l.from] + w.general[1][l.from]) * move
		}
	}
	return Sources{
		Own:     own,
		General: w.start.general[keeping]*kept + w.start.general[editing]*edited,
		Bigram:  w.start.escape * w.profile.probability(&w.bigram, frame),
	}.over(w.start.total)
}

func (w *wordSmoother) probability(frame string) float64 { return w.sources(frame).total() }

func (w *wordSmoother) logProbability(frame string) float64 {
	if p := w.probability(frame); p > leastProbability {
		return math.Log(p)
	}
	return math.Log(w.start.escape/w.start.total) + w.profile.logSteps(&w.bigram, frame)
}
