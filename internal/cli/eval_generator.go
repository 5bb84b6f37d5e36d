package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/experiment"
	"github.com/espalier-nlp/espalier/internal/modelfile"
)

// maxSamples bounds the sentences that are generated and held.
const maxSamples = 1_000_000

// judging is the flags by which eval and compare judge a generator.
type judging struct {
	trainPath, teacherPath string
	samples                int
}

func (j *judging) addFlags(command *cobra.Command, trainUsage string) {
	j.samples = experiment.DefaultSamples
	flags := command.Flags()
	flags.StringVar(&j.trainPath, "train", "", trainUsage)
	flags.StringVar(&j.teacherPath, "teacher", "", "the true `GRAMMAR`, to judge generated sentences by")
	flags.Var(&count{&j.samples, 1, maxSamples}, "samples", "new sentences to generate for --teacher")
}

// teacher is nil if none was named.
func (j *judging) teacher(a *app) (*espalier.Model, error) {
	if j.teacherPath == "" {
		return nil, nil
	}
	return a.loadModel([]string{j.teacherPath}, espalier.Scoring)
}

// isSavedModel leaves a pipe alone, which could not be read again.
func isSavedModel(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, err := modelfile.ReadManifest(path)
	return err == nil
}

// textFor reads a file, split as the model's own text was.
func (a *app) textFor(m *espalier.Model, in input, path string) ([]corpus.Sentence, error) {
	in.readFor(m)
	return collect(a.sentences(&in, path))
}

func (e *evaluation) judge(ctx context.Context, heldOutPath, modelPath string) error {
	judged, err := e.loadModel([]string{modelPath, heldOutPath}, espalier.Scoring, espalier.Generating)
	if err != nil {
		return err
	}
	judge := experiment.Judge{Samples: e.judging.samples, Seed: e.seed, Threads: e.threads}
	if judge.Teacher, err = e.judging.teacher(e.app); err != nil {
		return err
	}
	in := input{required: true}
	if e.judging.trainPath != "" {
		if judge.Train, err = e.textFor(judged, in, e.judging.trainPath); err != nil {
			return err
		}
	} else if judged.Method().Kind != espalier.Written {
		return wrongCall{errors.New("name the text that the model learned from with --train, so that memorising it earns nothing")}
	}
	if judge.HeldOut, err = e.textFor(judged, in, heldOutPath); err != nil {
		return err
	}
	judge.HeldOut = slices.DeleteFunc(judge.HeldOut, func(sentence corpus.Sentence) bool {
		return e.options.MaxLength > 0 && len(sentence.WithoutPunctuation().Tokens) > e.options.MaxLength
	})
	verdict, err := judge.Measure(ctx, judged)
	if err == nil && verdict.Recall == nil && verdict.Precision == nil {
		err = errors.New("nothing to score: no held-out sentence is new to the model and within the length limit")
	}
	verdict.Missed, verdict.Ungrammatical = shortest(verdict.Missed, e.options.Errors), shortest(verdict.Ungrammatical, e.options.Errors)
	return e.present(verdict, e.printVerdict, err)
}

// shortest picks the different sentences that show a fault most plainly.
func shortest(sentences []string, most int) []string {
	slices.Sort(sentences)
	sentences = slices.Compact(sentences)
	slices.SortStableFunc(sentences, func(a, b string) int { return len(a) - len(b) })
	return sentences[:min(most, len(sentences))]
}

func (e *evaluation) printVerdict(verdict experiment.Verdict) {
	row := func(name string, share *eval.Percent, accepted, all, leftOut int) []string {
		figure := "-"
		if share != nil {
			figure = share.String()
		}
		return []string{name, figure, strconv.Itoa(accepted), strconv.Itoa(all), strconv.Itoa(leftOut)}
	}
	rows := [][]string{
		{"", "score", "accepted", "new sentences", "in the training text"},
		row("recall", verdict.Recall, verdict.Accepted, verdict.Sentences, verdict.Seen),
	}
	if e.judging.teacherPath != "" {
		rows = append(rows, row("precision", verdict.Precision, verdict.Grammatical, verdict.Generated, verdict.Repeated))
	}
	e.printProtocol(verdict.Protocol)
	fmt.Fprintln(e.out)
	e.printColumns(rows)
	if e.judging.teacherPath == "" {
		fmt.Fprintln(e.out, "\nA model that accepts anything has full recall. For precision, give --teacher or use 'espalier rate'.")
	}
	e.printSentences("Held out, and not accepted", verdict.Missed)
	e.printSentences("Generated, and refused by the teacher", verdict.Ungrammatical)
}

func (a *app) printSentences(title string, sentences []string) {
	if len(sentences) > 0 {
		a.printTable(title, slices.Collect(slices.Chunk(sentences, 1)), "l")
	}
}
