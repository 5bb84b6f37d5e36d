package frames

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/model"
)

// clauses has verbs that take an object or a clause, and any may add a PP. The
// verbs "rareNP" and "rareSBAR" occur once, without one.
func clauses() string {
	var text strings.Builder
	clause := func(verb, complement, more string) {
		fmt.Fprintf(&text, "(S (NP (PRP we)) (VP (VBD %s) (%s (NN it))%s))\n", verb, complement, more)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		complement := []string{"NP", "SBAR"}[random.IntN(2)]
		clause(fmt.Sprint(complement, random.IntN(30)), complement, strings.Repeat(" (PP (IN in) (NP (NN town)))", random.IntN(2)))
	}
	clause("rareNP", "NP", "")
	clause("rareSBAR", "SBAR", "")
	return text.String()
}

func trained(t testing.TB, text string, threads int, counts ...model.FrameCount) *Model {
	t.Helper()
	x, sentences := read(t, text, model.Options{FrameCounts: &counts})
	var material Material
	for _, sentence := range sentences {
		material.Add(sentence)
	}
	m, err := Train(t.Context(), x, &material, model.Run{Threads: threads})
	check(t, err)
	return m
}

func archiveOf(t testing.TB, m *Model) model.Archive {
	archive := model.NewArchive()
	check(t, m.Store(archive))
	return archive
}

func TestOneSightingPredictsTheParadigm(t *testing.T) {
	m := trained(t, clauses(), 0)
	p, err := m.Predict("rareSBAR", "S", 2)
	check(t, err)
	for _, f := range p.Frames {
		want := Path{Origin: Own, From: "NP _ SBAR"}
		if !f.Seen {
			want.Edits = []Edit{{"insert PP at the end", "NP _ SBAR PP"}}
		}
		if !reflect.DeepEqual(f.Path, want) || f.Probability < 0.18 {
			t.Errorf("got %+v", f)
		}
	}
	var edits []string
	for _, transformation := range m.Describe().Transformations[:2] {
		edits = append(edits, transformation.Edit)
	}
	if slices.Sort(edits); !slices.Equal(edits, []string{"delete PP after the head", "insert PP at the end"}) {
		t.Errorf("the strongest edits are %q", edits)
	}
	near, err := m.Similar(t.Context(), "rareSBAR", "", 20, model.Run{})
	check(t, err)
	if len(near.Words) != 20 || slices.ContainsFunc(near.Words, func(n Neighbour) bool { return !strings.HasPrefix(n.Word, "sbar") }) {
		t.Errorf("the nearest are %v", near.Words)
	}
}

func TestPredictFindsTheLikeliestFrames(t *testing.T) {
	l, _ := scrambled(t, 7)
	x, err := NewExtractor(model.Options{}, false)
	check(t, err)
	m := newModel(x, false, []*left{{learned: l, label: "S"}})
	for _, word := range []string{"w", "y", "unseen"} {
		var want []float64
		for _, frame := range allFrames(l.alphabet.size(), 6) {
			if strings.IndexByte(frame, unknownLabel) < 0 {
				want = append(want, m.lefts[0].smoother().word(word).probability(frame))
			}
		}
		slices.SortFunc(want, func(a, b float64) int { return cmp.Compare(b, a) })
		p, err := m.Predict(word, "", 60)
		check(t, err)
		if len(p.Frames) != 60 || p.Seen != (word != "unseen") {
			t.Fatalf("got %+v", p)
		}
		for i, f := range p.Frames {
			near(t, f.Frame, f.Probability, want[i], 1e-15)
			if end := append([]Edit{{Frame: f.Path.From}}, f.Path.Edits...); end[len(end)-1].Frame != f.Frame {
				t.Errorf("the path to %s is %v", f.Frame, f.Path)
			}
		}
	}
}

