package cli

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/model"
)

type scoreRecord struct {
	record
	Accepted bool     `json:"accepted"`
	LogProb  *float64 `json:"logprob"`
	Unknown  []int    `json:"unknown"`
}

const scoreHeader = "line\tid\tstatus\taccepted\tlogprob\tlength\tunknown\tsentence\n"

func (a *app) scoreCommand() *cobra.Command {
	var in input
	var to string
	command := &cobra.Command{
		Use:   "score MODEL [FILE]",
		Short: "Give each sentence its log probability",
		Long: `Give each sentence the natural logarithm of its probability, over all its trees.
A word that the model has never met is marked, and pays for its spelling.`,
		Example: `  espalier score book.esp pairs.txt > scores.tsv
  echo 'The cat sat on the mat.' | espalier score book.esp --to jsonl`,
		Args: arguments(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			scorer, err := a.loadModel(args, espalier.Scoring)
			if err != nil {
				return err
			}
			header := ""
			if to == toTSV {
				header = scoreHeader
			}
			return a.answerEach(scorer, &in, args[1:], header, scoreAs(scorer, to))
		},
	}
	in.addFlags(command)
	choiceFlag(command, command.Flags(), &to, "to", toTSV, "the output's format", toTSV, toJSONL)
	return command
}

func scoreAs(scorer *espalier.Model, format string) answerFunc {
	return func(sentence corpus.Sentence, unknown []int) (text []byte, _ model.Status, _ error) {
		score, err := scorer.Score(sentence)
		if err != nil {
			return nil, "", err
		}
		result := scoreRecord{recordOf(sentence, score.Status, score.Reason), score.Status == model.OK, finite(score.LogProb), unknown}
		if format == toJSONL {
			text, err = jsonLine(result)
		} else {
			text, err = result.row()
		}
		return text, score.Status, err
	}
}

// row returns the record as a line under scoreHeader.
func (r scoreRecord) row() ([]byte, error) {
	logProb := ""
	if r.LogProb != nil {
		logProb = strconv.FormatFloat(*r.LogProb, 'f', 6, 64)
	}
	unknown := make([]string, len(r.Unknown))
	for i, position := range r.Unknown {
		unknown[i] = r.Tokens[position]
	}
	var line bytes.Buffer
	table := csv.NewWriter(&line)
	table.Comma = '\t'
	err := table.WriteAll([][]string{{
		strconv.Itoa(r.Line), textCell(r.ID), string(r.Status), strconv.FormatBool(r.Accepted), logProb,
		strconv.Itoa(len(r.Tokens)), textCell(unknown...), textCell(r.Tokens...),
	}})
	return line.Bytes(), err
}

// textCell joins the user's words into a cell that holds no tab or line break,
// and that a spreadsheet will not run as a formula.
func textCell(words ...string) string {
	cell := draw.Printable(strings.Join(words, " "))
	if strings.IndexAny(cell, "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
