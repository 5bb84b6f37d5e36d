package neural

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// A small head-first language. Earlier alternatives are likelier.
var language = map[string][]string{
	"S":  {"NP VP"},
	"NP": {"D N", "D N", "D A N", "she", "they"},
	"VP": {"V NP", "I PP", "V NP PP"},
	"PP": {"P NP"},
	"D":  {"the", "a", "every"},
	"N":  {"heron", "pond", "otter", "reed", "boat", "eel", "weir", "bank", "swan", "net", "oar", "frog"},
	"A":  {"grey", "still", "thin", "wet"},
	"V":  {"watches", "circles", "leaves", "finds", "hides", "wakes"},
	"I":  {"waits", "drifts", "dives"},
	"P":  {"beside", "under", "past"},
}

func derive(random *rand.Rand, symbol string) *tree.Node {
	alternatives, found := language[symbol]
	if !found {
		return &tree.Node{Word: symbol}
	}
	node := &tree.Node{Label: symbol}
	for child := range strings.FieldsSeq(alternatives[min(random.IntN(len(alternatives)), random.IntN(len(alternatives)))]) {
		node.Children = append(node.Children, derive(random, child))
	}
	return node
}

func treesOfLanguage(seed uint64, count int) (trees []*tree.Node) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range count {
		trees = append(trees, derive(random, "S"))
	}
	return trees
}

func mirror(node *tree.Node) *tree.Node {
	mirrored := &tree.Node{Label: node.Label, Word: node.Word}
	for _, child := range slices.Backward(node.Children) {
		mirrored.Children = append(mirrored.Children, mirror(child))
	}
	return mirrored
}

func wordsOf(trees []*tree.Node) *lexicon.Text {
	text := new(lexicon.Text)
	for _, t := range trees {
		text.Add(t.Words(), nil)
	}
	return text
}

func textOf(lines ...string) *lexicon.Text {
	text := new(lexicon.Text)
	for _, line := range lines {
		text.Add(strings.Fields(line), nil)
	}
	return text
}

