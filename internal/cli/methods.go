package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
)

var learningKinds = []espalier.Kind{espalier.Unsupervised, espalier.Supervised}

func (a *app) methodsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "methods",
		Short: "List the ways to learn, with their uses and papers",
		Args:  arguments(0, 0),
		Run: func(*cobra.Command, []string) {
			var lists []string
			for _, kind := range learningKinds {
				lists = append(lists, fmt.Sprintf("espalier %s --method\n%s", kind, methodList(kind, inFull)))
			}
			fmt.Fprintln(a.out, strings.Join(lists, "\n\n"))
		},
	}
}

func methodList(kind espalier.Kind, describe func(espalier.Method) string) string {
	var lines []string
	for _, method := range espalier.Methods(kind) {
		lines = append(lines, hanging(fmt.Sprintf("  %-16s", method.Name), describe(method))...)
	}
	return strings.Join(lines, "\n")
}

func inBrief(method espalier.Method) string { return method.Summary }

func inFull(method espalier.Method) string {
	var commands []string
	for _, capability := range method.Capabilities {
		commands = append(commands, capability.Command)
	}
	text := method.Summary + "; for " + strings.Join(commands, ", ")
	if method.Citation != "" {
		text += ". After " + method.Citation
	}
	return text
}

func methodNames(kind espalier.Kind) (names []string) {
	for _, method := range espalier.Methods(kind) {
		names = append(names, method.Name)
	}
	return names
}

// addMethodFlag adds --method, and the list of its values to the command's help.
func addMethodFlag(command *cobra.Command, kind espalier.Kind, method *string) {
	names := methodNames(kind)
	*method = names[0]
	command.Flags().Var(&methodFlag{choice[string]{method, names}}, "method", "how to learn")
	completeWith(command, "method", names)
	command.Annotations = map[string]string{
		"methods": "Methods ('espalier methods' adds their uses and papers):\n" + methodList(kind, inBrief),
	}
}

// methodFlag sends a method of the other kind to its own command.
type methodFlag struct{ choice[string] }

func (f *methodFlag) Set(name string) error {
	err := f.choice.Set(name)
	for _, kind := range learningKinds {
		if err != nil && slices.Contains(methodNames(kind), name) {
			return fmt.Errorf("it is a method of 'espalier %s'", kind)
		}
	}
	return err
}
