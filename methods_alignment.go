package espalier

import (
	"github.com/espalier-nlp/espalier/learn/abl"
	"github.com/espalier-nlp/espalier/learn/chunkmerge"
	"github.com/espalier-nlp/espalier/learn/distributional"
	"github.com/espalier-nlp/espalier/learn/emile"
	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/model"
)

// The options of abl and chunk-merge.
const (
	Alignment    Option = "alignment"
	Selection    Option = "selection"
	FromClusters Option = "from-clusters"
)

var alignmentMethods = []Method{
	{
		Name:         "abl",
		Kind:         Unsupervised,
		Summary:      "phrases from the parts in which aligned sentences differ",
		Citation:     `van Zaanen 2000, "ABL: Alignment-Based Learning"`,
		Capabilities: withRules,
		Options:      []Option{Alignment, Selection, MaxLength, KeepCase},
		induce:       abl.Induce,
		extend:       abl.Extend,
		load:         abl.Load,
	},
	{
		Name:         "emile",
		Kind:         Unsupervised,
		Summary:      "types from expressions that share whole-sentence contexts",
		Citation:     `Adriaans, Trautwein and Vervoort 2000, "Towards High Speed Grammar Induction on Large Text Corpora"`,
		Capabilities: withRules,
		Options:      []Option{MaxLength, KeepCase},
		induce:       emile.Induce,
		load:         readable.Load,
	},
	{
		Name:         "distributional",
		Kind:         Unsupervised,
		Summary:      "phrases from clusters of tag sequences with like neighbours",
		Citation:     `Clark 2001, "Unsupervised Induction of Stochastic Context-Free Grammars using Distributional Clustering"`,
		Capabilities: withRules,
		Options:      []Option{Classes, MaxLength, KeepCase},
		induce:       distributional.Induce,
		load:         readable.Load,
	},
	{
		Name:         "chunk-merge",
		Kind:         Unsupervised,
		Summary:      "the chunks and merges that shorten the description of the text",
		Citation:     `Stolcke and Omohundro 1994, "Inducing Probabilistic Grammars by Bayesian Model Merging"`,
		Capabilities: withRules,
		Options:      []Option{FromClusters, MaxLength, KeepCase},
		induce:       chunkmerge.Induce,
		load:         readable.Load,
	},
}

var alignmentSettings = []Setting{
	nameSetting(Alignment, []model.Alignment{
		model.EditAlignment, model.BiasedAlignment, model.AllAlignments,
		model.SuffixAlignment, model.PrefixAlignment, model.BothAlignments, model.InfixAlignment,
	}, func(o *Options) *model.Alignment { return &o.Alignment }, "how to find parts that replace each other"),
	nameSetting(Selection, []model.Selection{model.LeafSelection, model.BranchSelection, model.FirstSelection},
		func(o *Options) *model.Selection { return &o.Selection }, "how to choose among parts that cross"),
	switchSetting(FromClusters, func(o *Options) *bool { return &o.FromClusters }, "start from the grammar that the method distributional learns"),
}
