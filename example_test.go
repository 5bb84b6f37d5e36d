package espalier_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
)

const pets = `the cat sleeps
the dog sleeps
a cat sees the dog
the dog sees a bird
a bird sings`

const treebank = `(S (NP (DT the) (NN cat)) (VP (VBZ sleeps)))
(S (NP (DT a) (NN dog)) (VP (VBZ sees) (NP (DT the) (NN cat))))
(S (NP (DT the) (NN bird)) (VP (VBZ sees) (NP (DT a) (NN dog))))`

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func read(text string) espalier.Sentences {
	return must(corpus.NewReader(strings.NewReader(text), "example", corpus.ReadOptions{})).All()
}

func induce(text string, options espalier.Options) *espalier.Model {
	return must(espalier.Induce(context.Background(), read(text), options, espalier.Run{}))
}

func sentence(text string) corpus.Sentence { return corpus.Sentence{Tokens: strings.Fields(text)} }

func ExampleInduce() {
	reader, err := corpus.NewReader(strings.NewReader(pets), "pets", corpus.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	options := espalier.Options{Seed: 1, Members: 1, Steps: 100}
	grammar, err := espalier.Induce(context.Background(), reader.All(), options, espalier.Run{})
	if err != nil {
		log.Fatal(err)
	}

	parse, err := grammar.Parse(corpus.Sentence{Tokens: []string{"The", "yak", "sleeps"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(parse.Status, parse.Tree.Words(), len(parse.Tree.Brackets()), "phrases")
	// Output: ok [The yak sleeps] 2 phrases
}

func ExampleFromGrammar() {
	sums, err := espalier.FromGrammar(grammar.MustParse("E -> E '+' E [0.25] | 'n' [0.75]"))
	if err != nil {
		log.Fatal(err)
	}
	parses, err := sums.Parses(corpus.Sentence{Tokens: strings.Fields("n + n + n")}, 5)
	if err != nil {
		log.Fatal(err)
	}
	for _, parse := range parses {
		fmt.Printf("%.4f %s\n", parse.LogProb, parse.Tree)
	}
	// Unordered output:
	// -3.6356 (E (E (E n) + (E n)) + (E n))
	// -3.6356 (E (E n) + (E (E n) + (E n)))
}

func ExampleModel_Score() {
	grammar := induce(pets, espalier.Options{Members: 1, Steps: 100})
	good, _ := grammar.Score(sentence("a dog sings"))
	bad, _ := grammar.Score(sentence("sings dog a"))
	fmt.Println(good.LogProb > bad.LogProb)

	_, err := induce(pets, espalier.Options{Method: "left"}).Score(sentence("a dog sings"))
	if refusal, ok := errors.AsType[*espalier.CapabilityError](err); ok {
		fmt.Println(refusal.Method, "lacks", refusal.Capability.Needs)
	}
	// Output:
	// true
	// left lacks a normalised sentence probability
}

func ExampleModel_Generate() {
	grammar := induce("hush", espalier.Options{Members: 1, Steps: 20})
	for sample, err := range grammar.Generate(espalier.GenerateOptions{Count: 2, MaxLength: 1}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(sample.Line, sample.Tokens)
	}
	// Output:
	// 1 [hush]
	// 2 [hush]
}

func ExampleLoad() {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "right.esp")

	if err := espalier.Save(path, induce(pets, espalier.Options{Method: "right"})); err != nil {
		log.Fatal(err)
	}
	loaded, err := espalier.Load(path)
	if err != nil {
		log.Fatal(err)
	}
	parse, _ := loaded.Parse(sentence("owls eat mice"))
	fmt.Println(loaded.Manifest().Corpus.Sentences, parse.Tree)
	// Output: 5 (X (X owls) (X (X eat) (X mice)))
}

func ExampleTrain() {
	options := espalier.Options{Method: "pcfg"}
	parser := must(espalier.Train(context.Background(), read(treebank), options, espalier.Run{}))
	fmt.Println(must(parser.Parse(sentence("a cat sees the bird"))).Tree)
	// Output: (S (NP (DT a) (NN cat)) (VP (VBZ sees) (NP (DT the) (NN bird))))
}

func ExampleMerge() {
	options := espalier.Options{Members: 2, Steps: 10}
	var parts []*espalier.Model
	for index := 1; index <= 2; index++ { // each could run on a machine of its own
		run := espalier.Run{Shard: model.Shard{Index: index, Count: 2}}
		parts = append(parts, must(espalier.Induce(context.Background(), read(pets), options, run)))
	}
	merged, whole := must(espalier.Merge(parts, espalier.Run{})), induce(pets, options)

	test := sentence("a dog sings")
	fmt.Println(must(merged.Score(test)).LogProb == must(whole.Score(test)).LogProb)
	// Output: true
}

func ExampleModel_Extend() {
	before := induce(pets, espalier.Options{Method: "abl"})
	after := must(before.Extend(context.Background(), read("the yak sleeps"), espalier.Run{}))

	test := sentence("the yak sleeps")
	fmt.Println(must(before.Score(test)).Status, must(after.Score(test)).Status)
	// Output: rejected ok
}

func ExampleModel_Predict() {
	garden := must(espalier.Load("example:garden"))
	prediction := must(garden.Predict(sentence("Ines rests"), model.Detail{}))
	for _, step := range prediction.Steps { // the last is the sentence's end
		fmt.Printf("%.2f bits\n", step.Surprisal)
	}
	// Output:
	// 4.00 bits
	// 2.64 bits
	// 0.42 bits
}

func ExampleModel_Export() {
	greetings := must(espalier.FromGrammar(grammar.MustParse("S -> 'hello' | 'oh' S")))
	must(greetings.Export(os.Stdout, espalier.ExportOptions{Syntax: grammar.NLTK}))
	// Output:
	// %start S
	// S -> 'hello' [0.5]
	// S -> 'oh' S [0.5]
}

func ExampleModel_Frames() {
	options := espalier.Options{Method: "frames"}
	learned := must(espalier.Train(context.Background(), read(treebank), options, espalier.Run{}))
	likeliest := must(must(learned.Frames()).Predict("sees", "S", 1)).Frames[0]
	fmt.Println(likeliest.Left, "→", likeliest.Frame)
	// Output: S → NP _ NP
}
