package espalier

import (
	"github.com/espalier-nlp/espalier/learn/ccm"
	"github.com/espalier-nlp/espalier/learn/dmv"
	"github.com/espalier-nlp/espalier/learn/paskin"
	"github.com/espalier-nlp/espalier/learn/yuret"
	"github.com/espalier-nlp/espalier/model"
)

// The options of dmv and ccm.
const (
	Variant Option = "variant"
	Leaves  Option = "leaves"
	Start   Option = "start"
)

const kleinAndManning = `Klein and Manning 2004, "Corpus-Based Induction of Syntactic Structure"`

var dependencyMethods = []Method{
	{
		Name:         "dmv",
		Kind:         Unsupervised,
		Summary:      "heads and dependents, by the dependency model with valence",
		Citation:     kleinAndManning,
		Capabilities: []Capability{Parsing, Attaching, Describing},
		Options:      []Option{Variant, Leaves, Classes, Iterations, Members, Direction, MaxLength, KeepCase, PlainPunctuation},
		induce:       dmv.Induce,
		load:         asLoader(dmv.Load),
	},
	{
		Name:         "ccm",
		Kind:         Unsupervised,
		Summary:      "phrases, by the tags in a span and around it",
		Citation:     `Klein and Manning 2002, "A Generative Constituent-Context Model for Improved Grammar Induction"`,
		Capabilities: []Capability{Parsing, Describing},
		Options:      []Option{Start, Classes, Iterations, MaxLength, KeepCase, PlainPunctuation},
		induce:       ccm.Induce,
		load:         asLoader(ccm.Load),
	},
	{
		Name:         "dmv-ccm",
		Kind:         Unsupervised,
		Summary:      "phrases and heads, by the product of dmv and ccm",
		Citation:     kleinAndManning,
		Capabilities: []Capability{Parsing, Attaching, Describing},
		Options:      []Option{Start, Classes, Iterations, MaxLength, KeepCase, PlainPunctuation},
		induce:       ccm.InduceProduct,
		load:         asLoader(ccm.Load),
	},
	{
		Name:         "class-dependency",
		Kind:         Unsupervised,
		Summary:      "dependencies between word classes, without valence",
		Citation:     `Carroll and Charniak 1992, "Two Experiments on Learning Probabilistic Dependency Grammars from Corpora"`,
		Capabilities: []Capability{Parsing, Attaching, Describing},
		Options:      []Option{Classes, Iterations, MaxLength, KeepCase, PlainPunctuation},
		induce:       dmv.InduceStopless,
		load:         asLoader(dmv.Load),
	},
	{
		Name:         "paskin",
		Kind:         Unsupervised,
		Summary:      "dependencies between words, as grammatical bigrams",
		Citation:     `Paskin 2001, "Grammatical Bigrams"`,
		Capabilities: []Capability{Parsing, Attaching},
		Options:      []Option{Iterations, MaxLength, KeepCase, PlainPunctuation},
		induce:       paskin.Induce,
		load:         asLoader(paskin.Load),
	},
	{
		Name:         "yuret",
		Kind:         Unsupervised,
		Summary:      "links between words that attract each other",
		Citation:     `Yuret 1998, "Discovery of Linguistic Relations Using Lexical Attraction"`,
		Capabilities: []Capability{Parsing, Attaching},
		Options:      []Option{MaxLength, KeepCase, PlainPunctuation},
		induce:       yuret.Induce,
		load:         asLoader(yuret.Load),
	},
}

var dependencySettings = []Setting{
	nameSetting(Variant, []model.Variant{model.Strongest, model.Published}, func(o *Options) *model.Variant { return &o.Variant },
		"the model with its improvements, or as in the paper"),
	{
		Option: Leaves, Value: List, Usage: "tags or words, with commas, that take no dependents, or " + model.NoLeaves + " (default: set by the text)",
		set:  func(o *Options, text string) error { o.Leaves = text; return nil },
		text: func(o *Options) string { return o.Leaves },
	},
	nameSetting(Start, []model.Start{model.SplitUniform, model.TreeUniform}, func(o *Options) *model.Start { return &o.Start },
		"whether all splits of a span, or all trees, are alike at first"),
}

func asLoader[M model.Model](load func(model.Archive) (M, error)) func(model.Archive) (model.Model, error) {
	return func(from model.Archive) (model.Model, error) { return load(from) }
}
