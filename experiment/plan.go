// Package experiment learns models by several methods, seeds and options, and
// scores them side by side. It also judges a model as a generator.
package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/heads"
)

// MaxRuns bounds the rows of a comparison times its seeds.
const MaxRuns = 10_000

// Plan says what to compare, and how.
type Plan struct {
	// Methods are names from the method table. With none, every method that
	// learns and can be scored on the data is compared.
	Methods []string
	// Options go to every method, so they hold only what all take: the effort,
	// Tags and Characters.
	Options espalier.Options
	// Vary gives each method a row for each combination of the values of the
	// options that it takes.
	Vary  []Variation
	Seeds []uint64 // nil for seed 0 alone

	// Protocol puts its measures first, and says how brackets are counted. ""
	// follows the gold sentences.
	Protocol eval.Protocol
	// MaxLength is the longest sentence to score, punctuation aside; 0 for any.
	MaxLength int
	// RemovePunctuation hides punctuation from the methods. It is never scored.
	RemovePunctuation bool
	// Heads turn phrases into dependencies. Nil is Collins's, if they fit.
	Heads *heads.Rules

	Teacher *espalier.Model // as in a Judge
	Samples int
}

// Variation is the values to try for an option, spelt as on the command line.
type Variation struct {
	Option espalier.Option
	Values []string
}

// Methods lists all that can be compared.
func Methods() []espalier.Method {
	return slices.Concat(espalier.Methods(espalier.Unsupervised), espalier.Methods(espalier.Supervised))
}

// contestant is a method with its options, which gets one row.
type contestant struct {
	method  espalier.Method
	options espalier.Options
	varied  []Choice
}

// Check refuses an unknown method, and an option or a value that none takes.
func (p Plan) Check() error {
	_, err := p.contestants()
	return err
}

func (p Plan) contestants() (all []contestant, _ error) {
	methods, err := p.methods()
	if err != nil {
		return nil, err
	}
	for _, method := range methods {
		p.Options.Method = method.Name
		all = append(all, contestant{method: method, options: p.Options})
	}
	for i, variation := range p.Vary {
		if variation.Option == "seed" {
			return nil, errors.New("seeds are varied by --seeds")
		} else if slices.ContainsFunc(p.Vary[:i], func(earlier Variation) bool { return earlier.Option == variation.Option }) {
			return nil, fmt.Errorf("%s is varied twice; list its values together", variation.Option)
		}
		if all, err = variation.multiply(all); err != nil {
			return nil, err
		}
		if len(all) > MaxRuns {
			break
		}
	}
	if len(all)*max(len(p.Seeds), 1) > MaxRuns {
		return nil, fmt.Errorf("the methods, values and seeds make over %d runs; give fewer", MaxRuns)
	}
	return all, nil
}

func (p Plan) methods() (chosen []espalier.Method, _ error) {
	known := Methods()
	if len(p.Methods) == 0 {
		// Those that cite nothing are baselines, and the table has its own.
		return slices.DeleteFunc(known, func(method espalier.Method) bool { return method.Citation == "" }), nil
	}
	var names []string
	for _, method := range known {
		names = append(names, method.Name)
	}
	for i, name := range p.Methods {
		index := slices.Index(names, name)
		if index < 0 {
			return nil, fmt.Errorf("there is no method %q; the methods are %s", name, strings.Join(names, ", "))
		}
		if slices.Index(p.Methods, name) == i {
			chosen = append(chosen, known[index])
		}
	}
	return chosen, nil
}

func (v Variation) multiply(contestants []contestant) (product []contestant, _ error) {
	for _, value := range v.Values {
		if err := new(espalier.Options).Set(v.Option, value); err != nil {
			return nil, fmt.Errorf("%s=%s: %w", v.Option, value, err)
		}
	}
	// An option that no row of the table lists is one that all methods take.
	universal := !slices.ContainsFunc(Methods(), func(method espalier.Method) bool { return method.Takes(v.Option) })
	refusal := fmt.Errorf("none of the methods takes the option %s", v.Option)
	for _, c := range contestants {
		if !universal && !c.method.Takes(v.Option) {
			product = append(product, c)
			continue
		}
		refusal = nil
		for _, value := range v.Values {
			variant := contestant{c.method, c.options, append(slices.Clip(c.varied), Choice{v.Option, value})}
			refusal = cmp.Or(refusal, variant.options.Set(v.Option, value))
			product = append(product, variant)
		}
	}
	return product, refusal
}
