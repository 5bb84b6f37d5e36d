package classes

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

var planted = [][]string{
	strings.Fields("the a every"),
	strings.Fields("dog cat bird fish horse mouse"),
	strings.Fields("chased watched followed greeted"),
	strings.Fields("slowly gladly rarely"),
}

func plantedText() *lexicon.Text {
	text, random := new(lexicon.Text), rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var tokens []string
		for _, class := range [][]int{{0, 1, 2, 0, 1}, {0, 1, 3, 2}, {0, 1, 2, 3}}[random.IntN(3)] {
			tokens = append(tokens, planted[class][random.IntN(len(planted[class]))])
		}
		text.Add(tokens, nil)
	}
	return text
}

func induce(t *testing.T, text *lexicon.Text, count int) *Model {
	t.Helper()
	m, err := Induce(t.Context(), text, count, lexicon.Options{}, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestFindsPlantedClasses(t *testing.T) {
	m := induce(t, plantedText(), len(planted))
	for _, words := range planted {
		found := m.Words(int(m.Classify(words)[0]))
		if !slices.Equal(slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(words))) {
			t.Errorf("%v is in the class %v", words[0], found)
		}
	}
	for unseen, seen := range map[string]string{
		"The wug blicked a toma": "the dog chased a cat",
		"a dog wugly gorped":     "a dog slowly chased",
		"a dog gorped wugly":     "a dog chased slowly",
	} {
		if got, want := m.Tag(strings.Fields(unseen)), m.Tag(strings.Fields(seen)); !slices.Equal(got, want) {
			t.Errorf("%q has the classes %v, want %v", unseen, got, want)
		}
	}
}

// likelihood is that of the class bigram model, token by token.
func likelihood(sentences [][]int32, classOf []int32) (total float64) {
	const edge = -1
	pairs, classes, words := map[[2]int32]float64{}, map[int32]float64{}, map[int32]float64{}
	each := func(visit func(previous, class, word int32)) {
		for _, sentence := range sentences {
			previous := int32(edge)
			for _, word := range sentence {
				visit(previous, classOf[word], word)
				previous = classOf[word]
			}
			visit(previous, edge, edge)
		}
	}
	each(func(previous, class, word int32) { pairs[[2]int32{previous, class}]++; classes[class]++; words[word]++ })
	each(func(previous, class, word int32) {
		total += math.Log(pairs[[2]int32{previous, class}] / classes[previous] * words[word] / classes[class])
	})
	return total
}

func TestMovesAndMergesAgreeWithTheLikelihood(t *testing.T) {
	const classes = 3
	random := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		text := new(lexicon.Text)
		for range 15 {
			tokens := make([]string, 1+random.IntN(6))
			for i := range tokens {
				tokens[i] = string(rune('a' + random.IntN(7)))
			}
			text.Add(tokens, nil)
		}
		words := lexicon.New(text, lexicon.Options{}, 0)
		forms, sentences := words.Look(text.Forms()), make([][]int32, text.Len())
		for i := range sentences {
			for _, form := range text.Sentence(i) {
				sentences[i] = append(sentences[i], forms[form].Word)
			}
		}
		classOf := make([]int32, len(words.Words))
		for word := range classOf {
			classOf[word] = random.Int32N(classes)
		}
		p, start := newPartition(newMaterial(text, words), classes, classOf), likelihood(sentences, classOf)

		joined := slices.Clone(classOf)
		for word := range joined {
			joined[word] = min(joined[word], 1)
		}
		if got, want := p.loss(2, 1), start-likelihood(sentences, joined); math.Abs(got-want) > 1e-9 {
			t.Fatalf("a merge loses %v, want %v", got, want)
		}

		for word, old := range classOf {
			p.takeUp(word)
			p.score(word)
			gain := func(class int32) float64 { return p.scores[class] - spellingWeight*math.Log(p.odds[class]) }
			for class := range int32(classes) {
				classOf[word] = class
				if got, want := gain(class)-gain(old), likelihood(sentences, classOf)-start; math.Abs(got-want) > 1e-9 {
					t.Fatalf("a move gains %v, want %v", got, want)
				}
			}
			classOf[word] = old
			p.place(word, int(old), 1)
		}
	}
}

func TestSmallTextsAndRefusals(t *testing.T) {
	text := new(lexicon.Text)
	if _, err := Induce(t.Context(), text, 0, lexicon.Options{}, model.Run{}); err == nil {
		t.Error("an empty text is taken")
	}
	text.Add([]string{"alone"}, nil)
	if got := induce(t, text, 0).Tag([]string{"new", "alone"}); !slices.Equal(got, []string{"C1", "C1"}) {
		t.Errorf("one word gives the classes %v", got)
	}
	for count := 1; count <= 16; count++ {
		if got := induce(t, plantedText(), count).Count(); got != count {
			t.Errorf("%d classes, want %d", got, count)
		}
	}
	if _, err := Induce(t.Context(), text, MaxCount+1, lexicon.Options{}, model.Run{}); err == nil {
		t.Error("too many classes are taken")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Induce(ctx, text, 0, lexicon.Options{}, model.Run{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
}

func TestStoreAndLoad(t *testing.T) {
	m, archive := induce(t, plantedText(), 4), model.NewArchive()
	if err := m.Store(archive); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(archive)
	if err != nil {
		t.Fatal(err)
	}
	if tokens := strings.Fields("some wug gorped the dog wugly"); !slices.Equal(loaded.Classify(tokens), m.Classify(tokens)) {
		t.Error("the loaded model gives other classes")
	}
	document := string(archive.Documents["classes"])
	for _, damage := range [][2]string{{`"class_of":[`, `"class_of":[0,`}, {`"pairs":[[`, `"pairs":[[1,`}, {`"spelt":[`, `"spelt":[1,`}, {`"lexicon"`, `"other"`}} {
		archive.Documents["classes"] = []byte(strings.Replace(document, damage[0], damage[1], 1))
		if _, err := Load(archive); err == nil {
			t.Errorf("%s is loaded", damage[1])
		}
	}
}
