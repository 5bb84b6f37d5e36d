package frames

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Prediction is the likeliest frames of a word.
type Prediction struct {
	Word  string  `json:"word"`
	Left  string  `json:"left,omitzero"` // if the prediction is given one
	Count float64 `json:"count"`         // of the word, with that left side
	// Seen is false if the Count is zero. The frames are then those of words in general.
	Seen   bool       `json:"seen"`
	Frames []Forecast `json:"frames"`
}

// Forecast is one frame of a Prediction.
type Forecast struct {
	Left        string  `json:"left"`
	Frame       string  `json:"frame"`
	Probability float64 `json:"probability"`
	Count       float64 `json:"count"` // with this word
	Seen        bool    `json:"seen"`
	Sources     Sources `json:"sources"` // as shares of the probability
	Path        Path    `json:"path"`

	left *left
	code string
}

// Path is the likeliest walk to a frame from one of the word's own or, if there
// is none, from any frame of the training data.
type Path struct {
	Origin Origin `json:"origin"`
	From   string `json:"from"`
	Edits  []Edit `json:"edits"`
}

// Origin is where a Path begins.
type Origin string

// The origins, as in Sources.
const (
	Own     Origin = "own"
	General Origin = "general"
	Bigram  Origin = "bigram"
)

// Edit is one step of a Path.
type Edit struct {
	Edit  string `json:"edit"`
	Frame string `json:"frame"` // that it makes
}

// MaxPredictions is the most frames that a Prediction lists.
const MaxPredictions = 1000

// Predict gives up to so many frames of a word. With a left side, probabilities
// are given that side; with "", they are of the left side and the frame together.
func (m *Model) Predict(word, leftLabel string, most int) (Prediction, error) {
	p, lefts := Prediction{Word: word, Left: leftLabel}, slices.Clone(m.lefts)
	if leftLabel != "" {
		l, err := m.left(leftLabel)
		if err != nil {
			return p, err
		}
		lefts = []*left{l}
	}
	word, most = m.Spell(word), min(max(most, 1), MaxPredictions)
	weights, total := map[*left]float64{}, 0.0
	for _, l := range lefts {
		weights[l] = m.weight(l, word)
		p.Count, total = p.Count+l.count(word), total+weights[l]
	}
	p.Seen = p.Count > 0
	slices.SortStableFunc(lefts, func(a, b *left) int { return cmp.Compare(weights[b], weights[a]) })

	// The first prediction builds its graphs, so those that it will surely need are built at once.
	var building sync.WaitGroup
	for _, l := range lefts {
		if weights[l]/total > 0.5/float64(most) {
			building.Go(func() { l.smoother() })
		}
	}
	building.Wait()

	best := shortlist{most: most}
	for _, l := range lefts {
		if share := weights[l] / total; share > best.bar() {
			best.search(l, l.smoother().word(word), share)
		}
	}
	for _, f := range best.forecasts {
		w := f.left.smoother().word(word)
		own := f.left.tally.of(word)
		if i := slices.IndexFunc(own, func(o observation) bool { return o.frame == f.code }); i >= 0 {
			f.Count, f.Seen = own[i].count, true
		}
		sources := w.sources(f.code)
		f.Left, f.Frame, f.Sources, f.Path = f.left.label, w.alphabet.decode(f.code), sources.over(sources.total()), w.path(f.code, f.Seen)
		p.Frames = append(p.Frames, f)
	}
	return p, nil
}

// shortlist keeps the likeliest forecasts, in order.
type shortlist struct {
	most      int
	forecasts []Forecast
}

// bar is the probability that a frame must beat.
func (s *shortlist) bar() float64 {
	if len(s.forecasts) < s.most {
		return 0
	}
	return s.forecasts[s.most-1].Probability
}

