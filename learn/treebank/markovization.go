package treebank

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/espalier-nlp/espalier/model"
)

// The Markovisation, unless the options say.
const (
	DefaultHorizontal = 1
	DefaultVertical   = 2
)

// MaxContext is the most sisters or ancestors that a symbol can remember. Three
// already split a large treebank's counts too finely.
const MaxContext = 10

// Markovization says what symbols remember, after Klein and Manning 2003, "Accurate
// Unlexicalized Parsing". A label takes Vertical-1 ancestors. A long rule becomes
// a chain, whose links remember the parent and the last Horizontal children:
//
//	A -> B @A/B    @A/B -> C @A/C    @A/C -> D E
type Markovization struct{ Horizontal, Vertical int }

// NewMarkovization returns the one that options ask for.
func NewMarkovization(options model.Options) (m Markovization, err error) {
	m = Markovization{DefaultHorizontal, cmp.Or(options.Vertical, DefaultVertical)}
	if options.Horizontal != nil {
		m.Horizontal = *options.Horizontal
	}
	switch {
	case m.Horizontal < model.WholeRules || m.Horizontal > MaxContext:
		err = fmt.Errorf("horizontal Markovisation is 0 to %d, or whole rules, not %d", MaxContext, m.Horizontal)
	case m.Vertical < 1 || m.Vertical > MaxContext:
		err = fmt.Errorf("vertical Markovisation is 1 to %d, not %d", MaxContext, m.Vertical)
	}
	return m, err
}

// Context is labels, each after a NUL, since they may hold ^ and /.
type Context string

func contextOf(labels []string) Context {
	if len(labels) == 0 {
		return ""
	}
	return Context("\x00" + strings.Join(labels, "\x00"))
}

// Spell puts a separator before each label.
func (c Context) Spell(separator string) string {
	return strings.ReplaceAll(string(c), "\x00", separator)
}

// Descend returns what a phrase remembers of its ancestors, which come nearest first,
// and the ancestors of its children.
func (m Markovization) Descend(label string, ancestors []string) (Context, []string) {
	ancestors = ancestors[:min(len(ancestors), m.Vertical-1)]
	return contextOf(ancestors), append([]string{label}, ancestors...)
}

// Sisters is what a link remembers of the children before it.
func (m Markovization) Sisters(before []string) Context {
	if m.Horizontal != model.WholeRules {
		before = before[max(0, len(before)-m.Horizontal):]
	}
	return contextOf(before)
}
