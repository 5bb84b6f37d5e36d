package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/internal/figure"
	"github.com/espalier-nlp/espalier/internal/record"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// noParseLabel is over the words of a sentence that has no tree.
const noParseLabel = "NOPARSE"

// maxNBest is about as many trees of a long sentence as can be held.
const maxNBest = 100_000

// parsing is one call of the parse command.
type parsing struct {
	*app
	model     *espalier.Model
	input     input
	format    string
	objective string
	nbest     int
	reranking reranking
	output    string
	shard     model.Shard

	count, chart, fragments bool

	// CoNLL-U numbers its sentences, so one writer takes them all in turn.
	conllu     *corpus.Writer
	conlluText bytes.Buffer
}

func (a *app) parseCommand() *cobra.Command {
	p := &parsing{app: a, nbest: 1}
	command := &cobra.Command{
		Use:   "parse MODEL [FILE]",
		Short: "Give each sentence its tree",
		Long: `Give each sentence its tree, in the order of the input, using every core.
Without FILE, sentences come from standard input and are answered as they arrive.

` + modelHelp(),
		Example: `  espalier parse book.esp
  espalier parse book.esp chapter.txt > chapter.mrg
  echo 'The cat sat on the mat.' | espalier parse book.esp --to jsonl
  echo 'Ines sees a pear near the wall' | espalier parse example:garden --nbest 5
  espalier parse my.cfg sentences.txt --count --chart`,
		Args: arguments(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			return p.printTo(p.output, args, func() error { return p.run(args) })
		},
	}
	p.input.addFlags(command)
	p.input.addTagsFlag(command)
	p.reranking.addFlags(command)
	flags := command.Flags()
	choiceFlag(command, flags, &p.format, "to", "",
		"the output's format (default: text, a drawing, on a terminal; else conllu for dependencies, and brackets)",
		string(corpus.Brackets), string(corpus.CoNLLU), toJSONL, string(corpus.Tagged), string(corpus.Tokens), toText)
	flags.StringVarP(&p.output, "output", "o", "", "write to `FILE`, which appears only once it is whole")
	addShardFlag(command, &p.shard, "parse one of N runs of the file's sentences; the outputs, end to end, are the whole")
	flags.Var(&count{&p.nbest, 1, maxNBest}, "nbest", "give up to N trees, best first")
	flags.BoolVar(&p.count, "count", false, "give the exact number of trees")
	flags.BoolVar(&p.chart, "chart", false, "give the inside and Viterbi probability of each category over each span")
	flags.StringVar(&p.objective, "objective", "", "for a fragment grammar: the `NAME` of the way to choose a tree: constituents, parse, sample, derivation or shortest")
	flags.BoolVar(&p.fragments, "fragments", false, "for a fragment grammar: list the fragments that built each tree")
	return command
}

func (p *parsing) run(args []string) (err error) {
	needs := espalier.Parsing
	if p.count || p.chart {
		needs = espalier.Counting
	} else if p.nbest > 1 {
		needs = espalier.Ranking
	}
	if p.model, err = p.loadReader(args, &p.input, needs); err != nil {
		return err
	}
	if p.objective != "" {
		if p.model, err = p.model.Choosing(p.objective); err != nil {
			return wrongCall{fmt.Errorf("%s: %w", args[0], err)}
		}
	}
	if !p.shard.IsWhole() {
		if err := needFiles(args[1:]); err != nil {
			return wrongCall{err}
		}
		p.input.readFor(p.model)
		if err := p.findBlock(&p.input, p.shard, args[1:]); err != nil {
			return err
		}
	}
	if err := p.chooseFormat(); err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	if err := p.reranking.prepare(p.app, p.model); err != nil {
		return err
	}
	return p.answerEach(p.model, &p.input, args[1:], "", p.answer)
}

func (p *parsing) chooseFormat() (err error) {
	oneAnalysis := p.nbest == 1 && !p.count && !p.chart && !p.fragments
	switch {
	case p.format != "":
	case oneAnalysis && p.model.Method().Has(espalier.Tagging):
		p.format = string(corpus.Tagged)
	case p.output == "" && isTerminal(os.Stdout):
		p.format = toText
	case oneAnalysis && p.model.Method().Has(espalier.Attaching):
		p.format = string(corpus.CoNLLU)
	}
	if format := corpus.Format(p.format); !oneAnalysis && (format == corpus.CoNLLU || format == corpus.Tokens || format == corpus.Tagged) {
		return wrongCall{fmt.Errorf("--to %s has room for one analysis of each sentence and no more; use --to jsonl", format)}
	} else if format != corpus.CoNLLU {
		return nil
	}
	if err := p.model.Need(espalier.Attaching); err != nil {
		return fmt.Errorf("%w; or pipe its trees to 'espalier convert --to conllu'", err)
	}
	p.conllu, err = corpus.NewWriter(&p.conlluText, corpus.WriteOptions{Format: corpus.CoNLLU, Before: cmp.Or(p.input.block, new(block)).first})
	return err
}

