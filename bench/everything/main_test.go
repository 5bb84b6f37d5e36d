//go:build unix

package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	playRole()
	m.Run()
}

// tableOf runs the command on a treebank of twelve sentences.
func tableOf(t *testing.T, flags ...string) (string, error) {
	const trees = "(S (NP (D the) (N owl)) (VP (V sees) (NP (N mice))))\n(S (NP (N mice)) (VP (V nap)))\n"
	path := filepath.Join(t.TempDir(), "trees.mrg")
	if err := os.WriteFile(path, []byte(strings.Repeat(trees, 6)), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := run(t.Context(), append(flags, path), &out, io.Discard)
	return out.String(), err
}

func TestTable(t *testing.T) {
	const n = `\| [\d.]+ `
	for _, test := range []struct{ flags, want string }{
		{"-sizes 4,10 -jobs ^pcfg.(train|parse|export)$|start-up", "(?m)(^\\| `pcfg \\w+` (" + n + "){9}\\|\n){3}\nStart-up takes"},
		{"-sizes 4 -jobs ^eval$ -routes library,web", "`eval` (" + n + "){3}\\|  \\| 4 " + n + "\\|  \\|\n"},
		{"-sizes 4,10 -jobs ^right.(induce|parse)$ -cap 1ns", "induce` \\| > 1e-09 \\|  \\|.*\n.*parse` \\| no input"},
		{"-sizes 4 -jobs ^left -routes cli -fold 1h", "The other 2 jobs"},
	} {
		got, err := tableOf(t, strings.Fields(test.flags)...)
		if err != nil || !regexp.MustCompile(test.want).MatchString(got) {
			t.Errorf("%s gave %v and\n%s", test.flags, err, got)
		}
	}
}

func TestFailures(t *testing.T) {
	for flags, want := range map[string]string{
		"-sizes 12":                                         "its 12 sentences are too few",
		"-sizes 4 -jobs ^left -effort x":                    "left induce, 4, cli",
		"-sizes 4 -jobs ^left -routes web,fax":              `no route "fax"`,
		"-sizes 4 -jobs ^left.induce -routes web -effort x": "400",
	} {
		if _, err := tableOf(t, strings.Fields(flags)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", flags, err, want)
		}
	}
}

func TestEveryCommandHasAJob(t *testing.T) {
	path := filepath.Join(t.TempDir(), "commands")
	if _, err := runProcess(t.Context(), commandLine, 1, path, "__completeNoDesc", ""); err != nil {
		t.Fatal(err)
	}
	listed, err := os.ReadFile(path)
	commands, _, _ := strings.Cut(string(listed), ":")
	if err != nil || !strings.Contains(commands, "induce") {
		t.Fatalf("the commands are %q (%v)", commands, err)
	}
	timed := []string{"help", "serve", "version"} // the web route is serve, and version is start-up
	for _, j := range allJobs() {
		timed = append(timed, strings.Fields(j.command)[0])
		for _, needed := range regexp.MustCompile(`\{[:^](.*?)\}`).FindAllStringSubmatch(j.command, -1) {
			findJob(needed[1]) // panics if there is none
		}
	}
	for command := range strings.FieldsSeq(commands) {
		if !slices.Contains(timed, command) {
			t.Errorf("no job times %s", command)
		}
	}
}
