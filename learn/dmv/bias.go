package dmv

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/learn/tagging"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Likelihood alone is as content with determiners that head nouns as with the reverse.
// Biases tip the scale: they multiply the weights of a tree's decisions, in learning
// and in parsing, and never change. docs/dependencies.md says how they were chosen.

// bias is what is assumed of one tag.
type bias struct {
	Head float64 `json:"head"` // the weight of its taking a dependent
	Root float64 `json:"root"` // and of its being the root
	// Function is how far it is a function word, from 0 to 1. The word before one is
	// likely to head it, or the phrase that it begins.
	Function float64 `json:"function,omitzero"`
}

func (b bias) valid() bool {
	return leafWeight <= min(b.Head, b.Root) && max(b.Head, b.Root, b.Function) <= 1 && b.Function >= 0
}

const (
	leafWeight     = 1e-6 // zero would leave a run of leaves without a tree
	modifierWeight = 0.1
	verblessRoot   = 0.01
)

// tagSet is what is known of a treebank's tags.
type tagSet struct{ leaves, modifiers, verbs string }

var tagSets = []tagSet{
	// Universal Dependencies
	{"ADP AUX CCONJ DET PART SCONJ", "ADJ ADV NUM PRON", "VERB"},
	// The universal tags of Petrov, Das and McDonald 2012, whose adpositions are heads
	{"CONJ DET PRT", "ADJ ADV NUM PRON", "VERB"},
	// Penn Treebank
	{"CC DT PDT POS PRP$ RP", "CD EX JJ JJR JJS PRP RB RBR RBS WDT WP WRB", "MD VB VBD VBG VBN VBP VBZ"},
}

// knownBiases goes by the tag set of which the tagger has the most tags. It returns nil
// if it has too few of any.
func knownBiases(tagger *tagging.Tagger) (best []bias) {
	mostKnown := 2
	for _, set := range tagSets {
		biases, known := make([]bias, tagger.Count()), 0
		for tag := range biases {
			among := func(names string) bool { return slices.Contains(strings.Fields(names), tagger.Name(int32(tag))) }
			switch biases[tag] = (bias{Head: 1, Root: verblessRoot}); {
			case among(set.leaves):
				biases[tag].Head = leafWeight
			case among(set.modifiers):
				biases[tag].Head = modifierWeight
			case among(set.verbs):
				biases[tag].Root = 1
			default:
				continue
			}
			known++
		}
		if known > mostKnown {
			best, mostKnown = biases, known
		}
	}
	return best
}

// countedBiases goes by how often each tag begins and ends a fragment, the words
// between two marks. Function words shun the end or, in a head-last language, the start.
// Words that favour the start, such as pronouns and conjunctions, are seldom heads.
func countedBiases(text *lexicon.Text, tagger *tagging.Tagger, direction model.Direction) []bias {
	const (
		pseudocount             = 3
		functionFrom            = 1.7 // in the log of how far a tag shuns the edge; at 1 more, it is wholly one
		perOpening, perFunction = -1.1, -0.5
	)
	type edges struct{ all, first, last float64 }
	counts, total := make([]edges, tagger.Count()), edges{}
	for e := range tagger.Each(text) {
		for i, tag := range e.Tags {
			counts[tag].all++
			if total.all++; e.Starts[i] {
				counts[tag].first++
				total.first++
			}
			if i+1 == len(e.Tags) || e.Starts[i+1] {
				counts[tag].last++
			}
		}
	}
	usual := total.first / total.all
	biases := make([]bias, len(counts))
	for tag, count := range counts {
		favour := func(times float64) float64 {
			return math.Log((times + pseudocount*usual) / (count.all + pseudocount) / usual)
		}
		shunned := count.last
		if direction == model.HeadLast {
			shunned = count.first
		}
		function := min(max(-favour(shunned)-functionFrom, 0), 1)
		biases[tag] = bias{Head: max(leafWeight, math.Exp(perOpening*max(favour(count.first), 0)+perFunction*function)), Root: 1, Function: function}
	}
	return biases
}

// chosenBiases makes leaves of the tags of the tokens in a list, and assumes nothing else.
func chosenBiases(tagger *tagging.Tagger, list string) ([]bias, error) {
	biases := slices.Repeat([]bias{{Head: 1, Root: 1}}, tagger.Count())
	if list == model.NoLeaves {
		return biases, nil
	}
	for leaf := range strings.SplitSeq(list, ",") {
		if leaf = strings.TrimSpace(leaf); !tagger.Knows(leaf) {
			return nil, fmt.Errorf("--leaves names %q, which the text does not have; list its words, or with --tags its tags", leaf)
		}
		biases[tagger.Read([]string{leaf}).Tags[0]].Head = leafWeight
	}
	return biases, nil
}

// What a word's stopping on the right adds to a log weight.
const (
	bareBeforeFunction = -3.2 // without a dependent there, if it is a content word before a function word
	bareBeforeContent  = 0.5  // the same, for any word before a content word
	takenBeforeMark    = -1   // with a dependent there, though a mark follows it
)

// tip applies the biases that depend on where a word stands. [Grammar.favour] applies the rest.
func tip(biases []bias, e tagging.Example, weights *dependency.Scores) {
	stops := weights.Stop[dependency.Right]
	for word, next := range e.Tags[1:] {
		if e.Starts[word+1] {
			stops[dependency.Taken][word] *= math.Exp(takenBeforeMark)
		} else {
			content, function := 1-biases[e.Tags[word]].Function, biases[next].Function
			stops[dependency.Bare][word] *= math.Exp(bareBeforeFunction*content*function + bareBeforeContent*(1-function))
		}
	}
}
