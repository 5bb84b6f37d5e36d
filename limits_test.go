package espalier

import (
	"fmt"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/learn/classes"
	"github.com/espalier-nlp/espalier/learn/frames"
	"github.com/espalier-nlp/espalier/learn/ngram"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/learn/udop"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

func TestManualHoldsTheLimits(t *testing.T) {
	manual, err := os.ReadFile("docs/limits.md")
	check(t, err)
	for what, most := range map[string]int{
		"tokens in a chart": model.MaxTokens, "memory of a chart": sparse.MaxChartBytes >> 30, "trees of a sentence": MaxListedNodes,
		"generated tree": grammar.MaxSampleNodes, "sentence of prose": corpus.MaxProseTokens, "a line ": corpus.MaxLineBytes >> 20,
		"nesting": corpus.MaxDepth, "nodes in a tree": corpus.MaxTreeNodes, "a grammar table": corpus.MaxTextLines,
		"rules in a grammar": grammar.MaxRules, "dependents": frames.MaxDependents, "--threads": MaxThreads, "--shards": model.MaxShards,
		"--members": maxMembers, "--restarts": maxRestarts, "--classes": classes.MaxCount, "--order": ngram.MaxOrder,
		"--vertical": treebank.MaxContext, "--max-frontier": udop.MaxFrontier, "--top": frames.MaxPredictions,
	} {
		row := regexp.MustCompile(fmt.Sprintf(`%s[^|\n]*\|[^|\n]*\b%d\b`, what, most))
		if !row.MatchString(strings.ReplaceAll(string(manual), ",", "")) {
			t.Errorf("no row about %q says %d", what, most)
		}
	}
}

// repetitive has the same tree for ever.
type repetitive struct {
	model.Model
	parse model.Parse
}

func (r repetitive) Parse([]string) model.Parse { return r.parse }

func (r repetitive) Parses([]string) iter.Seq[model.Parse] {
	return func(yield func(model.Parse) bool) {
		for yield(r.parse) {
		}
	}
}

func TestTooManyTreesCostOnlyTheirSentence(t *testing.T) {
	const size = 1000
	wide := &tree.Node{Label: "S", Children: slices.Repeat([]*tree.Node{{Word: "a"}}, size-1)}
	m := &Model{method: writtenGrammar, learned: repetitive{parse: model.Parse{Status: model.OK, Tree: wide}}}
	parses, err := m.Parses(knownSentence, MaxListedNodes)
	check(t, err)
	if len(parses) != MaxListedNodes/size || parses[0].Status != model.TooLong || parses[0].Reason == "" {
		t.Errorf("got %d trees, and the status %q", len(parses), parses[0].Status)
	}
}
