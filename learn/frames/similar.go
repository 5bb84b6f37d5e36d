package frames

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/model"
)

// Neighbours is the words whose frames are most like one word's.
type Neighbours struct {
	Word  string      `json:"word"`
	Left  string      `json:"left"`
	Words []Neighbour `json:"words"` // nearest first
}

// Neighbour is one of them.
type Neighbour struct {
	Word  string  `json:"word"`
	Count float64 `json:"count"`
	// Divergence is Jensen and Shannon's, in bits: 0 for the same distribution
	// and 1 for no frame in common.
	Divergence float64 `json:"divergence"`
	Shared     string  `json:"shared"` // the frame with the most probability in both
}

// Similar gives up to so many words. An empty left side asks for the one under
// which the word most often has dependents. Distributions are compared over the
// word's 200 likeliest listed frames, with all others as one.
func (m *Model) Similar(ctx context.Context, word, leftLabel string, most int, run model.Run) (Neighbours, error) {
	const compared, wordsPerChunk = 200, 256
	n, spelled := Neighbours{Word: word}, m.Spell(word)
	if m.Count(word) == 0 {
		return n, fmt.Errorf("the model has never seen %q, so it has no frames of its own to compare", word)
	}
	n.Left = cmp.Or(leftLabel, m.usualLeft(spelled).label)
	l, err := m.left(n.Left)
	if err != nil {
		return n, err
	} else if l.count(spelled) == 0 {
		return n, fmt.Errorf("the model has never seen %q with the left side %s; try %s", word, n.Left, m.usualLeft(spelled).label)
	}

	s, byFrame := l.smoother(), map[string]float64{}
	for _, frame := range l.frames {
		byFrame[frame] = s.word(spelled).probability(frame)
	}
	frames := lists.Commonest(byFrame, compared)
	own := s.word(spelled).probabilities(frames)
	others := slices.DeleteFunc(slices.Collect(l.tally.byWord()), func(t tally) bool { return t[0].word == spelled })
	chunks := slices.Collect(slices.Chunk(others, wordsPerChunk))
	if len(chunks) == 0 {
		return n, nil
	}
	err = fit.InOrder(ctx, run, len(chunks), func() *[]Neighbour { return new([]Neighbour) },
		func(chunk int, into *[]Neighbour) {
			*into = nil
			for _, other := range chunks[chunk] {
				theirs, shared := s.newWord(other).probabilities(frames), 0
				for i := range frames {
					if min(own[i], theirs[i]) > min(own[shared], theirs[shared]) {
						shared = i
					}
				}
				*into = append(*into, Neighbour{other[0].word, other.total(), jensenShannon(own, theirs), l.alphabet.decode(frames[shared])})
			}
		},
		func(some *[]Neighbour) { n.Words = append(n.Words, *some...) })
	slices.SortStableFunc(n.Words, func(a, b Neighbour) int { return cmp.Compare(a.Divergence, b.Divergence) })
	n.Words = n.Words[:min(len(n.Words), max(most, 0))]
	return n, err
}

func (m *Model) usualLeft(word string) *left {
	uses := func(l *left) (withDependents float64) {
		for _, o := range l.tally.of(word) {
			if len(o.frame) > 1 {
				withDependents += o.count
			}
		}
		return withDependents
	}
	return slices.MaxFunc(m.lefts, func(a, b *left) int {
		return cmp.Or(cmp.Compare(uses(a), uses(b)), cmp.Compare(a.count(word), b.count(word)))
	})
}

// probabilities ends with that of all other frames.
func (w *wordSmoother) probabilities(frames []string) []float64 {
	values := make([]float64, len(frames), len(frames)+1)
	for i, frame := range frames {
		values[i] = w.probability(frame)
	}
	return append(values, max(0, 1-sum(values)))
}

func jensenShannon(p, q []float64) (bits float64) {
	for i := range p {
		for _, mass := range [...]float64{p[i], q[i]} {
			if mass > 0 {
				bits += mass / 2 * math.Log2(2*mass/(p[i]+q[i]))
			}
		}
	}
	return max(bits, 0)
}
