package ngram

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

const farm = `The goat eats 2 pears
the goat eats 2 turnips
the hen eats corn
the hen sleeps
Quiet`

func induce(t *testing.T, options model.Options) *Model {
	t.Helper()
	var text lexicon.Text
	for line := range strings.Lines(farm) {
		text.Add(strings.Fields(line), nil)
	}
	learned, err := Induce(t.Context(), &text, options, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	return learned.(*Model)
}

func TestPredictionsAgreeWithOneAnother(t *testing.T) {
	m, tokens := induce(t, model.Options{}), strings.Fields("THE goat eats 2 quinces")
	prediction, bits := m.Predict(tokens, model.Detail{Entropy: true, Next: 100}), 0.0
	for i, step := range prediction.Steps {
		bits += step.Surprisal
		var total float64
		for _, next := range step.Next {
			total += next.Probability
			longer := append(slices.Clone(tokens[:i]), strings.Fields(next.Word)...)
			if want := math.Exp2(-m.Predict(longer, model.Detail{}).Steps[i].Surprisal); math.Abs(next.Probability/want-1) > 1e-5 {
				t.Errorf("step %d gives %q %v, but %v when it comes", i, next.Word, next.Probability, want)
			}
		}
		if len(step.Next) != 11 || total > 1 || step.Unknown != (i == 4) || step.Entropy <= 0 {
			t.Errorf("step %d is %+v; want the ten words and the end, which sum to at most 1", i, step)
		}
		if top := m.Predict(tokens, model.Detail{Next: 2}).Steps[i].Next; !slices.Equal(top, step.Next[:2]) {
			t.Errorf("step %d has the best two %v, and all %v", i, top, step.Next)
		}
	}
	if want := -m.Score(tokens).LogProb / math.Ln2; math.Abs(bits-want) > 1e-9 {
		t.Errorf("the surprisals sum to %v, want %v", bits, want)
	}
	if next := prediction.Steps[3].Next[0].Word; next != "2" {
		t.Errorf("after %q comes %q, want 2", tokens[:3], next)
	}
}

func TestUnknownWordsPayForTheirSpelling(t *testing.T) {
	m, previous := induce(t, model.Options{}), 0.0
	for _, word := range []string{"corn", "cone", "xqzwvkjxqzwv", strings.Repeat("x", 2000)} {
		score := m.Score([]string{"the", "hen", "eats", word})
		if score.Status != model.OK || score.LogProb >= previous || math.IsInf(score.LogProb, 0) {
			t.Errorf("%.20s scores %+v, want less than %v", word, score, previous)
		}
		previous = score.LogProb
	}
}

func TestModelSurvivesStorage(t *testing.T) {
	m, archive := induce(t, model.Options{Order: 3, KeepCase: true}), model.NewArchive()
	if err := m.Store(archive); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(archive)
	if err != nil {
		t.Fatal(err)
	}
	observe := func(m *Model) []any {
		return []any{m.Predict([]string{"The", "HEN"}, model.Detail{Entropy: true, Next: 3}), m.Describe(), m.Casing().LogProb("The", 0), m.FoldsCase()}
	}
	if diff := cmp.Diff(observe(m), observe(loaded.(*Model))); diff != "" {
		t.Error(diff)
	}
}

func TestGeneratesRealWordsWithinTheLimit(t *testing.T) {
	m, random, lengths := induce(t, model.Options{}), rand.New(rand.NewPCG(1, 0)), map[int]bool{}
	for range 500 {
		words := m.Generate(random, 4).Words()
		if lengths[len(words)] = true; slices.ContainsFunc(words, func(word string) bool { return !m.Knows(word) }) {
			t.Fatalf("generated %q", words)
		}
	}
	if !lengths[1] || !lengths[4] || len(lengths) > 5 {
		t.Errorf("the lengths were %v, want 1 to 4", lengths)
	}
}
