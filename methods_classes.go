package espalier

import (
	"context"

	"github.com/espalier-nlp/espalier/learn/classes"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

var classesMethods = []Method{
	{
		Name:         "classes",
		Kind:         Unsupervised,
		Summary:      "word classes from neighbours and spelling, to tag text with",
		Citation:     `Kneser and Ney 1993, and Clark 2003, "Combining Distributional and Morphological Information for Part of Speech Induction"`,
		Capabilities: []Capability{Parsing, Tagging, Describing},
		Options:      []Option{Classes, KeepCase},
		induce: func(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
			return classes.Induce(ctx, text, options.Classes, lexicon.Options{KeepCase: options.KeepCase}, run)
		},
		load: func(from model.Archive) (model.Model, error) { return classes.Load(from) },
	},
}
