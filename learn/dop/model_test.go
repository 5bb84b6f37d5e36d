package dop

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/model"
)

const garden = `
( (S (NP-SBJ (D the) (N dog)) (VP (V sees) (NP (D a) (J big) (J red) (N cat)) (NP (-NONE- *)))) )
(S (NP (D a) (N cat)) (VP (V sleeps)))
(S (NP (N dogs)) (VP (V walk) (PP (P in) (NP (D the) (N walk)))))
( (N up) (C and) (N away))`

// everyWay names a trainer and options for each estimator, and for Double-DOP.
func everyWay(yield func(trainer, model.Options) bool) {
	for _, estimator := range []model.Estimator{"", model.EqualWeights, model.MaximumLikelihood, model.BackOff, model.DopStar} {
		if !yield(Train, model.Options{Estimator: estimator}) {
			return
		}
	}
	_ = yield(Train, textbook(model.DopOptions{})) && yield(TrainDouble, model.Options{})
}

func TestEverySentenceGetsATree(t *testing.T) {
	for _, text := range []string{garden, "(S (V go))", "(V go)", "(S we (VP row))"} {
		for train, options := range everyWay {
			m := trainedWith(t, train, read(t, text), options)
			for _, sentence := range []string{"the dog sleeps", "Yaks nap", "the", "in in in", "go", "we row", strings.Repeat("a cat ", 160)} {
				tokens := strings.Fields(sentence)
				for _, objective := range m.Objectives() {
					parse := m.Choosing(objective).Parse(tokens)
					if !slices.Equal(parse.Tree.Words(), tokens) || (parse.Status == model.OK) != (parse.Reason == "") || math.IsNaN(parse.LogProb) {
						t.Fatalf("%s by %+v, %s: got %+v", text, options, objective, parse)
					}
					if parse.Status != model.OK {
						break // fallbacks have no objective
					}
				}
			}
		}
	}
}

func TestTreesHaveTheTreebanksShape(t *testing.T) {
	m := trainedWith(t, TrainDouble, read(t, garden), model.Options{})
	for _, test := range []struct {
		sentence, tags, want string
		status               model.Status
	}{
		{"the Yak sleeps", "", "(S (NP (D the) (N Yak)) (VP (V sleeps)))", model.OK},
		{"a big red red dog sleeps", "D J J J N V", "(S (NP (D a) (J big) (J red) (J red) (N dog)) (VP (V sleeps)))", model.Fallback},
		{"dogs cat", "N V", "(S (NP (N dogs)) (VP (V cat)))", model.OK},
		{"dogs sleeps", "N NEW", "(S (NP (N dogs)) (VP (NEW sleeps)))", model.OK},
		{"up and away", "N C N", "( (N up) (C and) (N away))", model.OK},
		{"in in", "P P", "(S (P in) (P in))", model.Fallback},
	} {
		got := m.WithTags(strings.Fields(test.tags)).Parse(strings.Fields(test.sentence))
		if got.Tree.String() != test.want || got.Status != test.status {
			t.Errorf("got %v (%s), want %s (%s)", got.Tree, got.Status, test.want, test.status)
		}
	}
}

func archiveOf(t *testing.T, m model.Model) model.Archive {
	archive := model.NewArchive()
	check(t, m.Store(archive))
	return archive
}

func TestThreadsChangeNothingAndCancellingStops(t *testing.T) {
	bank := treebank.Treebank{Trees: randomTrees(rand.New(rand.NewPCG(6, 6)), 300)}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for train, options := range everyWay {
		one, err := train(t.Context(), bank, options, model.Run{Threads: 1})
		check(t, err)
		three, err := train(t.Context(), bank, options, model.Run{Threads: 3})
		check(t, err)
		if !slices.Equal(archiveOf(t, one).Arrays["pieces"].Values, archiveOf(t, three).Arrays["pieces"].Values) {
			t.Errorf("%+v: the fragments differ", options)
		}
		if _, err := train(cancelled, bank, options, model.Run{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%+v: got %v once cancelled", options, err)
		}
	}
}

func TestDamagedModelsNeverPanic(t *testing.T) {
	random, refused := rand.New(rand.NewPCG(7, 7)), 0
	for train, options := range everyWay {
		m := trainedWith(t, train, read(t, garden), options)
		for range 60 {
			archive := archiveOf(t, m)
			if name := []string{"pieces", "taggings", "", ""}[random.IntN(4)]; name != "" {
				array := archive.Arrays[name]
				array.Values = slices.Clone(array.Values)
				array.Values[random.IntN(len(array.Values))] = []float32{-2, -1, 0, 1, 7, 1e9, float32(math.NaN())}[random.IntN(7)]
				archive.Arrays[name] = array
			} else {
				document := archive.Documents["fragments"]
				at := random.IntN(len(document))
				if digit := strings.IndexAny(string(document[at:]), "0123456789"); digit >= 0 {
					document[at+digit] = byte('0' + random.IntN(10))
				}
			}
			damaged, err := Load(archive)
			if err != nil {
				refused++
				continue
			}
			damaged.(*Model).Describe()
			tokens, objective := strings.Fields("the dog sees a big red cat"), m.Objectives()[random.IntN(len(m.Objectives()))]
			if diff := cmp.Diff(tokens, damaged.(*Model).Choosing(objective).Parse(tokens).Tree.Words()); diff != "" {
				t.Fatal(diff)
			}
		}
	}
	if refused < 40 {
		t.Errorf("only %d were refused", refused)
	}
}