func (p *parsing) answer(sentence corpus.Sentence, _ []int) (answer, error) {
	parses, err := p.reranking.parses(p.model.For(sentence), sentence, p.nbest)
	if err != nil {
		return answer{}, err
	}
	for i := range parses {
		if !p.fragments {
			parses[i].Fragments = nil
		}
	}
	result := record.NewParse(p.model, sentence, parses)
	if err := p.addChartResults(&result, sentence); err != nil && !errors.Is(err, espalier.ErrTooLong) {
		return answer{}, err
	} else if err != nil && result.Status != model.TooLong {
		result.Head = record.NewHead(sentence, model.TooLong, err.Error())
	}
	reply := answer{status: result.Status, reason: result.Reason}
	switch p.format {
	case toJSONL:
		reply.reason = ""
		reply.text, err = jsonLine(result)
	case toText:
		reply.text, reply.reason = p.drawings(result, parses), ""
	case string(corpus.CoNLLU):
		sentence.Dependencies = parses[0].Dependencies
		return answer{inTurn: func() (answer, error) {
			p.conlluText.Reset()
			err := errors.Join(p.conllu.Write(sentence), p.conllu.Flush())
			reply.text = p.conlluText.Bytes()
			return reply, err
		}}, nil
	case string(corpus.Tagged):
		reply.text = corpus.TaggedLine(sentence.Tokens, parses[0].Tree.Tags())
	case string(corpus.Tokens):
		reply.text = []byte(segmentation(result.Tokens, parses[0]))
	default:
		reply.text = p.treeLines(result)
	}
	return reply, err
}

// segmentation is a line of the words that the model found, or else of the tokens.
func segmentation(tokens []string, parse model.Parse) string {
	if parse.Segments != nil {
		tokens = parse.Segments
	}
	return strings.Join(tokens, " ") + "\n"
}

func (p *parsing) addChartResults(result *record.Parse, sentence corpus.Sentence) (err error) {
	if result.Status == model.TooLong {
		return espalier.ErrTooLong
	}
	if p.count {
		trees, err := p.model.Count(sentence)
		if err != nil {
			return err
		}
		result.Count = new(trees.String())
	}
	if p.chart {
		result.Chart, err = record.NewChart(p.model, sentence)
	}
	return err
}

// treeLines gives a tree a line. Where that is not all, a blank line ends the
// record, and the rest is in comments, which readers of brackets pass over.
func (p *parsing) treeLines(result record.Parse) (text []byte) {
	if result.Count != nil {
		text = fmt.Appendf(text, "# count: %s\n", *result.Count)
	}
	text = appendChart(text, "# ", result)
	if len(result.Parses) == 0 {
		flat := tree.Build(result.Tokens, nil, []tree.Bracket{{Label: noParseLabel, End: len(result.Tokens)}})
		text = append(flat.AppendBrackets(text, true), '\n')
	}
	for _, parse := range result.Parses {
		for _, fragment := range parse.Fragments {
			text = fmt.Appendf(text, "# fragment: %s\n", fragment)
		}
		text = append(append(text, parse.Tree...), '\n')
	}
	if p.nbest > 1 || p.chart || p.fragments {
		text = append(text, '\n')
	}
	return text
}

func (p *parsing) drawings(result record.Parse, parses []model.Parse) (text []byte) {
	if text = appendChart(text, "", result); len(text) > 0 {
		text = append(text, '\n')
	}
	if result.Count != nil {
		text = fmt.Appendf(text, "trees: %s\n", *result.Count)
	}
	for _, parse := range parses {
		text = append(text, drawing(parse)...)
	}
	return text
}

// drawing ends with a blank line, to set it apart from the next.
func drawing(parse model.Parse) (text string) {
	if parse.Dependencies != nil {
		text = figure.Arcs(parse).Text(outputWidth())
	} else if parse.Tree != nil {
		text = draw.Text(parse.Tree, outputWidth())
	}
	if parse.Segments != nil {
		text += draw.Printable(strings.Join(parse.Segments, " ")) + "\n"
	}
	for _, fragment := range parse.Fragments {
		text += draw.Printable(fragment) + "\n"
	}
	if parse.Status != model.OK {
		text += draw.Printable(string(parse.Status)+": "+parse.Reason) + "\n"
	} else if parse.Weighted {
		text += "probability " + probability(parse.LogProb) + "\n"
	}
	return text + "\n"
}
