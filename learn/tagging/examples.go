package tagging

import (
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Example is a sentence as a model sees it: its words, without punctuation.
type Example struct {
	Tags   []int32
	Starts []bool // whether each word comes first, or after punctuation
	Index  int    // among the sentences of the text
}

func exampleOf(layout *lexicon.Layout, tagAt func(position int) int32) Example {
	e := Example{Tags: make([]int32, len(layout.Words)), Starts: make([]bool, len(layout.Words))}
	for word, position := range layout.Words {
		e.Tags[word], e.Starts[word] = tagAt(position), layout.Gaps[word] == lexicon.Boundary
	}
	return e
}

// Each yields the sentences of the tagger's text that have a word, each with a layout
// that lasts until the next.
func (t *Tagger) Each(text *lexicon.Text) iter.Seq2[Example, *lexicon.Layout] {
	return func(yield func(Example, *lexicon.Layout) bool) {
		forms := t.look(text.Forms())
		var tokens []lexicon.Token
		var layout lexicon.Layout
		for i := range text.Len() {
			tokens = tokens[:0]
			for _, form := range text.Sentence(i) {
				tokens = append(tokens, forms[form])
			}
			layout.Read(tokens)
			e := exampleOf(&layout, func(position int) int32 { return t.TagOf(tokens[position].Word) })
			if e.Index = i; len(e.Tags) > 0 && !yield(e, &layout) {
				return
			}
		}
	}
}

// Klein and Manning's models make so many Passes over the sentences of at most so many words.
const (
	Passes        = 40
	ShortSentence = 10
)

const (
	// maxPairs bounds the sum of the squares of the examples' lengths, and so memory.
	// It is about half a million words of newspaper text.
	maxPairs = 16_000_000
	// A default length is raised until the examples have so many words.
	fewestWords = 2000

	maxIterations = 1_000_000
)

// Examples chooses the sentences to learn from, shortest first: those of at most
// options.MaxLength tokens or, by default, of at most so many words. If they are
// too many it takes an even sample.
func (t *Tagger) Examples(text *lexicon.Text, words int, options model.Options, run model.Run) ([]Example, error) {
	mostTokens, err := options.Longest(model.MaxTokens, model.MaxTokens)
	switch {
	case err != nil:
		return nil, err
	case options.Iterations < 0 || options.Iterations > maxIterations:
		return nil, fmt.Errorf("there can be 1 to %d iterations, not %d", maxIterations, options.Iterations)
	}
	var lengths histogram
	for e := range t.Each(text) {
		if len(text.Sentence(e.Index)) <= mostTokens {
			lengths[len(e.Tags)]++
		}
	}
	if words = lengths.enough(words); options.MaxLength != 0 {
		words = mostTokens
	}
	sentences, pairs := 0, 0
	for length, count := range lengths[:words+1] {
		sentences, pairs = sentences+count, pairs+count*length*length
	}
	if sentences == 0 {
		return nil, NoExamples(options)
	}

	var examples []Example
	random := rand.New(rand.NewPCG(options.Seed, 0))
	for e := range t.Each(text) {
		if len(text.Sentence(e.Index)) <= mostTokens && len(e.Tags) <= words && random.IntN(pairs) < maxPairs {
			examples = append(examples, e)
		}
	}
	if len(examples) < sentences {
		run.Note("learning from a sample of %d of the %d sentences that are short enough", len(examples), sentences)
	} else if options.MaxLength == 0 && sentences < text.Len() {
		run.Note("learning from the %d sentences of at most %d words; --max-length changes that", sentences, words)
	}
	slices.SortStableFunc(examples, func(a, b Example) int { return len(a.Tags) - len(b.Tags) })
	return examples, nil
}

// NoExamples is the error for a text that has nothing to learn from.
func NoExamples(options model.Options) error {
	if options.MaxLength == 0 {
		return errors.New("every sentence is all punctuation, or too long for a chart; see --from and --plain-punctuation")
	}
	return fmt.Errorf("no sentence with a word is within --max-length %d; raise it", options.MaxLength)
}

// Shortest returns the examples of at most ShortSentence words, or more if those are too few.
func Shortest(examples []Example) []Example {
	var lengths histogram
	for _, e := range examples {
		lengths[len(e.Tags)]++
	}
	end, _ := slices.BinarySearchFunc(examples, lengths.enough(ShortSentence)+1, func(e Example, words int) int { return len(e.Tags) - words })
	return examples[:end]
}

// histogram counts the sentences that have each number of words.
type histogram [model.MaxTokens + 1]int

// enough raises a length until the sentences within it have enough words to learn
// from, or half of all there are.
func (l *histogram) enough(length int) int {
	var within histogram
	for n := 1; n < len(l); n++ {
		within[n] = within[n-1] + n*l[n]
	}
	for within[length] < min(fewestWords, (within[model.MaxTokens]+1)/2) {
		length++
	}
	return length
}
