// Package cli is the espalier command: flags in, records and messages out.
package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/model"
)

// Exit statuses.
const (
	exitFailure   = 1
	exitWrongCall = 2
)

// plainWidth is the width of drawings where there is no terminal to ask.
const plainWidth = 100

// app is one run of the program.
type app struct {
	// out is standard output. It keeps its first error, which Main reports, so
	// only a loop that could go on for long needs to check its writes.
	out    *bufio.Writer
	report *reporter

	effort  model.Effort
	seed    uint64
	threads int

	called bool // the arguments were accepted, and a command has begun
}

// wrongCall is a mistake in the arguments that only a command can see.
type wrongCall struct{ error }

// Main runs the program and returns its exit status.
func Main(args []string) int {
	a := &app{
		out:    bufio.NewWriterSize(os.Stdout, 1<<16),
		report: &reporter{out: os.Stderr, terminal: isTerminal(os.Stderr)},
	}
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteC()
	a.report.finish()

	if failed, ok := errors.AsType[*fs.PathError](a.out.Flush()); ok {
		a.report.warn("espalier: cannot write the output: %v", failed.Err)
		return exitFailure
	}
	if err == nil {
		return 0
	}
	if _, wrong := errors.AsType[wrongCall](err); wrong || !a.called {
		oneLine := strings.Join(strings.Fields(err.Error()), " ")
		a.report.warn("espalier: %s (see '%s --help')", oneLine, command.CommandPath())
		return exitWrongCall
	}
	a.report.warn("espalier: %v", err)
	return exitFailure
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use: "espalier",
		Long: "Espalier learns a grammar from raw text, to parse, score and generate with.\n" +
			"It does the same with a grammar that you write, or that it reads off a treebank.",
		Example: `  espalier demo
  espalier induce book.txt -o book.esp
  espalier parse book.esp book.txt
  espalier help parse`,
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.called = true },
	}
	root.SetOut(a.out)
	root.SetUsageTemplate(usageTemplate)
	root.SetVersionTemplate("espalier {{.Version}}\n")
	addGroup(root, "Start here", a.demoCommand(), a.serveCommand())
	addGroup(root, "Learn a model", a.induceCommand(), a.trainCommand())
	addGroup(root, "Use a model", a.parseCommand(), a.scoreCommand(), a.generateCommand(), a.showCommand(), a.exportCommand())
	addGroup(root, "Measure", a.evalCommand(), a.compareCommand(), a.rateCommand())
	addGroup(root, "Work with corpora", a.convertCommand(), a.drawCommand(), a.framesCommand(), a.spectraCommand())
	addGroup(root, "Use many machines", a.slurmCommand(), a.mergeCommand())
	addGroup(root, "About espalier", a.methodsCommand(), a.manCommand(), a.versionCommand())
	root.SetCompletionCommandGroupID("About espalier")

	shared := root.PersistentFlags()
	choiceFlag(root, shared, &a.effort, "effort", "", "how long to spend on learning (default normal)", model.Quick, model.Normal, model.Best)
	shared.Uint64Var(&a.seed, "seed", 1, "seed `N` for learning and generating")
	shared.Var(&count{&a.threads, 0, espalier.MaxThreads}, "threads", "threads to use (default: one for each core)")
	shared.BoolVarP(&a.report.quiet, "quiet", "q", false, "print no progress or notes, only warnings and errors")

	refuseUnknownTopics(root)
	return root
}

// addGroup adds commands that help lists under one title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// refuseUnknownTopics makes a wrong word after "help" or "completion" an error,
// where cobra would print help and succeed.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			command.Short = "Print a completion script for bash, zsh, fish or powershell"
			command.RunE = func(*cobra.Command, []string) error {
				return wrongCall{errors.New("name a shell: bash, zsh, fish or powershell")}
			}
		}
	}
}

// arguments accepts from least to most arguments, and else quotes the usage.
func arguments(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing from 'espalier %s'", command.Use)
		case len(args) > most:
			return fmt.Errorf("%q is one argument too many for 'espalier %s'", args[most], command.Use)
		}
		return nil
	}
}

func (a *app) workers() int { return model.Run{Threads: a.threads}.Workers() }

// collectOften keeps memory close to what is in use, unless the user has set GOGC.
func collectOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(25)
	}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// outputWidth is the number of columns that a drawing may fill.
func outputWidth() int {
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		return width
	}
	return plainWidth
}

// counted writes a number and its noun: "1 sentence", "2 sentences".
func counted(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}
