package cli

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/model"
)

func (a *app) mergeCommand() *cobra.Command {
	var to destination
	command := &cobra.Command{
		Use:   "merge PART... -o MODEL",
		Short: "Join the shards of a run, or neural models, into one model",
		Long: `Join all the shards of one run of induce into the model that one machine would
have made, or join whole neural models into one ensemble.`,
		Example: `  espalier merge part1.esp part2.esp -o book.esp
  espalier merge seed1.esp seed2.esp -o both.esp`,
		Args: arguments(1, math.MaxInt),
		RunE: func(_ *cobra.Command, paths []string) error {
			if err := to.checkNamed(); err != nil {
				return wrongCall{err}
			}
			if err := to.check(paths); err != nil {
				return err
			}
			merged, err := a.merge(paths)
			if err != nil {
				return err
			}
			if !merged.Manifest().Finished && holdsFinishedModel(to.path) {
				return fmt.Errorf("%s: is a finished model, and EM has passes to go; choose another name", to.path)
			}
			if err := espalier.Save(to.path, merged); err != nil {
				return err
			}
			if a.report.note("wrote %s from %s", to.path, counted(len(paths), "part")); !merged.Manifest().Finished {
				a.report.note("EM has passes to go: repeat the shards with --after %s", to.path)
			}
			return nil
		},
	}
	command.Flags().StringVarP(&to.path, "output", "o", "", "the `MODEL` file to write")
	return command
}

func (a *app) merge(paths []string) (*espalier.Model, error) {
	parts := make([]*espalier.Model, len(paths))
	for i, path := range paths {
		var err error
		if parts[i], err = espalier.Load(path); err != nil {
			return nil, err
		}
	}
	merged, err := espalier.Merge(parts, espalier.Run{Progress: func(news model.Progress) {
		if a.report.progress(news); news.Pass != nil {
			a.report.note("log likelihood at iteration %d: %.6f", news.Pass.Iteration, news.Pass.LogLikelihood)
		}
	}})
	if fault, ok := errors.AsType[*espalier.PartError](err); ok {
		return nil, fmt.Errorf("%s: %w", paths[fault.Part], fault.Err)
	}
	return merged, err
}
