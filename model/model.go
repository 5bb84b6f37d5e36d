// Package model says what a model can do and how learning is steered. Each
// capability is a small interface; a command asks for the one it needs.
//
// Every model is safe for concurrent use. Tokens are the user's own spelling,
// and a sentence has at least one.
package model

import (
	"math/rand/v2"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/tree"
)

// Model is what a learner returns: something that can be saved.
type Model interface {
	Store(into Archive) error
}

// Status says how a sentence fared.
type Status string

// The statuses of a record.
const (
	OK       Status = "ok"
	Rejected Status = "rejected" // the grammar does not derive the sentence
	Fallback Status = "fallback" // the result is not wholly the model's own
	TooLong  Status = "too_long" // the sentence is past the model's limit
)

// Parse is the analysis of one sentence.
type Parse struct {
	Status Status
	Reason string     // why the status is not OK
	Tree   *tree.Node // its words are the tokens given, in order; nil if Rejected

	// LogProb is the natural logarithm of the tree's own weight, if Weighted.
	LogProb  float64
	Weighted bool

	Dependencies *tree.Dependencies // from a model that finds heads
	Fragments    []string           // that built the tree, in brackets, from a fragment grammar
	Segments     []string           // the tokens joined into words, from a model that finds them
}

// TopLabel marks a root that is none of the model's categories: the one over a
// single word, or over the pieces of a very long sentence.
const TopLabel = "S"

// Parser finds the best tree of a sentence.
type Parser interface {
	Parse(tokens []string) Parse
}

// TagParser can keep to the tags that a sentence comes with.
type TagParser interface {
	// WithTags returns a parser for one sentence, which has these tags; "" leaves
	// a word's tag open. It is a Ranker if the model is.
	WithTags(tags []string) Parser
}

// Chooser has several ideas of what the best tree is.
type Chooser interface {
	// Objectives names them, the default first.
	Objectives() []string
	// Choosing returns the model that parses by one of them, with the same
	// capabilities.
	Choosing(objective string) Parser
}

// Bracketer knows how likely each span is to be a phrase.
type Bracketer interface {
	// Posteriors gives the probability that each span of tokens is a phrase.
	// The sentence has at most MaxTokens tokens. The result is nil if that is
	// still too long for this model.
	Posteriors(tokens []string) *span.Table
	// Decode makes a labelled tree from posteriors, its own or another model's.
	Decode(tokens []string, posteriors *span.Table) *tree.Node
}

// MaxTokens is the longest sentence that gets a full chart, whose time is
// cubic in the length. Longer ones are parsed in pieces, and are not scored.
const MaxTokens = 300

// Score is the probability of one sentence.
type Score struct {
	Status  Status
	Reason  string  // why the status is not OK
	LogProb float64 // natural logarithm; -Inf unless the status is OK
}

// Scorer gives sentences probabilities that sum to at most one.
type Scorer interface {
	Score(tokens []string) Score
}

// Generator samples sentences.
type Generator interface {
	// Generate samples one tree. It gives up and returns nil once the tree
	// is sure to have more than maxTokens words.
	Generate(random *rand.Rand, maxTokens int) *tree.Node
}

// Vocabulary tells the words that a model has met from those it has not.
type Vocabulary interface {
	Knows(token string) bool
}
