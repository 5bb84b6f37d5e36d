package espalier

import "github.com/espalier-nlp/espalier/learn/frames"

// The options of frames.
const (
	HeadRules    Option = "heads"
	FrameCounts  Option = "counts"
	Punctuation  Option = "punctuation"
	FunctionTags Option = "function-tags"
)

var framesMethods = []Method{
	{
		Name:         "frames",
		Kind:         Supervised,
		Summary:      "the dependents that each word takes, smoothed by learned edits",
		Citation:     `Eisner 2002, "Transformational Priors Over Grammars"`,
		Capabilities: []Capability{Describing},
		Options:      []Option{HeadRules, FrameCounts, Punctuation, FunctionTags, KeepCase},
		trainAsGiven: trainFrames,
		load:         frames.Load,
	},
}

var framesSettings = []Setting{
	fileSetting(HeadRules, func(o *Options) bool { return o.HeadRules != "" }),
	fileSetting(FrameCounts, func(o *Options) bool { return o.FrameCounts != nil }),
	switchSetting(Punctuation, func(o *Options) *bool { return &o.Punctuation }, "count punctuation marks as dependents"),
	switchSetting(FunctionTags, func(o *Options) *bool { return &o.FunctionTags }, "keep function tags (PP-LOC) and subtypes of relations (nsubj:pass)"),
}
