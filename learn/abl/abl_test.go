package abl

import (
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

	"github.com/espalier-nlp/espalier/learn/internal/yield"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

var alignments = []model.Alignment{
	model.EditAlignment, model.BiasedAlignment, model.AllAlignments,
	model.SuffixAlignment, model.PrefixAlignment, model.BothAlignments, model.InfixAlignment,
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func align(t *testing.T, alignment model.Alignment, sentences ...[]int32) *Space {
	t.Helper()
	space := NewSpace(model.Options{Alignment: alignment})
	check(t, space.Add(t.Context(), sentences, model.Run{}))
	return space
}

func randomSentence(random *rand.Rand, words int32) []int32 {
	sentence := make([]int32, 1+random.IntN(7))
	for i := range sentence {
		sentence[i] = random.Int32N(words)
	}
	return sentence
}

func randomText(random *rand.Rand, size int, words int32) (sentences [][]int32, counts []int) {
	for range size {
		sentences = append(sentences, randomSentence(random, words))
	}
	return yield.Distinct(sentences)
}

func TestOscarSeesBert(t *testing.T) {
	const oscar, ernie, sees, bert, big, bird = 0, 1, 2, 3, 4, 5
	space := align(t, model.EditAlignment, []int32{oscar, sees, bert}, []int32{oscar, sees, big, bird}, []int32{ernie, sees, big, bird})
	const seen, seer = 1, 2
	want := [][]Hypothesis{
		{{0, 3, StartType}, {2, 3, seen}, {0, 1, seer}},
		{{0, 4, StartType}, {2, 4, seen}, {0, 1, seer}},
		{{0, 4, StartType}, {0, 1, seer}, {2, 4, seen}},
	}
	if !reflect.DeepEqual(space.Hypotheses, want) {
		t.Fatalf("got %v", space.Hypotheses)
	}
	for byType, want := range map[bool]float64{false: 2.0 / 9, true: 2.0 / 3} {
		if got := space.tally(byType, []int{1, 1, 1}).of(space.Sentences[1], Hypothesis{2, 4, seen}); got != want {
			t.Errorf("P(big bird), by type %v: got %v, want %v", byType, got, want)
		}
	}
}

// The product of h2 and h3 is less than h1, but their mean, 0.35355, is more.
func TestGeometricMeanPrefersTwoPhrasesToOne(t *testing.T) {
	whole, h1, h2, h3 := Hypothesis{0, 4, 0}, Hypothesis{1, 3, 1}, Hypothesis{0, 2, 2}, Hypothesis{2, 4, 3}
	var c selector
	c.start([]Hypothesis{whole, h1, h2, h3})
	if got := c.finish(); !slices.Equal(got, []Hypothesis{whole, h1}) {
		t.Errorf("the oldest first: %v", got)
	}
	c.preferHighestMean(func(h Hypothesis) float64 { return map[Hypothesis]float64{h1: 0.25, h2: 0.5, h3: 0.25}[h] })
	if got := c.finish(); !slices.Equal(got, []Hypothesis{whole, h2, h3}) {
		t.Errorf("the highest mean: %v", got)
	}
}

// everyAlignment lists the chains of links that can follow one, that one included.
func everyAlignment(newer, older []int32, from link) [][]link {
	chains := [][]link{{from, {int16(len(newer)), int16(len(older))}}}
	for i := from.newer + 1; int(i) < len(newer); i++ {
		for j := from.older + 1; int(j) < len(older); j++ {
			if newer[i] == older[j] {
				for _, rest := range everyAlignment(newer, older, link{i, j}) {
					chains = append(chains, append([]link{from}, rest...))
				}
			}
		}
	}
	return chains
}

func TestPairsAgreeWithEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		older, newer := randomSentence(random, 3), randomSentence(random, 3)
		if !slices.ContainsFunc(newer, func(word int32) bool { return slices.Contains(older, word) }) {
			continue
		}
		n, m := float64(len(newer)), float64(len(older))
		for _, alignment := range alignments[:3] {
			a := newAligner(alignment, 3)
			a.align([][]int32{older, newer}, 1, []int32{0})
			got, ofMaximal := map[[2]part]bool{}, map[[2]part]bool{}
			for _, pair := range a.found {
				got[pair] = true
			}
			least, ours := math.Inf(1), math.Inf(1)
			for _, chain := range everyAlignment(newer, older, link{-1, -1}) {
				parts, distance, maximal := map[[2]part]bool{}, 0.0, true
				for i, to := range chain[1:] {
					x, y := newer[chain[i].newer+1:to.newer], older[chain[i].older+1:to.older]
					if len(x)+len(y) > 0 && len(chain) > 2 {
						parts[[2]part{{1, chain[i].newer + 1, to.newer}, {0, chain[i].older + 1, to.older}}] = true
					}
					maximal = maximal && !slices.ContainsFunc(x, func(word int32) bool { return slices.Contains(y, word) })
					if distance += float64(len(x) + len(y)); alignment == model.BiasedAlignment && i+2 < len(chain) {
						distance += math.Abs(float64(to.newer)/n-float64(to.older)/m) * (n + m) / 2
					}
				}
				if least = min(least, distance); maps.Equal(parts, got) {
					ours = min(ours, distance)
				}
				if maximal {
					maps.Copy(ofMaximal, parts)
				}
			}
			if every := alignment == model.AllAlignments; every && !maps.Equal(got, ofMaximal) || !every && ours > least+1e-9 {
				t.Fatalf("%s of %v and %v: %v", alignment, newer, older, a.found)
			}
		}
	}
}

