package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/eval"
)

func (a *app) printProtocol(protocol eval.Protocol) {
	fmt.Fprintf(a.out, "protocol %s: %s\n", protocol, protocolSummaries[protocol])
}

// printColumns prints a table whose first column has names, and the others figures.
func (a *app) printColumns(rows [][]string) {
	for _, line := range draw.Columns(rows, "l"+strings.Repeat("r", len(rows[0])-1)) {
		fmt.Fprintln(a.out, line)
	}
}

func (a *app) printReport(report eval.Report) {
	a.printProtocol(report.Protocol)
	fmt.Fprintf(a.out, "F1 %s on %s\n\n", report.Headline(report.Protocol), counted(report.Sentences, "sentence"))

	const row = "%-16s%13s%11s%11s%11s\n"
	fmt.Fprintf(a.out, row, "", "sentence F1", "precision", "recall", "pooled F1")
	for _, line := range []struct {
		name string
		eval.Scores
	}{{"predicted", report.Scores}, {"left-branching", report.Left}, {"right-branching", report.Right}, {"upper bound", report.UpperBound}} {
		fmt.Fprintf(a.out, row, line.name, line.SentenceF1, line.Precision, line.Recall, line.F1)
	}

	a.printRemarks(
		remark{report.Trivial, "scored 100, with no span in either tree"},
		remark{report.Failed, "scored as having no spans, for want of a parse"},
		remark{report.Rejected, "rejected by the parser, and scored as flat"},
		remark{report.TooShort, "not scored, with fewer than two words"},
		remark{report.TooLong, "not scored, being over --max-length"},
	)
	a.printErrors(report.Errors, "spans")
}

func (a *app) printAttachmentReport(report eval.AttachmentReport) {
	a.printProtocol(report.Protocol)
	fmt.Fprintf(a.out, "directed %s on %s (%s)\n\n", report.Directed, counted(report.Sentences, "sentence"), counted(report.Words, "word"))
	row := func(name string, accuracy eval.Accuracy) []string {
		return []string{name, accuracy.Directed.String(), accuracy.Undirected.String()}
	}
	a.printColumns([][]string{
		{"", "directed", "undirected"}, row("predicted", report.Accuracy),
		row("next word as head", report.NextWord), row("previous word as head", report.PreviousWord), row("random heads", report.Random),
	})
	a.printRemarks(
		remark{report.NonProjective, "with crossing gold arcs, scored like any other"},
		remark{report.SeveralRoots, "with several gold roots, scored like any other"},
		remark{report.Failed, "scored as wholly wrong, for want of predicted heads"},
		remark{report.TooLong, "not scored, being outside --max-length"},
	)
	a.printErrors(report.Errors, "arcs")
}

func (a *app) printClassReport(report eval.ClassReport) {
	a.printProtocol(report.Protocol)
	fmt.Fprintf(a.out, "many-to-one %s on %s (%s, %s)\n\n", report.ManyToOne,
		counted(report.Sentences, "sentence"), counted(report.Words, "word"), counted(report.Tags, "gold tag"))
	row := func(name string, s eval.Agreement) []string {
		return []string{name, strconv.Itoa(s.Classes), s.ManyToOne.String(), s.VMeasure.String(), s.Homogeneity.String(), s.Completeness.String()}
	}
	a.printColumns([][]string{
		{"", "classes", "many-to-one", "V-measure", "homogeneity", "completeness"},
		row("predicted", report.Agreement), row("one class", report.OneClass), row("a class for each word", report.EachWord),
	})
	a.printRemarks(
		remark{report.Failed, "scored as words of one class, for want of a parse"},
		remark{report.TooLong, "not scored, being outside --max-length"},
	)
	if len(report.ByClass) == 0 {
		return
	}
	const tagsShown = 5
	rows := [][]string{{"class", "words", "gold tags"}}
	for _, class := range report.ByClass {
		var tags []string
		for _, tag := range class.Tags[:min(tagsShown, len(class.Tags))] {
			tags = append(tags, fmt.Sprintf("%s %.0f%%", tag.Tag, eval.Share(tag.Words, class.Words)))
		}
		rows = append(rows, []string{class.Class, strconv.Itoa(class.Words), strings.Join(tags, " · ")})
	}
	a.printTable("The largest classes", rows, "lrl")
}

func (a *app) printErrors(errors *eval.Errors, things string) {
	if errors == nil {
		return
	}
	for _, list := range []struct {
		title    string
		mistakes []eval.Mistake
	}{{"Over-proposed", errors.OverProposed}, {"Under-proposed", errors.UnderProposed}, {"Crossing", errors.Crossing}} {
		rows := [][]string{{"count", "gold tags", "first in sentence", "as"}}
		for _, mistake := range list.mistakes {
			rows = append(rows, []string{strconv.Itoa(mistake.Count), mistake.Pattern, strconv.Itoa(mistake.Sentence), mistake.Example})
		}
		if len(rows) == 1 {
			rows[0] = []string{"none"}
		}
		a.printTable(list.title+" "+things, rows, "rlrl")
	}
	rows := [][]string{{"label", "gold", "found", "recall"}}
	for _, label := range errors.ByLabel {
		rows = append(rows, []string{label.Label, strconv.Itoa(label.Gold), strconv.Itoa(label.Found), label.Recall.String()})
	}
	a.printTable("Recall by gold label", rows, "lrrr")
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
