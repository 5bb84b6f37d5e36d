package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/heads"
	"github.com/espalier-nlp/espalier/learn/frames"
	"github.com/espalier-nlp/espalier/model"
)

func (a *app) framesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "frames",
		Short: "List, predict and compare the dependents that words take",
		Long: `A frame is a flat rule with its head word blanked, such as S → NP _ NP PP.
'espalier train --method frames' learns a distribution over frames for every word.`,
		Example: `  espalier frames list train.mrg --left S --word give
  espalier train train.mrg -o frames.esp --method frames
  espalier frames predict frames.esp give
  espalier frames similar frames.esp give
  espalier frames compare train.mrg dev.mrg`,
		RunE: func(*cobra.Command, []string) error {
			return wrongCall{errors.New("name a task: list, predict, similar or compare")}
		},
	}
	command.AddCommand(a.framesListCommand(), a.framesPredictCommand(), a.framesSimilarCommand(), a.framesCompareCommand())
	return command
}

// frameFiles are the options of frames that are read from files.
type frameFiles struct{ heads, counts string }

func (f *frameFiles) addHeadsFlag(command *cobra.Command, lead string) {
	command.Flags().StringVar(&f.heads, "heads", "", lead+"the head `RULES`: content (default), collins or a file")
}

func (f *frameFiles) addCountsFlag(command *cobra.Command, lead string) {
	command.Flags().StringVar(&f.counts, "counts", "", lead+"add the table of counts in `FILE`, as 'frames list' writes it")
}

func (f *frameFiles) read(into *model.Options) error {
	if f.heads != "" && f.heads != heads.Content().Name() {
		rules, err := heads.Open(f.heads)
		if err != nil {
			return err
		}
		into.HeadRules = rules.String()
	}
	if f.counts == "" {
		return nil
	}
	file := os.Stdin
	if f.counts != standardInput {
		var err error
		if file, err = os.Open(f.counts); err != nil {
			return &corpus.Error{File: f.counts, Problem: errors.Unwrap(err).Error(), Err: err}
		}
		defer file.Close()
	}
	counts, err := frames.ReadCounts(file, nameOf(f.counts))
	into.FrameCounts = &counts
	return err
}

// treebank does not wait for standard input if there are counts.
func (f *frameFiles) treebank(a *app, in *input, paths []string) espalier.Sentences {
	if f.counts != "" && len(paths) == 0 {
		return func(func(corpus.Sentence, error) bool) {}
	}
	return a.sentences(in, paths...)
}

// extraction is how a command reads frames off a treebank.
type extraction struct {
	frameFiles
	input   input
	options espalier.Options
}

func (e *extraction) addFlags(command *cobra.Command) {
	e.input.required = true
	e.input.addFlags(command)
	e.addHeadsFlag(command, "")
	command.Flags().BoolVar(&e.options.Tags, "tags", false, "take each word's tag in place of the word")
	for _, setting := range espalier.Settings(espalier.Supervised) {
		switch setting.Option {
		case espalier.Punctuation, espalier.FunctionTags, espalier.KeepCase:
			command.Flags().VarPF(settingFlag{setting, &e.options}, string(setting.Option), "", setting.Usage).NoOptDefVal = "true"
		}
	}
}

func (e *extraction) extractor() (*frames.Extractor, error) {
	if err := e.read(&e.options.Options); err != nil {
		return nil, err
	}
	return frames.NewExtractor(e.options.Options, e.options.Tags)
}

func (a *app) loadFrames(path string) (*frames.Model, error) {
	loaded, err := a.loadModel([]string{path})
	if err != nil {
		return nil, err
	}
	lexicon, err := loaded.Frames()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return lexicon, nil
}

// query is what predict and similar are asked.
type query struct {
	left   string
	top    int
	asJSON bool
}

func (q *query) addFlags(command *cobra.Command, leftUsage, topUsage string) {
	q.top = 20
	command.Flags().StringVar(&q.left, "left", "", leftUsage)
	command.Flags().Var(&count{&q.top, 1, frames.MaxPredictions}, "top", topUsage)
	command.Flags().BoolVar(&q.asJSON, "json", false, "print JSON")
}

