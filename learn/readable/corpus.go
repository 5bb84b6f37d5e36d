package readable

import (
	"slices"
	"sync"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/neural"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Corpus is a text as a learner sees it, with one number for all spellings of a word.
type Corpus struct {
	Lexicon *lexicon.Lexicon
	// Sentences index Lexicon.Words. They are in the text's order, repeats included.
	Sentences [][]int32

	isHeadLast func() bool
}

// NewCorpus numbers the words of a text, commonest first. It keeps the sentences within
// the options' length or, if they give none, of at most usual tokens.
func NewCorpus(text *lexicon.Text, options model.Options, usual int, run model.Run) (*Corpus, error) {
	longest, err := options.Longest(usual, max(usual, model.MaxTokens))
	if err != nil {
		return nil, err
	}
	chosen, err := fit.ShortEnough(text, longest, run)
	if err != nil {
		return nil, err
	}
	c := &Corpus{Lexicon: lexicon.New(text, lexicon.Options{KeepCase: options.KeepCase, PlainPunctuation: true}, 0)}
	c.isHeadLast = sync.OnceValue(func() bool {
		return neural.GuessDirection(text, lexicon.Options{KeepCase: options.KeepCase}) == model.HeadLast
	})
	wordOf := make([]int32, len(text.Forms()))
	for form := range wordOf {
		wordOf[form] = c.Lexicon.Look(text.Forms()[form : form+1])[0].Word
	}
	words := make([]int32, 0, text.Tokens())
	for _, i := range chosen {
		start := len(words)
		for _, form := range text.Sentence(int(i)) {
			words = append(words, wordOf[form])
		}
		c.Sentences = append(c.Sentences, slices.Clip(words[start:]))
	}
	return c, nil
}

// Spell returns the usual spelling of each word.
func (c *Corpus) Spell(words []int32) []string {
	spellings := make([]string, len(words))
	for i, word := range words {
		spellings[i] = c.Lexicon.Words[word]
	}
	return spellings
}
