package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

// induction is one call of the induce command.
type induction struct {
	*app
	input           input
	options         espalier.Options
	destination     destination
	bracketsPath    string
	resume          bool
	checkpointEvery time.Duration
}

func (a *app) induceCommand() *cobra.Command {
	c := &induction{app: a, input: input{required: true}}
	command := &cobra.Command{
		Use:   "induce [FILE...] -o MODEL",
		Short: "Learn a grammar from the words of a text",
		Long: `Learn a grammar from the words of a text. Of a treebank, only the words are
read. Ctrl-C saves a usable model, and --resume goes on from it.

` + methodHelp(),
		Example: `  espalier induce book.txt -o book.esp
  espalier induce news/*.txt.gz -o news.esp --effort quick
  espalier induce train.conllu --tags -o tags.esp
  espalier induce book.txt --brackets known.mrg -o book.esp`,
		RunE: func(command *cobra.Command, paths []string) error { return c.run(command.Context(), paths) },
	}
	var methods []string
	for _, method := range espalier.Methods() {
		methods = append(methods, method.Name)
	}
	flags := command.Flags()
	c.input.addFlags(command)
	flags.StringVarP(&c.destination.path, "output", "o", "", "the `MODEL` file to write")
	choiceFlag(command, flags, &c.options.Method, "method", espalier.DefaultMethod, "how to learn", methods...)
	flags.BoolVar(&c.options.Tags, "tags", false, "learn over the input's tags in place of its words")
	flags.StringVar(&c.bracketsPath, "brackets", "", "also learn from the trees in `FILE`, keeping to their phrases")
	flags.BoolVar(&c.resume, "resume", false, "go on from the checkpoint of an unfinished run")

	choiceFlag(command, flags, &c.options.Direction, "direction", model.Auto, "where the language puts the head of a phrase",
		model.Auto, model.HeadFirst, model.HeadLast)
	flags.Var(atLeast(1, &c.options.Members), "members", "grammars in the ensemble (default: set by --effort)")
	flags.Var(atLeast(1, &c.options.Steps), "steps", "updates of each grammar (default: set by --effort)")
	flags.Var(atLeast(1, &c.options.MaxLength), "max-length", "the longest sentence to learn from, in tokens (default: set by the method)")
	flags.BoolVar(&c.options.KeepCase, "keep-case", false, `treat "The" and "the" as two words`)
	flags.BoolVar(&c.options.PlainPunctuation, "plain-punctuation", false, "treat punctuation marks as words like any other")
	flags.DurationVar(&c.checkpointEvery, "checkpoint-every", model.DefaultCheckpointEvery, "the `TIME` between checkpoints")
	markAsTuning(flags, "direction", "members", "steps", "max-length", "keep-case", "plain-punctuation", "checkpoint-every")
	return command
}

func (c *induction) run(ctx context.Context, paths []string) error {
	started := time.Now()
	c.options.Effort, c.options.Seed, c.options.Characters = c.effort, c.seed, c.input.Format == corpus.Chars
	if c.bracketsPath != "" {
		c.options.Brackets = c.trees(c.bracketsPath, corpus.ReadOptions{SkipBad: c.input.SkipBad})
	}
	if err := c.checkCall(); err != nil {
		return wrongCall{err}
	}
	if err := c.destination.check(append(slices.Clone(paths), c.bracketsPath)); err != nil {
		return err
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
	sentences := afterLast(c.sentences(&c.input, paths...), func() {
		cancelOnSignal(ctx, cancel)
		if checkpointPath != "" && !c.resume {
			c.report.note("starting afresh; --resume would go on from the checkpoint in %s", checkpointPath)
		}
	})
	learned, err := espalier.Induce(ctx, sentences, c.options, espalier.Run{
		Threads:         c.threads,
		Progress:        c.report.progress,
		Checkpoint:      c.destination.saveCheckpoint,
		CheckpointEvery: c.checkpointEvery,
		Resume:          checkpoint,
	})
	switch {
	case errors.Is(err, context.Canceled):
		return c.destination.interrupted()
	case errors.Is(err, espalier.ErrCannotResume):
		return fmt.Errorf("%s: %w; repeat the first command, or drop --resume to start afresh", checkpointPath, err)
	case err != nil:
		return err
	}
	if err := c.destination.saveFinished(learned); err != nil {
		return err
	}
	text := learned.Manifest().Corpus
	c.report.note("wrote %s from %s (%s) in %.1f s", c.destination.path,
		counted(text.Sentences, "sentence"), counted(text.Tokens, "token"), time.Since(started).Seconds())
	return nil
}

func (c *induction) checkCall() error {
	switch {
	case c.destination.path == "" || c.destination.path == "-":
		return errors.New("name a file for the model with -o MODEL")
	case c.checkpointEvery <= 0:
		return errors.New("--checkpoint-every needs a time above zero, such as 5m")
	}
	return c.options.Check()
}

// load reads the checkpoint, if the user asked to resume.
func (c *induction) load(checkpointPath string) (*espalier.Model, error) {
	switch {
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
