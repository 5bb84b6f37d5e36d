package espalier

// The tests in conformance*_test.go hold for every row of the method table, so
// a new method gets them by being listed.

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/learn/classes"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// smallSettings keep the models of the methods that take them small and quick.
var smallSettings = map[Option]string{
	Members: "2", Steps: "3", Restarts: "2", Iterations: "3", Nonterminals: "3", Preterminals: "4", Classes: "4",
}

// ownSettings take the place of those.
var ownSettings = map[string]map[Option]string{
	"dmv": {Published: "true", Iterations: "3", Classes: "4"}, // the other variant trains a neural grammar in full
	"dop": {},                                                 // only one estimator takes iterations
}

func smallOptions(t testing.TB, method Method) Options {
	options := Options{Method: method.Name, Seed: 3, Effort: model.Quick}
	chosen, found := ownSettings[method.Name]
	if !found {
		chosen = smallSettings
	}
	for option, value := range chosen {
		if method.Takes(option) {
			check(t, options.Set(option, value))
		}
	}
	return options
}

func trees(t testing.TB, text string) (sentences []corpus.Sentence) {
	reader, err := corpus.NewReader(strings.NewReader(text), "trees", corpus.ReadOptions{Format: corpus.Brackets})
	check(t, err)
	for sentence, err := range reader.All() {
		check(t, err)
		sentences = append(sentences, sentence)
	}
	return sentences
}

// pond is a dozen trees, whose words are the text of the methods that induce.
func pond(t testing.TB) []corpus.Sentence {
	text, err := os.ReadFile("testdata/pond.mrg")
	check(t, err)
	return trees(t, string(text))
}

func stream(sentences []corpus.Sentence) Sentences {
	return func(yield func(corpus.Sentence, error) bool) {
		for _, sentence := range sentences {
			if !yield(sentence, nil) {
				return
			}
		}
	}
}

const pondGrammar = "S -> NP VP '.' | 'Look'; NP -> D N | NP 'near' NP; VP -> 'sleeps' | 'sees' NP; " +
	"D -> 'The' | 'the' | 'a'; N -> 'heron' | 'frog' | 'duck' | 'pond'"

func learnBy(ctx context.Context, method Method, sentences Sentences, options Options, run Run) (*Model, error) {
	switch method.Kind {
	case Written:
		return FromGrammar(grammar.MustParse(pondGrammar))
	case Supervised:
		return Train(ctx, sentences, options, run)
	}
	return Induce(ctx, sentences, options, run)
}

var smallModels sync.Map // by the method's name

// smallModel is what a method learns from the pond on one thread.
func smallModel(t *testing.T, method Method) *Model {
	if learned, found := smallModels.Load(method.Name); found {
		return learned.(*Model)
	}
	learned, err := learnBy(t.Context(), method, stream(pond(t)), smallOptions(t, method), Run{Threads: 1})
	check(t, err)
	smallModels.Store(method.Name, learned)
	return learned
}

func eachMethod(t *testing.T, test func(*testing.T, Method)) {
	for _, method := range methods {
		t.Run(method.Name, func(t *testing.T) {
			t.Parallel()
			test(t, method)
		})
	}
}

func eachLearner(t *testing.T, test func(*testing.T, Method)) {
	eachMethod(t, func(t *testing.T, method Method) {
		if method.Kind != Written {
			test(t, method)
		}
	})
}

func bytesOf(t testing.TB, m *Model) []byte {
	t.Helper()
	var file bytes.Buffer
	check(t, Write(&file, m))
	return file.Bytes()
}

func reopened(t *testing.T, m *Model) *Model {
	t.Helper()
	path := filepath.Join(t.TempDir(), "m.esp")
	check(t, os.WriteFile(path, bytesOf(t, m), 0o666))
	loaded, err := Load(path)
	check(t, err)
	return loaded
}

// nouns is a sentence with a tag for each word, for the models that need them.
func nouns(line string) corpus.Sentence {
	tokens := strings.Fields(line)
	return corpus.Sentence{Tokens: tokens, Tags: slices.Repeat([]string{"NN"}, len(tokens))}
}

