package espalier

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// savedAnswers is what a model says of one sentence, in so few digits that all
// kinds of processor agree.
func savedAnswers(t *testing.T, m *Model) string {
	answers := m.Flags() + "\n"
	if parse, err := m.Parse(knownSentence); err == nil {
		if answers += parse.Tree.String() + "\n"; parse.Dependencies != nil {
			answers += fmt.Sprintln("heads", parse.Dependencies.Heads)
		}
	}
	if score, err := m.Score(knownSentence); err == nil {
		answers += fmt.Sprintf("logprob %.2f\n", score.LogProb)
	}
	if lexicon, err := m.Frames(); err == nil {
		prediction, err := lexicon.Predict("sees", "S", 1)
		check(t, err)
		answers += fmt.Sprintf("%s %.2f\n", prediction.Frames[0].Frame, prediction.Frames[0].Probability)
	}
	return answers
}

// addIfMissing never replaces a file, since its age is what makes it a test.
func addIfMissing(t *testing.T, path string, contents func() []byte) {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return
	}
	if !*update {
		t.Fatalf("%s is missing; run 'go test . -run SavedModel -update'", path)
	}
	check(t, os.WriteFile(path, contents(), 0o644))
}

// Each model in testdata/saved was learned from the pond by the first version that
// had its method. Beside it are the answers that it gave then.
func TestEveryMethodOpensItsSavedModel(t *testing.T) {
	eachMethod(t, func(t *testing.T, method Method) {
		path := filepath.Join("testdata", "saved", method.Name)
		addIfMissing(t, path+".esp", func() []byte {
			options := smallOptions(t, method)
			options.Members = min(options.Members, 1)
			learned, err := learnBy(t.Context(), method, stream(pond(t)), options, Run{})
			check(t, err)
			return bytesOf(t, learned)
		})
		saved, err := Load(path + ".esp")
		check(t, err)
		addIfMissing(t, path+".txt", func() []byte { return []byte(savedAnswers(t, saved)) })
		want, err := os.ReadFile(path + ".txt")
		check(t, err)
		if got := savedAnswers(t, saved); got != strings.ReplaceAll(string(want), "\r", "") {
			t.Errorf("it now gives\n%swhere it gave\n%s", got, want)
		}
		for _, sentence := range oddSentences {
			checkRecord(t, saved, sentence)
		}
	})
}
