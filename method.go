package espalier

import (
	"context"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Method is one way to learn.
type Method struct {
	Name         string
	Kind         Kind
	Summary      string
	Citation     string // empty for a baseline
	Capabilities []Capability
	// Options names what the method takes besides the seed, the effort and
	// tags, which all do.
	Options []Option
	// Traced says that it reports a [model.Pass] for each pass of EM.
	Traced bool

	induce func(context.Context, *lexicon.Text, model.Options, model.Run) (model.Model, error)
	train  func(context.Context, treebank.Treebank, model.Options, model.Run) (model.Model, error)
	load   func(model.Archive) (model.Model, error)
	// trainAsGiven stands in for train where normalised trees are not enough.
	trainAsGiven func(context.Context, Method, Sentences, Options, model.Run) (*Model, error)
	// extend, if set, adds a text to a model that the method made.
	extend func(context.Context, model.Model, *lexicon.Text, model.Options, model.Run) (model.Model, error)
	// merge, if set, joins the shards of a run. It returns a state if there is more to do.
	merge func([]model.Model, model.Run) (model.Model, *model.Archive, error)
}

// Kind is where a method's models come from.
type Kind string

// The kinds, of which those that learn are named for their commands.
const (
	Unsupervised Kind = "induce"
	Supervised   Kind = "train"
	Written      Kind = "written" // by the user, as a grammar's text
)

// Methods lists the methods of one kind, the default first.
func Methods(kind Kind) []Method {
	return slices.DeleteFunc(slices.Clone(methods), func(method Method) bool { return method.Kind != kind })
}

func findMethod(name string) (Method, bool) {
	index := slices.IndexFunc(methods, func(method Method) bool { return method.Name == name })
	if index < 0 {
		return Method{}, false
	}
	return methods[index], true
}

// methodsThat lists, for a message, the methods that pass a test.
func methodsThat(pass func(Method) bool) string {
	var names []string
	for _, method := range methods {
		if pass(method) {
			names = append(names, method.Name)
		}
	}
	return strings.Join(names, ", ")
}

// Takes reports whether the method takes an option.
func (m Method) Takes(option Option) bool { return slices.Contains(m.Options, option) }
