package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func (a *app) manCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "man",
		Short:   "Print the help of all commands as a man page",
		Example: "  espalier man > espalier.1",
		Args:    arguments(0, 0),
		Run:     func(command *cobra.Command, _ []string) { manPage{a.out}.write(command.Root()) },
	}
}

// manPage writes help as roff.
type manPage struct{ out io.Writer }

var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n.", "\n\\&.")

// roff spells text in ASCII, so that no line is a request and no sign is restyled.
func roff(text string) string {
	var ascii strings.Builder
	for _, r := range roffEscapes.Replace("\n" + text)[1:] {
		if r > '~' {
			fmt.Fprintf(&ascii, `\[u%04X]`, r)
		} else {
			ascii.WriteRune(r)
		}
	}
	return ascii.String()
}

func (p manPage) write(root *cobra.Command) {
	fmt.Fprintf(p.out, `.TH ESPALIER 1 "" "espalier %s" "User Commands"
.nh
.ad l
.SH NAME
espalier \- learn grammars from text, and parse, score and generate with them
.SH SYNOPSIS
\fBespalier\fR \fICOMMAND\fR [\fIARGUMENT\fR...] [\fIflags\fR]
.SH DESCRIPTION
`, roff(release()))
	p.paragraphs(root.Long)
	p.paragraphs(root.Example)
	fmt.Fprintln(p.out, `.SH "SHARED FLAGS"`)
	root.PersistentFlags().VisitAll(p.flag)
	fmt.Fprintln(p.out, ".SH COMMANDS")
	p.commandsOf(root)
	fmt.Fprintf(p.out, `.SH "EXIT STATUS"
0 once every sentence has its record, %d for a failure, and %d for a wrong call.
.SH "SEE ALSO"
The manual is README.md and the folder docs, which come with espalier.
`, exitFailure, exitWrongCall)
}

func (p manPage) commandsOf(parent *cobra.Command) {
	for _, command := range parent.Commands() {
		if !command.IsAvailableCommand() {
			continue
		}
		fmt.Fprintf(p.out, ".SS %q\n", strings.TrimPrefix(command.CommandPath(), "espalier "))
		fmt.Fprintf(p.out, "\\fB%s\\fR\n", roff(command.UseLine()))
		if command.Name() == "completion" { // cobra's own text is Markdown
			p.paragraphs(command.Short + ".")
			continue
		}
		p.paragraphs(cmp.Or(command.Long, command.Short+"."))
		p.paragraphs(command.Example)
		p.paragraphs(command.Annotations["methods"])
		command.NonInheritedFlags().VisitAll(p.flag)
		p.commandsOf(command)
	}
}

// paragraphs fills prose, and keeps the layout of anything with an indented line.
func (p manPage) paragraphs(text string) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		switch paragraph = strings.Trim(paragraph, "\n"); {
		case paragraph == "":
		case strings.Contains("\n"+paragraph, "\n "):
			fmt.Fprintf(p.out, ".PP\n.nf\n%s\n.fi\n", roff(paragraph))
		default:
			fmt.Fprintf(p.out, ".PP\n%s\n", roff(paragraph))
		}
	}
}

func (p manPage) flag(flag *pflag.Flag) {
	if flag.Name == "help" {
		return
	}
	names := "--" + flag.Name
	if flag.Shorthand != "" {
		names = "-" + flag.Shorthand + ", " + names
	}
	value, usage := pflag.UnquoteUsage(flag)
	if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	fmt.Fprintf(p.out, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff(names), roff(value), roff(usage))
}
