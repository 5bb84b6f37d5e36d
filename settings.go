package espalier

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/espalier-nlp/espalier/learn/adios"
	"github.com/espalier-nlp/espalier/learn/classes"
	"github.com/espalier-nlp/espalier/learn/dop"
	"github.com/espalier-nlp/espalier/learn/insideout"
	"github.com/espalier-nlp/espalier/learn/ngram"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/learn/udop"
	"github.com/espalier-nlp/espalier/model"
)

// The options, named as on the command line.
const (
	MaxLength        Option = "max-length"
	Members          Option = "members"
	Steps            Option = "steps"
	Direction        Option = "direction"
	KeepCase         Option = "keep-case"
	PlainPunctuation Option = "plain-punctuation"
	Brackets         Option = "brackets"
	StartGrammar     Option = "grammar"
	Restarts         Option = "restarts"
	Iterations       Option = "iterations"
	Nonterminals     Option = "nonterminals"
	Preterminals     Option = "preterminals"
	Order            Option = "order"
	Horizontal       Option = "horizontal"
	Vertical         Option = "vertical"
	HeldOut          Option = "held-out"
	Classes          Option = "classes"
	Published        Option = "published"

	Leaves Option = "leaves"
	Start  Option = "start"

	Mode         Option = "mode"
	Window       Option = "window"
	Drop         Option = "drop"
	Significance Option = "significance"
	Overlap      Option = "overlap"

	Alignment    Option = "alignment"
	Selection    Option = "selection"
	FromClusters Option = "from-clusters"

	Estimator   Option = "estimator"
	MaxDepth    Option = "max-depth"
	MaxWords    Option = "max-words"
	MaxSites    Option = "max-sites"
	MinCount    Option = "min-count"
	MaxFrontier Option = "max-frontier"
	EveryTree   Option = "every-tree"
	Incremental Option = "incremental"

	HeadRules    Option = "heads"
	FrameCounts  Option = "counts"
	Punctuation  Option = "punctuation"
	FunctionTags Option = "function-tags"
)