var (
	knownSentence = corpus.Sentence{Tokens: strings.Fields("The heron sees a frog ."), Tags: strings.Fields("DT NN VBZ DT NN .")}
	oddSentences  = []corpus.Sentence{
		knownSentence, nouns("frog"), nouns("Yaks"), nouns("Yaks graze 雨 3.5 f(x)"), nouns("."), nouns(`! , " (`), nouns(", frog a the ,"),
	}
)

// behaviour uses each capability of a model, and spells out the results.
func behaviour(m *Model, sentences ...corpus.Sentence) string {
	var text strings.Builder
	for _, sentence := range sentences {
		for _, most := range []int{1, 3} {
			parses, err := m.Parses(sentence, most)
			for _, parse := range parses {
				arcs := parse.Dependencies
				parse.Dependencies = nil // its address would be printed
				fmt.Fprintln(&text, parse, arcs)
			}
			fmt.Fprintln(&text, err, m.Unknown(sentence))
		}
		score, _ := m.Score(sentence)
		prediction, _ := m.Predict(sentence, model.Detail{Entropy: true, Next: 2})
		count, _ := m.Count(sentence)
		fmt.Fprintln(&text, score, prediction, count)
	}
	for sample, err := range m.Generate(GenerateOptions{Count: 2, Seed: 1}) {
		fmt.Fprintln(&text, sample.Tokens, sample.Tree, err)
	}
	description, _ := m.Describe()
	fmt.Fprintln(&text, description.Facts, description.Categories, description.Fragments, description.Transformations, m.Flags())
	if lexicon, err := m.Frames(); err == nil {
		for _, word := range []string{"sees", "grazes"} {
			prediction, err := lexicon.Predict(word, "S", 2)
			spelt, _ := json.Marshal(prediction)
			fmt.Fprintln(&text, string(spelt), err)
		}
	}
	return text.String()
}

// checkRecord wants the record that the manual promises to every sentence.
func checkRecord(t *testing.T, m *Model, sentence corpus.Sentence) {
	t.Helper()
	name := fmt.Sprintf("%.40q", strings.Join(sentence.Tokens, " "))
	if m.method.Has(Parsing) {
		parse, err := m.Parse(sentence)
		check(t, err)
		switch arcs := parse.Dependencies; {
		case parse.Status == "" || parse.Status != model.OK && parse.Reason == "":
			t.Errorf("%s: the status %q has no reason", name, parse.Status)
		case m.method.Kind == Written && parse.Status != model.OK:
		case !slices.Equal(parse.Tree.Words(), sentence.Tokens):
			t.Errorf("%s: the tree %.200s has other words", name, parse.Tree)
		case math.IsNaN(parse.LogProb):
			t.Errorf("%s: the tree's weight is NaN", name)
		case m.method.Has(Attaching) && !isDependencyTree(arcs, len(sentence.Tokens)):
			t.Errorf("%s: the heads %.200s are no tree", name, fmt.Sprint(arcs))
		}
	}
	if m.method.Has(Scoring) {
		score, err := m.Score(sentence)
		check(t, err)
		if ok := score.Status == model.OK; !(score.LogProb <= 1e-4) || ok == math.IsInf(score.LogProb, -1) || !ok && score.Reason == "" {
			t.Errorf("%s: the score is %+v", name, score)
		}
		prediction, err := m.Predict(sentence, model.Detail{})
		check(t, err)
		if prediction.Status != model.TooLong && len(prediction.Steps) != len(sentence.Tokens)+1 {
			t.Errorf("%s: %d steps of prediction", name, len(prediction.Steps))
		}
	}
	if _, err := m.Count(sentence); m.method.Has(Counting) && err != nil && !errors.Is(err, ErrTooLong) {
		t.Errorf("%s: %v", name, err)
	}
}

func isDependencyTree(arcs *tree.Dependencies, words int) bool {
	return arcs != nil && arcs.Fits(words) && !slices.Contains(arcs.Heads[slices.Index(arcs.Heads, 0)+1:], 0)
}

func is[T any](learned model.Model) bool {
	_, ok := learned.(T)
	return ok
}

