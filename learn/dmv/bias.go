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
	"github.com/espalier-nlp/espalier/tree"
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
	// Precedes is how surely it stands before its head, up to 1, or after it, down to -1.
	Precedes float64 `json:"precedes,omitzero"`
}

// onSide is the weight of its being a dependent on one side of a head.
func (b bias) onSide(side int) float64 {
	if side == dependency.Right {
		return math.Pow(wrongSideWeight, max(b.Precedes, 0))
	}
	return math.Pow(wrongSideWeight, max(-b.Precedes, 0))
}

func (b bias) valid() bool {
	return leafWeight <= min(b.Head, b.Root) && max(b.Head, b.Root, b.Function, math.Abs(b.Precedes)) <= 1 && b.Function >= 0
}

const (
	leafWeight      = 1e-6 // zero would leave a run of leaves without a tree
	modifierWeight  = 0.1
	verblessRoot    = 0.01
	wrongSideWeight = 0.01
)

// tagSet is what is known of a treebank's tags, punctuation aside.
type tagSet struct{ leaves, modifiers, verbs, others string }

var tagSets = []tagSet{
	// Universal Dependencies
	{"ADP AUX CCONJ DET PART SCONJ", "ADJ ADV NUM PRON", "VERB", "INTJ NOUN PROPN SYM X"},
	// The universal tags of Petrov, Das and McDonald 2012, whose adpositions are heads
	{"CONJ DET PRT", "ADJ ADV NUM PRON", "VERB", "ADP NOUN X"},
	// Penn Treebank
	{"CC DT PDT POS PRP$ RP", "CD EX JJ JJR JJS PRP RB RBR RBS WDT WP WRB", "MD VB VBD VBG VBN VBP VBZ", "FW IN LS NN NNP NNPS NNS SYM TO UH WP$"},
}

// leastCovered is the share of a text's words that a tag set must account for. Unrelated
// sets have a few names in common, and the biases of one ruin another.
const leastCovered = 0.9

// knownBiases goes by the tag set that covers the most words. It returns nil if none
// covers enough.
func knownBiases(tagger *tagging.Tagger) (best []bias) {
	shares, mostCovered := tagger.Shares(), leastCovered
	for _, set := range tagSets {
		biases := make([]bias, tagger.Count())
		var words, foreign float64
		for tag := range biases {
			name := tagger.Name(int32(tag))
			among := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
			switch biases[tag] = (bias{Head: 1, Root: verblessRoot}); {
			case among(set.leaves):
				biases[tag].Head = leafWeight
			case among(set.modifiers):
				biases[tag].Head = modifierWeight
			case among(set.verbs):
				biases[tag].Root = 1
			case tree.IsPunctuationTag(name) || !tagger.Knows(name):
				continue
			case !among(set.others):
				foreign += shares[tag]
			}
			words += shares[tag]
		}
		if covered := 1 - foreign/words; covered > mostCovered {
			best, mostCovered = biases, covered
		}
	}
	return best
}

// edges counts how often a tag occurs, and begins and ends a fragment, the words
// between two marks.
type edges struct{ all, first, last float64 }

func countEdges(text *lexicon.Text, tagger *tagging.Tagger, direction model.Direction) (counts []edges, total edges) {
	counts = make([]edges, tagger.Count())
	for e, layout := range tagger.Each(text) {
		if direction == model.HeadLast {
			// A postposition follows a closing bracket as it follows any word.
			for _, pair := range layout.Pairs {
				if next := layout.WordsBefore[pair.End]; next > 0 && next < len(e.Tags) && layout.Words[next] == pair.End {
					e.Starts[next] = false
				}
			}
		}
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
	return counts, total
}

// orient puts the known leaves that link phrases on one side of their heads. A preposition
// begins a fragment far more often than it ends one, and a postposition the reverse.
func orient(biases []bias, text *lexicon.Text, tagger *tagging.Tagger) {
	const clearRatio, pseudocount = 2, 3
	counts, _ := countEdges(text, tagger, model.Auto)
	for tag, count := range counts {
		switch {
		case biases[tag].Head != leafWeight || !slices.Contains([]string{"ADP", "CCONJ", "SCONJ"}, tagger.Name(int32(tag))):
		case count.first > clearRatio*(count.last+pseudocount):
			biases[tag].Precedes = 1
		case count.last > clearRatio*(count.first+pseudocount):
			biases[tag].Precedes = -1
		}
	}
}

// countedBiases goes by the edges of fragments. Function words shun the end or, in a
// head-last language, the start. Words that favour the start, such as pronouns and
// conjunctions, are seldom heads.
func countedBiases(text *lexicon.Text, tagger *tagging.Tagger, direction model.Direction) []bias {
	const (
		pseudocount             = 3
		functionFrom            = 1.7 // in the log of how far a tag shuns the edge; at 1 more, it is wholly one
		perOpening, perFunction = -1.1, -0.5
		perTrailingFunction     = -4.5
	)
	counts, total := countEdges(text, tagger, direction)
	usual := total.first / total.all
	biases := make([]bias, len(counts))
	for tag, count := range counts {
		favour := func(times float64) float64 {
			return math.Log((times + pseudocount*usual) / (count.all + pseudocount) / usual)
		}
		shunning := func(times float64) float64 { return min(max(-favour(times)-functionFrom, 0), 1) }
		b, logHead := bias{Root: 1}, perOpening*max(favour(count.first), 0)
		if direction == model.HeadLast {
			b.Function = shunning(count.first)
			b.Precedes, logHead = 1-b.Function, logHead+perTrailingFunction*b.Function
		} else {
			b.Function = shunning(count.last)
			logHead += perFunction * b.Function
		}
		b.Head = max(leafWeight, math.Exp(logHead))
		biases[tag] = b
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
