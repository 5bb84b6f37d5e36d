package experiment_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/experiment"
	"github.com/espalier-nlp/espalier/model"
)

func ExampleCompare() {
	const treebank = `(S (NP (DT the) (NN dog)) (VP (VBZ sees) (NP (DT a) (NN cat))))
		(S (NP (DT a) (NN cat)) (VP (VBZ hears) (NP (DT the) (NN dog))))
		(S (NP (DT the) (NN cat)) (VP (VBZ sees) (NP (DT a) (NN dog))))`
	reader, err := corpus.NewReader(strings.NewReader(treebank), "treebank", corpus.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	var trees []corpus.Sentence
	for sentence, err := range reader.All() {
		if err != nil {
			log.Fatal(err)
		}
		trees = append(trees, sentence)
	}

	train, gold := trees[:2], trees[2:]
	plan := experiment.Plan{Methods: []string{"pcfg"}}
	table, err := experiment.Compare(context.Background(), gold, train, plan, model.Run{})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range table.Rows {
		if f1 := row.Scores[experiment.F1]; f1 != nil {
			fmt.Printf("%s %.1f\n", row.Title(), f1.Mean)
		}
	}
	// Output:
	// pcfg 100.0
	// binary upper bound 100.0
	// left-branching 33.3
	// right-branching 66.7
}
