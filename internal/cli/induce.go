package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
)

// induction is one call of the induce command.
type induction struct {
	*app
	input           input
	options         espalier.Options
	destination     destination
	bracketsPath    string
	grammarPath     string
	extendPath      string
	tracePath       string
	afterPath       string
	shard           model.Shard
	resume          bool
	checkpointEvery time.Duration
}

func (a *app) induceCommand() *cobra.Command {
	c := &induction{app: a, input: input{required: true}}
	command := &cobra.Command{
		Use:   "induce [FILE...] -o MODEL",
		Short: "Learn a grammar from the words of a text",
		Long: `Learn a grammar from the words of a text. Of a treebank, only the words are
read. Ctrl-C saves a usable model, and --resume goes on from it.`,
		Example: `  espalier induce book.txt -o book.esp
  espalier induce news/*.txt.gz -o news.esp --effort quick
  espalier induce train.conllu --tags -o tags.esp
  espalier induce book.txt --brackets known.mrg -o book.esp
  espalier induce book.txt --method dmv -o heads.esp
  espalier induce text.txt --method inside-outside --grammar my.cfg -o em.esp
  espalier induce more.txt --extend old.esp -o new.esp`,
		RunE: func(command *cobra.Command, paths []string) error {
			if command.Flags().Changed("extend") {
				return c.extend(command, paths)
			}
			return c.run(command.Context(), paths)
		},
	}
	flags := command.Flags()
	c.input.addFlags(command)
	addLearningFlags(command, espalier.Unsupervised, &c.options, &c.destination)
	flags.StringVar(&c.bracketsPath, "brackets", "", "also learn from the trees in `FILE`, keeping to their phrases")
	flags.StringVar(&c.grammarPath, "grammar", "", "inside-outside: start from the grammar in `FILE`, or from a model's")
	flags.StringVar(&c.tracePath, "trace", "", "write the likelihood at each pass of EM to `FILE`, or to standard output for -")
	flags.StringVar(&c.extendPath, "extend", "", "add the text to what the `MODEL` has learned, by its method and options")
	flags.BoolVar(&c.resume, "resume", false, "go on from the checkpoint of an unfinished run")
	flags.DurationVar(&c.checkpointEvery, "checkpoint-every", model.DefaultCheckpointEvery, "the `TIME` between checkpoints")
	markAsTuning(flags, "checkpoint-every")
	addShardFlag(command, &c.shard, "do one of N parts of the work, for merge to join: members, restarts, or a pass from a --grammar")
	flags.StringVar(&c.afterPath, "after", "", "with --shard and --grammar: make the pass that follows the merged `MODEL`")
	markAsTuning(flags, "after")
	return command
}

func (c *induction) run(ctx context.Context, paths []string) (failure error) {
	started := time.Now()
	collectOften() // the text is most of the heap, and holds no pointers
	c.options.Effort, c.options.Seed, c.options.Characters = c.effort, c.seed, c.input.Format == corpus.Chars
	c.options.XPOS = c.input.XPOS
	if c.bracketsPath != "" {
		c.options.Brackets = c.trees(c.bracketsPath, corpus.ReadOptions{SkipBad: c.input.SkipBad})
	}
	if c.grammarPath != "" {
		c.options.Grammar = new(grammar.Grammar) // until the call has been checked
	}
	if err := c.checkCall(); err != nil {
		return wrongCall{err}
	}
	if err := c.destination.check(append(slices.Clone(paths), c.bracketsPath, c.grammarPath, c.afterPath)); err != nil {
		return err
	}
	if err := c.readGrammar(); err != nil {
		return err
	}
	progress := c.report.progress
	if c.tracePath != "" {
		passes, err := openTrace(c.tracePath)
		if err != nil {
			return err
		}
		defer func() { failure = errors.Join(failure, passes.close()) }()
		progress = func(news model.Progress) {
			if c.report.progress(news); news.Pass != nil {
				passes.add(*news.Pass)
			}
		}
	}
	checkpointPath := c.destination.findCheckpoint()
	checkpoint, err := c.load(checkpointPath)
	if err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Until the text is read there is nothing to save, and Ctrl-C must not have
	// to wait for a pipe.
	sentences := afterLast(c.text(paths), func() {
		cancelOnSignal(ctx, cancel)
		if checkpointPath != "" && !c.resume {
			c.report.note("starting afresh; --resume would go on from the checkpoint in %s", checkpointPath)
		}
	})
	learned, err := espalier.Induce(ctx, sentences, c.options, espalier.Run{
		Threads:         c.threads,
		Progress:        progress,
		Checkpoint:      c.destination.saveCheckpoint,
		CheckpointEvery: c.checkpointEvery,
		Resume:          checkpoint,
		Shard:           c.shard,
	})
	switch {
	case errors.Is(err, context.Canceled):
		return c.destination.interrupted()
	case errors.Is(err, espalier.ErrCannotResume) && c.afterPath != "":
		return fmt.Errorf("%s: %w", c.afterPath, err)
	case errors.Is(err, espalier.ErrCannotResume):
		return fmt.Errorf("%s: %w; repeat the first command, or drop --resume to start afresh", checkpointPath, err)
	case err != nil:
		return err
	}
	return c.saveFinished(learned, &c.destination, started)
}

