package cli

import (
	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/grammar"
)

func (a *app) exportCommand() *cobra.Command {
	var syntax grammar.Syntax
	var cnf bool
	command := &cobra.Command{
		Use:   "export MODEL",
		Short: "Write a model's grammar as text",
		Long: `Write a model's grammar as text, a rule a line, with its exact probabilities.
A character that the syntax cannot hold is escaped, as in PRP_x0024_ for PRP$,
and espalier reads it back as it was.

` + modelHelp(),
		Example: `  espalier export trained.esp > trained.pcfg
  espalier export example:arithmetic --cnf
  espalier export my.cfg --to inside-outside > my.lt`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			exported, err := a.loadModel(args, espalier.Exporting)
			if err != nil {
				return err
			}
			rules, err := exported.Grammar()
			if err == nil && cnf {
				rules, err = rules.CNF()
			}
			if err != nil {
				return err
			}
			return rules.Write(a.out, syntax)
		},
	}
	choiceFlag(command, command.Flags(), &syntax, "to", grammar.NLTK, "the syntax: S -> NP VP [0.5], or 0.5 S --> NP VP", grammar.NLTK, grammar.InsideOutside)
	command.Flags().BoolVar(&cnf, "cnf", false, "convert to Chomsky normal form, keeping every sentence's probability")
	return command
}
