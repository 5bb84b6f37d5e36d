package espalier

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/espalier-nlp/espalier/corpus"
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

// Run is how [Induce] is carried out. Nothing in it changes the result.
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
)

// Takes reports whether the method takes an option.
func (m Method) Takes(option Option) bool { return slices.Contains(m.Options, option) }

// Check refuses a method that is not of the given kind, and an option that the
// method does not take. The values of options are for the method to judge.
func (o Options) Check(kind Kind) error {
	_, err := o.method(kind)
	return err
}

func (o Options) method(kind Kind) (Method, error) {
	method, found := findMethod(cmp.Or(o.Method, Methods(kind)[0].Name))
	if !found || method.Kind != kind {
		return method, fmt.Errorf("%s has no method %q; the methods are %s", kind, o.Method, methodsThat(func(other Method) bool { return other.Kind == kind }))
	}
	for _, setting := range o.settings() {
		if !method.Takes(setting.option) {
			return method, fmt.Errorf("the method %s does not take --%s; methods that do: %s", method.Name, setting.option,
				methodsThat(func(other Method) bool { return other.Takes(setting.option) }))
		}
	}
	return method, nil
}

// AllSisters is how a flag spells [model.WholeRules].
const AllSisters = "all"

type setting struct {
	option Option
	value  any
}

// settings lists the options that are not at their defaults.
func (o Options) settings() []setting {
	var horizontal any = false
	if o.Horizontal != nil {
		horizontal = strings.Replace(strconv.Itoa(*o.Horizontal), strconv.Itoa(model.WholeRules), AllSisters, 1)
	}
	return slices.DeleteFunc([]setting{
		{MaxLength, o.MaxLength},
		{Members, o.Members},
		{Steps, o.Steps},
		{Direction, cmp.Or(o.Direction, model.Auto)},
		{KeepCase, o.KeepCase},
		{PlainPunctuation, o.PlainPunctuation},
		{Brackets, o.Brackets != nil},
		{StartGrammar, o.Grammar != nil},
		{Restarts, o.Restarts},
		{Iterations, o.Iterations},
		{Nonterminals, o.Nonterminals},
		{Preterminals, o.Preterminals},
		{Order, o.Order},
		{Horizontal, horizontal},
		{Vertical, o.Vertical},
		{HeldOut, o.HeldOut != nil},
	}, func(s setting) bool { return s.value == 0 || s.value == false || s.value == model.Auto })
}

// Flags returns the model's options as flags of the command that made it.
func (m *Model) Flags() string {
	made := m.manifest
	made.Options.Grammar = nil
	flags := []string{fmt.Sprintf("--method %s --effort %s --seed %d", made.Method, made.Options.Effort, made.Options.Seed)}
	for _, setting := range (Options{Options: made.Options}).settings() {
		flags = append(flags, "--"+string(setting.option))
		if setting.value != true {
			flags = append(flags, fmt.Sprint(setting.value))
		}
	}
	if made.Grammar != "" {
		flags = append(flags, "--grammar FILE")
	}
	if made.Tags {
		flags = append(flags, "--tags")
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
	if o.Characters {
		options.KeepCase, options.PlainPunctuation = method.Takes(KeepCase), method.Takes(PlainPunctuation)
	}
	return options
}
