//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// cost is what a whole process used, from its start.
type cost struct {
	wall, processor time.Duration
	megabytes       float64 // resident, at the peak
}

// process is a copy of this program, in the role of a route.
type process struct {
	*exec.Cmd
	started  time.Time
	messages strings.Builder
}

func startProcess(ctx context.Context, role route, threads int, output io.Writer, args ...string) (*process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{Cmd: exec.CommandContext(ctx, program, args...), started: time.Now()}
	p.Env = append(os.Environ(), roleVariable+"="+string(role), fmt.Sprint("GOMAXPROCS=", threads))
	p.Stdout, p.Stderr = output, &p.messages
	return p, p.Start()
}

func (p *process) wait() (cost, error) {
	err := p.Wait()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, strings.TrimSpace(p.messages.String()))
	}
	if p.ProcessState == nil {
		return cost{}, err
	}
	bytes := float64(p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		bytes *= 1024
	}
	return cost{time.Since(p.started), p.ProcessState.UserTime() + p.ProcessState.SystemTime(), bytes / 1e6}, err
}

// runProcess runs one to its end, with its standard output in a file.
func runProcess(ctx context.Context, role route, threads int, outputPath string, args ...string) (cost, error) {
	output, err := os.Create(outputPath)
	if err != nil {
		return cost{}, err
	}
	defer output.Close()
	p, err := startProcess(ctx, role, threads, output, args...)
	if err != nil {
		return cost{}, err
	}
	c, err := p.wait()
	return c, cmp.Or(ctx.Err(), err)
}