// search offers every listed frame of a left side, and each other frame to which
// any one arc brings a sixteenth of what it would need in all.
func (s *shortlist) search(l *left, w *wordSmoother, share float64) {
	const margin, leastMass = 16, 1e-7
	offer := func(frame string) {
		if probability := share * w.probability(frame); probability > s.bar() {
			place, _ := slices.BinarySearchFunc(s.forecasts, probability, func(f Forecast, p float64) int { return cmp.Or(cmp.Compare(p, f.Probability), -1) })
			s.forecasts = slices.Insert(s.forecasts, place, Forecast{Probability: probability, left: l, code: frame})
			s.forecasts = s.forecasts[:min(len(s.forecasts), s.most)]
		}
	}
	for _, frame := range w.frames {
		offer(frame)
	}
	offered := map[string]bool{}
	offerNew := func(frame string) {
		if _, listed := w.arcs.vertexOf(frame); !listed && !offered[frame] && strings.IndexByte(frame, unknownLabel) < 0 {
			offered[frame] = true
			offer(frame)
		}
	}
	for least := 1.0; least > max(s.bar()/share/margin, leastMass); {
		least = max(least/margin, s.bar()/share/margin, leastMass)
		w.successors(least, offerNew)
		w.escapes("", w.start.escape/w.start.total, least, offerNew)
	}
}

// successors visits the frames at the end of arcs that carry at least some mass.
func (w *wordSmoother) successors(least float64, visit func(frame string)) {
	for vertex, frame := range w.frames {
		own := w.own[int32(vertex)]
		mass := (own.unedited + own.editedOnce + w.start.general[editing]*(w.general[0][vertex]+w.general[1][vertex])) / w.start.total
		if mass < least {
			continue
		}
		sites := w.arcs.frameSites[vertex]
		for e := range places(frame) {
			for label, weight := range w.arcs.ofSite(w.arcs.weights, int(sites[0])) {
				if e.label = byte(label); mass*weight/w.arcs.totals[vertex] >= least {
					visit(e.apply(frame))
				}
			}
			sites = sites[1:]
		}
	}
}

// escapes visits the frames with a prefix to which the bigram model gives at
// least some mass.
func (w *wordSmoother) escapes(prefix string, mass, least float64, visit func(frame string)) {
	if mass < least || len(prefix) > MaxDependents+1 {
		return
	}
	headAt := strings.IndexByte(prefix+string(head), head)
	after := func(frame string) float64 {
		return mass * w.profile.weigh(&w.bigram, w.census.bigram.stepAt(frame, len(prefix), headAt))
	}
	if headAt == len(prefix) {
		w.escapes(prefix+string(head), after(prefix+string(head)), least, visit)
	} else if after(prefix) >= least {
		visit(prefix)
	}
	for label := 1; label < w.alphabet.size(); label++ {
		longer := prefix + string(byte(label))
		w.escapes(longer, after(longer), least, visit)
	}
}

func (w *wordSmoother) path(frame string, seen bool) Path {
	_, listed := w.arcs.vertexOf(frame)
	if seen {
		return w.pathOf(Own, frame, nil)
	}
	if links := w.likeliestWalk(frame, func(vertex int32) float64 { return w.own[vertex].unedited }); links != nil {
		return w.pathOf(Own, w.frames[links[0].from], links)
	}
	if listed {
		return w.pathOf(General, frame, nil)
	}
	if links := w.likeliestWalk(frame, func(vertex int32) float64 { return w.general[0][vertex] }); links != nil {
		return w.pathOf(General, w.frames[links[0].from], links)
	}
	return w.pathOf(Bigram, frame, nil)
}

// likeliestWalk has one or two edits, or is nil.
func (w *wordSmoother) likeliestWalk(frame string, start func(vertex int32) float64) (best []link) {
	halts, most := 1.0, 0.0
	if vertex, listed := w.arcs.vertexOf(frame); listed {
		halts = w.arcs.halts[vertex]
	}
	for _, last := range w.arcs.linksIntoFrame(frame) {
		if mass := start(last.from) * w.arcs.move(last) * halts; mass > most {
			best, most = []link{last}, mass
		}
		for _, first := range w.arcs.linksInto(last.from) {
			if mass := start(first.from) * w.arcs.move(first) * w.arcs.move(last); mass > most {
				best, most = []link{first, last}, mass
			}
		}
	}
	return best
}

func (s *smoother) pathOf(origin Origin, frame string, links []link) Path {
	path := Path{Origin: origin, From: s.alphabet.decode(frame)}
	for _, l := range links {
		text := s.alphabet.explain(l.edit, frame)
		frame = l.edit.apply(frame)
		path.Edits = append(path.Edits, Edit{text, s.alphabet.decode(frame)})
	}
	return path
}
