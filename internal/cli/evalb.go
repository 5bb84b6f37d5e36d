package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/espalier-nlp/espalier/eval"
)

func readParameters(path string) (*eval.Parameters, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	return eval.ReadParameters(file, path)
}

func (a *app) printLabelReport(report eval.LabelReport) {
	a.printProtocol(report.Protocol)
	fmt.Fprintf(a.out, "F1 %s on %s\n", report.F1, counted(report.Sentences, "sentence"))

	row := func(name string, s eval.Summary) []string {
		return []string{
			name, strconv.Itoa(s.Sentences), s.Precision.String(), s.Recall.String(), s.F1.String(), s.Exact.String(),
			fmt.Sprintf("%.2f", s.MeanCrossing), s.NoCrossing.String(), s.FewCrossing.String(), s.Tagging.String(),
		}
	}
	rows := [][]string{
		{"length", "sentences", "precision", "recall", "F1", "exact", "crossing", "none", "up to 2", "tagging"},
		row("all", report.Summary), row(fmt.Sprintf("up to %d", report.Cutoff.Longest), report.Cutoff.Summary),
	}
	for _, band := range report.ByLength {
		rows = append(rows, row(fmt.Sprintf("%d-%d", band.Shortest, band.Longest), band.Summary))
	}
	a.printTable("By length", rows, "lrrrrrrrrr")

	rows = [][]string{{"label", "gold", "predicted", "matched", "precision", "recall", "F1"}}
	for _, s := range report.ByLabel {
		rows = append(rows, []string{s.Label, strconv.Itoa(s.Gold), strconv.Itoa(s.Predicted), strconv.Itoa(s.Matched), s.Precision.String(), s.Recall.String(), s.F1.String()})
	}
	a.printTable("By label", rows, "lrrrrrr")

	a.printRemarks(
		remark{report.Failed, "counted against the score, for want of a parse"},
		remark{report.Skipped, "not scored, for want of a parse"},
		remark{report.Unmatched, "not scored, as the words differ"},
		remark{report.TooLong, "not scored, being over --max-length"},
	)
	a.printErrors(report.Errors, "spans")
}
