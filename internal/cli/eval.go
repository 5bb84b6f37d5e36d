package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/experiment"
	"github.com/espalier-nlp/espalier/heads"
	"github.com/espalier-nlp/espalier/tree"
)

var protocols = []eval.Protocol{eval.Sentence, eval.Klein, eval.Evalb, eval.Attachment, eval.Classes, experiment.Generator}

var protocolSummaries = map[eval.Protocol]string{
	eval.Sentence:        "the mean F1 of sentences; no punctuation, single words or whole span",
	eval.Klein:           "F1 of pooled counts; with the whole span, no punctuation or single words",
	eval.Evalb:           "labelled brackets, as EVALB counts them, by label and by length",
	eval.Attachment:      "words with the right head, the root included; no punctuation",
	eval.Classes:         "induced word classes against gold tags; no punctuation",
	experiment.Generator: "new sentences that a model accepts, and that a teacher accepts of it",
}

func protocolHelp() (help string) {
	for _, protocol := range protocols {
		help += fmt.Sprintf("\n  %-10s  %s", protocol, protocolSummaries[protocol])
	}
	return "Protocols:" + help
}

// evaluation is one call of the eval command.
type evaluation struct {
	*app
	options                   eval.LabelOptions
	parametersPath, headsName string
	judging                   judging
	listErrors, asJSON, xpos  bool
}

func (a *app) evalCommand() *cobra.Command {
	e := &evaluation{app: a}
	e.options.Errors = 10
	command := &cobra.Command{
		Use:   "eval GOLD PRED",
		Short: "Score predicted trees, heads or classes against gold ones",
		Long: `Score the brackets, heads or word classes of PRED against GOLD, beside baselines.
The protocol follows from what PRED holds, unless you name one. The gold tags
decide what is punctuation.

Under the protocol generator, GOLD is held-out text and PRED is a model.

` + protocolHelp(),
		Example: `  espalier parse book.esp dev.mrg | espalier eval dev.mrg -
  espalier eval dev.mrg predicted.mrg --protocol klein --max-length 10 --json
  espalier eval dev.mrg predicted.mrg --params COLLINS.prm --skip-failures
  espalier eval dev.conllu predicted.conllu --errors
  espalier eval held-out.txt adios.esp --train train.txt --teacher true.cfg`,
		Args: arguments(2, 2),
		RunE: func(command *cobra.Command, args []string) error {
			if err := e.checkCall(command, args); err != nil {
				return wrongCall{err}
			}
			if e.options.Protocol == experiment.Generator {
				return e.judge(command.Context(), args[0], args[1])
			}
			return e.compareFiles(args[0], args[1])
		},
	}
	flags := command.Flags()
	choiceFlag(command, flags, &e.options.Protocol, "protocol", "", "what to score, and how (default: taken from the files)", protocols...)
	flags.Var(atLeast(1, &e.options.MaxLength), "max-length", "score only sentences of at most N words, punctuation aside")
	flags.BoolVar(&e.listErrors, "errors", false, "also list the commonest errors, and recall by gold label")
	flags.Var(atLeast(1, &e.options.Errors), "top", "errors of each kind to list; implies --errors")
	flags.BoolVar(&e.asJSON, "json", false, "print the scores as JSON")
	flags.BoolVar(&e.xpos, "xpos", false, "take the tags of GOLD from XPOS, not UPOS")
	flags.BoolVar(&e.options.AnyWords, "any-words", false, "match words by position, for parsers that respell them")
	flags.StringVar(&e.headsName, "heads", "", "the head `RULES` for phrase trees: collins (default), content or a file; implies attachment")
	flags.StringVarP(&e.parametersPath, "params", "p", "", "EVALB's parameter `FILE` (default: the settings of COLLINS.prm); implies evalb")
	flags.BoolVar(&e.options.SkipFailures, "skip-failures", false, "leave failed and mismatched parses out of the totals, as EVALB does; implies evalb")
	e.judging.addFlags(command, "the `FILE` that the model learned from, whose sentences do not count; implies generator")
	return command
}

// checkCall also settles the protocol, if a flag or a model implies one.
func (e *evaluation) checkCall(command *cobra.Command, args []string) error {
	given := command.Flags().Changed
	for _, owner := range []struct {
		protocol eval.Protocol
		flags    []string
	}{
		{eval.Evalb, []string{"params", "skip-failures"}},
		{eval.Attachment, []string{"heads"}},
		{experiment.Generator, []string{"train", "teacher", "samples"}},
	} {
		if !slices.ContainsFunc(owner.flags, given) {
			continue
		}
		if e.options.Protocol = cmp.Or(e.options.Protocol, owner.protocol); e.options.Protocol == owner.protocol {
			continue
		} else if len(owner.flags) == 1 {
			return fmt.Errorf("--%s belongs to --protocol %s", owner.flags[0], owner.protocol)
		}
		return fmt.Errorf("--%s belong to --protocol %s", strings.Join(owner.flags, " and --"), owner.protocol)
	}
	if e.options.Protocol == "" && isSavedModel(args[1]) {
		e.options.Protocol = experiment.Generator
	}
	if !e.listErrors && !given("top") {
		e.options.Errors = 0
	}
	if args[0] == standardInput && args[1] == standardInput {
		return errors.New("only one of GOLD and PRED can be standard input")
	}
	return nil
}

