package eval_test

import (
	"encoding/json/v2"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/tree"
)

func readTrees(t *testing.T, input io.Reader) (trees []*tree.Node) {
	t.Helper()
	for _, sentence := range readSentences(t, input) {
		trees = append(trees, sentence.Tree)
	}
	return trees
}

func score(t *testing.T, gold, predicted string, options eval.Options) (eval.Report, error) {
	t.Helper()
	return eval.Spans(readTrees(t, strings.NewReader(gold)), readTrees(t, strings.NewReader(predicted)), options)
}

const (
	three      = "(S a (X b c))"
	fiveRight  = "(S a (X b (X c (X d e))))"
	fiveLeft   = "(S (X (X (X a b) c) d) e)"
	punctuated = "(S (NP (D the) (N ice)) (VP (V melts) (. !)))"
)

func TestScores(t *testing.T) {
	for _, c := range []struct {
		name, gold, predicted string
		options               eval.Options
		want                  string // part of the JSON
	}{
		{"two averages", three + fiveRight, three + fiveLeft, eval.Options{}, `"sentences":2,"sentence_f1":50.00,"precision":25.00,"recall":25.00,"f1":25.00`},
		{"baselines", three + fiveRight, three + fiveLeft, eval.Options{}, `"left":{"sentence_f1":0.00,"precision":0.00,"recall":0.00,"f1":0.00},"right":{"sentence_f1":100.00`},
		{"the whole counts", fiveRight, fiveLeft, eval.Options{Protocol: eval.Klein}, `"recall":25.00,"f1":25.00`},
		{"repeats count once", "(S (A (B a b)) c d)", "(S (X a b) (X c d))", eval.Options{}, `"precision":50.00,"recall":100.00`},
		{"two words", "(S a b) (S (N c))", "(S a b) (S (N c))", eval.Options{}, `"sentences":1,"sentence_f1":100.00,"precision":0.00`},
		{"what was not scored", "(S a b) (S (N c))" + three, "(S a b) (S (N c))" + three, eval.Options{MaxLength: 2}, `"trivial":1,"failed":0,"too_short":1,"too_long":1`},
		{"gold tags decide", punctuated, "(S (X (X the ice) melts) (N !))", eval.Options{}, `"sentence_f1":100.00`},
		{"without punctuation", punctuated + "(S (. !))", "(S (X the ice) melts)", eval.Options{}, `"sentence_f1":100.00`},
		{"only short ones predicted", fiveRight + punctuated, punctuated, eval.Options{MaxLength: 3}, `"sentences":1,"sentence_f1":100.00`},
		{"escapes", `(S (A -LCB-) (X 3\/4 -LRB-))`, "(S { (X 3/4 -LRB-))", eval.Options{}, `"sentence_f1":100.00`},
		{"a failure scores 0", three + three, three + "(())", eval.Options{}, `"sentence_f1":50.00,"precision":100.00,"recall":50.00`},
		{"any words", three, "(S A (X B C))", eval.Options{AnyWords: true}, `"sentence_f1":100.00`},
	} {
		report, err := score(t, c.gold, c.predicted, c.options)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got, err := json.Marshal(report); err != nil || !strings.Contains(string(got), c.want) {
			t.Errorf("%s: got %s (%v), want %s", c.name, got, err, c.want)
		}
	}
}

func TestHeadlineFollowsTheProtocol(t *testing.T) {
	scores := eval.Scores{SentenceF1: 50, F1: 25}
	if scores.Headline(eval.Sentence) != 50 || scores.Headline(eval.Klein) != 25 {
		t.Error("the headline is the wrong average")
	}
}

func TestMismatchesAreNamed(t *testing.T) {
	for _, c := range []struct {
		gold, predicted string
		want            eval.Mismatch
	}{
		{three + "(S ice melts)", three + "(S ice melted)", eval.Mismatch{Gold: 1, Predicted: 1, Problem: `sentence 2, "ice melts", has "melts" as word 2 where the prediction has "melted"`}},
		{punctuated, "(S the ice)", eval.Mismatch{Problem: `sentence 1, "the ice melts !", has 4 tokens (3 without punctuation) but its prediction has 2`}},
		{three + "(S ice melts)", three, eval.Mismatch{Gold: 1, Predicted: -1, Problem: `the predicted trees number 1 and the gold trees 2: sentence 2, "ice melts", has no prediction`}},
		{"(S x y z)" + three, three, eval.Mismatch{Problem: `the predicted trees number 1 and the gold trees 2: sentence 1, "x y z", has "x" as word 1 where the prediction has "a"`}},
		{three, three + three, eval.Mismatch{Gold: -1, Predicted: 1, Problem: `the predicted trees number 2 and the gold trees 1: prediction 2, "a b c", has no gold tree`}},
	} {
		_, err := score(t, c.gold, c.predicted, eval.Options{})
		if got, ok := errors.AsType[*eval.Mismatch](err); !ok || *got != c.want {
			t.Errorf("got %#v, want %#v", err, c.want)
		}
	}
}

func TestNothingToScore(t *testing.T) {
	for _, trees := range []string{"", "(S (N rain) (. .))"} {
		if _, err := score(t, trees, trees, eval.Options{}); !errors.Is(err, eval.ErrNothingToScore) {
			t.Errorf("%q: got %v", trees, err)
		}
	}
}
