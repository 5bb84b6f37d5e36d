package latent

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/model"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func bankOf(t *testing.T, trees ...string) (bank treebank.Treebank) {
	reader, err := corpus.NewReader(strings.NewReader(strings.Join(trees, "\n")), "trees", corpus.ReadOptions{Format: corpus.Brackets})
	check(t, err)
	for sentence, err := range reader.All() {
		check(t, err)
		bank.Trees = append(bank.Trees, treebank.Normalize(sentence.Tree))
	}
	return bank
}

// orchard has what a plain treebank grammar misses: subjects are not like objects, and
// the preposition decides where its phrase goes.
func orchard(trees int) (bank []string) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	thing := func() string {
		return "(NP (D the) " + pick("", "", "(A old) ") + "(N " + pick("pear", "wall", "ladder", "crate") + "))"
	}
	for range trees {
		object := pick("(NP (PRO her))", thing(), "(NP "+thing()+" (PP (P of) "+thing()+"))", thing()+" (PP (P near) "+thing()+")")
		predicate := "(VP (V " + pick("sees", "moves") + ") " + object + ")"
		bank = append(bank, "(S "+pick("(NP (PRO she)) ", "(NP (PRO she)) ", thing()+" ", "")+predicate+")")
	}
	return bank
}

func train(t *testing.T, bank treebank.Treebank, options model.Options, run model.Run) *Model {
	learned, err := Train(t.Context(), bank, options, run)
	check(t, err)
	return learned.(*Model)
}

var quick = model.Options{Effort: model.Quick}

var sharedModel *Model

func orchardModel(t *testing.T) *Model {
	if sharedModel == nil {
		sharedModel = train(t, bankOf(t, orchard(100)...), model.Options{Effort: model.Quick, Members: 2}, model.Run{})
	}
	return sharedModel
}

func TestParsesNewSentences(t *testing.T) {
	m := orchardModel(t)
	for _, want := range bankOf(t, append(orchard(140)[100:], "(S (NP (PRO She)) (VP (V sees) (NP (D the) (N quince))))")...).Trees {
		if got := m.Parse(want.Words()); got.Status != model.OK || got.Tree.String() != want.String() {
			t.Errorf("got %s, want %s", got.Tree, want)
		}
	}
}

func TestOneTreeComesBackInItsOwnShape(t *testing.T) {
	for _, text := range []string{
		"(N hush)",
		"(S (VP (V go)))",
		"(S (SBAR (S (VP (V run) (R far) (R off) (R now)))))",
		"( (A up) (B and) (C away))",
		"(S (NP old red barns) lean)",
		"(X (X a) (@X (X b) (X c)) (X d))",
	} {
		bank := bankOf(t, text)
		m, want := train(t, bank, quick, model.Run{}), bank.Trees[0]
		if got := m.Parse(want.Words()).Tree; !reflect.DeepEqual(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
		if got := m.Parse([]string{"all", "new", "words"}).Tree; got.Len() != 3 {
			t.Errorf("after %s, three words give %s", text, got)
		}
		if _, err := Load(archiveOf(t, m)); err != nil {
			t.Errorf("after %s: %v", text, err)
		}
	}
}

func TestAnySentenceHasRankedTreesWithItsOwnWordsAndTags(t *testing.T) {
	m := orchardModel(t)
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.OneOf(rapid.SampledFrom([]string{"the", "pear", "of", "sees", "(", "\xff"}), rapid.StringN(1, 5, -1))
		words := rapid.SliceOfN(word, 1, 12).Draw(t, "words")
		tags := rapid.SliceOfN(rapid.SampledFrom([]string{"", "", "", "N", "P", "NEW"}), len(words), len(words)).Draw(t, "tags")
		parser, seen, last := m.WithTags(tags), map[string]bool{}, 0.0
		for parse := range parser.(model.Ranker).Parses(words) {
			text := parse.Tree.String()
			if len(seen) == 0 && text != parser.Parse(words).Tree.String() || seen[text] || !(parse.LogProb <= last+1e-9) {
				t.Fatalf("%s, at %g, is out of place", text, parse.LogProb)
			}
			for i, tag := range parse.Tree.Tags() {
				if tag == "" || tags[i] != "" && tag != tags[i] || !slices.Equal(parse.Tree.Words(), words) {
					t.Fatalf("%s has other words or tags", text)
				}
			}
			if seen[text], last = true, parse.LogProb; len(seen) == 10 {
				break
			}
		}
		if len(seen) == 0 {
			t.Fatal("there is no tree")
		}
	})
}

func TestSharesOfAllTreesSumToOne(t *testing.T) {
	sum, trees := 0.0, 0
	for parse := range orchardModel(t).Parses(strings.Fields("near sees the")) {
		sum, trees = sum+math.Exp(parse.LogProb), trees+1
	}
	if trees < 2 || math.Abs(sum-1) > 1e-6 {
		t.Errorf("%d trees sum to %g", trees, sum)
	}
}

