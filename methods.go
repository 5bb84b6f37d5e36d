package espalier

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/learn/baseline"
	"github.com/espalier-nlp/espalier/learn/insideout"
	"github.com/espalier-nlp/espalier/learn/neural"
	"github.com/espalier-nlp/espalier/learn/ngram"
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

	induce func(context.Context, *lexicon.Text, model.Options, model.Run) (model.Model, error)
	train  func(context.Context, treebank.Treebank, model.Options, model.Run) (model.Model, error)
	load   func(model.Archive) (model.Model, error)
	// trainAsGiven stands in for train where normalised trees are not enough.
	trainAsGiven func(context.Context, Method, Sentences, Options, model.Run) (Manifest, model.Model, error)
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

var withRules = []Capability{Parsing, Ranking, Counting, Scoring, Generating, Listing, Describing, Exporting}

var writtenGrammar = Method{
	Name:         "grammar",
	Kind:         Written,
	Summary:      "a context-free grammar, as written",
	Capabilities: withRules,
	load:         sparse.Load,
}

// methods is the method table. The first of each kind is its default.
var methods = slices.Concat(
	grammarMethods, dependencyMethods, classesMethods, adiosMethods, alignmentMethods,
	latentMethods, treebankMethods, dopMethods, framesMethods,
	baselineMethods, []Method{writtenGrammar},
)

var grammarMethods = []Method{
	{
		Name:         "neural",
		Kind:         Unsupervised,
		Summary:      "an ensemble of neural PCFGs, steered by a span prior",
		Citation:     `Liu, Yang, Kim and Tu 2023, "Simple Hardware-Efficient PCFGs with Independent Left and Right Productions"`,
		Capabilities: []Capability{Parsing, Scoring, Generating, Describing, Exporting},
		Options:      []Option{MaxLength, Members, Steps, Direction, KeepCase, PlainPunctuation, Brackets},
		induce:       neural.Induce,
		load:         neural.Load,
		merge:        neural.Merge,
	},
	{
		Name:         "inside-outside",
		Kind:         Unsupervised,
		Summary:      "EM on a PCFG, from your grammar or from random starts",
		Citation:     "Lari and Young 1990, and for brackets Pereira and Schabes 1992",
		Capabilities: withRules,
		Options:      []Option{StartGrammar, Restarts, Iterations, Nonterminals, Preterminals, MaxLength, KeepCase, Brackets},
		induce:       insideout.Induce,
		load:         insideout.Load,
		merge:        insideout.Merge,
	},
	{
		Name:         "ngram",
		Kind:         Unsupervised,
		Summary:      "a Kneser-Ney n-gram model, to mix with a grammar",
		Citation:     `Chen and Goodman 1998, "An Empirical Study of Smoothing Techniques for Language Modeling"`,
		Capabilities: []Capability{Scoring, Generating, Describing},
		Options:      []Option{Order, MaxLength, KeepCase},
		induce:       ngram.Induce,
		load:         ngram.Load,
	},
}

var treebankMethods = []Method{
	{
		Name:         "pcfg",
		Kind:         Supervised,
		Summary:      "the treebank's own grammar, Markovised",
		Citation:     `Klein and Manning 2003, "Accurate Unlexicalized Parsing"`,
		Capabilities: withRules,
		Options:      []Option{Horizontal, Vertical, MaxLength, KeepCase, HeldOut},
		train:        treebank.Train,
		load:         treebank.Load,
	},
}

var baselineMethods = []Method{
	fixedMethod("left", "baseline: left-branching trees", baseline.Left{}),
	fixedMethod("right", "baseline: right-branching trees", baseline.Right{}),
	{
		Name:         "random",
		Kind:         Unsupervised,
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
		Kind:         Unsupervised,
		Summary:      summary,
		Capabilities: []Capability{Parsing},
		induce: func(context.Context, *lexicon.Text, model.Options, model.Run) (model.Model, error) {
			return parser, nil
		},
		load: func(model.Archive) (model.Model, error) { return parser, nil },
	}
}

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

// Capability is something that a model may be able to do.
type Capability struct {
	Command string // what uses it
	Needs   string // what it takes
}

// The capabilities.
var (
	Parsing    = Capability{"parse", "a best tree"}
	Attaching  = Capability{"parse --to conllu", "a head for each word"}
	Tagging    = Capability{"parse --to tagged", "a class for each word in place of phrases"}
	Ranking    = Capability{"parse --nbest", "a ranked list of trees"}
	Counting   = Capability{"parse --count", "an exact chart (as does --chart)"}
	Scoring    = Capability{"score", "a normalised sentence probability"}
	Generating = Capability{"generate", "a grammar to sample from"}
	Listing    = Capability{"generate --all", "a list of rules"}
	Describing = Capability{"show", "a set of learned categories"}
	Exporting  = Capability{"export", "a list of rules"}
)

// Capabilities lists every capability.
func Capabilities() []Capability {
	return []Capability{Parsing, Attaching, Tagging, Ranking, Counting, Scoring, Generating, Listing, Describing, Exporting}
}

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
