package model

import (
	"iter"
	"math/big"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/tree"
)

// Grammarian is a model that is, or can be written as, a weighted grammar.
type Grammarian interface {
	// Grammar returns the grammar, which the caller must not change.
	Grammar() *grammar.Grammar
}

// Dense is a model of one or more grammars with too many rules to keep as lists.
type Dense interface {
	Members() int
	// Rules lists those of one member, counted from 0.
	Rules(member int) *grammar.Grammar
}

// Translator is a Grammarian whose grammar has symbols of its own, such as the
// parts of long rules or classes of unknown words.
type Translator interface {
	// RealWords returns the grammar without the rules for such classes.
	RealWords() *grammar.Grammar
	// Translate turns a tree of the grammar into one with the user's labels.
	Translate(root *tree.Node) *tree.Node
}

// Ranker lists the trees of a sentence.
type Ranker interface {
	// Parses yields the trees, best first, and may never end. A sentence
	// with no tree yields one Parse, which has the status and the reason.
	Parses(tokens []string) iter.Seq[Parse]
}

// Revised yields what revise makes of each parse of a sentence, for a Ranker that is
// built on another.
func Revised(parses iter.Seq[Parse], tokens []string, revise func(Parse, []string) Parse) iter.Seq[Parse] {
	return func(yield func(Parse) bool) {
		for parse := range parses {
			if !yield(revise(parse, tokens)) {
				return
			}
		}
	}
}

// Counter counts the trees of a sentence.
type Counter interface {
	// Count is zero for a rejected sentence. It fails if the sentence, or its
	// chart, is too large.
	Count(tokens []string) (Count, error)
}

// Count is an exact number of trees. Its zero value is zero.
type Count struct {
	Trees    *big.Int // unless Infinite
	Infinite bool
}

// String returns the count in decimal, or "inf".
func (c Count) String() string {
	switch {
	case c.Infinite:
		return "inf"
	case c.Trees == nil:
		return "0"
	}
	return c.Trees.String()
}

// Charter shows its chart, for teaching and for debugging a grammar.
type Charter interface {
	// Chart lists the categories found over each span, also of a rejected
	// sentence: narrowest span first, then from the left. It fails if the
	// sentence, or its chart, is too large.
	Chart(tokens []string, kind ChartKind) ([]ChartEntry, error)
}

// ChartKind says what the numbers in a chart are.
type ChartKind string

// The kinds of chart.
const (
	Inside  ChartKind = "inside"  // the sum over a category's trees
	Viterbi ChartKind = "viterbi" // its best tree
)

// ChartEntry is one category over the tokens from Start up to End.
type ChartEntry struct {
	Start   int     `json:"start"`
	End     int     `json:"end"`
	Label   string  `json:"label"`
	LogProb float64 `json:"logprob"`
}
