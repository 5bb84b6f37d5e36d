package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const projectRoot = "../.."

func readPage(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(projectRoot, page))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// TestManualHasEveryFlag wants each command in the table of commands.md, and each
// of its flags where that row links to, or among the shared ones.
func TestManualHasEveryFlag(t *testing.T) {
	reference := readPage(t, "docs/commands.md")
	section := func(title string) string {
		_, rest, _ := strings.Cut(reference, "\n## "+title+"\n")
		text, _, _ := strings.Cut(rest, "\n## ")
		return text
	}
	shared := section("What all commands share")

	var inspect func(*cobra.Command, string)
	inspect = func(command *cobra.Command, text string) {
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			names := "--" + flag.Name
			if flag.Shorthand != "" {
				names += "|-" + flag.Shorthand
			}
			if !regexp.MustCompile("[` ](" + names + ")[` =]").MatchString(shared + text) {
				t.Errorf("the manual lacks '%s --%s'", command.CommandPath(), flag.Name)
			}
		})
		for _, task := range command.Commands() {
			if !strings.Contains(text, command.Name()+" "+task.Name()) {
				t.Errorf("the manual lacks '%s'", task.CommandPath())
			}
			inspect(task, text)
		}
	}
	for _, command := range (&app{report: new(reporter)}).rootCommand().Commands() {
		if command.Name() == "completion" || command.Name() == "help" {
			continue // cobra's own
		}
		row := regexp.MustCompile("(?m)^\\| \\[?`" + command.Name() + "`(?:\\]\\(([^#)]*)#?([^)]*)\\))?").FindStringSubmatch(reference)
		switch {
		case row == nil:
			t.Errorf("the table of commands lacks %s", command.Name())
		case row[1] != "":
			inspect(command, readPage(t, "docs/"+row[1]))
		default:
			inspect(command, section(row[2]))
		}
	}
}
