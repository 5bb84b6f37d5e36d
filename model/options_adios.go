package model

// AdiosOptions are for adios.
type AdiosOptions struct {
	Mode         Mode    `json:"mode,omitzero"`
	Window       int     `json:"window,omitzero"`       // L: units in the window that finds a class
	Drop         float64 `json:"drop,omitzero"`         // η: a pattern ends where the odds of going on fall by this factor
	Significance float64 `json:"significance,omitzero"` // α: the most that such a fall may owe to chance
	Overlap      float64 `json:"overlap,omitzero"`      // ω: the share of a known class that a slot must show, to reuse it
	Published    bool    `json:"published,omitzero"`    // leave out all that espalier adds to the method
}

// Mode is what adios does with a pattern that it has found.
type Mode string

// The modes. AutoMode is FindWords for a text of characters, and else ContextFree.
const (
	AutoMode         Mode = "auto"
	ContextFree      Mode = "context-free"      // every match becomes the pattern
	ContextSensitive Mode = "context-sensitive" // only matches that are significant where they stand
	FindWords        Mode = "words"             // patterns without classes are the words of unspaced text
)
