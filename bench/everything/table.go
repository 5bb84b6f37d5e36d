//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

func printTable(out io.Writer, p plan, rows []row) {
	header := []string{"job"}
	for _, size := range p.sizes {
		header = append(header, fmt.Sprintf("s at %d", size))
	}
	header = append(header, "CPU s", "MB", "growth", "repeated at", "speed-up")
	for _, other := range p.routes[1:] {
		header = append(header, string(other))
	}
	printRow(out, header)
	fmt.Fprintln(out, "|---|"+strings.Repeat("--:|", len(header)-1))

	folded, megabytes := 0, 0.0
	for _, r := range rows {
		if slices.ContainsFunc(r.outcomes, func(o outcome) bool { return o.wall >= p.fold || o.err != nil && !errors.Is(o.err, errNoInput) }) {
			printRow(out, r.cells(p))
			continue
		}
		folded++
		for _, o := range r.outcomes {
			megabytes = max(megabytes, o.megabytes)
		}
	}
	if folded > 0 {
		fmt.Fprintf(out, "\nThe other %d jobs take under %g s in every run, and at most %.0f MB.\n", folded, p.fold.Seconds(), megabytes)
	}
}

func printRow(out io.Writer, cells []string) {
	fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
}

func (r row) cells(p plan) []string {
	times := make([]string, len(p.sizes))
	var last, before cost
	for i, o := range r.outcomes {
		switch {
		case o.err == nil:
			times[i], last, before = figure(o.wall.Seconds()), o.cost, last
		case errors.Is(o.err, context.DeadlineExceeded):
			times[i] = fmt.Sprintf("> %g", p.limit.Seconds())
		case errors.Is(o.err, errNoInput):
			times[i] = "no input"
		default:
			times[i] = "failed"
		}
	}
	growth := 0.0
	if before.processor > 0 {
		growth = last.processor.Seconds() / before.processor.Seconds()
	}
	cells := slices.Concat([]string{"`" + r.name + "`"}, times, []string{
		figure(last.processor.Seconds()), decimal(last.megabytes, 0), decimal(growth, 1), decimal(float64(r.repeatedSize), 0), decimal(r.speedUp, 1),
	})
	for _, other := range p.routes[1:] {
		cells = append(cells, decimal(r.beside[other], 1))
	}
	return cells
}

func figure(seconds float64) string {
	if seconds < 1 {
		return decimal(seconds, 2)
	}
	return decimal(seconds, 1)
}

// decimal leaves blank what was not measured.
func decimal(value float64, places int) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprintf("%.*f", places, value)
}
