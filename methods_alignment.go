package espalier

import (
	"github.com/espalier-nlp/espalier/learn/abl"
	"github.com/espalier-nlp/espalier/model"
)

// The options of abl and chunk-merge.
const (
	Alignment Option = "alignment"
	Selection Option = "selection"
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
}

var alignmentSettings = []Setting{
	nameSetting(Alignment, []model.Alignment{
		model.EditAlignment, model.BiasedAlignment, model.AllAlignments,
		model.SuffixAlignment, model.PrefixAlignment, model.BothAlignments, model.InfixAlignment,
	}, func(o *Options) *model.Alignment { return &o.Alignment }, "how to find parts that replace each other"),
	nameSetting(Selection, []model.Selection{model.LeafSelection, model.BranchSelection, model.FirstSelection},
		func(o *Options) *model.Selection { return &o.Selection }, "how to choose among parts that cross"),
}
