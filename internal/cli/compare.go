package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/experiment"
	"github.com/espalier-nlp/espalier/heads"
	"github.com/espalier-nlp/espalier/model"
)

// comparing is one call of the compare command.
type comparing struct {
	*app
	plan             experiment.Plan
	input            input
	judging          judging
	seeds, headsName string
	vary             []string

	asJSON, asMarkdown bool
}

func (a *app) compareCommand() *cobra.Command {
	c := &comparing{app: a, input: input{required: true}}
	var names []string
	for _, method := range experiment.Methods() {
		names = append(names, method.Name)
	}
	command := &cobra.Command{
		Use:   "compare GOLD",
		Short: "Learn and score by several methods, in one table",
		Long: `Learn by each method, seed and value of an option, score the models on GOLD, and
print one table with the spread over seeds, times and baselines. Without --train,
methods learn from the words of the sentences that are scored, and supervised ones
are cross-validated. Ctrl-C prints the rows so far.

` + protocolHelp(),
		Example: `  espalier compare dev.mrg --train train.mrg --methods neural,abl,pcfg --seeds 3
  espalier compare wsj.mrg --tags --remove-punctuation --max-length 10 --protocol klein
  espalier compare dev.conllu --train train.conllu --methods classes --vary classes=16,32,64
  espalier compare held-out.txt --train train.txt --teacher true.cfg --markdown`,
		Args: arguments(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := c.makePlan(args[0]); err != nil {
				return wrongCall{err}
			}
			return c.run(command.Context(), args[0])
		},
	}
	flags := command.Flags()
	c.input.addFlags(command)
	flags.StringSliceVar(&c.plan.Methods, "methods", nil, "`NAMES` of methods of induce and train, with commas (default: all that can be scored, under --protocol if given)")
	completeWith(command, "methods", names)
	flags.StringVar(&c.seeds, "seeds", "1", "run `N` seeds, from --seed on; or a list, such as 3,7")
	flags.StringArrayVar(&c.vary, "vary", nil, "try each value of `OPTION=A,B` in the methods that take it; may be repeated")
	choiceFlag(command, flags, &c.plan.Protocol, "protocol", "", "what comes first, and how it is counted (default: taken from GOLD)", protocols...)
	flags.Var(atLeast(1, &c.plan.MaxLength), "max-length", "score only sentences of at most N words, punctuation aside")
	flags.BoolVar(&c.plan.Options.Tags, "tags", false, "learn over the input's tags in place of its words")
	flags.BoolVar(&c.plan.RemovePunctuation, "remove-punctuation", false, "hide punctuation from the methods")
	flags.StringVar(&c.headsName, "heads", "", "the head `RULES` for phrase trees: collins (default), content or a file")
	c.judging.addFlags(command, "the `FILE` to learn from (default: the sentences that are scored)")
	flags.BoolVar(&c.asJSON, "json", false, "print the table as JSON, with each seed's scores")
	flags.BoolVar(&c.asMarkdown, "markdown", false, "print the table as Markdown")
	return command
}

func (c *comparing) makePlan(goldPath string) (err error) {
	switch {
	case c.asJSON && c.asMarkdown:
		return errors.New("give one of --json and --markdown")
	case goldPath == standardInput && c.judging.trainPath == standardInput:
		return errors.New("only one of GOLD and --train can be standard input")
	}
	c.plan.Options.Effort, c.plan.Options.Characters, c.plan.Samples = c.effort, c.input.Format == corpus.Chars, c.judging.samples
	if c.plan.Seeds, err = parseSeeds(c.seeds, c.seed); err != nil {
		return fmt.Errorf("--seeds: %w", err)
	}
	for _, text := range c.vary {
		option, values, found := strings.Cut(text, "=")
		if !found {
			return fmt.Errorf("--vary %s has no values; write it as --vary max-length=10,20", text)
		}
		c.plan.Vary = append(c.plan.Vary, experiment.Variation{Option: espalier.Option(strings.TrimLeft(option, "-")), Values: strings.Split(values, ",")})
	}
	return c.plan.Check()
}

