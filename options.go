package espalier

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/learn/insideout"
	"github.com/espalier-nlp/espalier/learn/ngram"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/model"
)

// Sentences is a stream of sentences that ends at its first error, such as
// [corpus.Reader.All] returns.
type Sentences = iter.Seq2[corpus.Sentence, error]

// Options decide what [Induce] or [Train] learns: the same options and text give the same
// model. The zero value asks for the defaults, with seed 0.
type Options struct {
	Method string // "" for the default of its Kind
	model.Options

	// Tags learns over the sentences' tags in place of their words.
	Tags bool
	// XPOS says that the sentences were read with [corpus.ReadOptions.XPOS]. The
	// model then has its input read alike.
	XPOS bool
	// Characters says that the sentences were read as [corpus.Chars]. The model
	// then has its input split alike, keeps case and treats marks as letters.
	Characters bool
	// Brackets are further sentences to learn from, whose trees hold phrases
	// that the user vouches for. No other tree is ever looked at.
	Brackets Sentences
	// HeldOut are trees that [Train] does not learn from. It reports how much of
	// them the others miss.
	HeldOut Sentences
}

// Run is how [Induce] is carried out. Nothing in it changes the final result.
type Run struct {
	Threads int // 0 for all cores

	// Progress, if set, is called often, from one goroutine at a time.
	Progress func(model.Progress)

	// Checkpoint, if set, receives the model so far: at each CheckpointEvery,
	// and when the context is cancelled. It can be used, saved and resumed.
	Checkpoint      func(sofar *Model) error
	CheckpointEvery time.Duration // 0 for model.DefaultCheckpointEvery

	// Resume is a checkpoint of the same text and options to go on from.
	Resume *Model

	// Shard, if set, asks for one part of the work. [Merge] joins the parts.
	Shard model.Shard
}

// Option is the name of a setting that only some methods take.
type Option string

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
)

// settings has a row for each option.
var settings = slices.Concat(sharedSettings,
	dependencySettings, adiosSettings, alignmentSettings, dopSettings, framesSettings)

var sharedSettings = []Setting{
	wholeSetting(MaxLength, 1, noMost, func(o *Options) *int { return &o.MaxLength },
		"the longest sentence to learn from, in tokens (default: set by the method)"),
	wholeSetting(Members, 1, maxMembers, func(o *Options) *int { return &o.Members }, "models in the ensemble (default: set by --effort)"),
	wholeSetting(Steps, 1, noMost, func(o *Options) *int { return &o.Steps }, "updates of each grammar (default: set by --effort)"),
	nameSetting(Direction, []model.Direction{model.Auto, model.HeadFirst, model.HeadLast}, func(o *Options) *model.Direction { return &o.Direction },
		"where the language puts the head of a phrase"),
	switchSetting(KeepCase, func(o *Options) *bool { return &o.KeepCase }, `treat "The" and "the" as two words`),
	switchSetting(PlainPunctuation, func(o *Options) *bool { return &o.PlainPunctuation }, "treat punctuation marks as words like any other"),
	fileSetting(Brackets, func(o *Options) bool { return o.Brackets != nil }),
	fileSetting(StartGrammar, func(o *Options) bool { return o.Grammar != nil }),
	wholeSetting(Restarts, 1, maxRestarts, func(o *Options) *int { return &o.Restarts },
		"random starts, of which the likeliest is kept (default: set by --effort)"),
	wholeSetting(Iterations, 1, noMost, func(o *Options) *int { return &o.Iterations }, "the most updates from one start (default: set by --effort)"),
	wholeSetting(Nonterminals, 1, noMost, func(o *Options) *int { return &o.Nonterminals },
		fmt.Sprintf("phrase categories of a random start (default %d)", insideout.DefaultNonterminals)),
	wholeSetting(Preterminals, 1, noMost, func(o *Options) *int { return &o.Preterminals },
		fmt.Sprintf("word classes of a random start (default %d)", insideout.DefaultPreterminals)),
	wholeSetting(Classes, 1, maxClasses, func(o *Options) *int { return &o.Classes }, "word classes to induce (default: set by the method)"),
	wholeSetting(Order, 1, ngram.MaxOrder, func(o *Options) *int { return &o.Order }, fmt.Sprintf("words in an n-gram (default %d)", ngram.DefaultOrder)),
	{
		Option: Horizontal, Value: Whole, set: (*Options).setSisters, text: (*Options).sisters,
		Usage: fmt.Sprintf("sisters that a long rule remembers, or %s to keep rules whole (default %d)", AllSisters, treebank.DefaultHorizontal),
	},
	wholeSetting(Vertical, 1, treebank.MaxContext, func(o *Options) *int { return &o.Vertical },
		fmt.Sprintf("1 for plain labels, 2 to add the parent's, and so on (default %d)", treebank.DefaultVertical)),
	fileSetting(HeldOut, func(o *Options) bool { return o.HeldOut != nil }),
}

