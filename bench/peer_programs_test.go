//go:build unix

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func temporaryFile(b *testing.B, text string) string {
	path := filepath.Join(b.TempDir(), "input")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// runProgram returns what a peer prints, and the processor time that it takes.
func runProgram(b *testing.B, program string, arguments ...string) (string, time.Duration) {
	command := exec.CommandContext(b.Context(), program, arguments...)
	output, err := command.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", program, err, output)
	}
	return string(output), command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// processorTime is that of one run of the benchmark's loop, on all threads, so that
// the garbage collector counts and other programs do not.
func processorTime(b *testing.B, work func()) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := used()
	for b.Loop() {
		work()
	}
	own := (used() - before) / time.Duration(b.N)
	b.ReportMetric(own.Seconds()*1000, "cpu-ms/op")
	return own
}

// reportRatio times the peer that a variable names, if it names one.
func reportRatio(b *testing.B, own time.Duration, variable string, timePeer func(program string) time.Duration) {
	program := os.Getenv(variable)
	if program == "" {
		b.Logf("set %s to compare with the peer", variable)
		return
	}
	peer := timePeer(program)
	b.ReportMetric(peer.Seconds()*1000, "peer-ms/op")
	b.ReportMetric(peer.Seconds()/own.Seconds(), "×peer")
}
