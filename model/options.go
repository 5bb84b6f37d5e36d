package model

import "time"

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

	KeepCase         bool `json:"keep_case,omitzero"`         // "The" and "the" are two words
	PlainPunctuation bool `json:"plain_punctuation,omitzero"` // marks are words like any other
}

// Run is how learning is carried out. Nothing in it changes the result.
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
}

// DefaultCheckpointEvery bounds the work that a crash can lose.
const DefaultCheckpointEvery = 30 * time.Second

// Progress is news from a long call: a Note for the user, or else how far a
// stage has come.
type Progress struct {
	Note string

	Stage       string
	Done, Total int
	Left        time.Duration // 0 while unknown
}

// Report passes news on, if anyone listens.
func (r Run) Report(p Progress) {
	if r.Progress != nil {
		r.Progress(p)
	}
}
