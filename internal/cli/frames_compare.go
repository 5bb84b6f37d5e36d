package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier/learn/frames"
	"github.com/espalier-nlp/espalier/model"
)

func (a *app) framesCompareCommand() *cobra.Command {
	var e extraction
	var left string
	var asJSON bool
	command := &cobra.Command{
		Use:   "compare TRAIN TEST",
		Short: "Measure every way to smooth frames",
		Long: `Learn every model of frames from one treebank, whole and halved, and give its
perplexity on another, for one left side. In the forced match, a model must tell
which of two words goes with which of two frames that training never had.
Every constant is chosen on TRAIN.`,
		Example: `  espalier frames compare train.mrg dev.mrg
  espalier frames compare train.conllu dev.conllu --left NOUN --json`,
		Args: arguments(2, 2),
		RunE: func(command *cobra.Command, paths []string) error {
			extractor, err := e.extractor()
			if err != nil {
				return err
			}
			var entries [2][]frames.Entry
			for i, path := range paths {
				for sentence, err := range extractor.All(a.sentences(&e.input, path)) {
					if err != nil {
						return err
					}
					entries[i] = append(entries[i], sentence.Entries...)
				}
			}
			comparison, err := frames.Compare(command.Context(), entries[0], entries[1], left,
				model.Options{Effort: a.effort, Seed: a.seed}, model.Run{Threads: a.threads, Progress: a.report.progress})
			if err != nil {
				return err
			}
			if asJSON {
				return a.printJSON(comparison)
			}
			a.printFrameComparison(comparison)
			return nil
		},
	}
	e.addFlags(command)
	command.Flags().StringVar(&left, "left", "", "the left side's `LABEL` (default: S, VERB, or the one with the most frames)")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (a *app) printFrameComparison(c *frames.Comparison) {
	percent := func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
	perplexity := func(value *float64) string {
		if value == nil {
			return "inf"
		}
		return strconv.FormatFloat(*value, 'f', 1, 64)
	}
	facts := []model.Fact{
		{Name: "left side", Value: c.Left},
		{Name: "entries", Value: fmt.Sprintf("%d to learn from, %d to test on", c.Train, c.Test)},
		{Name: "unseen", Value: fmt.Sprintf("%s of test entries; %s have a new frame, and %s a new word",
			percent(c.Unseen.Entries), percent(c.Unseen.Frames), percent(c.Unseen.Words))},
		{Name: "hybrid", Value: c.Hybrid + ", the best mix of treebank and n-gram"},
		{Name: "averaged", Value: "half transformation, half " + c.AveragedWith},
	}
	if c.TooLong > 0 {
		facts = append(facts, model.Fact{Name: "left out", Value: fmt.Sprintf("%d of the test's, with over %d dependents", c.TooLong, frames.MaxDependents)})
	}
	a.printFacts(facts)
	rows := [][]string{{"model", "perplexity", "on half", "forced-match errors"}}
	for _, name := range c.Models {
		matchErrors := ""
		if share, took := c.MatchErrors[name]; took {
			matchErrors = percent(share)
		}
		rows = append(rows, []string{name, perplexity(c.Perplexity[name]), perplexity(c.Half[name]), matchErrors})
	}
	a.printTable("Lower is better", rows, "lrrr")
}
