package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/grammar"
)

func (a *app) exportCommand() *cobra.Command {
	var options espalier.ExportOptions
	command := &cobra.Command{
		Use:   "export MODEL",
		Short: "Write a model's grammar for other tools",
		Long: `Write a model's grammar for other tools. The syntaxes nltk, inside-outside and
json have its probabilities, and espalier reads the first two back. Lark and
GBNF have the same sentences, written out with spaces, and no probabilities.
A dense model is pruned, and standard error says how much was kept.

` + modelHelp(),
		Example: `  espalier export trained.esp > trained.pcfg
  espalier export book.esp --keep 0.5 --member 2 > small.pcfg
  espalier export example:arithmetic --to gbnf
  espalier export my.cfg --to inside-outside --cnf > my.lt`,
		Args: arguments(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("keep") && !(0 < options.Keep && options.Keep <= 1) {
				return wrongCall{errors.New("--keep takes a number above 0, and 1 at most")}
			}
			return a.export(args, options)
		},
	}
	flags := command.Flags()
	choiceFlag(command, flags, &options.Syntax, "to", grammar.NLTK, "the syntax", grammar.Syntaxes()...)
	flags.BoolVar(&options.CNF, "cnf", false, "convert to Chomsky normal form, keeping every sentence's probability")
	flags.Var(atLeast(1, &options.Member), "member", "which grammar of an ensemble (default: the first, which gives the labels)")
	flags.Float64Var(&options.Keep, "keep", 0, "drop rare rules, keeping at least the share `P` of the probability (default: 0.9 of a dense model, else all)")
	return command
}

func (a *app) export(args []string, options espalier.ExportOptions) error {
	source, err := a.loadModel(args, espalier.Exporting)
	if err != nil {
		return err
	}
	collectOften() // a dense model lists millions of rules
	exported, err := source.Export(a.out, options)
	if err != nil {
		return err
	}
	if exported.Members > 1 {
		a.report.note("this is grammar %d of the %d in the ensemble (--member)", max(options.Member, 1), exported.Members)
	}
	if exported.Kept < 1 {
		a.report.warn("pruned to %s, whose trees had %.1f%% of the probability (--keep)", counted(exported.Rules, "rule"), 100*exported.Kept)
	}
	return nil
}
