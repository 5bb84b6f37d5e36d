package cli

import (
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
}

type parseTree struct {
	Tree string `json:"tree"`
}

func (a *app) parseCommand() *cobra.Command {
	var in input
	var to string
	command := &cobra.Command{
		Use:   "parse MODEL [FILE]",
		Short: "Give each sentence its tree",
		Long: `Give each sentence its tree, in the order of the input, using every core.
Without FILE, sentences come from standard input and are answered as they arrive.`,
		Example: `  espalier parse book.esp
  espalier parse book.esp chapter.txt > chapter.mrg
  echo 'The cat sat on the mat.' | espalier parse book.esp --to jsonl`,
		Args: arguments(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			parser, err := a.loadModel(args, espalier.Parsing)
			if err != nil {
				return err
			}
			if to == "" && isTerminal(os.Stdout) {
				to = toText
			}
			return a.answerEach(parser, &in, args[1:], "", parseAs(parser, to))
		},
	}
	in.addFlags(command)
	choiceFlag(command, command.Flags(), &to, "to", "", "the output's format (default: text, a drawing, on a terminal; else brackets)",
		string(corpus.Brackets), toJSONL, toText)
	return command
}

func parseAs(parser *espalier.Model, format string) answerFunc {
	return func(sentence corpus.Sentence, _ []int) (text []byte, _ model.Status, _ error) {
		parse, err := parser.Parse(sentence)
		if err != nil {
			return nil, "", err
		}
		switch format {
		case toJSONL:
			text, err = jsonLine(parseRecord{recordOf(sentence, parse.Status, parse.Reason), []parseTree{{brackets(parse.Tree)}}})
		case toText:
			text = []byte(drawing(parse))
		default:
			text = append(parse.Tree.AppendBrackets(nil, true), '\n')
		}
		return text, parse.Status, err
	}
}

func brackets(root *tree.Node) string { return string(root.AppendBrackets(nil, true)) }

// drawing ends with a blank line, to set it apart from the next.
func drawing(parse model.Parse) string {
	text := draw.Text(parse.Tree, outputWidth())
	if parse.Status != model.OK {
		text += draw.Printable(string(parse.Status)+": "+parse.Reason) + "\n"
	}
	return text + "\n"
}
