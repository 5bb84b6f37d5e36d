package eval

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/tree"
)

// Parameters are the settings of a parameter file for EVALB, the scorer by
// Satoshi Sekine and Michael Collins.
type Parameters struct {
	Labelled     bool
	CutoffLength int // sentences up to this length get a summary of their own
	MaxErrors    int // see LabelOptions.SkipFailures

	DeleteLabels    []string // a word with such a tag goes, and so does a bracket with such a label
	DeleteForLength []string // tags of the words that add nothing to a sentence's length
	QuoteLabels     []string // tags that a quote or an apostrophe may be mistaken between

	EqualLabels, EqualWords [][2]string
}

// Collins returns the usual parameters for the Penn Treebank.
func Collins() *Parameters {
	p := defaultParameters()
	p.DeleteLabels = []string{"TOP", tree.TraceTag, ",", ":", "``", "''", "."}
	p.DeleteForLength = []string{tree.TraceTag}
	p.EqualLabels = [][2]string{{"ADVP", "PRT"}}
	return p
}

func defaultParameters() *Parameters {
	return &Parameters{Labelled: true, CutoffLength: 40, MaxErrors: 10}
}

// ReadParameters reads a parameter file, which messages call name. Its errors
// are of type *corpus.Error.
func ReadParameters(input io.Reader, name string) (*Parameters, error) {
	lines, err := corpus.ReadLines(input, name)
	if err != nil {
		return nil, err
	}
	p := defaultParameters()
	for i, line := range lines {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0][0] == '#' {
			continue
		}
		if problem, cure := p.set(fields[0], fields[1:]); problem != "" {
			return nil, &corpus.Error{File: name, Line: i + 1, Problem: problem, Cure: cure}
		}
	}
	return p, nil
}

func (p *Parameters) set(keyword string, values []string) (problem, cure string) {
	var debug, labelled int
	numbers := map[string]*int{"DEBUG": &debug, "LABELED": &labelled, "CUTOFF_LEN": &p.CutoffLength, "MAX_ERROR": &p.MaxErrors}
	lists := map[string]*[]string{"DELETE_LABEL": &p.DeleteLabels, "DELETE_LABEL_FOR_LENGTH": &p.DeleteForLength, "QUOTE_LABEL": &p.QuoteLabels}
	pairs := map[string]*[][2]string{"EQ_LABEL": &p.EqualLabels, "EQ_WORD": &p.EqualWords}
	switch {
	case numbers[keyword] != nil:
		number, err := strconv.Atoi(strings.Join(values, " "))
		if err != nil || number < 0 {
			return keyword + " takes one whole number, 0 or more", ""
		}
		if *numbers[keyword] = number; keyword == "LABELED" {
			p.Labelled = labelled != 0
		}
	case lists[keyword] != nil:
		if len(values) != 1 {
			return keyword + " takes one label", "give each a line of its own"
		}
		*lists[keyword] = append(*lists[keyword], values[0])
	case pairs[keyword] != nil:
		if len(values) != 2 {
			return keyword + " takes two names", "give each pair a line of its own"
		}
		*pairs[keyword] = append(*pairs[keyword], [2]string(values))
	default:
		return fmt.Sprintf("%.40q is not an EVALB parameter", keyword),
			"use LABELED, CUTOFF_LEN, MAX_ERROR, DELETE_LABEL, DELETE_LABEL_FOR_LENGTH, QUOTE_LABEL, EQ_LABEL, EQ_WORD or DEBUG"
	}
	return "", ""
}

func (p *Parameters) deletes(label string) bool { return slices.Contains(p.DeleteLabels, label) }

// equated is not transitive, as in EVALB.
func equated(pairs [][2]string, a, b string) bool {
	return a == b || slices.Contains(pairs, [2]string{a, b}) || slices.Contains(pairs, [2]string{b, a})
}

// rowOf names a label in the table by label, where equal labels share a row.
func (p *Parameters) rowOf(label string) string {
	for _, pair := range p.EqualLabels {
		if pair[1] == label {
			return pair[0]
		}
	}
	return label
}

// kept marks the words that their own tags leave in a tree.
func (p *Parameters) kept(root *tree.Node) (kept []bool) {
	for leaf := range root.Leaves() {
		kept = append(kept, !p.deletes(leaf.Label))
	}
	return kept
}

// length is a sentence's length, for the cut-off.
func (p *Parameters) length(root *tree.Node) (length int) {
	for leaf := range root.Leaves() {
		if !slices.Contains(p.DeleteForLength, leaf.Label) {
			length++
		}
	}
	return length
}

// restoreQuotes keeps each quote that one tree deletes and the other, at the
// same place, takes for a word such as a possessive.
func (p *Parameters) restoreQuotes(both *pair) {
	isQuote := func(leaf *tree.Node) bool {
		return (leaf.Word == "'" || leaf.Word == `"` || leaf.Word == "/") && slices.Contains(p.QuoteLabels, leaf.Label)
	}
	gold, predicted := slices.Collect(both.gold.Leaves()), slices.Collect(both.predicted.Leaves())
	for i, j := 0, 0; i < len(gold) && j < len(predicted); {
		goldKept, predictedKept := &both.goldKept[i], &both.predictedKept[j]
		if *goldKept != *predictedKept && isQuote(gold[i]) && isQuote(predicted[j]) {
			*goldKept, *predictedKept = true, true
		}
		if !*goldKept || *predictedKept {
			i++
		}
		if !*predictedKept || *goldKept {
			j++
		}
	}
}
