package model

import (
	"time"

	"github.com/espalier-nlp/espalier/grammar"
)

// Effort trades time for accuracy.
type Effort string

// The efforts, from fastest to most accurate.
const (
	Quick  Effort = "quick"
	Normal Effort = "normal"
	Best   Effort = "best"
)

// Direction is the side on which a language tends to put the head of a phrase.
type Direction string

// The directions. Auto decides from the text.
const (
	Auto      Direction = "auto"
	HeadFirst Direction = "head-first"
	HeadLast  Direction = "head-last"
)

// Options are the settings that decide what is learned: the same options and
// text give the same model. Zero values ask for the defaults.
type Options struct {
	Effort    Effort    `json:"effort,omitzero"`
	Seed      uint64    `json:"seed"`
	MaxLength int       `json:"max_length,omitzero"` // the longest sentence to learn from, in tokens
	Members   int       `json:"members,omitzero"`    // grammars in the ensemble, in place of Effort's
	Steps     int       `json:"steps,omitzero"`      // updates of each, in place of Effort's
	Direction Direction `json:"direction,omitzero"`
	Classes   int       `json:"classes,omitzero"` // word classes to induce

	KeepCase         bool `json:"keep_case,omitzero"`         // "The" and "the" are two words
	PlainPunctuation bool `json:"plain_punctuation,omitzero"` // marks are words like any other

	// For inside-outside.
	Grammar      *grammar.Grammar `json:"-"`                     // the start; nil for random ones
	Restarts     int              `json:"restarts,omitzero"`     // random starts, of which the likeliest is kept
	Iterations   int              `json:"iterations,omitzero"`   // the most passes from one start
	Nonterminals int              `json:"nonterminals,omitzero"` // phrase categories of a random start
	Preterminals int              `json:"preterminals,omitzero"` // word classes of a random start

	// For ngram.
	Order int `json:"order,omitzero"` // words in an n-gram

	// For pcfg. Horizontal is a pointer because zero is one of its values.
	Horizontal *int `json:"horizontal,omitzero"` // sisters that a long rule remembers; WholeRules for all
	Vertical   int  `json:"vertical,omitzero"`   // 1 for plain labels, 2 to add the parent's, and so on

	DependencyOptions
	AdiosOptions
	AlignmentOptions
	DopOptions
	FramesOptions
}

// WholeRules is the Horizontal that keeps every rule as the treebank has it.
const WholeRules = -1

// Run is how learning is carried out. Nothing in it changes the final result.
type Run struct {
	Threads int // 0 for all cores

	// Progress, if set, is called often, from one goroutine at a time.
	Progress func(Progress)

	// Checkpoint, if set, receives a usable model and the state to resume
	// from: at each CheckpointEvery, and when the context is cancelled.
	Checkpoint      func(sofar Model, state Archive) error
	CheckpointEvery time.Duration // 0 for DefaultCheckpointEvery

	// Resume is the state from a checkpoint of the same text and options.
	Resume *Archive

	// Shard is the part of the work to do, for methods that can merge parts.
	Shard Shard
}

// DefaultCheckpointEvery bounds the work that a crash can lose.
const DefaultCheckpointEvery = 30 * time.Second

// Progress is news from a long call: a Note for the user, a Pass of the
// likelihood trace, or else how far a stage has come.
type Progress struct {
	Note string
	Pass *Pass

	Stage       string
	Done, Total int
	Left        time.Duration // 0 while unknown
}

// Pass is one line of a likelihood trace.
type Pass struct {
	Start         int     `json:"start"`     // which random start, from 1
	Iteration     int     `json:"iteration"` // updates made so far, from 0
	LogLikelihood float64 `json:"loglik"`    // of the Sentences, as a natural logarithm
	Sentences     int     `json:"sentences"` // those that the grammar derives
	Tokens        int     `json:"tokens"`    // in those sentences
}

// Report passes news on, if anyone listens.
func (r Run) Report(p Progress) {
	if r.Progress != nil {
		r.Progress(p)
	}
}
