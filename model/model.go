// Package model says what a model can do and how learning is steered. Each
// capability is a small interface; a command asks for the one it needs.
//
// Every model is safe for concurrent use. Tokens are the user's own spelling,
// and a sentence has at least one.
package model

import (
	"math/rand/v2"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/grammar"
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
	// The sentence has at most MaxTokens tokens.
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

// Describer says what was learned, for a person to read.
type Describer interface {
	Describe() Description
}

// Description is a model in plain terms.
type Description struct {
	Facts      []Fact     `json:"facts"`
	Categories []Category `json:"categories"` // phrases, then word classes; commonest first

	Grammar *grammar.Report `json:"grammar,omitzero"` // the figures behind some of the facts
	Growth  []Growth        `json:"growth,omitempty"`

	Transformations []Transformation `json:"transformations,omitempty"` // of frames; most used first
	Fragments       []Fragment       `json:"fragments,omitempty"`       // commonest first
}

// Fragment is a piece of a tree, which a fragment grammar uses as a whole.
type Fragment struct {
	Tree   string  `json:"tree"`  // in brackets; an empty phrase is a substitution site
	Rules  int     `json:"rules"` // how many it is made of
	Count  float64 `json:"count"`
	Weight float64 `json:"weight"`
}

// Growth is what the first Trees of a treebank hold, and how much of other trees
// they miss.
type Growth struct {
	Trees  int `json:"trees"`
	Tokens int `json:"tokens"`

	Rules       Coverage `json:"rules"`      // of phrases, as the treebank has them
	Categories  Coverage `json:"categories"` // labels of phrases, and tags
	Words       Coverage `json:"words"`
	TaggedWords Coverage `json:"tagged_words"`

	// TreesMissed is the share of held-out trees that have a rule not yet seen.
	TreesMissed *float64 `json:"trees_missed"`
}

// Coverage is how far a treebank has come in meeting one kind of thing.
type Coverage struct {
	Types int `json:"types"`
	// Expected is Good and Turing's forecast of Missed: the share of
	// occurrences that are the only one of their type.
	Expected float64 `json:"expected"`
	// Missed is the share of occurrences in the held-out trees that are of a
	// type not yet seen, or nil if no trees are held out.
	Missed *float64 `json:"missed"`
}

// Fact is one line of a description.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Category is a label that a model puts on phrases or on words.
type Category struct {
	Label    string   `json:"label"`
	Phrasal  bool     `json:"phrasal"`
	Share    float64  `json:"share"`           // of all phrases, or of all words
	Examples []string `json:"examples"`        // typical phrases or words, from the text
	Rules    []Rule   `json:"rules,omitempty"` // likeliest first
}

// Rule is one way to expand a category.
type Rule struct {
	Children    []string `json:"children"`
	Probability float64  `json:"probability"`
}
