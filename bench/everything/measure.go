//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// threads is what every run has, but for those that show the speed-up.
const threads = 2

// bench carries out a plan.
type bench struct {
	plan
	log      io.Writer
	word     string
	done     map[trial]outcome
	failures []error
}

// trial is one run.
type trial struct {
	job     string
	size    int
	route   route
	threads int
}

// outcome is how a run went. Its error is [context.DeadlineExceeded] at the cap.
type outcome struct {
	cost
	err error
}

// row holds a job's outcomes by the first route, up to the first that is not a success.
type row struct {
	name     string
	outcomes []outcome
	// These are ratios of wall time, at repeatedSize, or 0.
	speedUp      float64
	beside       map[route]float64
	repeatedSize int
}

// growing finds the placeholders that differ from size to size.
var growing = regexp.MustCompile(`\{[^^]`)

func (b *bench) timeJob(ctx context.Context, j job) row {
	r := row{name: j.name, beside: map[route]float64{}}
	var repeated outcome
	for _, size := range b.sizes {
		o := b.measure(ctx, trial{j.name, size, b.routes[0], threads})
		if r.outcomes = append(r.outcomes, o); o.err == nil && (o.wall < b.repeat || r.repeatedSize == 0) {
			repeated, r.repeatedSize = o, size
		}
		if o.err != nil || !growing.MatchString(j.command) {
			break
		}
	}
	if r.repeatedSize == 0 {
		return r
	}
	ratio := func(by route, threads int) float64 {
		if o := b.measure(ctx, trial{j.name, r.repeatedSize, by, threads}); o.err == nil {
			return o.wall.Seconds() / repeated.wall.Seconds()
		}
		return 0
	}
	r.speedUp = ratio(b.routes[0], 1)
	for _, other := range b.routes[1:] {
		if j.offers(other) {
			r.beside[other] = ratio(other, threads)
		}
	}
	return r
}

// measure runs a trial, unless that has been done.
func (b *bench) measure(ctx context.Context, t trial) outcome {
	if known, done := b.done[t]; done {
		return known
	}
	var o outcome
	o.cost, o.err = b.attempt(ctx, t)
	b.done[t] = o
	title := fmt.Sprintf("%s, %d, %s, threads %d", t.job, t.size, t.route, t.threads)
	fmt.Fprintf(b.log, "%-52s %7.3f s %7.3f s CPU %5.0f MB", title, o.wall.Seconds(), o.processor.Seconds(), o.megabytes)
	if o.err != nil {
		fmt.Fprintf(b.log, ": %v", o.err)
	}
	fmt.Fprintln(b.log)
	if o.err != nil && !errors.Is(o.err, context.DeadlineExceeded) && !errors.Is(o.err, errNoInput) {
		b.failures = append(b.failures, fmt.Errorf("%s: %w", title, o.err))
	}
	return o
}

func (b *bench) attempt(ctx context.Context, t trial) (cost, error) {
	args, values, err := b.arguments(ctx, t)
	if err != nil {
		return cost{}, err
	}
	j, output := findJob(t.job), b.outputPath(t)
	if err := errors.Join(os.RemoveAll(output), os.RemoveAll(b.sparePath(t))); err != nil {
		return cost{}, err
	}
	if strings.Contains(j.command, "{out}") {
		output = os.DevNull
	}
	ctx, cancel := context.WithTimeout(ctx, b.limit)
	defer cancel()
	switch t.route {
	case library:
		return runProcess(ctx, library, t.threads, output, append([]string{j.name, b.effort}, values...)...)
	case web:
		return askServer(ctx, t.threads, j, newCall(j, b.effort, values))
	}
	return runProcess(ctx, commandLine, t.threads, output, append(args, "--quiet", "--effort", b.effort)...)
}

func newCall(j job, effort string, values []string) call {
	method, _, _ := strings.Cut(j.name, " ")
	return call{method, effort, values}
}

// printStartUp gives the median time of calls that have next to nothing to do.
func (b *bench) printStartUp(ctx context.Context, out io.Writer) error {
	var figures []string
	for _, command := range []string{"version", "generate example:garden -n 1"} {
		times := make([]time.Duration, 21)
		for i := range times {
			c, err := runProcess(ctx, commandLine, threads, os.DevNull, strings.Fields(command)...)
			if err != nil {
				return err
			}
			times[i] = c.wall
		}
		slices.Sort(times)
		figures = append(figures, fmt.Sprintf("%.1f ms for `%s`", 1000*times[len(times)/2].Seconds(), command))
	}
	_, err := fmt.Fprintf(out, "\nStart-up takes %s.\n", strings.Join(figures, ", and "))
	return err
}
