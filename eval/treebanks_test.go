package eval_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/espalier-nlp/espalier/eval"
)

// The figures come from an independent scorer: sentences, sentence F1,
// precision, recall and F1 of right-branching trees, and of left-branching trees
// under Klein on up to ten words.
func TestBaselinesOnTreebanks(t *testing.T) {
	folder := os.Getenv("ESPALIER_DATA")
	if folder == "" {
		t.Skip("set ESPALIER_DATA to a folder of treebanks")
	}
	for name, want := range map[string][2]string{
		"craft":    {"2717 {35.48 23.22 31.81 26.84}", "633 {49.13 31.14 39.67 34.89}"},
		"gum":      {"1476 {50.20 33.20 44.69 38.10}", "569 {38.83 25.36 32.00 28.30}"},
		"japanese": {"1632 {4.61 0.34 0.58 0.43}", "473 {57.62 41.58 66.34 51.12}"},
		"sinica":   {"993 {19.75 12.53 23.25 16.29}", "540 {41.77 28.30 47.72 35.53}"},
		"wsj":      {"272 {40.89 32.83 43.54 37.44}", "38 {30.10 25.50 31.37 28.13}"},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := os.Open(filepath.Join(folder, name, "dev.mrg"))
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			gold := readTrees(t, file)
			all, err := eval.Spans(gold, gold, eval.Options{})
			if err != nil {
				t.Fatal(err)
			}
			short, err := eval.Spans(gold, gold, eval.Options{Protocol: eval.Klein, MaxLength: 10})
			if err != nil {
				t.Fatal(err)
			}
			got := [2]string{fmt.Sprint(all.Sentences, all.Right), fmt.Sprint(short.Sentences, short.Left)}
			if got != want || all.SentenceF1 != 100 {
				t.Errorf("got %q, want %q; the gold trees score %v", got, want, all.SentenceF1)
			}
		})
	}
}
