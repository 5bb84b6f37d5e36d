package model

import (
	"cmp"
	"fmt"

	"github.com/espalier-nlp/espalier/grammar"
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
	Published        bool `json:"published,omitzero"`         // leave out all that espalier adds to the method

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

	// For dmv and ccm.
	// Leaves lists, with commas, the tags or words to which dmv gives no
	// dependents, or is NoLeaves.
	Leaves string `json:"leaves,omitzero"`
	Start  Start  `json:"start,omitzero"` // of ccm

	// For abl and chunk-merge.
	Alignment    Alignment `json:"alignment,omitzero"`
	Selection    Selection `json:"selection,omitzero"`
	FromClusters bool      `json:"from_clusters,omitzero"` // chunk-merge starts from the grammar of distributional

	AdiosOptions
	DopOptions
	FramesOptions
}

// Longest returns the most tokens in a sentence to learn from: MaxLength or, if that
// is unset, the method's usual number. It refuses more than the method can take.
func (o Options) Longest(usual, most int) (int, error) {
	if o.MaxLength < 0 || o.MaxLength > most {
		return 0, fmt.Errorf("the method learns from sentences of 1 to %d tokens, not %d; lower --max-length", most, o.MaxLength)
	}
	return cmp.Or(o.MaxLength, usual), nil
}

// AdiosOptions are for adios.
type AdiosOptions struct {
	Mode         Mode    `json:"mode,omitzero"`
	Window       int     `json:"window,omitzero"`       // L: units in the window that finds a class
	Drop         float64 `json:"drop,omitzero"`         // η: a pattern ends where the odds of going on fall by this factor
	Significance float64 `json:"significance,omitzero"` // α: the most that such a fall may owe to chance
	Overlap      float64 `json:"overlap,omitzero"`      // ω: the share of a known class that a slot must show, to reuse it
}

// DopOptions are for the fragment grammars.
type DopOptions struct {
	Estimator Estimator `json:"estimator,omitzero"`

	// Limits on the fragments of dop. Single rules are kept whatever these say.
	MaxDepth int `json:"max_depth,omitzero"`
	MaxWords int `json:"max_words,omitzero"`
	MaxSites int `json:"max_sites,omitzero"`
	MinCount int `json:"min_count,omitzero"`

	MaxFrontier int  `json:"max_frontier,omitzero"` // words and sites in a fragment of udop or dop-abl
	EveryTree   bool `json:"every_tree,omitzero"`   // udop counts each tree once, not each sentence
	Incremental bool `json:"incremental,omitzero"`  // dop-abl learns sentence by sentence
}

// FramesOptions are for frames.
type FramesOptions struct {
	HeadRules    string `json:"head_rules,omitzero"`    // their text; "" for the built-in rules "content"
	Punctuation  bool   `json:"punctuation,omitzero"`   // marks are dependents
	FunctionTags bool   `json:"function_tags,omitzero"` // labels keep them, and relations their subtypes

	// FrameCounts are learned from beside the sentences. It is a pointer so that
	// options can be compared.
	FrameCounts *[]FrameCount `json:"-"`
}

// FrameCount is how often a word heads a frame, such as "NP _ NP" with the left
// side "S". The count may be a fraction.
type FrameCount struct {
	Word, Left, Frame string
	Count             float64
}
