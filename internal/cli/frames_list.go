package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/learn/frames"
)

// frameListing is one call of the frames list command.
type frameListing struct {
	*app
	extraction
	extractor *frames.Extractor
	listing   frames.Listing

	left, word, format, parser string
	top                        int
	byFrame                    bool
	reranking                  reranking
}

func (a *app) framesListCommand() *cobra.Command {
	c := &frameListing{app: a}
	command := &cobra.Command{
		Use:   "list [FILE...]",
		Short: "Count the frames of a treebank, or of parsed text",
		Long: `Count each word's frames in phrase trees or CoNLL-U, commonest first, with an
example of each. With --parser the input is raw text, and each tree counts by its
posterior probability. 'espalier train --method frames --counts' takes the table.`,
		Example: `  espalier frames list train.mrg --left S --word give
  espalier frames list train.conllu --left VERB --by-frame --top 20
  espalier frames list raw.txt --parser pcfg.esp --rerank frames.esp > counts.tsv`,
		RunE: func(_ *cobra.Command, paths []string) error { return c.run(paths) },
	}
	c.addFlags(command)
	c.addCountsFlag(command, "")
	c.reranking.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&c.left, "left", "", "list only the left side with this `LABEL`")
	flags.StringVar(&c.word, "word", "", "list only the frames of `WORD`")
	flags.BoolVar(&c.byFrame, "by-frame", false, "sum over words")
	flags.BoolVar(&c.listing.Nested, "non-flat", false, "keep the brackets of each word's chain of phrases")
	flags.Var(atLeast(0, &c.top), "top", "rows to list (default: all)")
	flags.StringVar(&c.parser, "parser", "", "parse the input with `MODEL`, and give expected counts")
	choiceFlag(command, flags, &c.format, "to", "", "the output's format (default: text on a terminal, else tsv)", toText, toTSV, toJSONL)
	return command
}

func (c *frameListing) run(paths []string) (err error) {
	if c.parser == "" && c.reranking != (reranking{}) {
		return wrongCall{errors.New("--rerank and --candidates need --parser")}
	}
	if c.extractor, err = c.extraction.extractor(); err != nil {
		return err
	}
	if c.parser != "" {
		err = c.addParsed(paths)
	} else {
		err = c.addTreebank(paths)
	}
	if err != nil {
		return err
	}
	if c.options.FrameCounts != nil {
		for _, count := range *c.options.FrameCounts {
			c.add(nil, c.extractor.EntryOf(count))
		}
	}

	rows := c.listing.Entries()
	if c.byFrame {
		rows = c.listing.Frames()
	}
	if len(rows) == 0 {
		c.report.warn("no frame matches; 'espalier frames list --by-frame' shows the left sides that there are")
	}
	if c.top > 0 {
		rows = rows[:min(c.top, len(rows))]
	}
	return c.print(rows)
}

func (c *frameListing) add(tokens []string, entries ...frames.Entry) {
	word := c.extractor.Spell(c.word)
	for _, entry := range entries {
		if (c.left == "" || entry.Left == c.left) && (word == "" || entry.Word == word) {
			c.listing.Add(entry, tokens)
		}
	}
}

func (c *frameListing) addTreebank(paths []string) error {
	for sentence, err := range c.extractor.All(c.treebank(c.app, &c.input, paths)) {
		if err != nil {
			return err
		}
		c.add(sentence.Tokens, sentence.Entries...)
	}
	return nil
}

func (c *frameListing) addParsed(paths []string) error {
	parser, err := c.loadModel([]string{c.parser}, espalier.Ranking)
	if err != nil {
		return err
	}
	if c.reranking.path != "" {
		if c.heads != "" || c.options.Tags || c.options.Punctuation || c.options.FunctionTags || c.options.KeepCase {
			return wrongCall{errors.New("with --rerank, frames are read as that model's were; leave out the flags that say how")}
		}
		if err := c.reranking.prepare(c.app, parser); err != nil {
			return err
		}
		c.extractor = c.reranking.lexicon.Extractor
	}
	coverage := c.extractor.Coverage()
	err = c.answerEach(parser, &c.input, paths, "", func(sentence corpus.Sentence, _ []int) (answer, error) {
		parses, posteriors, err := c.reranking.weighed(parser, sentence, 1)
		if err != nil {
			return answer{}, err
		}
		entries, best := c.extractor.Expected(parses, posteriors), parses[0]
		return answer{inTurn: func() (answer, error) {
			coverage.Add(corpus.Sentence{File: c.parser, Tree: best.Tree})
			c.add(sentence.Tokens, entries...)
			return answer{status: best.Status, reason: best.Reason}, nil
		}}, nil
	})
	if err != nil {
		return err
	}
	return coverage.Err()
}

func (c *frameListing) print(rows []frames.Row) error {
	if c.format == toJSONL {
		for _, row := range rows {
			if err := c.printJSONLine(row); err != nil {
				return err
			}
		}
		return nil
	}
	asText, cell := c.format == toText || c.format == "" && isTerminal(os.Stdout), textCell
	if asText {
		cell = func(words ...string) string { return strings.Join(words, " ") }
	}
	table := [][]string{append(slices.Clone(frames.CountColumns), "example")}
	if c.byFrame {
		table[0][0] = "words"
	}
	for _, row := range rows {
		if !c.byFrame {
			row.Words = []string{row.Word}
		}
		table = append(table, []string{cell(row.Words...), cell(row.Left), cell(row.Frame), countCell(row.Count), cell(row.Example)})
	}
	if !asText {
		text, err := tsv(table...)
		c.out.Write(text)
		return err
	}
	// One list of forty would push every example off the screen.
	const widest = 48
	for _, row := range table {
		row[0], row[2] = draw.Clip(row[0], widest), draw.Clip(row[2], widest)
	}
	for _, line := range draw.Columns(table, "lllrl") {
		fmt.Fprintln(c.out, line)
	}
	return nil
}
