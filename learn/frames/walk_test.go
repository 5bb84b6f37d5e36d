package frames

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/model"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, not %v", what, got, want)
	}
}

// randomEntries have frames of up to three As and Bs.
func randomEntries(random *rand.Rand, count int) (entries []Entry) {
	for range count {
		var level Level
		for range random.IntN(4) {
			side := []*[]Dependent{&level.Before, &level.After}[random.IntN(2)]
			*side = append(*side, Dependent{Label: "AB"[random.IntN(2):][:1], Argument: random.IntN(3) == 0})
		}
		levels := []Level{{Label: "V"}, {Label: "S", Before: level.Before, After: level.After}}
		if random.IntN(2) == 0 {
			levels = []Level{{Label: "V"}, {Label: "VP", After: level.After}, {Label: "S", Before: level.Before}}
		}
		if random.IntN(8) == 0 {
			levels = append(levels, Level{Label: "S"})
		}
		entries = append(entries, Entry{Word: "wxyz"[random.IntN(1+random.IntN(4)):][:1], Count: 1, Levels: levels})
	}
	return finish(entries)
}

// allFrames lists those with up to so many dependents.
func allFrames(labels, dependents int) (frames []string) {
	var extend func(prefix string)
	extend = func(prefix string) {
		for at := range len(prefix) + 1 {
			frames = append(frames, prefix[:at]+string(head)+prefix[at:])
		}
		for label := 0; label < labels && len(prefix) < dependents; label++ {
			extend(prefix + string(byte(label)))
		}
	}
	extend("")
	return frames
}

// scrambled is a model with random weights, of counts whole and fractional.
func scrambled(t *testing.T, seed uint64) (*learned, sample) {
	random := rand.New(rand.NewPCG(seed, 1))
	seen, counted := randomEntries(random, 30), randomEntries(random, 8)
	for i := range counted {
		counted[i].Count = float64(1+random.IntN(20)) / 8
	}
	a := alphabetOf(seen)
	s := newSample(a, seen, counted)
	l, err := learn(t.Context(), a, s, model.Quick)
	check(t, err)
	for i := range l.weights.all {
		l.weights.all[i] += 0.3 * random.NormFloat64()
	}
	return l, s
}

func TestArcsOutOfAFrame(t *testing.T) {
	a := newAlphabet([]string{"NP", "PP"})
	arcs := newArcs(newGraph([]string{a.encode("NP _ NP"), a.encode("NP _ NP NP")}, a.size()), nil)
	arcs.weigh(nil)
	near(t, "the chance to halt", arcs.halts[0], 1.0/21, 1e-15)
	near(t, "the number of ways to add an NP", float64(len(arcs.linksInto(1))), 3, 0) // two insertions, and its own swap
}

func TestLinksAreThoseOfEveryEdit(t *testing.T) {
	const labels = 3
	random := rand.New(rand.NewPCG(1, 2))
	g := newGraph(slices.DeleteFunc(allFrames(labels, 3), func(string) bool { return random.IntN(2) == 0 }), labels)
	type arc struct {
		from int32
		edit edit
		to   string
	}
	unfound := map[arc]int{}
	for from, frame := range g.frames {
		for e := range places(frame) {
			place := siteAt(e.kind, frame, int(e.position))
			for e.label = range byte(labels) {
				if e.kind != halt && (e.label == 0 || place.choosesLabel()) && (e.kind != substitute || e.label != place.label) {
					unfound[arc{int32(from), e, e.apply(frame)}]++
				}
			}
		}
	}
	for _, frame := range allFrames(labels, 5) {
		for _, l := range g.linksIntoFrame(frame) {
			unfound[arc{l.from, l.edit, frame}]--
		}
	}
	for a, count := range unfound {
		if count != 0 {
			t.Errorf("%v of %q is found %d times too few", a.edit, g.frames[a.from], count)
		}
	}
}