func TestEveryMethodHasWhatItsRowSays(t *testing.T) {
	implements := map[Capability]func(model.Model) bool{
		Parsing: is[model.Parser],
		Attaching: func(m model.Model) bool {
			return is[model.Parser](m) && m.(model.Parser).Parse(knownSentence.Tokens).Dependencies != nil
		},
		Tagging:    is[*classes.Model],
		Ranking:    is[model.Ranker],
		Counting:   func(m model.Model) bool { return is[model.Counter](m) && is[model.Charter](m) },
		Choosing:   is[model.Chooser],
		Bracketing: is[model.Bracketer],
		Scoring:    func(m model.Model) bool { return is[model.Scorer](m) && is[model.Predictor](m) },
		Generating: func(m model.Model) bool { return is[model.Generator](m) || is[model.Grammarian](m) },
		Listing:    is[model.Grammarian],
		Describing: func(m model.Model) bool { return is[model.Describer](m) || is[model.Grammarian](m) },
		Exporting:  func(m model.Model) bool { return is[model.Grammarian](m) || is[model.Dense](m) },
	}
	eachMethod(t, func(t *testing.T, method Method) {
		learned := smallModel(t, method)
		for _, m := range []*Model{learned, reopened(t, learned)} {
			for _, capability := range Capabilities() {
				if implements[capability](m.Learned()) != method.Has(capability) {
					t.Errorf("its row and its model disagree on %s", capability.Command)
				}
			}
		}
		for sample, err := range learned.Generate(GenerateOptions{Count: 3}) {
			if (err == nil && len(sample.Tokens) > 0) != method.Has(Generating) {
				t.Errorf("generating gave %q, %v", sample.Tokens, err)
			}
		}
		if is[model.Dense](learned.Learned()) {
			return // its millions of rules take seconds to list
		}
		if _, err := learned.Export(io.Discard, ExportOptions{}); (err == nil) != method.Has(Exporting) {
			t.Errorf("exporting gave %v", err)
		}
	})
}

func TestEveryMethodGivesEverySentenceItsRecord(t *testing.T) {
	endless := nouns(strings.Repeat("the heron sees a frog ", 600))
	eachMethod(t, func(t *testing.T, method Method) {
		for _, sentence := range append(slices.Clip(oddSentences), endless, nouns(strings.Repeat(", ", model.MaxTokens+1))) {
			checkRecord(t, smallModel(t, method), sentence)
		}
	})
}

func TestEveryMethodLearnsFromOddTexts(t *testing.T) {
	const three = "(S (NP (NNS cats)) (VP (VBP nap))) (S (NP (NNS dogs)) (VP (VBP nap))) (S (VP (VB hush)))"
	overlong := "(S " + strings.Repeat("(NP (DT a) (NN frog) (NN pond)) ", 1000) + ")"
	eachLearner(t, func(t *testing.T, method Method) {
		for name, text := range map[string]struct {
			sentences       []corpus.Sentence
			tags, mayRefuse bool
		}{
			"three lines":            {sentences: trees(t, three)},
			"tags":                   {sentences: trees(t, three), tags: true},
			"one over-long sentence": {sentences: trees(t, three+overlong)},
			"one word":               {sentences: trees(t, "(S (VP (VB hush)))"), mayRefuse: true},
			"only punctuation":       {sentences: trees(t, "(S (, ,) (. !))"), mayRefuse: true},
		} {
			t.Run(name, func(t *testing.T) {
				options := smallOptions(t, method)
				if options.Tags = text.tags; text.tags {
					options.Classes = 0
				}
				learned, err := learnBy(t.Context(), method, stream(text.sentences), options, Run{})
				if err != nil && text.mayRefuse {
					return
				}
				check(t, err)
				learned = reopened(t, learned)
				for _, sentence := range []corpus.Sentence{nouns("Yaks nap ."), nouns("hush")} {
					checkRecord(t, learned, sentence)
				}
			})
		}
	})
}

func checkReopening(t *testing.T, learned *Model) {
	t.Helper()
	loaded := reopened(t, learned)
	if diff := cmp.Diff(behaviour(learned, oddSentences...), behaviour(loaded, oddSentences...)); diff != "" {
		t.Errorf("(-learned +loaded):\n%s", diff)
	}
	if !bytes.Equal(bytesOf(t, learned), bytesOf(t, loaded)) {
		t.Error("saving it again gives other bytes")
	}
}

func TestEveryMethodIsTheSameOnceLoaded(t *testing.T) {
	eachMethod(t, func(t *testing.T, method Method) { checkReopening(t, smallModel(t, method)) })
}

