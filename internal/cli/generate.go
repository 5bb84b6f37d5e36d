package cli

import (
	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
)

type sampleRecord struct {
	record
	Tree    string   `json:"tree"`
	LogProb *float64 `json:"logprob"`
}

// maxGenerateLength bounds the memory of a derivation that would never end.
const maxGenerateLength = 100_000

func (a *app) generateCommand() *cobra.Command {
	options := espalier.GenerateOptions{Count: 10, MaxLength: espalier.DefaultGenerateLength}
	var to string
	command := &cobra.Command{
		Use:   "generate MODEL",
		Short: "Sample sentences from a grammar",
		Long: `Sample sentences from a grammar, one a line. The same --seed gives the same ones.
A sample that grows past --max-length is discarded and drawn again.`,
		Example: `  espalier generate book.esp -n 5
  espalier generate book.esp -n 1000 --seed 2 --max-length 12 --to jsonl`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			options.Seed = a.seed
			return a.generate(args, options, to)
		},
	}
	flags := command.Flags()
	flags.VarP(atLeast(0, &options.Count), "number", "n", "how many sentences")
	flags.Var(&count{&options.MaxLength, 1, maxGenerateLength}, "max-length", "the longest sentence, in tokens")
	choiceFlag(command, flags, &to, "to", string(corpus.Tokens), "the output's format; jsonl adds trees and log probabilities",
		string(corpus.Tokens), toJSONL)
	return command
}

func (a *app) generate(args []string, options espalier.GenerateOptions, format string) error {
	generator, err := a.loadModel(args, espalier.Generating)
	if err != nil {
		return err
	}
	discarded := 0
	sentences := func(yield func(corpus.Sentence, error) bool) {
		for sample, err := range generator.Generate(options) {
			discarded += sample.Discarded
			if !yield(sample.Sentence, err) {
				return
			}
		}
	}
	switch {
	case format == toJSONL:
		err = a.writeSampleRecords(generator, sentences)
	case generator.Manifest().Splitting.Characters:
		err = a.writeSentences(sentences, corpus.WriteOptions{Format: corpus.Chars})
	default:
		err = a.writeSentences(sentences, corpus.WriteOptions{Format: corpus.Tokens})
	}
	if err == nil && discarded > 0 {
		a.report.note("discarded %s of over %s (--max-length)", counted(discarded, "sample"), counted(options.MaxLength, "token"))
	}
	return err
}

func (a *app) writeSampleRecords(generator *espalier.Model, sentences espalier.Sentences) error {
	return inOrder(sentences, a.workers(), a.out,
		func(sentence corpus.Sentence) ([]byte, error) {
			score, err := generator.Score(sentence)
			if err != nil {
				return nil, err
			}
			return jsonLine(sampleRecord{recordOf(sentence, score.Status, score.Reason), brackets(sentence.Tree), finite(score.LogProb)})
		},
		func(line []byte) error {
			_, err := a.out.Write(line)
			return err
		})
}