func (a *app) framesPredictCommand() *cobra.Command {
	var q query
	command := &cobra.Command{
		Use:   "predict MODEL WORD",
		Short: "Rank the frames of a word, seen or new",
		Long: `Rank the frames of a word. Each new one comes with the likeliest edits that lead
to it from a frame that the word was seen with, or else from any other.`,
		Example: `  espalier frames predict frames.esp give
  espalier frames predict frames.esp give --left S --top 50 --json`,
		Args: arguments(2, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			lexicon, err := a.loadFrames(args[0])
			if err != nil {
				return err
			}
			prediction, err := lexicon.Predict(args[1], q.left, q.top)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if q.asJSON {
				return a.printJSON(prediction)
			}
			a.printPrediction(prediction)
			return nil
		},
	}
	q.addFlags(command, "give probabilities under this left side's `LABEL` alone", "frames to list")
	return command
}

func (a *app) printPrediction(p frames.Prediction) {
	subject := strconv.Quote(p.Word)
	if p.Left != "" {
		subject += " under " + p.Left
	}
	title := fmt.Sprintf("%s has a count of %s.", subject, countCell(p.Count))
	if !p.Seen {
		title = subject + " was never seen in training, so this is the general distribution."
	}
	rows := [][]string{{"probability", "frame", "", "why"}}
	for _, f := range p.Frames {
		status, why := "new", explanation(f.Path)
		if f.Seen {
			status, why = "seen", "count "+countCell(f.Count)
		}
		rows = append(rows, []string{strconv.FormatFloat(f.Probability, 'f', 5, 64), f.Left + " → " + f.Frame, status, why})
	}
	a.printRows(title, rows, "rlll")
}

func explanation(path frames.Path) string {
	var edits []string
	for _, edit := range path.Edits {
		edits = append(edits, edit.Edit)
	}
	switch steps := strings.Join(edits, ", then "); {
	case path.Origin == frames.Bigram:
		return "a likely sequence of labels"
	case path.Origin == frames.Own:
		return "from " + path.From + ": " + steps
	case edits != nil:
		return "from other words' " + path.From + ": " + steps
	}
	return "a frame of other words"
}

// countCell has four decimals at most.
func countCell(count float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(count, 'f', 4, 64), "0"), ".")
}

func (a *app) framesSimilarCommand() *cobra.Command {
	var q query
	command := &cobra.Command{
		Use:   "similar MODEL WORD",
		Short: "Find the words whose frames are most like a word's",
		Long: `Find the words whose smoothed distributions of frames are nearest to a word's, by
Jensen-Shannon divergence: 0 bits for the same, 1 for no frame in common.`,
		Example: `  espalier frames similar frames.esp suggest --left S`,
		Args:    arguments(2, 2),
		RunE: func(command *cobra.Command, args []string) error {
			lexicon, err := a.loadFrames(args[0])
			if err != nil {
				return err
			}
			near, err := lexicon.Similar(command.Context(), args[1], q.left, q.top, model.Run{Threads: a.threads})
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if q.asJSON {
				return a.printJSON(near)
			}
			rows := [][]string{{"word", "divergence", "count", "most shared frame"}}
			for _, n := range near.Words {
				rows = append(rows, []string{n.Word, strconv.FormatFloat(n.Divergence, 'f', 3, 64), countCell(n.Count), n.Shared})
			}
			a.printRows(fmt.Sprintf("Words like %q under %s:", near.Word, near.Left), rows, "lrrl")
			return nil
		},
	}
	q.addFlags(command, "compare under this left side's `LABEL` (default: where the word most often has dependents)", "words to list")
	return command
}

// printRows is printTable for the top of the output.
func (a *app) printRows(title string, rows [][]string, sides string) {
	fmt.Fprintln(a.out, draw.Printable(title))
	for _, line := range draw.Columns(rows, sides) {
		fmt.Fprintln(a.out, " ", line)
	}
}

func (a *app) printTransformations(transformations []model.Transformation, top int) {
	if len(transformations) == 0 {
		return
	}
	if top > 0 {
		transformations = transformations[:min(top, len(transformations))]
	}
	rows := [][]string{{"uses", "under", "edit", "as in"}}
	for _, t := range transformations {
		rows = append(rows, []string{strconv.FormatFloat(t.Uses, 'f', 1, 64), t.Left, t.Edit, t.From + "  ⇒  " + t.To})
	}
	a.printTable("Transformations, by the training entries that they help explain", rows, "rlll")
}