func parseSeeds(text string, first uint64) (seeds []uint64, _ error) {
	if !strings.Contains(text, ",") {
		number, err := espalier.ParseWhole(text, 1, experiment.MaxRuns)
		for i := range uint64(number) {
			seeds = append(seeds, first+i)
		}
		return seeds, err
	}
	for item := range strings.SplitSeq(text, ",") {
		seed, err := strconv.ParseUint(item, 10, 64)
		if err != nil || slices.Contains(seeds, seed) {
			return nil, errors.New("list different whole numbers, 0 or more")
		}
		seeds = append(seeds, seed)
	}
	return seeds, nil
}

func (c *comparing) run(ctx context.Context, goldPath string) (err error) {
	if c.headsName != "" {
		if c.plan.Heads, err = heads.Open(c.headsName); err != nil {
			return err
		}
	}
	if c.plan.Teacher, err = c.judging.teacher(c.app); err != nil {
		return err
	} else if c.plan.Teacher != nil {
		c.input.readFor(c.plan.Teacher)
	}
	gold, err := collect(c.sentences(&c.input, goldPath))
	if err != nil {
		return err
	}
	var train []corpus.Sentence
	if path := c.judging.trainPath; path != "" && !sameFile(path, goldPath) {
		c.splitLike(gold)
		if train, err = collect(c.sentences(&c.input, path)); err != nil {
			return err
		}
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cancelOnSignal(ctx, cancel)
	table, err := experiment.Compare(ctx, gold, train, c.plan, model.Run{Threads: c.threads, Progress: c.report.progress})
	if table.Rows != nil {
		if err := c.print(table); err != nil {
			return err
		}
	}
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; the table has the runs that were finished")
	}
	for _, row := range table.Rows {
		if row.Error != "" {
			return fmt.Errorf("%s failed: %s", row.Title(), row.Error)
		}
	}
	return err
}

// splitLike has prose to learn from split into words as a treebank's are.
func (c *comparing) splitLike(gold []corpus.Sentence) {
	if gold[0].Tags == nil && gold[0].Tree == nil {
		return
	}
	var observer corpus.Observer
	for _, sentence := range gold {
		observer.Add(sentence.Tokens)
	}
	c.input.Splitting = new(observer.Splitting())
}

func (c *comparing) print(table experiment.Table) error {
	if c.asJSON {
		return c.printJSON(table)
	}
	notes := slices.Clone(table.Notes)
	if table.Protocol != table.Brackets && slices.Contains(table.Measures, experiment.F1) {
		notes = append(notes, "F1 is "+protocolSummaries[eval.Sentence])
	}
	if len(table.Seeds) > 1 {
		notes = append(notes, fmt.Sprintf("figures are the mean ± the standard deviation of %d seeds", len(table.Seeds)))
	}
	c.printProtocol(table.Protocol)
	fmt.Fprintf(c.out, "%s scored, %d to learn from\n\n", counted(table.Sentences, "sentence"), table.Training)
	if c.asMarkdown {
		c.printMarkdown(table.Cells())
	} else {
		c.printColumns(table.Cells())
	}
	for i, note := range notes {
		if i == 0 {
			fmt.Fprintln(c.out)
		}
		if note = draw.Printable(note); c.asMarkdown {
			note = "- " + markdownEscapes.Replace(note)
		}
		fmt.Fprintln(c.out, note)
	}
	return nil
}

var markdownEscapes = strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "&", `\&`, "$", `\$`, "~", `\~`)

func (a *app) printMarkdown(rows [][]string) {
	for i, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(a.out, "| %s ", markdownEscapes.Replace(draw.Printable(cell)))
		}
		if fmt.Fprintln(a.out, "|"); i == 0 {
			fmt.Fprintf(a.out, "|---%s|\n", strings.Repeat("|--:", len(row)-1))
		}
	}
}
