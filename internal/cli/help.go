package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/espalier-nlp/espalier/grammar"
)

const usageTemplate = `Usage:
{{- if or (not .HasAvailableSubCommands) (ne .Use .Name)}}
  {{.UseLine}}{{end}}
{{- if .HasAvailableSubCommands}}
  {{.CommandPath}} COMMAND{{end}}
{{- if .HasExample}}

Examples:
{{.Example}}{{end}}
{{- range $group := .Groups}}

{{.Title}}:{{range $.Commands}}{{if eq .GroupID $group.ID}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}
{{- else}}{{if .HasAvailableSubCommands}}

Commands:{{range .Commands}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}
{{- with flagHelp .LocalFlags false}}

Flags:
{{.}}{{end}}
{{- with index .Annotations "methods"}}

{{.}}{{end}}
{{- with flagHelp .LocalFlags true}}

Tuning flags:
{{.}}{{end}}
{{- with flagHelp .InheritedFlags false}}

Shared flags:
{{.}}{{end}}
`

const (
	helpWidth  = 80
	tuningMark = "tuning"
)

func init() { cobra.AddTemplateFunc("flagHelp", flagHelp) }

// flagHelp lists either the tuning flags of a set or its everyday ones.
func flagHelp(flags *pflag.FlagSet, tuning bool) string {
	var listed pflag.FlagSet
	flags.VisitAll(func(flag *pflag.Flag) {
		if _, marked := flag.Annotations[tuningMark]; marked == tuning {
			listed.AddFlag(flag)
		}
	})
	return strings.TrimRight(listed.FlagUsagesWrapped(helpWidth), "\n")
}

// markAsTuning moves flags that few people need to their own part of the help.
func markAsTuning(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flags.Lookup(name).Annotations = map[string][]string{tuningMark: nil}
	}
}

func modelHelp() string {
	text := "MODEL is a saved model, a grammar's text file, or one of " + strings.Join(grammar.Examples(), ", ") + "."
	lines := hanging("", text)
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, "\n")
}

// hanging wraps text into lines that all begin where the first one's lead ends.
func hanging(lead, text string) []string {
	lines := []string{lead}
	for word := range strings.FieldsSeq(text) {
		if len(lines[len(lines)-1])+1+len(word) > helpWidth {
			lines = append(lines, strings.Repeat(" ", len(lead)))
		}
		lines[len(lines)-1] += " " + word
	}
	return lines
}
