// Package slurm writes job scripts and submits them with Slurm's own commands.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Round is a job array, and a job that follows once every task has succeeded.
type Round struct {
	Folder  string // an absolute path, for scripts and logs, which every node can reach
	Name    string // the stem of their names
	WorkDir string
	Options []string // for sbatch

	Tasks []Task
	Then  []string // a program and its arguments
}

// Task is one element of an array.
type Task struct {
	Index   int
	Command []string
}

// Write saves the two scripts, and returns their paths.
func (r Round) Write() (tasks, then string, err error) {
	prologue := "#!/bin/sh\nset -eu\ncd " + quote(r.WorkDir) + "\n"
	script := []byte(prologue + "case $SLURM_ARRAY_TASK_ID in\n")
	for _, task := range r.Tasks {
		script = fmt.Appendf(script, "%d) exec %s ;;\n", task.Index, quote(task.Command...))
	}
	script = append(script, "*) exit 1 ;;\nesac\n"...)
	tasks, then = filepath.Join(r.Folder, r.Name+".tasks.sh"), filepath.Join(r.Folder, r.Name+".merge.sh")
	return tasks, then, errors.Join(
		os.WriteFile(tasks, script, 0o666),
		os.WriteFile(then, []byte(prologue+"exec "+quote(r.Then...)+"\n"), 0o666))
}

// quote spells words so that the shell takes them as they are.
func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// Submit writes and queues the round. It returns the jobs that it queued, even
// with an error.
func (r Round) Submit(ctx context.Context) (jobs []string, err error) {
	tasks, then, err := r.Write()
	if err != nil {
		return nil, err
	}
	var indices []string
	for _, task := range r.Tasks {
		indices = append(indices, strconv.Itoa(task.Index))
	}
	array, err := r.submit(ctx, tasks, "task-%a", "--array="+strings.Join(indices, ","))
	if err != nil {
		return nil, err
	}
	follower, err := r.submit(ctx, then, "merge", "--dependency=afterok:"+array, "--kill-on-invalid-dep=yes")
	if err != nil {
		return []string{array}, err
	}
	return []string{array, follower}, nil
}

func (r Round) submit(ctx context.Context, script, log string, options ...string) (job string, err error) {
	logs := strings.ReplaceAll(filepath.Join(r.Folder, r.Name), "%", "%%") + "." + log + ".log"
	reply, err := call(ctx, "sbatch", slices.Concat(
		[]string{"--job-name=espalier"}, r.Options, options, []string{"--parsable", "--output=" + logs, script})...)
	job, _, _ = strings.Cut(strings.TrimSpace(reply), ";") // a cluster's name may follow
	return job, err
}

// Queued returns those of the jobs that still wait or run, but for the caller's own.
func Queued(ctx context.Context, jobs []string) ([]string, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	// Asked for a job that it has forgotten, squeue would fail.
	reply, err := call(ctx, "squeue", "--me", "--noheader", "--states=pending,running,suspended,configuring", "--format=%F")
	live := strings.Fields(reply)
	return slices.DeleteFunc(slices.Clone(jobs), func(job string) bool {
		return job == os.Getenv("SLURM_JOB_ID") || !slices.Contains(live, job)
	}), err
}

func call(ctx context.Context, program string, args ...string) (string, error) {
	reply, err := exec.CommandContext(ctx, program, args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("%s failed: %s", program, strings.Join(strings.Fields(string(failed.Stderr)), " "))
	}
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is not on the PATH; run this on a Slurm cluster, or write the scripts with --dry-run", program)
	}
	return string(reply), err
}