func (e *evaluation) compareFiles(goldPath, predictedPath string) (err error) {
	if e.parametersPath != "" {
		if e.options.Parameters, err = readParameters(e.parametersPath); err != nil {
			return err
		}
	}
	gold, err := e.readAnnotated(goldPath, false)
	if err != nil {
		return err
	}
	predicted, err := e.readAnnotated(predictedPath, true)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(predicted, func(s corpus.Sentence) bool { return s.Tree == nil && len(s.Tokens) > 0 }) {
		predicted = corpus.FillBlankLines(predicted, len(gold))
	}
	e.options.Protocol = cmp.Or(e.options.Protocol, protocolOf(predicted))

	err = e.score(gold, predicted)
	if mismatch, ok := errors.AsType[*eval.Mismatch](err); ok {
		err = fmt.Errorf("%s does not match %s: %s",
			placeOf(predictedPath, predicted, mismatch.Predicted), placeOf(goldPath, gold, mismatch.Gold), mismatch.Problem)
		if e.options.Protocol == eval.Evalb && !e.options.SkipFailures && mismatch.Gold >= 0 && mismatch.Predicted >= 0 {
			err = fmt.Errorf("%w; --skip-failures leaves such sentences out, as EVALB does", err)
		}
	}
	return err
}

func hasHeads(sentence corpus.Sentence) bool { return sentence.Dependencies != nil }

// protocolOf is the one that scores what the predictions hold.
func protocolOf(predicted []corpus.Sentence) eval.Protocol {
	switch {
	case slices.ContainsFunc(predicted, hasHeads):
		return eval.Attachment
	case predicted[0].Tree == nil && len(predicted[0].Tokens) > 0:
		return eval.Classes
	}
	return eval.Sentence
}

func (e *evaluation) score(gold, predicted []corpus.Sentence) error {
	switch e.options.Protocol {
	case eval.Evalb:
		report, err := eval.Labels(gold, predicted, e.options)
		return e.present(report, e.printLabelReport, err)
	case eval.Attachment:
		report, err := e.attachments(gold, predicted)
		return e.present(report, e.printAttachmentReport, err)
	case eval.Classes:
		report, err := eval.WordClasses(gold, predicted, e.options.Options)
		return e.present(report, e.printClassReport, err)
	}
	goldTrees, goldErr := eval.Trees(gold)
	predictedTrees, err := eval.Trees(predicted)
	if err := cmp.Or(goldErr, err); err != nil {
		return err
	}
	if slices.ContainsFunc(gold, hasHeads) || slices.ContainsFunc(predicted, hasHeads) {
		e.report.note("dependencies are scored as phrases: each word with those that descend from it")
	}
	report, err := eval.Spans(goldTrees, predictedTrees, e.options.Options)
	return e.present(report, e.printReport, err)
}

// present prints a report in the form asked for, unless making it failed.
func (e *evaluation) present[R any](report R, printText func(R), err error) error {
	if err != nil {
		return err
	} else if e.asJSON {
		return e.printJSON(report)
	}
	printText(report)
	return nil
}

func (e *evaluation) attachments(gold, predicted []corpus.Sentence) (report eval.AttachmentReport, _ error) {
	rules, err := heads.Open(cmp.Or(e.headsName, "collins"))
	if err != nil {
		return report, err
	}
	if gold[0].Tree != nil || predicted[0].Tree != nil {
		e.report.note("phrase trees get their heads from the rules %s (--heads)", rules.Name())
	}
	if gold, err = eval.WithHeads(gold, rules); err != nil {
		return report, err
	}
	if predicted, err = eval.WithHeads(predicted, rules); err != nil {
		return report, err
	}
	if first := predicted[0]; len(first.Tokens) > 0 && first.Tree == nil && !slices.ContainsFunc(predicted, hasHeads) {
		return report, &corpus.Error{File: first.File, Problem: "no sentence has heads", Cure: "tags alone are scored by --protocol classes"}
	}
	return eval.Attachments(gold, predicted, e.options.Options)
}

func (e *evaluation) readAnnotated(path string, keepFailures bool) ([]corpus.Sentence, error) {
	options := corpus.ReadOptions{KeepFailures: keepFailures, Annotated: true, XPOS: e.xpos && !keepFailures}
	if e.options.Protocol == eval.Evalb {
		return collect(e.trees(path, options))
	}
	sentences, err := collect(e.sentences(&input{ReadOptions: options, required: true}, path))
	if fault, ok := errors.AsType[*corpus.Error](err); ok && strings.Contains(fault.Cure, "--from") {
		fault.Cure = "this file must hold phrase trees in Penn brackets, CoNLL-U or word/TAG text"
	}
	return sentences, err
}

// collect reads all the sentences of one file, and adds to a fault the number of
// the sentence that has it.
func collect(sentences espalier.Sentences) (all []corpus.Sentence, _ error) {
	for sentence, err := range sentences {
		if fault, ok := errors.AsType[*corpus.Error](err); ok && fault.Line > 0 {
			fault.Problem += fmt.Sprintf(" (sentence %d)", len(all)+1)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, sentence)
	}
	return all, nil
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
