package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"espalier": func() { os.Exit(Main(os.Args[1:])) }})
}

// TestScripts runs the scripts in testdata. Each finds the demo's text in
// orchard.txt.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("DEMO_MEMBERS", strconv.Itoa(demoMembers))
			env.Setenv("SLURM_CONF", os.Getenv("SLURM_CONF"))
			env.Setenv("DEMO_STEPS", strconv.Itoa(demoSteps))
			return os.WriteFile(filepath.Join(env.WorkDir, "orchard.txt"), []byte(orchardTales), 0o666)
		},
		Condition: func(name string) (bool, error) {
			if name != "slurm" {
				return false, errors.New("no such condition")
			}
			return os.Getenv("ESPALIER_SLURM_TESTS") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"fails": fails, "append": appendLine, "cut": cut, "await": await, "near": near,
		},
	})
}

func number(ts *testscript.TestScript, text string) int {
	value, err := strconv.Atoi(text)
	ts.Check(err)
	return value
}

// "fails STATUS MESSAGE ARG..." runs espalier, which must exit with that status
// and print nothing but one line of error that holds the message.
func fails(ts *testscript.TestScript, _ bool, args []string) {
	exit, ok := errors.AsType[*exec.ExitError](ts.Exec("espalier", args[2:]...))
	if !ok || exit.ExitCode() != number(ts, args[0]) {
		ts.Fatalf("got %v, want exit status %s", exit, args[0])
	}
	message := ts.ReadFile("stderr")
	if ts.ReadFile("stdout") != "" || strings.Count(message, "\n") != 1 || !strings.Contains(message, args[1]) {
		ts.Fatalf("want no output, and one line of error with %q", args[1])
	}
}

// "append FILE COUNT TEXT" adds a line that says TEXT so many times.
func appendLine(ts *testscript.TestScript, _ bool, args []string) {
	line := strings.Repeat(args[2]+" ", number(ts, args[1])) + "\n"
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(ts.ReadFile(args[0])+line), 0o666))
}

// "cut FILE FROM TO" keeps only those bytes of a file.
func cut(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(ts.ReadFile(args[0])[number(ts, args[1]):number(ts, args[2])]), 0o666))
}

// "near KEY NUMBER..." wants the numbers after each "KEY": in the last output, be
// they alone or in a list, to be those given, to as many digits as they have.
func near(ts *testscript.TestScript, _ bool, args []string) {
	var got []string
	for _, match := range regexp.MustCompile(`"`+args[0]+`": ?(\[[^\]]*|[^,}\n]*)`).FindAllStringSubmatch(ts.ReadFile("stdout"), -1) {
		got = append(got, strings.Split(strings.TrimPrefix(match[1], "["), ",")...)
	}
	if !slices.EqualFunc(got, args[1:], func(got, want string) bool {
		_, decimals, _ := strings.Cut(want, ".")
		value, err := strconv.ParseFloat(got, 64)
		return got == want || err == nil && strconv.FormatFloat(value, 'f', len(decimals), 64) == want
	}) {
		ts.Fatalf("%s is %v", args[0], got)
	}
}

// "await FILE" waits until a file exists.
func await(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(awaitFile(ts.MkAbs(args[0])))
}

func awaitFile(path string) error {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		if _, err := os.Stat(path); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}
