package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/internal/slurm"
	"github.com/espalier-nlp/espalier/model"
)

// clusterRun is one call of the slurm command. Each call takes the run one stage
// further from what it finds in the folder, so the same call starts it, follows
// each array, and mends it.
type clusterRun struct {
	*app
	shards int
	sbatch []string
	dryRun bool

	work   []string // the command to split, without the program's name
	parses bool
	output string
	folder runFolder
}

func (a *app) slurmCommand() *cobra.Command {
	c := &clusterRun{app: a}
	command := &cobra.Command{
		Use:   "slurm --shards N -- induce|parse ARGUMENT... -o FILE",
		Short: "Run induce or parse as job arrays on a Slurm cluster",
		Long: `Split a call of induce or parse into shards, and submit them as a Slurm job array
with a job that merges them. EM from a --grammar gets an array for each pass.
If a task fails, repeat the command: it submits only what is missing.`,
		Example: `  espalier slurm --shards 16 -- induce news.txt --effort best -o news.esp
  espalier slurm --shards 50 --sbatch=--time=30 -- parse news.esp news.txt -o news.mrg
  espalier slurm --shards 50 -- induce news.txt --method inside-outside --grammar my.cfg -o em.esp`,
		RunE: func(command *cobra.Command, work []string) error {
			for _, shared := range []string{"effort", "seed", "threads"} {
				if command.Flags().Changed(shared) {
					return wrongCall{fmt.Errorf("put --%s after --, with the command that it is for", shared)}
				}
			}
			c.work = work
			return c.run(command.Context())
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.Var(&count{&c.shards, 1, model.MaxShards}, "shards", "the number of tasks in each array")
	flags.StringVar(&c.folder.path, "dir", "", "the `FOLDER` for parts, scripts and logs (default: the output's name and .slurm)")
	flags.StringArrayVar(&c.sbatch, "sbatch", nil, "an `OPTION` for each job, such as --sbatch=--partition=short; may be repeated")
	flags.BoolVar(&c.dryRun, "dry-run", false, "write the next scripts, and submit nothing")
	return command
}

func (c *clusterRun) run(ctx context.Context) error {
	inputs, err := c.checkWork()
	if err != nil {
		return wrongCall{err}
	}
	if c.parses {
		err = checkOutput(c.output, inputs)
	} else {
		err = (&destination{path: c.output}).check(inputs)
	}
	if err != nil {
		return err
	}
	if c.folder.path, err = filepath.Abs(cmp.Or(c.folder.path, c.output+".slurm")); err != nil {
		return err
	}
	if err := c.folder.open(c.work, c.shards, inputs); err != nil {
		return err
	}
	queued, err := slurm.Queued(ctx, c.folder.record.Jobs)
	if err != nil {
		return err
	}
	if len(queued) > 0 {
		return fmt.Errorf("this run is still in the queue; wait for it, or end it with 'scancel %s'", strings.Join(queued, " "))
	}
	for {
		if tasks := c.missingTasks(); len(tasks) > 0 {
			return c.submit(ctx, tasks)
		}
		if finished, err := c.join(); finished || err != nil {
			return err
		}
	}
}

// checkWork finds a mistake in the command before a queue does, and returns the
// files that it reads.
func (c *clusterRun) checkWork() (inputs []string, err error) {
	if c.shards == 0 {
		return nil, errors.New("give the number of tasks with --shards N")
	}
	if len(c.work) == 0 || c.work[0] != "induce" && c.work[0] != "parse" {
		return nil, errors.New("give an induce or parse command after --")
	}
	command, args, err := (&app{report: new(reporter)}).rootCommand().Find(c.work)
	if err != nil {
		return nil, err
	}
	if err := command.ParseFlags(args); err != nil {
		return nil, fmt.Errorf("%s: %w", c.work[0], err)
	}
	flags := command.Flags()
	inputs, c.parses, c.output = flags.Args(), c.work[0] == "parse", flags.Lookup("output").Value.String()
	for _, name := range []string{"shard", "after", "resume", "extend", "trace"} {
		if flags.Changed(name) {
			return nil, fmt.Errorf("--%s does not go with slurm", name)
		}
	}
	if c.output == "" || c.output == standardInput {
		return nil, fmt.Errorf("name the result of %s with -o FILE", c.work[0])
	}
	if err := command.ValidateArgs(inputs); err != nil {
		return nil, err
	}
	if c.parses {
		return inputs, needFiles(inputs[1:])
	}
	if err := (espalier.Options{Method: flags.Lookup("method").Value.String()}).CheckShard(model.Shard{Index: 1, Count: c.shards}); err != nil {
		return nil, err
	}
	if err := needFiles(inputs); err != nil {
		return nil, err
	}
	for _, name := range []string{"grammar", "brackets"} {
		if flags.Changed(name) {
			inputs = append(inputs, flags.Lookup(name).Value.String())
		}
	}
	return inputs, nil
}

// missingTasks gives the arguments of each task of this pass that has left no whole part.
func (c *clusterRun) missingTasks() (tasks []slurm.Task) {
	for i, part := range c.folder.parts() {
		if info, err := os.Stat(part); err == nil && info.Mode().IsRegular() && (c.parses || holdsFinishedModel(part)) {
			continue
		}
		// Of a flag that is given twice, the last counts.
		own := []string{"--shard", model.Shard{Index: i + 1, Count: c.shards}.String(), "-o", part}
		if (&destination{path: part}).findCheckpoint() != "" {
			own = append(own, "--resume")
		}
		if c.folder.record.Passes > 0 {
			own = append(own, "--after", c.folder.sofar(c.folder.record.Passes))
		}
		end := slices.Index(append(slices.Clip(c.work), "--"), "--")
		tasks = append(tasks, slurm.Task{Index: i + 1, Command: slices.Concat(c.work[:end], own, c.work[end:])})
	}
	return tasks
}

func (c *clusterRun) submit(ctx context.Context, tasks []slurm.Task) error {
	program, programErr := os.Executable()
	workDir, dirErr := os.Getwd()
	if err := cmp.Or(programErr, dirErr); err != nil {
		return err
	}
	for i := range tasks {
		tasks[i].Command = slices.Insert(tasks[i].Command, 0, program)
	}
	again := []string{program, "slurm", "--shards", strconv.Itoa(c.shards), "--dir", c.folder.path}
	for _, option := range c.sbatch {
		again = append(again, "--sbatch="+option)
	}
	round := slurm.Round{
		Folder: c.folder.path, Name: c.folder.passName(), WorkDir: workDir, Options: c.sbatch,
		Tasks: tasks, Then: slices.Concat(again, []string{"--"}, c.work),
	}
	if c.dryRun {
		tasksPath, thenPath, err := round.Write()
		if err == nil {
			fmt.Fprintf(c.out, "%s\n%s\n", tasksPath, thenPath)
		}
		return err
	}
	jobs, err := round.Submit(ctx)
	c.folder.record.Jobs = jobs
	if err := cmp.Or(err, c.folder.save()); err != nil {
		return err
	}
	c.report.note("submitted %d of %s as job %s, and their merge as job %s; the logs go to %s",
		len(tasks), counted(c.shards, "task"), jobs[0], jobs[1], c.folder.path)
	return nil
}

// join merges the parts of this pass.
func (c *clusterRun) join() (finished bool, err error) {
	if c.parses {
		err = concatenate(c.output, c.folder.parts())
	} else {
		var merged *espalier.Model
		if merged, err = c.merge(c.folder.parts()); err != nil {
			return false, err
		}
		if !merged.Manifest().Finished {
			return false, c.folder.endPass(merged)
		}
		err = espalier.Save(c.output, merged)
	}
	if err != nil {
		return false, err
	}
	c.report.note("wrote %s from %s", c.output, counted(c.shards, "part"))
	return true, c.folder.close()
}