func induce(t *testing.T, text *lexicon.Text, options model.Options) *ensemble.Ensemble {
	t.Helper()
	learned, err := Induce(t.Context(), text, options, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	archive := stored(t, learned)
	if learned, err = Load(archive); err != nil {
		t.Fatal(err)
	}
	loaded, _ := learned.(*ensemble.Ensemble)
	return loaded
}

func stored(t *testing.T, m model.Model) model.Archive {
	t.Helper()
	archive := model.NewArchive()
	if err := m.Store(archive); err != nil {
		t.Fatal(err)
	}
	return archive
}

func hasPhrase(node *tree.Node, extent tree.Span) bool {
	return slices.ContainsFunc(node.Brackets(), func(b tree.Bracket) bool { return b.Span == extent })
}

// recall is the share of the trees' inner phrases that the parser finds.
func recall(parser model.Parser, trees []*tree.Node) float64 {
	var found, all float64
	for _, gold := range trees {
		parsed := parser.Parse(gold.Words()).Tree
		for _, bracket := range gold.Brackets() {
			if bracket.Len() > 1 && bracket.Len() < gold.Len() {
				if all++; hasPhrase(parsed, bracket.Span) {
					found++
				}
			}
		}
	}
	return found / all
}

func TestLearnsALanguageAndItsMirrorImage(t *testing.T) {
	training, unseen := treesOfLanguage(1, 300), treesOfLanguage(2, 100)
	for _, direction := range []model.Direction{model.HeadFirst, model.HeadLast} {
		learned := induce(t, wordsOf(training), model.Options{Members: 2})
		if got := learned.Describe().Facts[0].Value; got != string(direction) {
			t.Errorf("took a %s text for %s", direction, got)
		}
		// Branching away from the head finds two thirds of them.
		if got := recall(learned, unseen); got < 0.85 {
			t.Errorf("%s: found %.2f of the phrases, want 0.85", direction, got)
		}
		for _, sentence := range unseen[:20] {
			if real, scrambled := learned.Score(sentence.Words()), learned.Score(mirror(sentence).Words()); real.LogProb <= scrambled.LogProb {
				t.Errorf("%v is no likelier than its reverse", sentence.Words())
			}
		}
		for _, trees := range [][]*tree.Node{training, unseen} {
			for i := range trees {
				trees[i] = mirror(trees[i])
			}
		}
	}
}

func TestBracketsFromTheUserOverruleThePrior(t *testing.T) {
	// A few sentences say that the verb belongs with its subject.
	text := wordsOf(treesOfLanguage(1, 300))
	subjectAndVerb := func(sentence *tree.Node) tree.Span { return tree.Span{End: sentence.Children[0].Len() + 1} }
	for _, sentence := range treesOfLanguage(3, 20) {
		text.Add(sentence.Words(), []tree.Span{subjectAndVerb(sentence)})
	}
	learned, obeyed := induce(t, text, model.Options{Members: 2}), 0
	for _, sentence := range treesOfLanguage(2, 100) {
		if hasPhrase(learned.Parse(sentence.Words()).Tree, subjectAndVerb(sentence)) {
			obeyed++
		}
	}
	if obeyed < 90 {
		t.Errorf("%d of 100 new sentences follow the brackets given, want 90", obeyed)
	}
}

func TestProbabilitiesSumToOneAndMatchSamples(t *testing.T) {
	learned := induce(t, textOf("a", "a", "a b", "b a", "a b", "a b b"), model.Options{Members: 2, Steps: 150})
	const samples, longest = 5000, 8
	random, counts := rand.New(rand.NewPCG(1, 1)), map[string]float64{}
	for range samples {
		if sampled := learned.Generate(random, longest); sampled != nil {
			counts[strings.Join(sampled.Words(), " ")]++
		}
	}
	total, sentences := 0.0, [][]string{nil}
	for range longest {
		var longer [][]string
		for _, start := range sentences {
			longer = append(longer, append(slices.Clip(start), "a"), append(slices.Clip(start), "b"))
		}
		sentences = longer
		for _, sentence := range sentences {
			probability := math.Exp(learned.Score(sentence).LogProb)
			total += probability
			if got, want := counts[strings.Join(sentence, " ")], samples*probability; math.Abs(got-want) > 4*math.Sqrt(want)+3 {
				t.Errorf("%v: sampled %g times, want about %.1f", sentence, got, want)
			}
		}
	}
	if total > 1.0001 || total < 0.97 {
		t.Errorf("short sentences have probability %g in all, want just under 1", total)
	}
}

func TestAnyTextGivesAModelThatParsesAnything(t *testing.T) {
	var unique []string
	for i := range 40 {
		unique = append(unique, fmt.Sprintf("a%d b%d c%d d%d", i, i, i, i))
	}
	texts := map[string]*lexicon.Text{
		"one word":         textOf("hush"),
		"only punctuation": textOf("! ?", "..."),
		"no repeated word": textOf(unique...),
		"one long line":    textOf(strings.Repeat("row the boat ", 200)),
		"ordinary":         wordsOf(treesOfLanguage(1, 50)),
	}
	pieces := strings.Fields("the heron Yaks 雨 12 ( ) [ ] “ ” \" ' ` - / , . ... -LRB- hush")
	for name, text := range texts {
		learned := induce(t, text, model.Options{Members: 2, Steps: 10})
		random := rand.New(rand.NewPCG(1, 1))
		for range 300 {
			tokens := make([]string, 1+random.IntN(12))
			for i := range tokens {
				tokens[i] = pieces[random.IntN(len(pieces))]
			}
			parse, score := learned.Parse(tokens), learned.Score(tokens)
			if parse.Status != model.OK || !slices.Equal(parse.Tree.Words(), tokens) || parse.Tree.IsWord() {
				t.Fatalf("%s: %q gave %s %v", name, tokens, parse.Status, parse.Tree)
			}
			if score.Status != model.OK || !(score.LogProb < 0) {
				t.Fatalf("%s: %q scored %+v", name, tokens, score)
			}
			if sampled := learned.Generate(random, 20); sampled != nil && slices.ContainsFunc(sampled.Words(), func(word string) bool { return !learned.Knows(word) }) {
				t.Fatalf("%s: generated %q, which is not all words of the text", name, sampled.Words())
			}
		}
	}
}

func TestPunctuationHangsWhereReadersExpect(t *testing.T) {
	words := lexicon.New(textOf("a"), lexicon.Options{}, 1)
	for _, c := range []struct {
		sentence string
		phrases  []tree.Span // of words
		want     string
	}{
		{"a b , c d .", []tree.Span{{End: 4}, {End: 2}, {Start: 2, End: 4}}, "[{0 6} {0 2} {3 5}]"},
		{"a [ b c ] d", []tree.Span{{End: 4}, {End: 3}, {Start: 1, End: 3}}, "[{0 6} {0 5} {1 5}]"},
		{"“ a b , ” c [ d ]", []tree.Span{{End: 4}, {End: 2}, {Start: 2, End: 4}}, "[{0 9} {0 5} {5 9}]"},
	} {
		var s sentence
		s.set(words.Look(strings.Fields(c.sentence)))
		if got := fmt.Sprint(s.Place(c.phrases)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.sentence, got, c.want)
		}
	}
}