// walkByEnumeration follows every arc, and gives the mass that halts at each frame.
func walkByEnumeration(s *smoother, theta []float64, start map[string]float64) map[string]float64 {
	offsets, size := map[feature]int{}, 0
	for _, f := range s.features {
		offsets[f], size = size, size+f.width(s.alphabet.size())
	}
	halted := map[string]float64{}
	var walk func(frame string, mass float64, edits int)
	walk = func(frame string, mass float64, edits int) {
		if edits == 2 || !slices.Contains(s.frames, frame) {
			halted[frame] += mass
			return
		}
		weights, total := map[edit]float64{}, 0.0
		for e := range places(frame) {
			place := siteAt(e.kind, frame, int(e.position))
			for label := range s.alphabet.size() {
				if e.label = byte(label); e.kind == halt && edits == 0 || label > 0 && !place.choosesLabel() || e.kind == substitute && e.label == place.label {
					continue
				}
				score := 0.0
				for _, f := range place.appendFeatures(nil) {
					if offset, found := offsets[f]; found {
						score += theta[offset+min(label, f.width(s.alphabet.size())-1)]
					}
				}
				weights[e], total = math.Exp(score), total+math.Exp(score)
			}
		}
		for e, weight := range weights {
			if e.kind == halt {
				halted[frame] += mass * weight / total
			} else {
				walk(e.apply(frame), mass*weight/total, edits+1)
			}
		}
	}
	for frame, mass := range start {
		walk(frame, mass, 0)
	}
	return halted
}

func TestWalkEqualsEnumerationAndLosesNothing(t *testing.T) {
	for seed := range uint64(3) {
		l, _ := scrambled(t, seed)
		s := newSmoother(l)
		for _, word := range []string{"w", "y", "unseen"} {
			w, start, kept := s.word(word), map[string]float64{}, map[string]float64{}
			for vertex, frame := range s.frames {
				own := w.own[int32(vertex)]
				start[frame] = (own.unedited + w.start.general[editing]*s.general[0][vertex]) / s.arcs.boosts[vertex]
				kept[frame] = own.kept + w.start.general[keeping]*s.kept[vertex]
			}
			halted, total := walkByEnumeration(s, l.weights.edits, start), w.start.escape/w.start.total
			for _, frame := range allFrames(s.alphabet.size(), 4) {
				sources := w.sources(frame)
				near(t, s.alphabet.decode(frame), sources.Own+sources.General, (halted[frame]+kept[frame])/w.start.total, 1e-12)
				total += sources.Own + sources.General
			}
			near(t, "the total", total, 1, 1e-12)
		}
	}
}

func TestTrainingWalksAsPredictionDoes(t *testing.T) {
	l, _ := scrambled(t, 4)
	g, s, want := newGraph(l.frames, l.alphabet.size()), newSmoother(l), 0.0
	x := newExercise(newPlanner(g), l.tally, l.tally, l.tally)
	for i, events := range slices.Collect(l.tally.byWord()) {
		w := s.word(events[0].word)
		for j, o := range events {
			x.words[i].escapes[j] = w.profile.probability(&l.bigram, o.frame)
			want += o.count * math.Log(w.probability(o.frame))
		}
	}
	o := newObjective(newArcs(g, l.features))
	near(t, "the log-likelihood", o.evaluate(x, l.weights, o.arcs.newWeights(len(l.tally))), want, 1e-9)
}

func TestGradientEqualsFiniteDifferences(t *testing.T) {
	const step = 1e-5
	l, s := scrambled(t, 5)
	g := newGraph(l.frames, l.alphabet.size())
	o := newObjective(newArcs(g, l.features))
	exercises, _ := newExercises(g, s, l.tally)
	evaluate := func(gradient *weights) (total float64) {
		for _, x := range exercises[:4] {
			total += o.evaluate(x, l.weights, gradient)
		}
		return total
	}
	gradient, unused := o.arcs.newWeights(len(l.tally)), o.arcs.newWeights(len(l.tally))
	evaluate(gradient)
	for i, weight := range l.weights.all {
		l.weights.all[i] = weight + step
		above := evaluate(unused)
		l.weights.all[i] = weight - step
		below := evaluate(unused)
		l.weights.all[i] = weight
		near(t, "a slope", gradient.all[i], (above-below)/(2*step), 1e-6)
	}
	for _, slopes := range [][]float64{gradient.escape, gradient.perFrame, gradient.perEntry, gradient.edits} {
		if dot(slopes, slopes) < 1e-8 {
			t.Error("one kind of weight has no effect")
		}
	}
}

func TestVeryLongFrameKeepsAProbability(t *testing.T) {
	l, _ := scrambled(t, 6)
	got := newSmoother(l).word("w").logProbability(l.alphabet.encode("_" + strings.Repeat(" A new", 2000)))
	if !(-1e6 < got && got < -1000) {
		t.Errorf("the log probability is %v", got)
	}
}
