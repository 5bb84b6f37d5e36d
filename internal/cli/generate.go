package cli

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/internal/record"
)

// maxGenerateLength bounds the memory of a derivation that would never end.
const maxGenerateLength = 100_000

// everySentence is the count under --all without -n.
const everySentence = math.MaxInt

func (a *app) generateCommand() *cobra.Command {
	options := espalier.GenerateOptions{Count: 10, MinLength: 1, MaxLength: espalier.DefaultGenerateLength}
	var to string
	command := &cobra.Command{
		Use:   "generate MODEL",
		Short: "Sample sentences from a grammar",
		Long: `Sample sentences from a grammar, one a line. The same --seed gives the same ones.
A sample outside the length limits, or that comes to no end, is discarded and
drawn again.

` + modelHelp(),
		Example: `  espalier generate book.esp -n 5
  espalier generate book.esp -n 1000 --seed 2 --max-length 12 --to jsonl
  espalier generate example:garden -n 20 --unique --min-length 8
  espalier generate example:arithmetic --all --max-length 3`,
		Args: arguments(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			options.Seed = a.seed
			given := command.Flags().Changed
			switch {
			case options.MinLength > options.MaxLength:
				return wrongCall{fmt.Errorf("--min-length is above --max-length, which is %d", options.MaxLength)}
			case options.All && !given("number") && !given("max-length"):
				return wrongCall{errors.New("--all needs --max-length or -n, since most grammars have no last sentence")}
			case options.All && !given("number"):
				options.Count = everySentence
			}
			return a.generate(args, options, to)
		},
	}
	flags := command.Flags()
	flags.VarP(atLeast(0, &options.Count), "number", "n", "how many sentences")
	flags.Var(&count{&options.MaxLength, 1, maxGenerateLength}, "max-length", "the longest sentence, in tokens")
	flags.Var(&count{&options.MinLength, 1, maxGenerateLength}, "min-length", "the shortest sentence, in tokens")
	flags.BoolVar(&options.Unique, "unique", false, "give no sentence twice")
	flags.BoolVar(&options.All, "all", false, "list every sentence within the length limits, shortest first")
	choiceFlag(command, flags, &to, "to", string(corpus.Tokens), "the output's format; jsonl adds trees and log probabilities",
		string(corpus.Tokens), toJSONL)
	return command
}

func (a *app) generate(args []string, options espalier.GenerateOptions, format string) error {
	generator, err := a.loadModel(args, espalier.Generating)
	if err != nil {
		return err
	}
	var made, discarded, listed int
	sentences := func(yield func(corpus.Sentence, error) bool) {
		for sample, err := range generator.Generate(options) {
			made, discarded = made+1, discarded+sample.Discarded
			if sample.Listed {
				listed++
			}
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
	if err != nil {
		return err
	}
	within := fmt.Sprintf("%d to %s", options.MinLength, counted(options.MaxLength, "token"))
	if discarded > 0 {
		a.report.note("discarded %s, for not ending within %s (--min-length, --max-length)", counted(discarded, "sample"), within)
	}
	if listed > 0 && !options.All {
		a.report.warn("sampling found nothing new, so the last %d are the shortest sentences that were left", listed)
	}
	if made < options.Count && (options.Count != everySentence || made == 0) {
		a.report.warn("found only %s of %s (--min-length, --max-length)", counted(made, "different sentence"), within)
	}
	return nil
}

func (a *app) writeSampleRecords(generator *espalier.Model, sentences espalier.Sentences) error {
	return inOrder(sentences, a.workers(), a.out,
		func(sentence corpus.Sentence) ([]byte, error) {
			result, err := record.NewSample(generator, sentence)
			if err != nil {
				return nil, err
			}
			return jsonLine(result)
		},
		func(line []byte) error {
			_, err := a.out.Write(line)
			return err
		})
}