func TestSameModelAtAnyThreadCountAndAfterABreak(t *testing.T) {
	text, options := wordsOf(treesOfLanguage(1, 60)), model.Options{Seed: 7, Members: 3, Steps: 120}
	unbroken, err := Induce(t.Context(), text, options, model.Run{Threads: 3})
	if err != nil {
		t.Fatal(err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var state model.Archive
	_, err = Induce(ctx, text, options, model.Run{Threads: 1, CheckpointEvery: 1, Checkpoint: func(_ model.Model, saved model.Archive) error {
		if state = saved; len(saved.Arrays) > 0 {
			cancel()
		}
		return nil
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the run cancelled", err)
	}
	resumed, err := Induce(t.Context(), text, options, model.Run{Threads: 1, Resume: &state})
	if err != nil {
		t.Fatal(err)
	}
	want, got := stored(t, unbroken), stored(t, resumed)
	if !reflect.DeepEqual(got.Arrays, want.Arrays) || !reflect.DeepEqual(got.Documents, want.Documents) {
		t.Error("the resumed model differs from the unbroken one")
	}
	if reflect.DeepEqual(want.Arrays["member1/root"], want.Arrays["member2/root"]) {
		t.Error("two members are the same")
	}
}

func TestLargeTextIsSampledButKeepsItsWordsAndBrackets(t *testing.T) {
	text := wordsOf(treesOfLanguage(1, 2000))
	text.Add([]string{"one", "last", "kingfisher"}, []tree.Span{{End: 2}})
	m := newMaterial(text, lexicon.Options{}, text.Tokens()/10)
	m.chooseExamples(40, false)
	if len(m.examples) < 150 || len(m.examples) > 250 || len(m.bracketed) != 1 || !m.lexicon.Knows("kingfisher") {
		t.Errorf("got %d examples of 2001, %d with brackets", len(m.examples), len(m.bracketed))
	}
}

func TestDirectionOfTags(t *testing.T) {
	for _, direction := range []model.Direction{model.HeadFirst, model.HeadLast} {
		trees := treesOfLanguage(1, 300)
		tags := new(lexicon.Text)
		for i, sentence := range trees {
			if direction == model.HeadLast {
				trees[i] = mirror(sentence)
			}
			var labels []string
			for _, bracket := range trees[i].Brackets() {
				if bracket.Len() == 1 {
					labels = append(labels, bracket.Label)
				}
			}
			tags.Add(labels, nil)
		}
		if direction == model.HeadLast {
			tags.Words = wordsOf(trees)
		}
		if got := induce(t, tags, model.Options{Members: 1, Steps: 1}).Describe().Facts[0].Value; got != string(direction) {
			t.Errorf("took the tags of a %s text for %s", direction, got)
		}
	}
}

func TestParsingHeedsPairsOfMarksAndNoOthers(t *testing.T) {
	m := newMaterial(textOf("she waits , they dive ( past the weir ) ."), lexicon.Options{}, sampleTokens)
	var s sentence
	s.set(m.lexicon.Look(strings.Fields("she waits , they dive ( past the weir ) .")))
	s.respectPairs()
	overComma, intoPair := s.prior.From(1)[4], s.prior.From(4)[7]
	if math.Abs(float64(overComma)-1) > 1e-5 || math.Abs(float64(intoPair)-math.Exp(crossesPair)) > 1e-5 {
		t.Errorf("a span over a comma weighs %v, and one into brackets %v", overComma, intoPair)
	}
}
