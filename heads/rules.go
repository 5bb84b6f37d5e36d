// Package heads finds the head word of each phrase, and so turns phrase trees
// into dependencies. It also turns dependencies into phrases.
package heads

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/espalier-nlp/espalier/corpus"
)

// Rules choose the head child of a phrase. They are safe for concurrent use.
type Rules struct {
	name, text   string
	parents      []parent // in the order of the text
	exact        map[string][]search
	conjunctions patterns
	base         *Rules // for labels that these rules leave out; or nil
}

// parent is the searches for the labels that match a pattern with a star.
type parent struct {
	pattern  string
	searches []search
}

// search is one line of rules: the labels to look for, best first.
type search struct {
	fromRight bool
	wanted    []patterns
}

// patterns are alternatives. A final * in one stands for any ending.
type patterns []string

func (p patterns) match(label string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		prefix, starred := strings.CutSuffix(pattern, "*")
		return label == pattern || starred && strings.HasPrefix(label, prefix)
	})
}

var (
	//go:embed collins.rules
	collinsText string
	//go:embed content.rules
	contentText string

	collinsOnce, contentOnce sync.Once
	collins, content         *Rules
)

// Collins returns the rules of Collins (1999, "Head-Driven Statistical Models
// for Natural Language Parsing") for Penn Treebank labels.
func Collins() *Rules {
	collinsOnce.Do(func() { collins = mustRead(collinsText, "collins") })
	return collins
}

// Content returns rules for Penn Treebank labels under which the main verb, not
// its auxiliary, heads a clause.
func Content() *Rules {
	contentOnce.Do(func() { content = mustRead(contentText, "content") })
	return content
}

func mustRead(text, name string) *Rules {
	rules, err := Read(strings.NewReader(text), name)
	if err != nil {
		panic(err)
	}
	return rules
}

func builtIn(name string) *Rules {
	switch name {
	case "collins":
		return Collins()
	case "content":
		return Content()
	}
	return nil
}

// Open returns the built-in rules "collins" or "content", or else reads the
// file of that name. Errors are of type *corpus.Error.
func Open(name string) (*Rules, error) {
	if rules := builtIn(name); rules != nil {
		return rules, nil
	}
	file, err := os.Open(name)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, &corpus.Error{File: name, Problem: pathError.Err.Error(), Cure: "head rules are collins, content or a file", Err: err}
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, name)
}

// Read reads rules, which messages call name. Each line is one of:
//
//	# a comment
//	VP|VPX left VB|VBD V* NP    look from the left for VB or VBD, then any V..., then NP
//	conjunctions CC             a head just after one of these yields to the conjunct before
//	extend collins              labels without a line here keep their built-in rules
//
// The lines for a label are tried in order. If none finds a child, the head is
// the first child that is not punctuation, in the direction of the last line.
// Errors are of type *corpus.Error.
func Read(input io.Reader, name string) (*Rules, error) {
	lines, err := corpus.ReadLines(input, name)
	if err != nil {
		return nil, err
	}
	rules := &Rules{name: name, text: strings.Join(lines, "\n") + "\n", exact: map[string][]search{}}
	for i, line := range lines {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0][0] == '#' {
			continue
		}
		if fault := rules.add(fields); fault != nil {
			fault.File, fault.Line = name, i+1
			return nil, fault
		}
	}
	if len(rules.exact)+len(rules.parents) == 0 && rules.base == nil {
		return nil, &corpus.Error{File: name, Problem: "there are no head rules here", Cure: exampleRule}
	}
	if rules.conjunctions == nil && rules.base != nil {
		rules.conjunctions = rules.base.conjunctions
	}
	return rules, nil
}

const exampleRule = `write a label, left or right, and the children to look for, as in "VP left VB VBD NP"`

func (r *Rules) add(fields []string) *corpus.Error {
	switch {
	case fields[0] == "conjunctions":
		r.conjunctions = append(patterns{}, strings.FieldsFunc(strings.Join(fields[1:], "|"), func(c rune) bool { return c == '|' })...)
		return nil
	case fields[0] == "extend":
		if r.base = builtIn(strings.Join(fields[1:], " ")); r.base == nil {
			return &corpus.Error{Problem: "only built-in rules can be extended", Cure: `write "extend collins" or "extend content"`}
		}
		return nil
	case len(fields) == 1:
		return &corpus.Error{Problem: fmt.Sprintf("the rule for %q has no direction", fields[0]), Cure: exampleRule}
	case fields[1] != "left" && fields[1] != "right":
		return &corpus.Error{Problem: fmt.Sprintf("%q is not a direction", fields[1]), Cure: exampleRule}
	}
	line := search{fromRight: fields[1] == "right"}
	for _, field := range fields[2:] {
		line.wanted = append(line.wanted, strings.Split(field, "|"))
	}
	labels := strings.Split(fields[0], "|")
	if slices.Contains(labels, "") || slices.ContainsFunc(line.wanted, func(p patterns) bool { return slices.Contains(p, "") }) {
		return &corpus.Error{Problem: "a | lacks a label on one side", Cure: `write alternatives without spaces, as in "NN|NNS"`}
	}
	for _, label := range labels {
		if !strings.HasSuffix(label, "*") {
			r.exact[label] = append(r.exact[label], line)
			continue
		}
		at := slices.IndexFunc(r.parents, func(p parent) bool { return p.pattern == label })
		if at < 0 {
			at, r.parents = len(r.parents), append(r.parents, parent{pattern: label})
		}
		r.parents[at].searches = append(r.parents[at].searches, line)
	}
	return nil
}

// Name is the name of the built-in rules, or of the file that r was read from.
func (r *Rules) Name() string { return r.name }

// String is the text of r, which Read takes.
func (r *Rules) String() string { return r.text }