// eachChoice runs a test on the model of each name and switch that a method takes.
func eachChoice(t *testing.T, method Method, test func(*testing.T, *Model)) {
	for _, setting := range settings {
		values := setting.Choices
		if setting.Value == Switch {
			values = []string{"true"}
		}
		for _, value := range values {
			small := smallOptions(t, method)
			options := small
			if check(t, options.Set(setting.Option, value)); !method.Takes(setting.Option) || setting.text(&options) == setting.text(&small) {
				continue
			}
			t.Run(string(setting.Option)+"="+value, func(t *testing.T) {
				learned, err := learnBy(t.Context(), method, stream(pond(t)), options, Run{})
				if err != nil && strings.Contains(err.Error(), "--"+string(setting.Option)) {
					t.Skip("it does not go with the small settings: ", err)
				}
				check(t, err)
				test(t, learned)
			})
		}
	}
}

func TestEveryMethodKeepsItsPromisesUnderEachChoice(t *testing.T) {
	eachLearner(t, func(t *testing.T, method Method) {
		eachChoice(t, method, func(t *testing.T, learned *Model) {
			for _, sentence := range oddSentences {
				checkRecord(t, learned, sentence)
			}
			checkReopening(t, learned)
		})
	})
}

func TestEveryMethodIsTheSameOnFourThreads(t *testing.T) {
	eachLearner(t, func(t *testing.T, method Method) {
		traced := false
		learned, err := learnBy(t.Context(), method, stream(pond(t)), smallOptions(t, method), Run{Threads: 4, Progress: func(p model.Progress) {
			if traced = traced || p.Pass != nil; p.Stage != "" && (p.Done > p.Total || p.Left < 0) {
				t.Errorf("its progress is %+v", p)
			}
		}})
		if check(t, err); traced != method.Traced {
			t.Error("its row and its progress disagree on --trace")
		}
		if !bytes.Equal(bytesOf(t, learned), bytesOf(t, smallModel(t, method))) {
			t.Error("the files differ")
		}
	})
}

// This test finds most under -race.
func TestEveryMethodIsSafeForConcurrentUse(t *testing.T) {
	eachMethod(t, func(t *testing.T, method Method) {
		learned, sentences := smallModel(t, method), oddSentences[:4]
		want, unused := behaviour(learned, sentences...), reopened(t, learned)
		var users sync.WaitGroup
		for range 3 {
			users.Go(func() {
				if diff := cmp.Diff(want, behaviour(unused, sentences...)); diff != "" {
					t.Errorf("(-alone +together):\n%s", diff)
				}
				if err := Write(io.Discard, unused); err != nil {
					t.Error(err)
				}
			})
		}
		users.Wait()
	})
}

// interrupt cancels a run at its given checkpoint, or for 0 as soon as it has read
// its text. It returns the last checkpoint, if there was one.
func interrupt(t *testing.T, method Method, at int) (last *Model) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	taken := 0
	run := Run{Threads: 1, CheckpointEvery: 50 * time.Microsecond, Checkpoint: func(sofar *Model) error {
		if last, taken = sofar, taken+1; taken == at {
			cancel()
		}
		return nil
	}}
	learned, err := learnBy(ctx, method, func(yield func(corpus.Sentence, error) bool) {
		if stream(pond(t))(yield); at == 0 {
			cancel()
		}
	}, smallOptions(t, method), run)
	if err != nil && !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if err == nil && !bytes.Equal(bytesOf(t, learned), bytesOf(t, smallModel(t, method))) {
		t.Fatalf("a run that was cut short at checkpoint %d passed for a finished one", at)
	}
	return last
}

func TestEveryMethodResumesToTheSameBytes(t *testing.T) {
	eachLearner(t, func(t *testing.T, method Method) {
		for _, at := range []int{0, 1, 3} {
			checkpoint := interrupt(t, method, at)
			if checkpoint == nil {
				continue
			}
			if checkpoint = reopened(t, checkpoint); checkpoint.Manifest().Finished {
				t.Errorf("checkpoint %d says that it is finished", at)
			}
			checkRecord(t, checkpoint, knownSentence)
			resumed, err := Induce(t.Context(), stream(pond(t)), smallOptions(t, method), Run{Resume: checkpoint})
			check(t, err)
			if !bytes.Equal(bytesOf(t, resumed), bytesOf(t, smallModel(t, method))) {
				t.Errorf("resuming checkpoint %d gives another model", at)
			}
		}
	})
}