func TestModelIsTheSameHoweverItIsMade(t *testing.T) {
	count := func(c float64) model.FrameCount {
		return model.FrameCount{Word: "Go", Left: "S", Frame: "_ PP", Count: c}
	}
	m := trained(t, clauses(), 1, count(2.5))
	archive, halves := archiveOf(t, m), archiveOf(t, trained(t, clauses(), 3, count(1.25), count(1.25), count(0)))
	if !reflect.DeepEqual(archive, halves) {
		t.Error("threads, or splitting a count, changed the model")
	}
	loaded, err := Load(archive)
	check(t, err)
	for _, word := range []string{"go", "np3", "unseen"} {
		before, _ := m.LogProbability(word, "S", "NP _ PP ADVP")
		after, err := loaded.(*Model).LogProbability(word, "S", "NP _ PP ADVP")
		check(t, err)
		near(t, "once loaded, the log probability", after, before, 0)
	}
}

func TestDamageGivesAnErrorOrAModelThatWorks(t *testing.T) {
	archive, random, refused := archiveOf(t, trained(t, firstLines(clauses(), 12), 0)), rand.New(rand.NewPCG(1, 1)), 0
	names := slices.Sorted(maps.Keys(archive.Arrays))
	for round := range 400 {
		damaged := model.NewArchive()
		maps.Copy(damaged.Arrays, archive.Arrays)
		document := slices.Clone(archive.Documents["frames"])
		if damaged.Documents["frames"] = document; round%2 == 0 {
			document[random.IntN(len(document))] = "0_ A9-"[random.IntN(6)]
		} else {
			name := names[random.IntN(len(names))]
			array := model.Array{Shape: archive.Arrays[name].Shape, Values: slices.Clone(archive.Arrays[name].Values)}
			array.Values[random.IntN(len(array.Values))] = []float32{0, 1, -1, 19, 1e30, float32(math.NaN())}[random.IntN(6)]
			damaged.Arrays[name] = array
		}
		loaded, err := Load(damaged)
		if err != nil {
			refused++
			continue
		}
		p, err := loaded.(*Model).Predict("unseen", "", 5)
		if loaded.(*Model).Describe(); err != nil || !(p.Frames[0].Probability <= 1) {
			t.Errorf("round %d: got %v, %v", round, p, err)
		}
	}
	if refused < 100 {
		t.Errorf("only %d were refused", refused)
	}
}

func firstLines(text string, count int) string {
	return strings.Join(strings.SplitAfter(text, "\n")[:count], "")
}

func TestRerankPrefersTheWordsOwnFrames(t *testing.T) {
	m := trained(t, clauses(), 0)
	parses := func(texts ...string) (parses []model.Parse) {
		_, sentences := read(t, strings.Join(texts, "\n"), model.Options{HeadRules: "* left"})
		for i, sentence := range sentences {
			parses = append(parses, model.Parse{Status: model.OK, Tree: sentence.Tree, LogProb: -10 - 0.1*float64(i), Weighted: true})
		}
		return parses
	}
	given := parses("(S (NP (PRP we)) (VP (VBD sbar1) (NP (NN it))))", "(S (NP (PRP we)) (VP (VBD sbar1) (SBAR (NN it))))")
	reranked, posteriors := m.Rerank(given)
	if reranked[0].Tree != given[1].Tree || reranked[0].LogProb != given[1].LogProb || posteriors[0] < 0.6 {
		t.Errorf("got %v with %v", reranked, posteriors)
	}
	var listing Listing
	for _, entry := range m.Expected(given, []float64{0.75, 0.25}) {
		listing.Add(entry, nil)
	}
	if got, want := fmt.Sprint(listing.Entries()[:3]), "[{we [] NP _ 1 } {it [] NP _ 0.75 } {sbar1 [] S NP _ NP 0.75 }]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	foreign := parses("(IP (N a) (V b))", "(CP (N a) (V b))")
	if reranked, _ := m.Rerank(foreign); reranked[0].Status != model.Fallback || reranked[0].Tree != foreign[0].Tree {
		t.Errorf("trees with other labels give %v", reranked)
	}
}

func TestTrainStopsWhenCancelled(t *testing.T) {
	x, sentences := read(t, firstLines(clauses(), 1), model.Options{})
	var material Material
	material.Add(sentences[0])
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, x, &material, model.Run{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
