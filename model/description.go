package model

import "github.com/espalier-nlp/espalier/grammar"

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

// Transformation is an edit of frames that a model has learned to favour.
type Transformation struct {
	Left string `json:"left"`
	Edit string `json:"edit"` // such as "insert PP at the end"
	// Uses is how many of the training entries it is expected to have helped derive.
	Uses float64 `json:"uses"`
	// From and To are the frames between which it is used most.
	From string `json:"from"`
	To   string `json:"to"`
}