func TestSuffixesAreThoseOfASuffixTree(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		sentences, _ := randomText(random, 5, 12)
		next := map[string]map[int32]bool{} // after each sequence
		for _, sentence := range sentences {
			for end := 1; end <= len(sentence); end++ {
				for start := range end {
					key := fmt.Sprint(sentence[start:end])
					if next[key] == nil {
						next[key] = map[int32]bool{}
					}
					next[key][wordAt(sentence, end)] = true
				}
			}
		}
		space := align(t, model.SuffixAlignment, sentences...)
		for i, sentence := range sentences {
			var got, want []tree.Span
			for _, h := range space.Hypotheses[i][1:] {
				got = append(got, h.Span())
			}
			for end := 1; end < len(sentence); end++ {
				for start := range end {
					if len(next[fmt.Sprint(sentence[start:end])]) > 1 {
						want = append(want, tree.Span{Start: end, End: len(sentence)})
						break
					}
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("sentence %d of %v: got %v, want %v", i, sentences, got, want)
			}
		}
	}
}

func TestSelectionsDoNotCrossAndCannotGrow(t *testing.T) {
	sentences, counts := randomText(rand.New(rand.NewPCG(5, 6)), 100, 15)
	for _, alignment := range alignments {
		space := align(t, alignment, sentences...)
		for _, selection := range []model.Selection{model.FirstSelection, model.LeafSelection, model.BranchSelection} {
			selected, err := space.Select(t.Context(), selection, counts, model.Run{})
			check(t, err)
			for i, hypotheses := range space.Hypotheses {
				for _, h := range hypotheses {
					crossed := slices.ContainsFunc(selected[i], func(other Hypothesis) bool { return other.Span().Crosses(h.Span()) })
					if crossed == slices.Contains(selected[i], h) {
						t.Fatalf("%s, %s: %v from %v", alignment, selection, selected[i], hypotheses)
					}
				}
			}
		}
	}
}

func textOf(sentences [][]int32) *lexicon.Text {
	text := new(lexicon.Text)
	for _, sentence := range sentences {
		text.Add(strings.Fields(strings.Trim(fmt.Sprint(sentence), "[]")), nil)
	}
	return text
}

func archiveOf(t *testing.T, learned model.Model, err error) model.Archive {
	t.Helper()
	check(t, err)
	archive := model.NewArchive()
	check(t, learned.Store(archive))
	return archive
}

func TestExtendingASavedModelEqualsLearningAtOnce(t *testing.T) {
	// More sentences than the partners of a quick run, and some that come again.
	sentences, _ := randomText(rand.New(rand.NewPCG(7, 8)), 300, 9)
	sentences = append(sentences, sentences[:20]...)
	for _, alignment := range alignments {
		options := model.Options{Alignment: alignment, Effort: model.Quick}
		learned, err := Induce(t.Context(), textOf(sentences), options, model.Run{Threads: 1})
		whole := archiveOf(t, learned, err)
		learned, err = Induce(t.Context(), textOf(sentences[:150]), options, model.Run{})
		learned, err = Load(archiveOf(t, learned, err))
		check(t, err)
		learned, err = Extend(t.Context(), learned, textOf(sentences[150:]), options, model.Run{Threads: 3})
		if !reflect.DeepEqual(archiveOf(t, learned, err), whole) {
			t.Errorf("%s: the models differ", alignment)
		}
	}
}