// settings has a row for each option.
var settings = []Setting{
	wholeSetting(MaxLength, 1, noMost, func(o *Options) *int { return &o.MaxLength },
		"the longest sentence to learn from, in tokens (default: set by the method)"),
	wholeSetting(Members, 1, maxMembers, func(o *Options) *int { return &o.Members }, "models in the ensemble (default: set by --effort)"),
	wholeSetting(Steps, 1, noMost, func(o *Options) *int { return &o.Steps }, "updates of each grammar (default: set by --effort)"),
	nameSetting(Direction, []model.Direction{model.Auto, model.HeadFirst, model.HeadLast}, func(o *Options) *model.Direction { return &o.Direction },
		"where the language puts the head of a phrase"),
	switchSetting(KeepCase, func(o *Options) *bool { return &o.KeepCase }, `treat "The" and "the" as two words`),
	switchSetting(PlainPunctuation, func(o *Options) *bool { return &o.PlainPunctuation }, "treat punctuation marks as words like any other"),
	switchSetting(Published, func(o *Options) *bool { return &o.Published }, "the method as in its paper, without the improvements that its page lists"),
	fileSetting(Brackets, func(o *Options) bool { return o.Brackets != nil }),
	fileSetting(StartGrammar, func(o *Options) bool { return o.Grammar != nil }),
	wholeSetting(Restarts, 1, maxRestarts, func(o *Options) *int { return &o.Restarts },
		"random starts, of which the likeliest is kept (default: set by --effort)"),
	wholeSetting(Iterations, 1, noMost, func(o *Options) *int { return &o.Iterations }, "the most updates from one start (default: set by --effort)"),
	wholeSetting(Nonterminals, 1, noMost, func(o *Options) *int { return &o.Nonterminals },
		fmt.Sprintf("phrase categories of a random start (default %d)", insideout.DefaultNonterminals)),
	wholeSetting(Preterminals, 1, noMost, func(o *Options) *int { return &o.Preterminals },
		fmt.Sprintf("word classes of a random start (default %d)", insideout.DefaultPreterminals)),
	wholeSetting(Classes, 1, classes.MaxCount, func(o *Options) *int { return &o.Classes }, "word classes to induce (default: set by the method)"),
	wholeSetting(Order, 1, ngram.MaxOrder, func(o *Options) *int { return &o.Order }, fmt.Sprintf("words in an n-gram (default %d)", ngram.DefaultOrder)),
	{
		Option: Horizontal, Value: Whole, set: (*Options).setSisters, text: (*Options).sisters,
		Usage: fmt.Sprintf("sisters that a long rule remembers, or %s to keep rules whole (default %d)", AllSisters, treebank.DefaultHorizontal),
	},
	wholeSetting(Vertical, 1, treebank.MaxContext, func(o *Options) *int { return &o.Vertical },
		fmt.Sprintf("1 for plain labels, 2 to add the parent's, and so on (default %d)", treebank.DefaultVertical)),
	fileSetting(HeldOut, func(o *Options) bool { return o.HeldOut != nil }),

	{
		Option: Leaves, Value: List, Usage: "tags or words, with commas, that take no dependents, or " + model.NoLeaves + " (default: set by the text)",
		set:  func(o *Options, text string) error { o.Leaves = text; return nil },
		text: func(o *Options) string { return o.Leaves },
	},
	nameSetting(Start, []model.Start{model.SplitUniform, model.TreeUniform}, func(o *Options) *model.Start { return &o.Start },
		"whether all splits of a span, or all trees, are alike at first"),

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

	nameSetting(Alignment, []model.Alignment{
		model.EditAlignment, model.BiasedAlignment, model.AllAlignments,
		model.SuffixAlignment, model.PrefixAlignment, model.BothAlignments, model.InfixAlignment,
	}, func(o *Options) *model.Alignment { return &o.Alignment }, "how to find parts that replace each other"),
	nameSetting(Selection, []model.Selection{model.LeafSelection, model.BranchSelection, model.FirstSelection},
		func(o *Options) *model.Selection { return &o.Selection }, "how to choose among parts that cross"),
	switchSetting(FromClusters, func(o *Options) *bool { return &o.FromClusters }, "start from the grammar that the method distributional learns"),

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

	fileSetting(HeadRules, func(o *Options) bool { return o.HeadRules != "" }),
	fileSetting(FrameCounts, func(o *Options) bool { return o.FrameCounts != nil }),
	switchSetting(Punctuation, func(o *Options) *bool { return &o.Punctuation }, "count punctuation marks as dependents"),
	switchSetting(FunctionTags, func(o *Options) *bool { return &o.FunctionTags }, "keep function tags (PP-LOC) and subtypes of relations (nsubj:pass)"),
}

// universalSettings are taken by every method.
var universalSettings = []Setting{
	nameSetting("effort", []model.Effort{model.Normal, model.Quick, model.Best}, func(o *Options) *model.Effort { return &o.Effort }, ""),
	switchSetting("tags", func(o *Options) *bool { return &o.Tags }, ""),
	{Option: "seed", Value: Whole, set: func(o *Options, text string) error {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return errors.New("give a whole number, 0 or more")
		}
		o.Seed = seed
		return nil
	}},
}

// A run holds all of its members, or restarts, until its end.
const maxMembers, maxRestarts = 256, 1000

// AllSisters is how a flag spells [model.WholeRules].
const AllSisters = "all"

func (o *Options) setSisters(text string) error {
	number, err := ParseWhole(text, 0, treebank.MaxContext)
	if text == AllSisters {
		number = model.WholeRules
	} else if err != nil {
		return fmt.Errorf("give a number from 0 to %d, or %s", treebank.MaxContext, AllSisters)
	}
	o.Horizontal = &number
	return nil
}

func (o *Options) sisters() string {
	switch {
	case o.Horizontal == nil:
		return ""
	case *o.Horizontal == model.WholeRules:
		return AllSisters
	}
	return strconv.Itoa(*o.Horizontal)
}
