package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/tree"
)

var protocolSummaries = map[eval.Protocol]string{
	eval.Sentence: "the mean F1 of sentences; no punctuation, single words or whole span",
	eval.Klein:    "F1 of pooled counts; with the whole span, no punctuation or single words",
	eval.Evalb:    "labelled brackets, as EVALB counts them, by label and by length",
}

func (a *app) evalCommand() *cobra.Command {
	var options eval.LabelOptions
	var parametersPath string
	var asJSON bool
	command := &cobra.Command{
		Use:   "eval GOLD PRED",
		Short: "Score predicted trees against gold trees",
		Long: `Score the brackets of PRED against those of GOLD: with their labels, or without
them and beside left- and right-branching trees. The gold tags decide what is punctuation.

Protocols:
  sentence  ` + protocolSummaries[eval.Sentence] + `
  klein     ` + protocolSummaries[eval.Klein] + `
  evalb     ` + protocolSummaries[eval.Evalb],
		Example: `  espalier parse book.esp dev.mrg | espalier eval dev.mrg -
  espalier eval dev.mrg predicted.mrg --protocol klein --max-length 10 --json
  espalier eval dev.mrg predicted.mrg --params COLLINS.prm --skip-failures`,
		Args: arguments(2, 2),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if parametersPath != "" || options.SkipFailures {
				if command.Flags().Changed("protocol") && options.Protocol != eval.Evalb {
					return wrongCall{errors.New("--params and --skip-failures belong to --protocol evalb")}
				}
				options.Protocol = eval.Evalb
			}
			if parametersPath != "" {
				if options.Parameters, err = readParameters(parametersPath); err != nil {
					return err
				}
			}
			report, printReport, err := a.evaluate(args[0], args[1], options)
			if err != nil {
				return err
			}
			if asJSON {
				return a.printJSON(report)
			}
			printReport()
			return nil
		},
	}
	flags := command.Flags()
	choiceFlag(command, flags, &options.Protocol, "protocol", eval.Sentence, "how to count", eval.Sentence, eval.Klein, eval.Evalb)
	flags.StringVarP(&parametersPath, "params", "p", "", "EVALB's parameter `FILE` (default: the settings of COLLINS.prm); implies evalb")
	flags.BoolVar(&options.SkipFailures, "skip-failures", false, "leave failed and mismatched parses out of the totals, as EVALB does; implies evalb")
	flags.Var(atLeast(1, &options.MaxLength), "max-length", "score only sentences of at most N words, punctuation aside")
	flags.BoolVar(&options.AnyWords, "any-words", false, "match words by position, for parsers that respell them")
	flags.BoolVar(&asJSON, "json", false, "print the scores as JSON")
	return command
}

// evaluate returns the report of either kind, and a way to print it.
func (a *app) evaluate(goldPath, predictedPath string, options eval.LabelOptions) (report any, printReport func(), err error) {
	if goldPath == standardInput && predictedPath == standardInput {
		return nil, nil, wrongCall{errors.New("only one of GOLD and PRED can be standard input")}
	}
	gold, err := a.readTrees(goldPath, false)
	if err != nil {
		return nil, nil, err
	}
	predicted, err := a.readTrees(predictedPath, true)
	if err != nil {
		return nil, nil, err
	}
	predicted = corpus.FillBlankLines(predicted, len(gold))

	if options.Protocol == eval.Evalb {
		var labels eval.LabelReport
		labels, err = eval.Labels(gold, predicted, options)
		report, printReport = labels, func() { a.printLabelReport(labels) }
	} else {
		var spans eval.Report
		spans, err = eval.Spans(treesOf(gold), treesOf(predicted), options.Options)
		report, printReport = spans, func() { a.printReport(spans) }
	}
	if mismatch, ok := errors.AsType[*eval.Mismatch](err); ok {
		err = fmt.Errorf("%s does not match %s: %s",
			placeOf(predictedPath, predicted, mismatch.Predicted), placeOf(goldPath, gold, mismatch.Gold), mismatch.Problem)
		if options.Protocol == eval.Evalb && !options.SkipFailures && mismatch.Gold >= 0 && mismatch.Predicted >= 0 {
			err = fmt.Errorf("%w; --skip-failures leaves such sentences out, as EVALB does", err)
		}
	}
	return report, printReport, err
}

func (a *app) readTrees(path string, keepFailures bool) (sentences []corpus.Sentence, _ error) {
	for sentence, err := range a.trees(path, corpus.ReadOptions{KeepFailures: keepFailures}) {
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, sentence)
	}
	return sentences, nil
}

func treesOf(sentences []corpus.Sentence) []*tree.Node {
	trees := make([]*tree.Node, len(sentences))
	for i, sentence := range sentences {
		trees[i] = sentence.Tree
	}
	return trees
}

// placeOf names the file and line of a sentence; an index of -1 is past the end.
func placeOf(path string, sentences []corpus.Sentence, index int) string {
	if index < 0 {
		return nameOf(path)
	}
	return fmt.Sprintf("%s:%d", nameOf(path), sentences[index].Line)
}

func (a *app) printReport(report eval.Report) {
	fmt.Fprintf(a.out, "protocol %s: %s\n", report.Protocol, protocolSummaries[report.Protocol])
	fmt.Fprintf(a.out, "F1 %s on %s\n\n", report.Headline(report.Protocol), counted(report.Sentences, "sentence"))

	const row = "%-16s%13s%11s%11s%11s\n"
	fmt.Fprintf(a.out, row, "", "sentence F1", "precision", "recall", "pooled F1")
	for _, line := range []struct {
		name string
		eval.Scores
	}{{"predicted", report.Scores}, {"left-branching", report.Left}, {"right-branching", report.Right}} {
		fmt.Fprintf(a.out, row, line.name, line.SentenceF1, line.Precision, line.Recall, line.F1)
	}

	a.printRemarks(
		remark{report.Trivial, "scored 100, with no span in either tree"},
		remark{report.Failed, "scored as having no spans, for want of a parse"},
		remark{report.Rejected, "rejected by the parser, and scored as flat"},
		remark{report.TooShort, "not scored, with fewer than two words"},
		remark{report.TooLong, "not scored, being over --max-length"},
	)
}

// remark says what became of some sentences.
type remark struct {
	sentences int
	fate      string
}

func (a *app) printRemarks(remarks ...remark) {
	gap := "\n"
	for _, remark := range remarks {
		if remark.sentences > 0 {
			fmt.Fprintf(a.out, "%s%s %s\n", gap, counted(remark.sentences, "sentence"), remark.fate)
			gap = ""
		}
	}
}
