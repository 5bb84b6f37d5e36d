//go:build unix

// Everything times each method and command through the command line, the library
// and the web API, on inputs of several sizes, and prints a Markdown table.
//
//	go run ./bench/everything [flags] TREEBANK
//
// Each run is a process of its own, and is logged to standard error.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/espalier-nlp/espalier/internal/cli"
)

// roleVariable tells a copy of this program which route it is to be.
const roleVariable = "EVERYTHING_ROLE"

func main() {
	playRole()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	exit(err)
}

// playRole returns only in the process that the user started.
func playRole() {
	switch route(os.Getenv(roleVariable)) {
	case commandLine:
		os.Exit(cli.Main(os.Args[1:]))
	case library:
		exit(callLibrary(os.Args[1:]))
	}
}

func exit(err error) {
	if err == nil || errors.Is(err, flag.ErrHelp) {
		os.Exit(0)
	}
	fmt.Fprintln(os.Stderr, "everything:", err)
	os.Exit(1)
}

// plan is what the flags ask for.
type plan struct {
	treebank string
	jobs     *regexp.Regexp
	skip     *regexp.Regexp
	routes   []route
	sizes    []int
	effort   string
	limit    time.Duration
	repeat   time.Duration
	fold     time.Duration
	folder   string
}

func (p plan) picks(name string) bool { return p.jobs.MatchString(name) && !p.skip.MatchString(name) }

func readPlan(args []string, log io.Writer) (p plan, err error) {
	flags := flag.NewFlagSet("everything [flags] TREEBANK", flag.ContinueOnError)
	flags.SetOutput(log)
	jobs := flags.String("jobs", "", "time the jobs whose names match this `regexp`; start-up and peers count as jobs")
	skip := flags.String("skip", "^$", "but not those that match this `regexp`")
	routes := flags.String("routes", "cli,library,web", "the `list` of routes; the others are compared with the first")
	sizes := flags.String("sizes", "100,1000,10000", "a rising `list` of numbers of sentences")
	flags.StringVar(&p.effort, "effort", "quick", "the effort of learning")
	flags.DurationVar(&p.limit, "cap", 2*time.Minute, "end a run after this time, and leave out its larger sizes")
	flags.DurationVar(&p.repeat, "repeat", time.Hour, "repeat on one thread, and by the other routes, the largest size that takes less than this")
	flags.DurationVar(&p.fold, "fold", 0, "give one line to all the jobs that never take this long")
	flags.StringVar(&p.folder, "keep", "", "leave inputs and outputs in this `folder`")
	if err := flags.Parse(args); err != nil {
		return p, err
	}
	if p.treebank = flags.Arg(0); flags.NArg() != 1 {
		return p, errors.New("name one treebank, after the flags")
	}
	for name := range strings.SplitSeq(*routes, ",") {
		if p.routes = append(p.routes, route(name)); !slices.Contains([]route{commandLine, library, web}, route(name)) {
			return p, fmt.Errorf("there is no route %q; choose from cli, library and web", name)
		}
	}
	last := 0
	for text := range strings.SplitSeq(*sizes, ",") {
		size, err := strconv.Atoi(text)
		if err != nil || size <= last {
			return p, fmt.Errorf("-sizes takes rising numbers, not %q", *sizes)
		}
		p.sizes, last = append(p.sizes, size), size
	}
	if p.jobs, err = regexp.Compile(*jobs); err == nil {
		p.skip, err = regexp.Compile(*skip)
	}
	return p, err
}

func run(ctx context.Context, args []string, out, log io.Writer) error {
	p, err := readPlan(args, log)
	if err != nil {
		return err
	}
	if p.folder == "" {
		if p.folder, err = os.MkdirTemp("", "everything"); err != nil {
			return err
		}
		defer os.RemoveAll(p.folder)
	}
	b := &bench{plan: p, log: log, done: map[trial]outcome{}}
	if err := b.prepareInputs(ctx); err != nil {
		return err
	}
	var rows []row
	for _, j := range allJobs() {
		if p.picks(j.name) && j.offers(p.routes[0]) && ctx.Err() == nil {
			rows = append(rows, b.timeJob(ctx, j))
		}
	}
	printTable(out, p, rows)
	if p.picks("start-up") {
		err = b.printStartUp(ctx, out)
	}
	if p.picks("peers") {
		err = errors.Join(err, printPeers(ctx, out))
	}
	return errors.Join(append(b.failures, err, ctx.Err())...)
}
