package cli

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
)

//go:embed orchard.txt
var orchardTales string

// demoSentences are not in the tales.
const demoSentences = `The old gardener found a small key under the bridge.
In the evening, the children ran to the orchard.
A fox followed the farmer across the field.
The baker said that the bread was ready.`

// The demo's budget is a few seconds' work, and enough for so small a text.
const (
	demoMembers = 2
	demoSteps   = 900
)

const demoAdvice = `The labels are categories that the grammar found for itself: N for phrases, T
for words. Now try a text of your own, the longer the better:

  espalier induce book.txt -o book.esp   # learn a grammar
  espalier parse book.esp                # type sentences, see their trees
  espalier show book.esp                 # what the labels stand for
  espalier generate book.esp -n 5        # new sentences
`

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Learn from a small built-in text and draw some trees",
		Args:  arguments(0, 0),
		RunE:  func(command *cobra.Command, _ []string) error { return a.demo(command.Context()) },
	}
}

func (a *app) demo(ctx context.Context) error {
	started := time.Now()
	tales, err := corpus.NewReader(strings.NewReader(orchardTales), "orchard.txt", corpus.ReadOptions{Format: corpus.Prose})
	if err != nil {
		return err
	}
	options := espalier.Options{Seed: a.seed, Effort: a.effort}
	if a.effort == "" {
		options.Members, options.Steps = demoMembers, demoSteps
	}
	grammar, err := espalier.Induce(ctx, tales.All(), options, espalier.Run{Threads: a.threads, Progress: a.report.progress})
	if err != nil {
		return err
	}
	a.report.note("learned in %.1f s", time.Since(started).Seconds())

	reading := grammar.ReadOptions()
	reading.Format = corpus.Prose
	fresh, err := corpus.NewReader(strings.NewReader(demoSentences), "demo", reading)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.out, "This grammar comes from %s of plain text about an orchard village,\nwith no tags or trees. It has not seen the sentences below.\n\n",
		counted(grammar.Manifest().Corpus.Sentences, "sentence"))
	for sentence, err := range fresh.All() {
		if err != nil {
			return err
		}
		parse, err := grammar.Parse(sentence)
		if err != nil {
			return err
		}
		a.out.WriteString(drawing(parse))
	}
	a.out.WriteString(demoAdvice)
	return nil
}
