package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
)

// addLearningFlags adds the flags that induce and train share.
func addLearningFlags(command *cobra.Command, kind espalier.Kind, options *espalier.Options, to *destination) {
	var methods []string
	for _, method := range espalier.Methods(kind) {
		methods = append(methods, method.Name)
	}
	flags := command.Flags()
	flags.StringVarP(&to.path, "output", "o", "", "the `MODEL` file to write")
	choiceFlag(command, flags, &options.Method, "method", methods[0], "how to learn", methods...)
	flags.BoolVar(&options.Tags, "tags", false, "learn over the input's tags in place of its words")
	flags.Var(atLeast(1, &options.MaxLength), "max-length", "the longest sentence to learn from, in tokens (default: set by the method)")
	flags.BoolVar(&options.KeepCase, "keep-case", false, `treat "The" and "the" as two words`)
	markAsTuning(flags, "max-length", "keep-case")
}

func (a *app) saveFinished(learned *espalier.Model, to *destination, started time.Time) error {
	if err := to.saveFinished(learned); err != nil {
		return err
	}
	text := learned.Manifest().Corpus
	a.report.note("wrote %s from %s (%s) in %.1f s", to.path,
		counted(text.Sentences, "sentence"), counted(text.Tokens, "token"), time.Since(started).Seconds())
	return nil
}
