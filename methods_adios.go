package espalier

import (
	"fmt"

	"github.com/espalier-nlp/espalier/learn/adios"
	"github.com/espalier-nlp/espalier/model"
)

// The options of adios.
const (
	Mode         Option = "mode"
	Window       Option = "window"
	Drop         Option = "drop"
	Significance Option = "significance"
	Overlap      Option = "overlap"
	Published    Option = "published"
)

var adiosMethods = []Method{{
	Name:         "adios",
	Kind:         Unsupervised,
	Summary:      "significant patterns and their classes; with --from chars, words",
	Citation:     `Solan, Horn, Ruppin and Edelman 2005, "Unsupervised Learning of Natural Languages"`,
	Capabilities: withRules,
	Options:      []Option{Mode, Members, Window, Drop, Significance, Overlap, Published, MaxLength, KeepCase},
	induce:       adios.Induce,
	load:         adios.Load,
}}

var adiosSettings = []Setting{
	nameSetting(Mode, []model.Mode{model.AutoMode, model.ContextFree, model.ContextSensitive, model.FindWords},
		func(o *Options) *model.Mode { return &o.Mode }, "how patterns are used; auto is words for --from chars, and else context-free"),
	wholeSetting(Window, adios.MinWindow, adios.MaxWindow, func(o *Options) *int { return &o.Window },
		fmt.Sprintf("units in the window that finds a class (default %d)", adios.DefaultWindow)),
	realSetting(Drop, 1, func(o *Options) *float64 { return &o.Drop },
		fmt.Sprintf("a pattern ends where the probability of going on falls by this factor (default %v, and %v for words)", adios.DefaultDrop, adios.WordDrop)),
	realSetting(Significance, 1, func(o *Options) *float64 { return &o.Significance },
		fmt.Sprintf("the most that such a fall may owe to chance (default %v, and %v for words)", adios.DefaultSignificance, adios.WordSignificance)),
	realSetting(Overlap, 1, func(o *Options) *float64 { return &o.Overlap },
		fmt.Sprintf("the share of a known class that a slot must show, to reuse it (default %v)", adios.DefaultOverlap)),
	switchSetting(Published, func(o *Options) *bool { return &o.Published }, "the method as published: no guard on classes, no free classes, no loops, no weeding of words"),
}
