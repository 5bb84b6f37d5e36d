package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
)

// training is one call of the train command.
type training struct {
	*app
	input       input
	options     espalier.Options
	destination destination
	heldOutPath string
	frames      frameFiles
}

func (a *app) trainCommand() *cobra.Command {
	c := &training{app: a, input: input{required: true}}
	command := &cobra.Command{
		Use:   "train [FILE...] -o MODEL",
		Short: "Learn a grammar from the trees of a treebank",
		Long: `Learn a grammar from trees in Penn brackets, without their traces and function
tags. 'espalier show MODEL' then tells how rules, categories and words grew with
the treebank, and how much of held-out trees they miss. The method frames also
learns from CoNLL-U, and from tables of counts.`,
		Example: `  espalier train train.mrg -o parser.esp
  espalier train train.mrg -o pcfg.esp --method pcfg
  espalier train train.mrg -o plain.esp --method pcfg --tags --horizontal all --vertical 1
  espalier train train.mrg -o pcfg.esp --method pcfg --held-out dev.mrg
  espalier train train.conllu -o frames.esp --method frames`,
		RunE: func(command *cobra.Command, paths []string) error { return c.run(command.Context(), paths) },
	}
	flags := command.Flags()
	c.input.addFlags(command)
	addLearningFlags(command, espalier.Supervised, &c.options, &c.destination)
	flags.StringVar(&c.heldOutPath, "held-out", "", "report coverage of the trees in `FILE` (default: of the treebank's last tenth)")
	c.frames.addHeadsFlag(command, "frames: ")
	c.frames.addCountsFlag(command, "frames: ")
	return command
}

func (c *training) run(ctx context.Context, paths []string) error {
	started := time.Now()
	c.options.Effort, c.options.Seed, c.options.XPOS = c.effort, c.seed, c.input.XPOS
	if c.heldOutPath != "" {
		c.options.HeldOut = c.trees(c.heldOutPath, corpus.ReadOptions{SkipBad: c.input.SkipBad})
	}
	if err := c.frames.read(&c.options.Options); err != nil {
		return err
	}
	if err := c.destination.checkCall(c.options, espalier.Supervised); err != nil {
		return wrongCall{err}
	}
	if err := c.destination.check(append(slices.Clone(paths), c.heldOutPath, c.frames.heads, c.frames.counts)); err != nil {
		return err
	}
	learned, err := espalier.Train(ctx, c.frames.treebank(c.app, &c.input, paths), c.options, espalier.Run{Threads: c.threads, Progress: c.report.progress})
	if err != nil {
		return err
	}
	return c.saveFinished(learned, &c.destination, started)
}
