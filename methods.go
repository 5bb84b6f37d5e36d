package espalier

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/learn/baseline"
	"github.com/espalier-nlp/espalier/learn/neural"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Method is one way to learn.
type Method struct {
	Name         string
	Summary      string
	Citation     string // empty for a baseline
	Capabilities []Capability
	// Options names what the method takes besides the seed, the effort and
	// tags, which all do.
	Options []Option

	induce func(context.Context, *lexicon.Text, model.Options, model.Run) (model.Model, error)
	load   func(model.Archive) (model.Model, error)
}

// DefaultMethod is used when [Options] names none.
const DefaultMethod = "neural"

var methods = []Method{
	{
		Name:         "neural",
		Summary:      "an ensemble of neural PCFGs, steered by a span prior",
		Citation:     `Liu, Yang, Kim and Tu 2023, "Simple Hardware-Efficient PCFGs with Independent Left and Right Productions"`,
		Capabilities: []Capability{Parsing, Scoring, Generating, Describing},
		Options:      []Option{MaxLength, Members, Steps, Direction, KeepCase, PlainPunctuation, Brackets},
		induce:       neural.Induce,
		load:         neural.Load,
	},
	fixedMethod("left", "baseline: left-branching trees", baseline.Left{}),
	fixedMethod("right", "baseline: right-branching trees", baseline.Right{}),
	{
		Name:         "random",
		Summary:      "baseline: uniformly random binary trees",
		Capabilities: []Capability{Parsing},
		induce: func(_ context.Context, _ *lexicon.Text, options model.Options, _ model.Run) (model.Model, error) {
			return baseline.Random{Seed: options.Seed}, nil
		},
		load: baseline.LoadRandom,
	},
}

// fixedMethod is the row of a parser that is the same whatever the text.
func fixedMethod(name, summary string, parser model.Model) Method {
	return Method{
		Name:         name,
		Summary:      summary,
		Capabilities: []Capability{Parsing},
		induce: func(context.Context, *lexicon.Text, model.Options, model.Run) (model.Model, error) {
			return parser, nil
		},
		load: func(model.Archive) (model.Model, error) { return parser, nil },
	}
}

// Methods lists every method, the default first.
func Methods() []Method { return slices.Clone(methods) }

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

// Capability is something that a model may be able to do.
type Capability struct {
	Command string // what uses it
	Needs   string // what it takes
}

// The capabilities.
var (
	Parsing    = Capability{"parse", "a best tree"}
	Scoring    = Capability{"score", "a normalised sentence probability"}
	Generating = Capability{"generate", "a grammar to sample from"}
	Describing = Capability{"show", "a set of learned categories"}
)

// Capabilities lists every capability.
func Capabilities() []Capability { return []Capability{Parsing, Scoring, Generating, Describing} }

// Has reports whether the method's models have a capability.
func (m Method) Has(capability Capability) bool { return slices.Contains(m.Capabilities, capability) }

// CapabilityError says that a model was asked for more than its method gives.
type CapabilityError struct {
	Method     string
	Capability Capability
}

func (e *CapabilityError) Error() string {
	return fmt.Sprintf("%s needs %s, which the method %s lacks; methods that have it: %s",
		e.Capability.Command, e.Capability.Needs, e.Method,
		methodsThat(func(method Method) bool { return method.Has(e.Capability) }))
}