// maxClasses is well above any tag set. Models keep tables over pairs of classes.
const maxClasses = 1000

// A run holds all of its members, or restarts, until its end.
const maxMembers, maxRestarts = 256, 1000

// Takes reports whether the method takes an option.
func (m Method) Takes(option Option) bool { return slices.Contains(m.Options, option) }

// Check refuses a method that is not of the given kind, an option that the
// method does not take, and a value that the option's flag would not.
func (o Options) Check(kind Kind) error {
	_, err := o.method(kind)
	return err
}

func (o Options) method(kind Kind) (Method, error) {
	method, found := findMethod(cmp.Or(o.Method, Methods(kind)[0].Name))
	if !found || method.Kind != kind {
		return method, fmt.Errorf("%s has no method %q; the methods are %s", kind, o.Method, methodsThat(func(other Method) bool { return other.Kind == kind }))
	}
	for _, setting := range settings {
		value := setting.text(&o)
		if value != "" && !method.Takes(setting.Option) {
			return method, fmt.Errorf("the method %s does not take --%s; methods that do: %s", method.Name, setting.Option,
				methodsThat(func(other Method) bool { return other.Takes(setting.Option) }))
		}
	}
	return method, o.checkValues()
}

// checkValues holds options that a program has set to the bounds of their flags.
func (o Options) checkValues() error {
	for _, setting := range slices.Concat(universalSettings, settings) {
		if setting.set == nil || setting.text == nil {
			continue
		}
		value := setting.text(&o)
		if !utf8.ValidString(value) {
			return fmt.Errorf("--%s is %q, which is not UTF-8", setting.Option, value)
		} else if value == "" {
			continue
		}
		if err := setting.set(new(Options), value); err != nil {
			return fmt.Errorf("--%s is %s; %w", setting.Option, value, err)
		}
	}
	return nil
}

// MaxThreads is more cores than one machine has. Each thread has its own charts.
const MaxThreads = 4096

func (r Run) check() error {
	switch {
	case r.Threads < 0 || r.Threads > MaxThreads:
		return fmt.Errorf("cannot use %d threads; give 1 to %d, or 0 for all cores", r.Threads, MaxThreads)
	case r.CheckpointEvery < 0:
		return fmt.Errorf("cannot take a checkpoint every %v", r.CheckpointEvery)
	}
	return nil
}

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

// Flags returns the model's options as flags of the command that made it.
func (m *Model) Flags() string {
	made := m.manifest
	made.Options.Grammar = nil
	flags := []string{fmt.Sprintf("--method %s --effort %s --seed %d", made.Method, made.Options.Effort, made.Options.Seed)}
	for _, setting := range settings {
		if value := setting.text(&Options{Options: made.Options}); value != "" {
			if flags = append(flags, "--"+string(setting.Option)); setting.Value != Switch {
				flags = append(flags, value)
			}
		}
	}
	if made.Grammar != "" {
		flags = append(flags, "--grammar FILE")
	}
	if made.Tags {
		flags = append(flags, "--tags")
	}
	if made.XPOS {
		flags = append(flags, "--xpos")
	}
	if made.Splitting.Characters {
		flags = append(flags, "--from", string(corpus.Chars))
	}
	return strings.Join(flags, " ")
}

// forLearner spells each choice in one way, so that equal choices give equal
// files.
func (o Options) forLearner(method Method) model.Options {
	options := o.Options
	options.Effort = cmp.Or(options.Effort, model.Normal)
	if options.Direction == model.Auto {
		options.Direction = ""
	}
	if o.Characters && method.Takes(Mode) && (options.Mode == "" || options.Mode == model.AutoMode) {
		options.Mode = model.FindWords
	}
	if o.Characters {
		options.KeepCase, options.PlainPunctuation = method.Takes(KeepCase), method.Takes(PlainPunctuation)
	}
	return options
}
