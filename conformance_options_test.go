package espalier

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// nonsenseFor lists values that no option of a type can have.
func nonsenseFor(kind reflect.Type) []any {
	switch {
	case kind.Kind() == reflect.Int:
		return []any{-1, math.MinInt, math.MaxInt}
	case kind.Kind() == reflect.Float64:
		return []any{-1.0, math.NaN(), math.Inf(1)}
	case kind.Kind() == reflect.String:
		return []any{"\xff"}
	case kind == reflect.TypeFor[*int]():
		return []any{new(-2), new(math.MaxInt)}
	case kind == reflect.TypeFor[*grammar.Grammar]():
		return []any{new(grammar.Grammar)}
	case kind == reflect.TypeFor[*[]model.FrameCount]():
		return []any{&[]model.FrameCount{{Word: "a", Left: "S", Frame: "NP _", Count: math.NaN()}}}
	}
	return nil
}

func TestEveryMethodRefusesNonsenseOptions(t *testing.T) {
	eachLearner(t, func(t *testing.T, method Method) {
		sentences := stream(pond(t))
		for _, field := range reflect.VisibleFields(reflect.TypeFor[model.Options]()) {
			for _, value := range nonsenseFor(field.Type) {
				options := smallOptions(t, method)
				reflect.ValueOf(&options.Options).Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(value).Convert(field.Type))
				if _, err := learnBy(t.Context(), method, sentences, options, Run{}); err == nil {
					t.Errorf("%s was allowed to be %v", field.Name, value)
				}
			}
		}
		for _, run := range []Run{{Threads: -1}, {Threads: math.MaxInt}, {CheckpointEvery: -1}, {Shard: model.Shard{Index: 3, Count: 2}}} {
			if _, err := learnBy(t.Context(), method, sentences, smallOptions(t, method), run); err == nil {
				t.Errorf("%+v was allowed", run)
			}
		}
	})
}

// A setting at either end of its range may be refused, or take for ever; but it
// must not exhaust the memory, nor ignore the context.
func TestEveryMethodSurvivesExtremeSettings(t *testing.T) {
	eachLearner(t, func(t *testing.T, method Method) {
		for _, setting := range settings {
			if setting.Value != Whole || !method.Takes(setting.Option) {
				continue
			}
			for _, number := range []int{1, noMost} {
				options := smallOptions(t, method)
				if options.Set(setting.Option, strconv.Itoa(number)) != nil {
					continue
				}
				t.Run(fmt.Sprint(setting.Option, "=", number), func(t *testing.T) {
					ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
					defer cancel()
					if learned, err := learnBy(ctx, method, stream(pond(t)), options, Run{}); err == nil {
						checkRecord(t, learned, knownSentence)
					}
				})
			}
		}
	})
}

func TestEveryMethodAdmitsExactlyItsMaxLength(t *testing.T) {
	sentences := stream(trees(t, "(S (NP (DT a) (NN frog)) (VP (VBZ swims))) (S (NP (DT a) (NN duck)) (VP (VBZ sleeps)))"))
	eachLearner(t, func(t *testing.T, method Method) {
		options := smallOptions(t, method)
		if options.MaxLength = 3; !method.Takes(MaxLength) {
			return
		}
		_, err := learnBy(t.Context(), method, sentences, options, Run{})
		check(t, err)
		options.MaxLength--
		if _, err := learnBy(t.Context(), method, sentences, options, Run{}); err == nil || !strings.Contains(err.Error(), "--max-length") {
			t.Errorf("with no sentence short enough, got %v", err)
		}
	})
}

// No reader gives such sentences, but a program can.
func TestEveryMethodRefusesMisshapenSentences(t *testing.T) {
	two := trees(t, "(S (NP (NN frog)) (VP (VBZ swims)))")[0]
	with := func(change func(*corpus.Sentence)) corpus.Sentence {
		changed := two
		change(&changed)
		return changed
	}
	unreadable := []corpus.Sentence{
		{},
		with(func(s *corpus.Sentence) { s.Tokens = []string{"frog", ""} }),
		with(func(s *corpus.Sentence) { s.Tokens = []string{"frog", "sw\xffms"} }),
		with(func(s *corpus.Sentence) { s.Tags = []string{"NN"} }),
	}
	unteachable := []corpus.Sentence{
		with(func(s *corpus.Sentence) { s.Tokens, s.Tags = s.Tokens[:1], s.Tags[:1] }),
		with(func(s *corpus.Sentence) { s.Tree = &tree.Node{Label: "S"} }),
		with(func(s *corpus.Sentence) { s.Tree, s.Dependencies = nil, &tree.Dependencies{Heads: []int{2, 1}} }),
		with(func(s *corpus.Sentence) { s.Tree, s.Dependencies = nil, &tree.Dependencies{Heads: []int{0, 7}} }),
		with(func(s *corpus.Sentence) { s.Tree, s.Dependencies = nil, &tree.Dependencies{Heads: []int{0}} }),
	}
	eachLearner(t, func(t *testing.T, method Method) {
		for i, sentence := range slices.Concat(unreadable, unteachable) {
			if _, err := learnBy(t.Context(), method, stream(append(pond(t), sentence)), smallOptions(t, method), Run{}); err == nil {
				t.Errorf("it learned from sentence %d, %+v", i, sentence)
			}
		}
		for _, sentence := range unreadable {
			_, parseErr := smallModel(t, method).KeepingTags().Parse(sentence)
			if _, scoreErr := smallModel(t, method).Score(sentence); parseErr == nil || scoreErr == nil {
				t.Errorf("it read %q, tagged %q", sentence.Tokens, sentence.Tags)
			}
		}
	})
}
