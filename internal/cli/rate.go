package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/experiment"
	"github.com/espalier-nlp/espalier/internal/atomicfile"
)

// maxRated is more pairs of sentences than anyone rates.
const maxRated = 10_000

func (a *app) rateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rate",
		Short: "Have people rate real and generated sentences, blind",
		Long: `Where no teacher grammar can judge what a model generates, people can. Write a
sheet that mixes real and generated sentences, have each rater fill in a copy, and
tally the copies by the sheet's key.`,
		Example: `  espalier rate sheet book.esp book.txt --key key.csv > sheet.csv
  espalier rate tally key.csv first.csv second.csv`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return wrongCall{errors.New("name a step: sheet or tally")} },
	}
	command.AddCommand(a.sheetCommand(), a.tallyCommand())
	return command
}

func (a *app) sheetCommand() *cobra.Command {
	in, pairs, keyPath := input{required: true}, 50, ""
	command := &cobra.Command{
		Use:   "sheet MODEL TEXT --key FILE",
		Short: "Write a sheet of real and generated sentences, and its key",
		Long: `Write a CSV sheet that mixes sentences which MODEL generates, and TEXT lacks, with
sentences of TEXT of the same lengths. Give the text that the model learned from.
Raters fill the column "rating" with yes or no, or with numbers on a scale.`,
		Example: `  espalier rate sheet book.esp book.txt -n 30 --key key.csv > sheet.csv`,
		Args:    arguments(2, 2),
		RunE: func(command *cobra.Command, args []string) error {
			if keyPath == "" || keyPath == standardInput {
				return wrongCall{errors.New("name a file for the key with --key FILE")}
			}
			rated, err := a.loadModel(args, espalier.Generating)
			if err != nil {
				return err
			}
			text, err := a.textFor(rated, in, args[1])
			if err != nil {
				return err
			}
			sheet, err := experiment.Sheet(command.Context(), rated, text, pairs, a.seed)
			if err != nil {
				return err
			}
			if err := writeKey(keyPath, sheet.Key()); err != nil {
				return err
			}
			if len(sheet) < 2*pairs {
				a.report.warn("found only %s of each kind", counted(len(sheet)/2, "different sentence"))
			}
			_, err = a.out.Write(sheet.Blank())
			return err
		},
	}
	in.addFlags(command)
	command.Flags().VarP(&count{&pairs, 1, maxRated}, "number", "n", "how many sentences of each kind")
	command.Flags().StringVar(&keyPath, "key", "", "write which sentences are real to a new `FILE`, to keep from the raters")
	return command
}

// writeKey replaces no file, since ratings are worthless without their key.
func writeKey(path string, key []byte) error {
	if old, err := os.ReadFile(path); err == nil && len(old) > 0 && !slices.Equal(old, key) {
		return fmt.Errorf("%s exists, and may be the key to another sheet; remove it, or name another file", path)
	}
	return atomicfile.Write(path, func(file io.Writer) error {
		_, err := file.Write(key)
		return err
	})
}

func (a *app) tallyCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "tally KEY SHEET...",
		Short: "Give the mean rating of real and of generated sentences",
		Long: `Give the mean rating of real and of generated sentences, from one sheet for each
rater. Yes counts as 1 and no as 0, and blank ratings do not count.`,
		Example: `  espalier rate tally key.csv first.csv second.csv`,
		Args:    arguments(2, maxRated),
		RunE: func(_ *cobra.Command, paths []string) error {
			tally, err := tallyFiles(paths[0], paths[1:])
			if err != nil {
				return err
			} else if asJSON {
				return a.printJSON(tally)
			}
			a.printTally(tally)
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the tally as JSON")
	return command
}

func tallyFiles(keyPath string, sheetPaths []string) (eval.Tally, error) {
	read := func(path string) ([]byte, error) {
		if path == standardInput {
			return io.ReadAll(os.Stdin)
		}
		return os.ReadFile(path)
	}
	key, err := read(keyPath)
	if err != nil {
		return eval.Tally{}, err
	}
	ratings, err := eval.ReadKey(key, nameOf(keyPath))
	if err != nil {
		return eval.Tally{}, err
	}
	for _, path := range sheetPaths {
		sheet, err := read(path)
		if err == nil {
			err = ratings.Add(sheet, nameOf(path))
		}
		if err != nil {
			return eval.Tally{}, err
		}
	}
	return ratings.Tally()
}

func (a *app) printTally(tally eval.Tally) {
	figure := func(value *float64) string {
		if value == nil {
			return "-"
		}
		return fmt.Sprintf("%.3f", *value)
	}
	row := func(source eval.Source, o eval.Opinion) []string {
		return []string{string(source), strconv.Itoa(o.Sentences), strconv.Itoa(o.Ratings), figure(o.Mean), figure(o.StandardError)}
	}
	a.printColumns([][]string{{"", "sentences", "ratings", "mean", "standard error"}, row(eval.Real, tally.Real), row(eval.Generated, tally.Generated)})
	fmt.Fprintf(a.out, "\n%s, with %s left blank\n", counted(tally.Sheets, "sheet"), counted(tally.Blank, "rating"))
}
