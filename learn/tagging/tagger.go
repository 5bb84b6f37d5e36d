// Package tagging is what the models over tags have in common. It turns a sentence
// into the tags of its words, with induced classes where a text has no tags, sets
// the punctuation aside, and puts it back into a parse.
package tagging

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/espalier-nlp/espalier/learn/classes"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// MaxTags bounds the tags of a Tagger from Induce, as models keep tables over pairs
// of them. The rarest of a larger tag set count as unknown.
const MaxTags = 1000

// fewWords is the size of a large tag set. So few words need no classes, and may
// well be tags.
const fewWords = 64

// Tagger gives each word a tag. That is its class or, without classes, the word
// itself; unknown words then share one more tag. It is safe for concurrent use.
type Tagger struct {
	stored
	lexicon *lexicon.Lexicon
	classes *classes.Model
}

type stored struct {
	Tagged  bool `json:"tagged"`  // the tokens are tags
	Own     int  `json:"own"`     // without classes, how many words are tags of their own
	Classed bool `json:"classed"` // there are classes
}

func lexiconOptions(text *lexicon.Text, options model.Options) lexicon.Options {
	return lexicon.Options{KeepCase: options.KeepCase || text.Tagged, PlainPunctuation: options.PlainPunctuation}
}

// Words returns a tagger for which every word of the text is a tag.
func Words(text *lexicon.Text, options model.Options) *Tagger {
	words := lexicon.New(text, lexiconOptions(text, options), 0)
	return &Tagger{Tagged: text.Tagged, Own: len(words.Words), lexicon: words}
}

// Induce returns a tagger that keeps a text's tags, or else induces classes.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (*Tagger, error) {
	if text.Tagged && options.Classes != 0 {
		return nil, errors.New("--classes is for words; leave it out, or leave out --tags")
	}
	if options.Classes == 0 {
		if t := Words(text, options); text.Tagged || t.Own <= fewWords {
			t.Own = min(t.Own, MaxTags-1)
			return t, nil
		}
	}
	induced, err := classes.Induce(ctx, text, options.Classes, lexiconOptions(text, options), run)
	if err != nil {
		return nil, err
	}
	return &Tagger{Classed: true, lexicon: induced.Lexicon, classes: induced}, nil
}

// Count is the number of tags.
func (t *Tagger) Count() int {
	if t.Classed {
		return t.classes.Count()
	}
	return t.Own + 1
}

// Knows reports whether the text had the token.
func (t *Tagger) Knows(token string) bool { return t.lexicon.Knows(token) }

// TagOf returns the tag of a word of the lexicon.
func (t *Tagger) TagOf(word int32) int32 {
	switch {
	case t.Classed:
		return t.classes.ClassOf[word]
	case word != lexicon.Unknown && int(word) < t.Own:
		return word
	}
	return int32(t.Own)
}

// Name is the word that a tag stands for, or the label of its class.
func (t *Tagger) Name(tag int32) string {
	switch {
	case t.Classed:
		return classes.Label(int(tag))
	case int(tag) < t.Own:
		return t.lexicon.Words[tag]
	}
	return tree.Placeholder
}

// look is the lexicon's Look, but knows the tags for punctuation.
func (t *Tagger) look(tokens []string) []lexicon.Token {
	found := t.lexicon.Look(tokens)
	if t.Tagged && !t.lexicon.PlainPunctuation {
		for i, tag := range tokens {
			found[i].Punctuation = tree.IsPunctuationTag(tag)
			found[i].Joiner = found[i].Joiner || tag == "HYPH" || tag == "$" || tag == "#"
		}
	}
	return found
}

// Spell respells the tags for punctuation as marks, for a model that reads words.
func (t *Tagger) Spell(tokens []string) []string {
	if !t.Tagged {
		return tokens
	}
	spelt := slices.Clone(tokens)
	for i, tag := range tokens {
		if tag == "HYPH" {
			spelt[i] = "-"
		} else if tree.IsPunctuationTag(tag) && !lexicon.IsPunctuation(tag) && tag != "$" && tag != "#" {
			spelt[i] = ","
		}
	}
	return spelt
}

// Store saves the tagger.
func (t *Tagger) Store(into model.Archive) error {
	if t.Classed {
		return cmp.Or(into.Put("tagger", t.stored), t.classes.Store(into))
	}
	return cmp.Or(into.Put("tagger", t.stored), into.Put("lexicon", t.lexicon))
}

// Load reads what Store saved.
func Load(from model.Archive) (*Tagger, error) {
	contents, err := from.Get[stored]("tagger")
	if err != nil {
		return nil, err
	}
	t := &Tagger{stored: contents}
	if !t.Classed {
		t.lexicon, err = from.Get[*lexicon.Lexicon]("lexicon")
	} else if t.classes, err = classes.Load(from); err == nil {
		t.lexicon = t.classes.Lexicon
	}
	if err == nil && (t.lexicon == nil || t.Own < 0 || t.Own > len(t.lexicon.Words)) {
		err = errors.New("the tagger does not fit its lexicon")
	}
	return t, err
}

// LoadFew is Load for a tagger from Induce.
func LoadFew(from model.Archive) (*Tagger, error) {
	t, err := Load(from)
	if err == nil && t.Count() > MaxTags {
		err = errors.New("the tagger has too many tags")
	}
	return t, err
}
