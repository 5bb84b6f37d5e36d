package espalier_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
)

const pets = `the cat sleeps
the dog sleeps
a cat sees the dog
the dog sees a bird
a bird sings`

func induce(text string, options espalier.Options) *espalier.Model {
	reader, err := corpus.NewReader(strings.NewReader(text), "pets", corpus.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	learned, err := espalier.Induce(context.Background(), reader.All(), options, espalier.Run{})
	if err != nil {
		log.Fatal(err)
	}
	return learned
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
	fmt.Println(err)
	// Output:
	// true
	// score needs a normalised sentence probability, which the method left lacks; methods that have it: neural, inside-outside, ngram, pcfg, grammar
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
