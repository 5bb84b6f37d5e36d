package espalier

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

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
