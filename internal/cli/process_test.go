//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// enterWorkFolder provides some texts and a small model, m.esp.
func enterWorkFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("orchard.txt", []byte(orchardTales), 0o666))
	check(t, os.WriteFile("trees.mrg", []byte("(S (NP (DT the) (NN dog)) (VP (VBZ sleeps)))"), 0o666))
	check(t, program(t, "induce orchard.txt -o m.esp --members 1 --steps 2").Run())
	garden, err := program(t, "generate example:garden -n 20").Output()
	check(t, errors.Join(err, os.WriteFile("garden.txt", garden, 0o666)))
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
	"export example:garden", "export example:garden --to gbnf", "show example:garden --json", "draw trees.mrg", "draw trees.mrg --to svg",
	"eval trees.mrg trees.mrg", "compare trees.mrg --methods left", "frames list trees.mrg", "rate sheet example:garden garden.txt -n 1 --key key.csv",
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

func read(t *testing.T, path string) []byte {
	t.Helper()
	contents, err := os.ReadFile(path)
	check(t, err)
	return contents
}

func listFolder(t *testing.T) []string {
	names, err := filepath.Glob("*")
	check(t, err)
	return names
}

// A limit on the size of files makes writes fail part of the way, as a full disk does.
func TestFailedWriteLeavesEveryFileAsItWas(t *testing.T) {
	enterWorkFolder(t)
	before := listFolder(t)
	for _, call := range []string{
		"induce orchard.txt --method ngram -o m.esp",
		"induce orchard.txt --members 1 --steps 1000000 --checkpoint-every 1ms -o m.esp",
		"train trees.mrg --method pcfg -o m.esp",
		"merge m.esp m.esp -o new.esp",
		"parse m.esp orchard.txt -o garden.txt",
	} {
		model, text := read(t, "m.esp"), read(t, "garden.txt")
		command := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -f 1 && exec espalier --quiet "+call)
		message, _ := command.CombinedOutput()
		if command.ProcessState.ExitCode() != exitFailure || !bytes.Contains(message, []byte("file too large")) {
			t.Errorf("%s: %v: %s", call, command.ProcessState, message)
		}
		if after := listFolder(t); !slices.Equal(before, after) || !bytes.Equal(model, read(t, "m.esp")) || !bytes.Equal(text, read(t, "garden.txt")) {
			t.Errorf("%s changed a file, or left one: %v", call, after)
		}
	}
}

// With a checkpoint due every moment, most kills come while one is being written.
func TestKillsAtAnyMomentChangeNothing(t *testing.T) {
	enterWorkFolder(t)
	const call = "induce orchard.txt --members 2 --steps 60 --threads 1 -o "
	check(t, program(t, call+"whole.esp").Run())
	old, resume := read(t, "m.esp"), ""
	for delay := range 6 {
		command := program(t, call+"m.esp --checkpoint-every 1us"+resume)
		check(t, command.Start())
		check(t, awaitFile("m.esp.checkpoint"))
		time.Sleep(time.Duration(delay) * 11 * time.Millisecond)
		check(t, command.Process.Kill())
		if _ = command.Wait(); !bytes.Equal(read(t, "m.esp"), old) {
			break // it had saved the new model, which is checked below
		}
		resume = " --resume"
	}
	if bytes.Equal(read(t, "m.esp"), old) {
		check(t, program(t, call+"m.esp --resume").Run())
	}
	if !bytes.Equal(read(t, "m.esp"), read(t, "whole.esp")) {
		t.Error("the model is not that of an unbroken run")
	}
}
