package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/heads"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(text string) (sentences []corpus.Sentence) {
	for sentence, err := range must(corpus.NewReader(strings.NewReader(text), "text", corpus.ReadOptions{NoProse: true})).All() {
		sentences = append(sentences, must(sentence, err))
	}
	return sentences
}

func written(rules string) *espalier.Model {
	return must(espalier.FromGrammar(grammar.MustParse(rules)))
}

const trees = `(S (NP (DT the) (NN ice)) (VP (VBZ melts) (RB fast)) (. .))
(S (NP (DT the) (NN owl)) (VP (VBZ eats) (NP (DT the) (NN ice))))
(S (NP (DT an) (JJ old) (NN owl)) (VP (VBZ melts)))
`

func TestJudgeLeavesOutTheTrainingText(t *testing.T) {
	judge := Judge{Train: read("a x"), HeldOut: read("a x\na y\nb y\nb y\nb z"), Teacher: written("S -> 'a' 'x' | 'a' 'y' | 'b' 'z'"), Samples: 3000}
	verdict := must(judge.Measure(t.Context(), written("S -> A B; A -> 'a' | 'b'; B -> 'x' | 'y'")))
	if *verdict.Recall != 75 || verdict.Seen != 1 || !slices.Equal(verdict.Missed, []string{"b z"}) {
		t.Errorf("recall is %v, with %d seen and %q missed", verdict.Recall, verdict.Seen, verdict.Missed)
	}
	// Of the three new sentences, the teacher has one.
	if verdict.Generated != 3000 || math.Abs(float64(*verdict.Precision)-100.0/3) > 3 {
		t.Errorf("precision is %v of %d", verdict.Precision, verdict.Generated)
	}
	judge.Samples = 10
	if parrot := must(judge.Measure(t.Context(), written("S -> 'a' 'x'"))); *parrot.Recall != 0 || parrot.Precision != nil {
		t.Errorf("memorising scores %v and %v", parrot.Recall, parrot.Precision)
	}
}

func TestEveryMethodCanBeCompared(t *testing.T) {
	for _, method := range Methods() {
		plan := Plan{Methods: []string{method.Name}, Options: espalier.Options{Effort: model.Quick}, Samples: 5}
		for _, option := range []espalier.Option{espalier.Members, espalier.Steps, espalier.Restarts, espalier.Iterations} {
			if method.Takes(option) && method.Name != "dop" { // only one estimator takes iterations
				plan.Vary = append(plan.Vary, Variation{option, []string{"1"}})
			}
		}
		if !method.Has(espalier.Parsing) {
			plan.Protocol = Generator
		}
		gold := read(trees)
		table, err := Compare(t.Context(), gold, slices.Repeat(gold[:2], 2), plan, model.Run{})
		if !method.Has(espalier.Parsing) && !method.Has(espalier.Generating) {
			if err == nil {
				t.Errorf("%s has nothing to score, yet was not refused", method.Name)
			}
		} else if err != nil || len(table.Rows[0].Scores) == 0 {
			t.Errorf("%s: got %+v (%v)", method.Name, table, err)
		}
	}
}

func TestRowsAreTheProductOfTheOptionsTaken(t *testing.T) {
	plan := Plan{Methods: []string{"right", "pcfg"}, Vary: []Variation{{"tags", []string{"true"}}, {"vertical", []string{"1", "2"}}, {"horizontal", []string{"0", "all"}}}}
	var got []string
	for _, c := range must(plan.contestants()) {
		got = append(got, fmt.Sprint(Row{Name: c.method.Name, Options: c.varied}.Title(), " ", c.options.Tags, c.options.Vertical))
	}
	if want := []string{
		"right tags=true true 0",
		"pcfg tags=true vertical=1 horizontal=0 true 1", "pcfg tags=true vertical=1 horizontal=all true 1",
		"pcfg tags=true vertical=2 horizontal=0 true 2", "pcfg tags=true vertical=2 horizontal=all true 2",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSpreadIsOfTheSeeds(t *testing.T) {
	score := func(threads int, seeds ...uint64) *Spread {
		plan := Plan{Methods: []string{"random"}, Seeds: seeds}
		return must(Compare(t.Context(), read(strings.Repeat(trees, 10)), nil, plan, model.Run{Threads: threads})).Rows[0].Scores[F1]
	}
	first, second, both := score(1, 1).Mean, score(1, 4).Mean, score(3, 1, 4)
	if first == second || fmt.Sprint(both.Mean) != fmt.Sprint((first+second)/2) || math.Abs(float64(both.Deviation)-math.Abs(float64(first-second))/math.Sqrt2) > 1e-9 {
		t.Errorf("%v and %v give %+v", first, second, both)
	}
}

func TestCeilingNeverSeesItsAnswers(t *testing.T) {
	// Only the tree itself could say which way a sentence branches.
	gold := read("(S (A (B b) (C c)) (D d)) (S (E e) (F (G g) (H h)))")
	plan := Plan{Methods: []string{"pcfg"}}
	seen := must(Compare(t.Context(), gold, gold, plan, model.Run{})).Rows[0].Scores[F1].Mean
	unseen := must(Compare(t.Context(), gold, nil, plan, model.Run{})).Rows[0].Scores[F1].Mean
	if seen != 100 || unseen == 100 {
		t.Errorf("it scores %v on its own trees, and %v when cross-validated", seen, unseen)
	}
}

func TestCancellingKeepsTheRowsSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	run := model.Run{Progress: func(news model.Progress) {
		if strings.HasPrefix(news.Note, "left") {
			cancel()
		}
	}}
	table, err := Compare(ctx, read(trees), nil, Plan{Methods: []string{"right", "left", "random"}}, run)
	if !errors.Is(err, context.Canceled) || table.Rows[0].Name != "right" || table.Rows[1].Runs != 0 {
		t.Errorf("got %+v (%v)", table.Rows, err)
	}
}

func TestMarkedPhrasesGiveTheirHeadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var phrase func(words int) *tree.Node
		phrase = func(words int) *tree.Node {
			if words == 1 {
				return &tree.Node{Label: rapid.SampledFrom([]string{"N", "V", ",", "-LRB-", ""}).Draw(t, "tag"), Word: "w"}
			}
			left := rapid.IntRange(1, words-1).Draw(t, "split")
			return &tree.Node{Label: rapid.SampledFrom([]string{"NP", "VP"}).Draw(t, "label"), Children: []*tree.Node{phrase(left), phrase(words - left)}}
		}
		root := phrase(rapid.IntRange(1, 9).Draw(t, "words"))
		sentence := corpus.Sentence{Tokens: root.Words(), Tags: root.Tags(), Dependencies: heads.Collins().Dependencies(root)}
		marked := tree.StripFunctionTags(markedPhrases(sentence))
		if got := markedHeads().Dependencies(marked).Heads; !slices.Equal(got, sentence.Dependencies.Heads) {
			t.Fatalf("%v gives %v, not %v", marked, got, sentence.Dependencies.Heads)
		}
	})
}
