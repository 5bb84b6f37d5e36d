package espalier

import (
	"fmt"

	"github.com/espalier-nlp/espalier/learn/dop"
	"github.com/espalier-nlp/espalier/learn/udop"
	"github.com/espalier-nlp/espalier/model"
)

// The options of the fragment grammars.
const (
	Estimator   Option = "estimator"
	MaxDepth    Option = "max-depth"
	MaxWords    Option = "max-words"
	MaxSites    Option = "max-sites"
	MinCount    Option = "min-count"
	MaxFrontier Option = "max-frontier"
	EveryTree   Option = "every-tree"
	Incremental Option = "incremental"
)

var dopMethods = []Method{
	{
		Name:         "double-dop",
		Kind:         Supervised,
		Summary:      "the largest fragments that pairs of trees share",
		Citation:     `Sangati and Zuidema 2011, "Accurate Parsing with Compact Tree-Substitution Grammars: Double-DOP"`,
		Capabilities: []Capability{Parsing, Ranking, Describing},
		Options:      []Option{Horizontal, Vertical, MaxLength, KeepCase, HeldOut},
		train:        dop.TrainDouble,
		load:         dop.Load,
	},
	{
		Name:         "dop",
		Kind:         Supervised,
		Summary:      "all the fragments of the treebank, under a choice of estimators",
		Citation:     `Bod 1992, and Goodman 2003, "Efficient Parsing of DOP with PCFG-Reductions"`,
		Capabilities: []Capability{Parsing, Ranking, Describing},
		Options:      []Option{Estimator, MaxDepth, MaxWords, MaxSites, MinCount, Iterations, Horizontal, Vertical, MaxLength, KeepCase, HeldOut},
		train:        dop.Train,
		load:         dop.Load,
	},
	{
		Name:         "udop",
		Kind:         Unsupervised,
		Summary:      "the fragments of all binary trees of each sentence",
		Citation:     `Bod 2006, "An All-Subtrees Approach to Unsupervised Parsing"`,
		Capabilities: []Capability{Parsing, Describing},
		Options:      []Option{MaxFrontier, EveryTree, MaxLength, KeepCase, PlainPunctuation},
		induce:       udop.Induce,
		load:         udop.Load,
	},
	{
		Name:         "dop-abl",
		Kind:         Unsupervised,
		Summary:      "a fragment grammar chooses among the hypotheses of abl",
		Citation:     `van Zaanen 2000, "ABL: Alignment-Based Learning"`,
		Capabilities: []Capability{Parsing, Describing},
		Options:      []Option{Alignment, Incremental, Iterations, MaxFrontier, MaxLength, KeepCase, PlainPunctuation},
		induce:       udop.InduceAligned,
		load:         udop.Load,
	},
}

var dopSettings = []Setting{
	nameSetting(Estimator, []model.Estimator{
		model.Bonnema, model.RelativeFrequency, model.EqualWeights, model.BodWeights, model.MaximumLikelihood, model.BackOff, model.DopStar,
	}, func(o *Options) *model.Estimator { return &o.Estimator }, "how to weigh fragments"),
	wholeSetting(MaxDepth, 1, noMost, func(o *Options) *int { return &o.MaxDepth },
		fmt.Sprintf("list the fragments up to this depth (default: keep all, or %d if they must be listed)", dop.DefaultDepth)),
	wholeSetting(MaxWords, 1, noMost, func(o *Options) *int { return &o.MaxWords }, "list the fragments with at most N words"),
	wholeSetting(MaxSites, 1, noMost, func(o *Options) *int { return &o.MaxSites }, "list the fragments with at most N substitution sites"),
	wholeSetting(MinCount, 1, noMost, func(o *Options) *int { return &o.MinCount }, "list the fragments that occur at least N times"),
	wholeSetting(MaxFrontier, 2, udop.MaxFrontier, func(o *Options) *int { return &o.MaxFrontier },
		fmt.Sprintf("the most words and substitution sites in a fragment (default %d)", udop.DefaultFrontier)),
	switchSetting(EveryTree, func(o *Options) *bool { return &o.EveryTree }, "count each tree once, where those of a sentence would share one count"),
	switchSetting(Incremental, func(o *Options) *bool { return &o.Incremental }, "learn sentence by sentence, from the earlier ones alone"),
}
