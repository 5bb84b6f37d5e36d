package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
)

// extend is induce --extend. The new model may take the old one's place.
func (c *induction) extend(command *cobra.Command, paths []string) error {
	started := time.Now()
	c.options.Effort, c.options.Seed = c.effort, c.seed
	for _, flag := range []string{"resume", "trace", "brackets", "grammar", "shard", "after"} {
		if command.Flags().Changed(flag) {
			return wrongCall{fmt.Errorf("--%s does not go with --extend", flag)}
		}
	}
	if err := c.destination.checkCall(espalier.Options{}, espalier.Unsupervised); err != nil {
		return wrongCall{err}
	}
	old, err := espalier.Load(c.extendPath)
	if err != nil {
		return err
	}
	if err := old.CheckExtend(c.options, func(option espalier.Option) bool { return command.Flags().Changed(string(option)) }); err != nil {
		return wrongCall{fmt.Errorf("%s: %w", c.extendPath, err)}
	}
	if c.input.Format == corpus.Chars && !old.Manifest().Splitting.Characters {
		return wrongCall{fmt.Errorf("%s: the model learned from words; drop --from chars", c.extendPath)}
	}
	if err := c.destination.check(paths); err != nil {
		return err
	}
	c.input.readFor(old)
	ctx, cancel := context.WithCancel(command.Context())
	defer cancel()
	sentences := afterLast(c.sentences(&c.input, paths...), func() { cancelOnSignal(ctx, cancel) })
	learned, err := old.Extend(ctx, sentences, espalier.Run{Threads: c.threads, Progress: c.report.progress})
	if errors.Is(err, context.Canceled) {
		return c.destination.interrupted()
	}
	if err != nil {
		return err
	}
	return c.saveFinished(learned, &c.destination, started)
}
