//go:build unix

package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// program prepares a call of espalier that cannot hang the tests.
func program(t *testing.T, args string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return exec.CommandContext(ctx, "espalier", strings.Fields(args)...)
}

// enterWorkFolder provides orchard.txt and a small model, m.esp.
func enterWorkFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("orchard.txt", []byte(orchardTales), 0o666))
	check(t, program(t, "induce orchard.txt -o m.esp --members 1 --steps 2").Run())
}

func TestSlowPipeIsAnsweredLineByLine(t *testing.T) {
	enterWorkFolder(t)
	for _, call := range []string{"parse m.esp", "parse m.esp --from tokens", "score m.esp --to jsonl"} {
		command := program(t, call)
		questions, err := command.StdinPipe()
		check(t, err)
		output, err := command.StdoutPipe()
		check(t, err)
		check(t, command.Start())
		answers := bufio.NewReader(output)
		for _, animal := range []string{"dog", "goat", "fox"} {
			fmt.Fprintln(questions, "the", animal, "sleeps")
			if answer, err := answers.ReadString('\n'); !strings.Contains(answer, animal) {
				t.Fatalf("%s: got %q (%v), want the answer for the %s", call, answer, err, animal)
			}
		}
		check(t, questions.Close())
		check(t, command.Wait())
	}
}

var callsWithOutput = []string{
	"parse m.esp orchard.txt", "score m.esp orchard.txt", "generate m.esp", "generate m.esp --to jsonl",
	"show m.esp", "convert orchard.txt --to tokens", "version", "--help", "completion bash",
}

func TestFullDiskIsAFailure(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	defer full.Close()
	enterWorkFolder(t)
	for _, call := range callsWithOutput {
		var message strings.Builder
		command := program(t, call+" --quiet")
		command.Stdout, command.Stderr = full, &message
		err := command.Run()
		if command.ProcessState.ExitCode() != exitFailure || message.String() != "espalier: cannot write the output: no space left on device\n" {
			t.Errorf("%s: %v: %s", call, err, &message)
		}
	}
}

func TestClosedPipeIsAFailure(t *testing.T) {
	enterWorkFolder(t)
	for _, call := range callsWithOutput {
		readEnd, writeEnd, err := os.Pipe()
		check(t, err)
		check(t, readEnd.Close())
		command := program(t, call)
		command.Stdout = writeEnd
		if command.Run() == nil {
			t.Errorf("%s passed for a success", call)
		}
		check(t, writeEnd.Close())
	}
}

func TestTerminationLeavesAUsableModel(t *testing.T) {
	enterWorkFolder(t)
	command := program(t, "induce orchard.txt -o cut.esp --members 1 --steps 1000000 --checkpoint-every 20ms")
	check(t, command.Start())
	check(t, awaitFile("cut.esp.checkpoint"))
	check(t, command.Process.Signal(syscall.SIGTERM))
	if err := command.Wait(); command.ProcessState.ExitCode() != exitFailure {
		t.Fatalf("got %v, want exit status %d", err, exitFailure)
	}
	check(t, program(t, "parse cut.esp orchard.txt").Run())
}
