package espalier

import "github.com/espalier-nlp/espalier/learn/latent"

var latentMethods = []Method{
	{
		Name:         "latent",
		Kind:         Supervised,
		Summary:      "a product of grammars with hidden substates, guided by a small network",
		Citation:     `Petrov 2010, "Products of Random Latent Variable Grammars"`,
		Capabilities: []Capability{Parsing, Ranking, Describing},
		Options:      []Option{Members, MaxLength, HeldOut},
		train:        latent.Train,
		load:         latent.Load,
	},
}
