//go:build unix

package cli

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// shownFiles stand for the reader's own.
var shownFiles = map[string]string{
	"book.txt":      "The cat was in the garden. The dog saw the cat. The queen was very angry. The dog was in the garden.\n",
	"sentences.txt": "the dog saw the cat\n",
	"my.cfg":        "S -> NP 'saw' NP\nNP -> 'the' 'dog' | 'the' 'cat'\n",
	"treebank.mrg":  strings.Repeat("(S (NP (DT the) (NN dog)) (VP (VBD saw) (NP (DT a) (NN cat))))\n(S (NP (DT a) (NN cat)) (VP (VBD slept)))\n", 3),
}

// shellPrelude makes any failure end the script, and cuts learning short.
const shellPrelude = `set -euo pipefail
trap 'echo "failed: $BASH_COMMAND" >&2' ERR

# .ci/check-install runs the first, and the second is running now.
go() { [[ $* == 'install ./cmd/espalier' || $* == 'test ./...' ]]; }

espalier() {
	case "$*" in
	demo) ;; # takes seconds, and testdata/demo.txtar runs it
	serve*)
		rm -f address && mkfifo address
		(exec env espalier "$@" --port 0 >address) &
		read -r <address && kill $! && wait $! ;;
	induce*dmv*) command espalier "$@" --members 1 ;;
	*--method*) command espalier "$@" ;;
	induce*) command espalier "$@" --steps 5 ;;
	*) command espalier "$@" ;;
	esac
}
`

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// shown joins a page's blocks of code in one language. It also returns the blocks
// marked "text" that follow them, which are exactly what that code prints.
func shown(t *testing.T, page, language string) (code string, outputs []string) {
	previous := ""
	for _, block := range fencedBlock.FindAllStringSubmatch(readPage(t, page), -1) {
		switch {
		case block[1] == language:
			code += block[2]
		case block[1] == "text" && previous == language:
			outputs = append(outputs, block[2])
		}
		previous = block[1]
	}
	if code == "" {
		t.Fatalf("%s shows no %s", page, language)
	}
	return code, outputs
}

// runShown runs a page's code as one script, and checks what it prints.
func runShown(t *testing.T, folder, page, language, prelude, interpreter string) {
	code, outputs := shown(t, page, language)
	script := filepath.Join(folder, "shown."+language)
	check(t, os.WriteFile(script, []byte(prelude+code), 0o666))
	command := exec.CommandContext(t.Context(), interpreter, script)
	command.Dir, command.Stderr = folder, t.Output()
	printed, err := command.Output()
	check(t, err)
	for _, output := range outputs {
		if !strings.Contains("\n"+string(printed), "\n"+output) {
			t.Errorf("the page shows\n%s\nbut its code prints\n%s", output, printed)
		}
	}
}

func TestManualCodeRuns(t *testing.T) {
	for _, example := range []struct{ page, language, variable string }{
		{page: "README.md"},
		{page: "docs/tutorial.md"},
		{"docs/python.md", "python", "ESPALIER_PYTHON"},
		{"docs/python.md", "r", "ESPALIER_RSCRIPT"},
	} {
		t.Run(cmp.Or(example.language, filepath.Base(example.page)), func(t *testing.T) {
			t.Parallel()
			interpreter := os.Getenv(example.variable)
			if example.variable != "" && interpreter == "" {
				t.Skip(example.variable, "is not set")
			}
			folder := t.TempDir()
			for name, text := range shownFiles {
				check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
			}
			runShown(t, folder, example.page, "sh", shellPrelude, "bash")
			if interpreter != "" {
				runShown(t, folder, example.page, example.language, "", interpreter)
			}
		})
	}
}
