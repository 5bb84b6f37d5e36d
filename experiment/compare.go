package experiment

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/model"
)

// comparison is one call of Compare.
type comparison struct {
	Plan
	*material
	run   model.Run
	table Table
}

// Compare learns from train by each method of the plan, and scores the models on
// gold. If train is nil they learn from the words of the gold sentences that are
// scored, and supervised methods are cross-validated.
//
// Runs take turns, each on all of run's threads, so that their times compare. A
// method that fails gets a row that says why. If ctx is cancelled, Compare returns
// the rows so far with the context's error.
func Compare(ctx context.Context, gold, train []corpus.Sentence, plan Plan, run model.Run) (Table, error) {
	contestants, err := plan.contestants()
	if err != nil {
		return Table{}, err
	}
	c := &comparison{Plan: plan, run: run}
	if c.material, err = newMaterial(gold, train, plan); err != nil {
		return Table{}, err
	}
	if len(c.Seeds) == 0 {
		c.Seeds = []uint64{0}
	}
	c.table = Table{Protocol: c.protocol, Brackets: eval.Sentence, Sentences: len(c.gold), Training: len(c.train), Seeds: c.Seeds}
	if c.protocol == eval.Klein {
		c.table.Brackets = eval.Klein
	}
	if contestants, err = c.eligible(contestants); err != nil {
		return Table{}, err
	}
	for i, contestant := range contestants {
		if c.misfit != nil && contestant.method.Has(espalier.Attaching) {
			c.note("heads are not scored: %v", c.misfit)
		}
		row := c.rowOf(ctx, contestant, fmt.Sprintf("%d of %d", i+1, len(contestants)))
		if row.Runs > 0 || row.Error != "" {
			c.table.Rows = append(c.table.Rows, row)
		}
	}
	for _, protocol := range []eval.Protocol{c.protocol, c.table.Brackets, eval.Attachment, eval.Classes, Generator} {
		for _, measure := range measuresOf(protocol) {
			if !slices.Contains(c.table.Measures, measure) && slices.ContainsFunc(c.table.Rows, func(row Row) bool { return row.Scores[measure] != nil }) {
				c.table.Measures = append(c.table.Measures, measure)
			}
		}
	}
	return c.table, errors.Join(c.addBaselines(), ctx.Err())
}

// eligible refuses a named method that cannot be scored. Of the others, it keeps
// those that can be, and by the plan's protocol if it names one.
func (c *comparison) eligible(contestants []contestant) (kept []contestant, _ error) {
	hasTrees := !slices.ContainsFunc(c.train, func(sentence corpus.Sentence) bool { return sentence.Tree == nil })
	for _, contestant := range contestants {
		method := contestant.method
		protocols, named := c.protocolsFor(method), len(c.Methods) > 0
		switch untaught := method.Kind == espalier.Supervised && !hasTrees; {
		case named && untaught:
			return nil, fmt.Errorf("the method %s learns from trees, and the text to learn from has none", method.Name)
		case named && protocols == nil:
			return nil, fmt.Errorf("the method %s gives nothing that can be scored on these sentences under the protocol %s", method.Name, c.protocol)
		case named || !untaught && protocols != nil && (c.Protocol == "" || slices.Contains(protocols, c.Protocol)):
			kept = append(kept, contestant)
		}
	}
	if kept == nil {
		return nil, fmt.Errorf("no method can be scored on these sentences under the protocol %s", c.protocol)
	}
	return kept, nil
}

// protocolsFor lists the ways in which a method's models can be scored here.
func (c *comparison) protocolsFor(method espalier.Method) (protocols []eval.Protocol) {
	parses, supervised := method.Has(espalier.Parsing), method.Kind == espalier.Supervised
	for protocol, applies := range map[eval.Protocol]bool{
		c.table.Brackets: parses && !method.Has(espalier.Tagging) && c.trees != nil,
		eval.Evalb:       parses && supervised && c.protocol == eval.Evalb,
		eval.Attachment:  c.hasHeads && (method.Has(espalier.Attaching) || parses && supervised && c.rules != nil),
		eval.Classes:     c.hasTags() && (method.Has(espalier.Tagging) || parses && c.protocol == eval.Classes),
		Generator:        method.Has(espalier.Scoring) && method.Has(espalier.Generating) && (c.protocol == Generator || c.Teacher != nil),
	} {
		if applies {
			protocols = append(protocols, protocol)
		}
	}
	slices.Sort(protocols)
	return protocols
}

func (c *comparison) rowOf(ctx context.Context, contestant contestant, place string) Row {
	row := Row{Name: contestant.method.Name, Role: Learner, Options: contestant.varied}
	if contestant.method.Kind == espalier.Supervised {
		row.Role = Ceiling
	}
	for _, seed := range c.Seeds {
		if ctx.Err() != nil {
			break
		}
		c.run.Note("%s (%s), seed %d", row.Title(), place, seed)
		contestant.options.Seed = seed
		t := trial{comparison: c, contestant: contestant, protocols: c.protocolsFor(contestant.method), scores: map[Measure]eval.Percent{}}
		if err := t.perform(ctx); ctx.Err() != nil {
			break
		} else if err != nil {
			c.note("%s failed: %v", row.Title(), err)
			return Row{Name: row.Name, Role: row.Role, Options: row.Options, Error: err.Error()}
		}
		for measure, value := range t.scores {
			row.add(measure, value)
		}
		for _, note := range t.notes {
			c.note("%s: %s", row.Title(), note)
		}
		row.Runs++
		row.LearnSeconds += (t.learning.Seconds() - row.LearnSeconds) / float64(row.Runs)
		row.TestSeconds += (t.testing.Seconds() - row.TestSeconds) / float64(row.Runs)
	}
	return row
}

func (c *comparison) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.table.Notes, note) {
		c.table.Notes = append(c.table.Notes, note)
	}
}

// addBaselines takes them from scoring the gold sentences against themselves.
func (c *comparison) addBaselines() error {
	add := func(name string, role Role, protocol eval.Protocol, values ...eval.Percent) {
		row := Row{Name: name, Role: role}
		for i, measure := range measuresOf(protocol) {
			row.add(measure, values[i])
		}
		c.table.Rows = append(c.table.Rows, row)
	}
	if protocol := c.table.Brackets; slices.Contains(c.table.Measures, F1) {
		report, err := eval.Spans(c.trees, c.trees, eval.Options{Protocol: protocol})
		if err != nil {
			return err
		}
		add("binary upper bound", Ceiling, protocol, report.UpperBound.Headline(protocol))
		add("left-branching", Baseline, protocol, report.Left.Headline(protocol))
		add("right-branching", Baseline, protocol, report.Right.Headline(protocol))
	}
	if slices.Contains(c.table.Measures, Directed) {
		report, err := eval.Attachments(c.gold, c.gold, eval.Options{})
		if err != nil {
			return err
		}
		add("next word as head", Baseline, eval.Attachment, report.NextWord.Directed, report.NextWord.Undirected)
		add("previous word as head", Baseline, eval.Attachment, report.PreviousWord.Directed, report.PreviousWord.Undirected)
		add("random heads", Baseline, eval.Attachment, report.Random.Directed, report.Random.Undirected)
	}
	if slices.Contains(c.table.Measures, ManyToOne) {
		report, err := eval.WordClasses(c.gold, c.gold, eval.Options{})
		if err != nil {
			return err
		}
		add("one class", Baseline, eval.Classes, report.OneClass.ManyToOne, report.OneClass.VMeasure)
		add("a class for each word", Baseline, eval.Classes, report.EachWord.ManyToOne, report.EachWord.VMeasure)
	}
	return nil
}
