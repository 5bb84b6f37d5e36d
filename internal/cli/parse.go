package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

type parseRecord struct {
	record
	Parses []parseTree `json:"parses"`
	Count  *string     `json:"count,omitzero"`
	Chart  []chartRow  `json:"chart,omitzero"`
}

type parseTree struct {
	Tree    string   `json:"tree"`
	LogProb *float64 `json:"logprob,omitzero"`
}

// noParseLabel is over the words of a sentence that has no tree.
const noParseLabel = "NOPARSE"

// maxNBest is about as many trees of a long sentence as can be held.
const maxNBest = 100_000

// parsing is one call of the parse command.
type parsing struct {
	*espalier.Model
	format       string
	nbest        int
	count, chart bool
}

func (a *app) parseCommand() *cobra.Command {
	var in input
	p := &parsing{nbest: 1}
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
		RunE: func(_ *cobra.Command, args []string) (err error) {
			needs := espalier.Parsing
			if p.count || p.chart {
				needs = espalier.Counting
			} else if p.nbest > 1 {
				needs = espalier.Ranking
			}
			if p.Model, err = a.loadReader(args, &in, needs); err != nil {
				return err
			}
			if p.format == "" && isTerminal(os.Stdout) {
				p.format = toText
			}
			return a.answerEach(p.Model, &in, args[1:], "", p.answer)
		},
	}
	in.addFlags(command)
	in.addTagsFlag(command)
	flags := command.Flags()
	choiceFlag(command, flags, &p.format, "to", "", "the output's format (default: text, a drawing, on a terminal; else brackets)",
		string(corpus.Brackets), toJSONL, toText)
	flags.Var(&count{&p.nbest, 1, maxNBest}, "nbest", "give up to N trees, best first")
	flags.BoolVar(&p.count, "count", false, "give the exact number of trees")
	flags.BoolVar(&p.chart, "chart", false, "give the inside and Viterbi probability of each category over each span")
	return command
}

func (p *parsing) answer(sentence corpus.Sentence, _ []int) (answer, error) {
	parses, err := p.Parses(sentence, p.nbest)
	if err != nil {
		return answer{}, err
	}
	result := parseRecord{record: recordOf(sentence, parses[0].Status, parses[0].Reason)}
	if err := p.addChartResults(&result, sentence); err != nil && !errors.Is(err, espalier.ErrTooLong) {
		return answer{}, err
	} else if err != nil && result.Status != model.TooLong {
		result.record = recordOf(sentence, model.TooLong, err.Error())
	}
	reply := answer{status: result.Status}
	if p.format == toJSONL {
		for _, parse := range parses {
			if parse.Tree != nil {
				result.Parses = append(result.Parses, parseTree{string(appendBrackets(nil, parse.Tree, p.Model)), ownLogProb(parse)})
			}
		}
		reply.text, err = jsonLine(result)
		return reply, err
	}
	if p.format == toText {
		reply.text = p.drawings(result, parses)
	} else {
		reply.text, reply.reason = p.treeLines(result, parses), result.Reason
	}
	return reply, nil
}

func ownLogProb(parse model.Parse) *float64 {
	if !parse.Weighted {
		return nil
	}
	return finite(parse.LogProb)
}

func (p *parsing) addChartResults(result *parseRecord, sentence corpus.Sentence) (err error) {
	if result.Status == model.TooLong {
		return espalier.ErrTooLong
	}
	if p.count {
		trees, err := p.Count(sentence)
		if err != nil {
			return err
		}
		result.Count = new(trees.String())
	}
	if p.chart {
		result.Chart, err = chartOf(p.Model, sentence)
	}
	return err
}

// appendBrackets leaves bare the words that a grammar's rule puts beside
// categories. Other models' words all get a tag, which most tools need.
func appendBrackets(text []byte, root *tree.Node, m *espalier.Model) []byte {
	return root.AppendBrackets(text, !m.Method().Has(espalier.Exporting))
}

// treeLines gives a tree a line. Where that is not all, a blank line ends the
// record, and the rest is in comments, which readers of brackets pass over.
func (p *parsing) treeLines(result parseRecord, parses []model.Parse) (text []byte) {
	if result.Count != nil {
		text = fmt.Appendf(text, "# count: %s\n", *result.Count)
	}
	text = appendChart(text, "# ", result)
	for _, parse := range parses {
		if parse.Tree == nil {
			flat := tree.Build(result.Tokens, nil, []tree.Bracket{{Label: noParseLabel, End: len(result.Tokens)}})
			text = append(flat.AppendBrackets(text, true), '\n')
		} else {
			text = append(appendBrackets(text, parse.Tree, p.Model), '\n')
		}
	}
	if p.nbest > 1 || p.chart {
		text = append(text, '\n')
	}
	return text
}

func (p *parsing) drawings(result parseRecord, parses []model.Parse) (text []byte) {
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
	if parse.Tree != nil {
		text = draw.Text(parse.Tree, outputWidth())
	}
	if parse.Status != model.OK {
		text += draw.Printable(string(parse.Status)+": "+parse.Reason) + "\n"
	} else if parse.Weighted {
		text += "probability " + probability(parse.LogProb) + "\n"
	}
	return text + "\n"
}
