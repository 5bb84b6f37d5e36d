package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
)

// addLearningFlags adds the flags that induce and train share.
func addLearningFlags(command *cobra.Command, kind espalier.Kind, options *espalier.Options, to *destination) {
	flags := command.Flags()
	flags.StringVarP(&to.path, "output", "o", "", "the `MODEL` file to write")
	addMethodFlag(command, kind, &options.Method)
	flags.BoolVar(&options.Tags, "tags", false, "learn over the input's tags in place of its words")
	addSettingFlags(command, kind, options)
}

// addSettingFlags adds a flag for each setting of the method table.
func addSettingFlags(command *cobra.Command, kind espalier.Kind, options *espalier.Options) {
	// Past so many methods, the list is longer than it is useful.
	const mostNamed = 5
	for _, setting := range espalier.Settings(kind) {
		if setting.Value == espalier.File {
			continue
		}
		name, usage := string(setting.Option), setting.Usage
		if setting.Value == espalier.Name {
			usage += fmt.Sprintf(": %s (default) or %s", setting.Choices[0], strings.Join(setting.Choices[1:], ", "))
		}
		var takers []string
		for _, method := range espalier.Methods(kind) {
			if method.Takes(setting.Option) {
				takers = append(takers, method.Name)
			}
		}
		if len(takers) <= mostNamed {
			usage = strings.Join(takers, ", ") + ": " + usage
		}
		flag := command.Flags().VarPF(settingFlag{setting, options}, name, "", usage)
		markAsTuning(command.Flags(), name)
		switch setting.Value {
		case espalier.Switch:
			flag.NoOptDefVal = "true"
		case espalier.Name:
			completeWith(command, name, setting.Choices)
		}
	}
}

type settingFlag struct {
	setting espalier.Setting
	options *espalier.Options
}

func (f settingFlag) String() string        { return "" }
func (f settingFlag) Type() string          { return cmp.Or(string(f.setting.Value), "bool") }
func (f settingFlag) Set(text string) error { return f.options.Set(f.setting.Option, text) }

func (a *app) saveFinished(learned *espalier.Model, to *destination, started time.Time) error {
	if err := to.saveFinished(learned); err != nil {
		return err
	}
	text := learned.Manifest().Corpus
	a.report.note("wrote %s from %s (%s) in %.1f s", to.path,
		counted(text.Sentences, "sentence"), counted(text.Tokens, "token"), time.Since(started).Seconds())
	return nil
}