func TestAnInterruptedRunIsUsableAndGoesOn(t *testing.T) {
	sentences, _ := randomText(rand.New(rand.NewPCG(7, 8)), 400, 9)
	text, options := textOf(sentences), model.Options{Effort: model.Quick}
	learned, err := Induce(t.Context(), text, options, model.Run{})
	whole := archiveOf(t, learned, err)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var sofar model.Model
	var state model.Archive
	_, err = Induce(ctx, text, options, model.Run{
		Threads:    2,
		Progress:   func(model.Progress) { cancel() },
		Checkpoint: func(m model.Model, s model.Archive) error { sofar, state = m, s; return nil },
	})
	if !errors.Is(err, context.Canceled) || sofar == nil {
		t.Fatalf("a cancelled run gave %v, and the model %v", err, sofar)
	}
	sofar, err = Load(archiveOf(t, sofar, nil))
	check(t, err)
	if aligned := len(sofar.(*Model).hypotheses); aligned == 0 || aligned >= len(learned.(*Model).hypotheses) {
		t.Errorf("%d sentences were aligned", aligned)
	}
	var last []string
	for _, form := range text.Sentence(text.Len() - 1) {
		last = append(last, text.Forms()[form])
	}
	if score := sofar.(*Model).Score(last); score.Status != model.OK {
		t.Errorf("the last sentence: %+v", score)
	}
	learned, err = Induce(t.Context(), text, options, model.Run{Resume: &state})
	if !reflect.DeepEqual(archiveOf(t, learned, err), whole) {
		t.Error("the resumed run gives another model")
	}
}

func TestRareTypesAreWrittenOut(t *testing.T) {
	// Each pair of sentences has a type of its own.
	var sentences [][]int32
	for pair := range int32(mostTypes + 50) {
		sentences = append(sentences, []int32{3 * pair, 3*pair + 1}, []int32{3 * pair, 3*pair + 2})
	}
	learned, err := Induce(t.Context(), textOf(sentences), model.Options{}, model.Run{})
	check(t, err)
	if got, want := len(learned.(*Model).Grammar().Rules), 3*mostTypes+2*50; got != want {
		t.Errorf("%d rules, want %d", got, want)
	}
}

func TestDamagedArraysNeverPanic(t *testing.T) {
	text := textOf([][]int32{{0, 1, 2}, {0, 1, 3, 4}, {5, 1, 3, 4}})
	learned, err := Induce(t.Context(), text, model.Options{}, model.Run{})
	for name, shape := range map[string][]int{"text": {14}, "hypotheses": {9, 3}} {
		archive := archiveOf(t, learned, err)
		sound, err := archive.GetArray(name, shape...)
		check(t, err)
		for i := range sound {
			for _, value := range []float32{-1, 0, 1, 4, -2, 0.5, 1e9, float32(math.NaN())} {
				damaged := slices.Clone(sound)
				damaged[i] = value
				archive.PutArray(name, damaged, shape...)
				loaded, err := Load(archive)
				if err != nil {
					continue
				}
				if !slices.Contains([]float32{-1, 0, 1, 4}, value) {
					t.Errorf("%s[%d] = %v was loaded", name, i, value)
				}
				_, _ = Extend(t.Context(), loaded, text, model.Options{}, model.Run{}) // it may refuse
			}
		}
	}
}

func TestTooManySpansAreRefusedAtOnce(t *testing.T) {
	sentences := slices.Repeat([][]int32{make([]int32, model.MaxTokens)}, maxSpans/spanCount(model.MaxTokens)+1)
	if err := NewSpace(model.Options{}).Add(t.Context(), sentences, model.Run{}); err == nil || !strings.Contains(err.Error(), "--alignment suffix") {
		t.Errorf("got %v", err)
	}
}
