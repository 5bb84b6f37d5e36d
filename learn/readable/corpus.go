package readable

import (
	"fmt"
	"sync"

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

// NewCorpus numbers the words of a text, commonest first. It leaves out the
// sentences of more than longest tokens, with a note, and fails if that is all of them.
func NewCorpus(text *lexicon.Text, keepCase bool, longest int, run model.Run) (*Corpus, error) {
	c := &Corpus{Lexicon: lexicon.New(text, lexicon.Options{KeepCase: keepCase, PlainPunctuation: true}, 0)}
	c.isHeadLast = sync.OnceValue(func() bool {
		return neural.GuessDirection(text, lexicon.Options{KeepCase: keepCase}) == model.HeadLast
	})
	wordOf := make([]int32, len(text.Forms()))
	for form := range wordOf {
		wordOf[form] = c.Lexicon.Look(text.Forms()[form : form+1])[0].Word
	}
	words := make([]int32, 0, text.Tokens())
	for i := range text.Len() {
		if forms, start := text.Sentence(i), len(words); len(forms) <= longest {
			for _, form := range forms {
				words = append(words, wordOf[form])
			}
			c.Sentences = append(c.Sentences, words[start:len(words):len(words)])
		}
	}
	if len(c.Sentences) == 0 {
		return nil, fmt.Errorf("every sentence has more than %d tokens; split the text into shorter ones, or raise --max-length", longest)
	}
	if left := text.Len() - len(c.Sentences); left > 0 {
		run.Report(model.Progress{Note: fmt.Sprintf("left out %d of %d sentences, for having more than %d tokens", left, text.Len(), longest)})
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
