package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/eval"
)

// Measure is a column of a Table, named by its key in the JSON of eval.
type Measure string

// The measures. F1 is unlabelled, and follows the Table's Brackets.
const (
	F1         Measure = "f1"
	LabelledF1 Measure = "labelled_f1"
	Directed   Measure = "directed"
	Undirected Measure = "undirected"
	ManyToOne  Measure = "many_to_one"
	VMeasure   Measure = "v_measure"
	Recall     Measure = "recall"
	Precision  Measure = "precision"
)

var headings = map[Measure]string{F1: "F1", LabelledF1: "labelled F1", ManyToOne: "many-to-one", VMeasure: "V-measure"}

// measuresOf lists the measures that a protocol is about.
func measuresOf(protocol eval.Protocol) []Measure {
	switch protocol {
	case eval.Evalb:
		return []Measure{LabelledF1}
	case eval.Attachment:
		return []Measure{Directed, Undirected}
	case eval.Classes:
		return []Measure{ManyToOne, VMeasure}
	case Generator:
		return []Measure{Recall, Precision}
	}
	return []Measure{F1}
}

// Table is the result of a comparison.
type Table struct {
	Protocol  eval.Protocol `json:"protocol"`
	Brackets  eval.Protocol `json:"brackets"`  // how F1 is counted: sentence or klein
	Sentences int           `json:"sentences"` // gold sentences within the length limit
	Training  int           `json:"training_sentences"`
	Seeds     []uint64      `json:"seeds"`
	Measures  []Measure     `json:"measures"` // those that some row has, the protocol's first
	Rows      []Row         `json:"rows"`     // methods, then baselines
	Notes     []string      `json:"notes"`    // what a reader of the figures must know
}

// Role is why a row is in the table.
type Role string

// The roles. A Ceiling is a method that learns from gold trees, or the upper bound.
const (
	Learner  Role = "unsupervised"
	Ceiling  Role = "ceiling"
	Baseline Role = "baseline"
)

// Row is a method under one choice of options, over all seeds, or a baseline.
type Row struct {
	Name    string              `json:"name"`
	Role    Role                `json:"role"`
	Options []Choice            `json:"options,omitempty"`
	Scores  map[Measure]*Spread `json:"scores"`

	Runs int `json:"runs"` // seeds that were finished; 0 for a baseline
	// The mean times of one run: to learn, and then to parse, score and generate.
	LearnSeconds float64 `json:"learn_seconds"`
	TestSeconds  float64 `json:"test_seconds"`

	Error string `json:"error,omitempty"` // why the method failed; the row then has no scores
}

// Choice is the value of a varied option.
type Choice struct {
	Option espalier.Option `json:"option"`
	Value  string          `json:"value"`
}

// Spread is a measure over seeds.
type Spread struct {
	Mean      eval.Percent   `json:"mean"`
	Deviation eval.Percent   `json:"deviation"` // the sample's standard deviation
	Values    []eval.Percent `json:"values"`    // in the order of the seeds
}

func (r *Row) add(measure Measure, value eval.Percent) {
	if r.Scores == nil {
		r.Scores = map[Measure]*Spread{}
	}
	if r.Scores[measure] == nil {
		r.Scores[measure] = new(Spread)
	}
	spread := r.Scores[measure]
	spread.Values = append(spread.Values, value)
	spread.Mean, spread.Deviation = eval.Spread(spread.Values)
}

// Title is the row's name with its options.
func (r Row) Title() string {
	parts := []string{r.Name}
	for _, choice := range r.Options {
		parts = append(parts, string(choice.Option)+"="+choice.Value)
	}
	return strings.Join(parts, " ")
}

// Cells is the table as text, with a row of headings first. Every column but the
// first holds figures.
func (t Table) Cells() [][]string {
	heading := []string{"method"}
	for _, measure := range t.Measures {
		if name, renamed := headings[measure]; renamed {
			measure = Measure(name)
		}
		heading = append(heading, string(measure))
	}
	cells := [][]string{append(heading, "learn s", "test s")}
	for _, row := range t.Rows {
		line := slices.Repeat([]string{"-"}, len(cells[0]))
		switch line[0] = row.Title(); {
		case row.Error != "":
			line[0] += " (failed)"
		case row.Runs > 0 && row.Role == Ceiling:
			line[0] += " (supervised)"
		}
		for i, measure := range t.Measures {
			if spread := row.Scores[measure]; spread != nil {
				if line[i+1] = fmt.Sprintf("%.1f", spread.Mean); len(spread.Values) > 1 {
					line[i+1] += fmt.Sprintf(" ± %.1f", spread.Deviation)
				}
			}
		}
		if row.Runs > 0 {
			line[len(line)-2], line[len(line)-1] = fmt.Sprintf("%.1f", row.LearnSeconds), fmt.Sprintf("%.1f", row.TestSeconds)
		}
		cells = append(cells, line)
	}
	return cells
}
