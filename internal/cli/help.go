package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/grammar"
)

const usageTemplate = `Usage:
{{- if or (not .HasAvailableSubCommands) (ne .Use .Name)}}
  {{.UseLine}}{{end}}
{{- if .HasAvailableSubCommands}}
  {{.CommandPath}} COMMAND

Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}
{{- if .HasExample}}

Examples:
{{.Example}}{{end}}
{{- with flagHelp .LocalFlags false}}

Flags:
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

func methodHelp(kind espalier.Kind) string {
	lines := []string{"Methods:"}
	for _, method := range espalier.Methods(kind) {
		var commands []string
		for _, capability := range method.Capabilities {
			commands = append(commands, capability.Command)
		}
		text := method.Summary + "; for " + strings.Join(commands, ", ")
		if method.Citation != "" {
			text += ". After " + method.Citation
		}
		lines = append(lines, hanging(fmt.Sprintf("  %-16s", method.Name), text)...)
	}
	return strings.Join(lines, "\n")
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