func TestPosteriorsFollowTheTree(t *testing.T) {
	m, words := orchardModel(t), strings.Fields("she sees the old pear of the wall")
	posteriors, want := m.Posteriors(words), m.Parse(words).Tree
	if got := m.Decode(words, posteriors); got.String() != want.String() {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, bracket := range want.Brackets() {
		if bracket.Len() > 1 {
			posteriors.From(bracket.Start)[bracket.End]--
		}
	}
	if low, high := slices.Min(posteriors.Values()), slices.Max(posteriors.Values()); low < -0.2 || high > 0.2 {
		t.Errorf("posteriors are from %g to %g off the tree", low, high)
	}
}

func TestVeryLongSentencesAndTrees(t *testing.T) {
	long := "(S" + strings.Repeat(" (NP (D the) (N pear))", model.MaxTokens) + ")"
	bank := bankOf(t, long)
	words, tags := bank.Trees[0].Words(), bank.Trees[0].Tags()
	tags[len(tags)-1] = "LAST"
	parse := train(t, bank, quick, model.Run{}).WithTags(tags).Parse(words)
	if parse.Status != model.Fallback || !slices.Equal(parse.Tree.Words(), words) || !slices.Equal(parse.Tree.Tags(), tags) {
		t.Errorf("got %s: %s", parse.Status, parse.Tree)
	}
}

func TestModelOverTags(t *testing.T) {
	bank := bankOf(t, orchard(20)...)
	bank.Tags = true
	m := train(t, bank, quick, model.Run{})
	if got, want := m.Parse([]string{"PRO", "V", "D", "NEW"}).Tree.String(), "(S (NP (PRO PRO)) (VP (V V) (NP (D D) (NEW NEW))))"; got != want || m.Knows("pear") {
		t.Errorf("got %s, want %s", got, want)
	}
}

func archiveOf(t *testing.T, m *Model) model.Archive {
	archive := model.NewArchive()
	check(t, m.Store(archive))
	return archive
}

func TestThreadsChangeNothing(t *testing.T) {
	bank, options := bankOf(t, orchard(10)...), model.Options{Effort: model.Quick, Members: 3}
	var last model.Progress
	one := train(t, bank, options, model.Run{Threads: 1})
	four := train(t, bank, options, model.Run{Threads: 4, Progress: func(p model.Progress) { last = p }})
	if !reflect.DeepEqual(archiveOf(t, one), archiveOf(t, four)) {
		t.Error("the models differ")
	}
	if last.Done == 0 || last.Done != last.Total {
		t.Errorf("progress ends at %d of %d", last.Done, last.Total)
	}
}

func TestTrainStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reports := 0
	_, err := Train(ctx, bankOf(t, orchard(10)...), model.Options{}, model.Run{Threads: 1, Progress: func(model.Progress) {
		reports++
		cancel()
	}})
	if !errors.Is(err, context.Canceled) || reports != 1 {
		t.Errorf("got %v after %d reports", err, reports)
	}
}

func TestDamageNeverPanics(t *testing.T) {
	whole := archiveOf(t, train(t, bankOf(t, orchard(6)...), quick, model.Run{}))
	refused := 0
	try := func(damage func(model.Archive)) (err error) {
		archive := model.NewArchive()
		maps.Copy(archive.Documents, whole.Documents)
		maps.Copy(archive.Arrays, whole.Arrays)
		damage(archive)
		loaded, err := Load(archive)
		if err != nil {
			refused++
			return err
		}
		loaded.(*Model).Describe()
		if parse := loaded.(*Model).Parse(strings.Fields("she sees the old quince of the wall")); parse.Tree.Len() != 8 {
			t.Errorf("got %s", parse.Tree)
		}
		return nil
	}
	random := rand.New(rand.NewPCG(5, 6))
	for _, name := range slices.Sorted(maps.Keys(whole.Documents)) {
		document := whole.Documents[name]
		for _, at := range regexp.MustCompile(`-?\d+`).FindAllIndex(document, -1) {
			number := []string{"-2", "0", "1", "9", "2000000000"}[random.IntN(5)]
			_ = try(func(a model.Archive) {
				a.Documents[name] = bytes.Join([][]byte{document[:at[0]], document[at[1]:]}, []byte(number))
			})
		}
	}
	if refused < 50 {
		t.Errorf("only %d damaged models were refused", refused)
	}
	places := whole.Arrays["grammar1/places"]
	for i := range 3 * placeSize {
		for _, wrong := range []float32{-1, maxSubstates, 1e9} {
			damaged := model.Array{Shape: places.Shape, Values: slices.Clone(places.Values)}
			damaged.Values[i] = wrong
			if try(func(a model.Archive) { a.Arrays["grammar1/places"] = damaged }) == nil {
				t.Errorf("the place %g goes unnoticed", wrong)
			}
		}
	}
	for name, array := range whole.Arrays {
		array.Values = slices.Clone(array.Values)
		array.Values[0] = float32(math.NaN())
		if try(func(a model.Archive) { a.Arrays[name] = array }) == nil || try(func(a model.Archive) { delete(a.Arrays, name) }) == nil {
			t.Errorf("damage to %s goes unnoticed", name)
		}
	}
}