func (c *induction) checkCall() error {
	if err := cmp.Or(c.destination.checkCall(c.options, espalier.Unsupervised), c.options.CheckShard(c.shard)); err != nil {
		return err
	}
	switch {
	case c.afterPath != "" && (c.shard.IsWhole() || c.grammarPath == "" || c.resume):
		return errors.New("--after needs --shard and --grammar, and does not go with --resume")
	case c.checkpointEvery <= 0:
		return errors.New("--checkpoint-every needs a time above zero, such as 5m")
	case c.grammarPath != "" && (c.options.Restarts > 1 || c.options.Nonterminals > 0 || c.options.Preterminals > 0):
		return errors.New("--restarts, --nonterminals and --preterminals are for random starts, so they do not go with --grammar")
	case c.tracePath == "":
		return nil
	case filepath.Clean(c.tracePath) == filepath.Clean(c.destination.path):
		return errors.New("--trace and -o name the same file")
	case !slices.ContainsFunc(espalier.Methods(espalier.Unsupervised), func(method espalier.Method) bool {
		return method.Name == c.options.Method && method.Traced
	}):
		return fmt.Errorf("the method %s has no passes for --trace to list", c.options.Method)
	}
	return nil
}

// readGrammar loads the grammar to start from, and has the text read as it needs.
func (c *induction) readGrammar() error {
	if c.grammarPath == "" {
		return nil
	}
	start, err := c.loadModel([]string{c.grammarPath}, espalier.Exporting)
	if err != nil {
		return err
	}
	if !c.options.Tags {
		c.input.Known = start.ReadOptions().Known
	}
	c.input.NoProse = true
	c.options.Grammar, err = start.Grammar()
	return err
}

// text is the sentences besides those of --brackets, which may be all there is.
func (c *induction) text(paths []string) espalier.Sentences {
	others := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return sameFile(path, c.bracketsPath) })
	if len(others) == 0 && c.bracketsPath != "" {
		if len(paths) > 0 || c.bracketsPath == standardInput || isTerminal(os.Stdin) {
			return func(func(corpus.Sentence, error) bool) {}
		}
		c.input.required = false
	}
	return c.sentences(&c.input, others...)
}

// load reads the checkpoint, if the user asked to resume.
func (c *induction) load(checkpointPath string) (*espalier.Model, error) {
	switch {
	case c.afterPath != "" && holdsFinishedModel(c.afterPath):
		return nil, fmt.Errorf("%s: the model is finished, so no pass follows it", c.afterPath)
	case c.afterPath != "":
		return espalier.Load(c.afterPath)
	case !c.resume:
		return nil, nil
	case checkpointPath != "":
		return espalier.Load(checkpointPath)
	case holdsFinishedModel(c.destination.path):
		return nil, fmt.Errorf("%s: the model is finished, so there is nothing to resume", c.destination.path)
	}
	return nil, fmt.Errorf("%s: there is no checkpoint to resume; drop --resume to start afresh", c.destination.path)
}

// afterLast calls then once every sentence has been read.
func afterLast(sentences espalier.Sentences, then func()) espalier.Sentences {
	return func(yield func(corpus.Sentence, error) bool) {
		for sentence, err := range sentences {
			if !yield(sentence, err) {
				return
			}
		}
		then()
	}
}

// cancelOnSignal has the first Ctrl-C or SIGTERM cancel ctx. A second one ends
// the program as usual.
func cancelOnSignal(ctx context.Context, cancel context.CancelFunc) {
	signalled, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(signalled, func() {
		cancel()
		stop()
	})
}
