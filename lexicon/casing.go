package lexicon

import (
	"encoding/json/v2"
	"errors"
	"math"
	"sync"
	"unicode"
)

// Casing is the probability of a word's capitals, given the word in small
// letters and whether it opens the sentence. A model that folds case and pays
// this can be compared with one that keeps case. It is safe for concurrent use.
type Casing struct {
	uses   map[string]uses // of each spelling
	tables func() *casingTables
}

// uses counts a word within sentences, and then at their start.
type uses [2]int

type casingTables struct {
	words   map[string]uses
	letters [letterPlaces][2]int // small letters and capitals, counted once a spelling
}

// What a letter's case depends on.
const (
	opensWord = iota
	opensSentence
	afterSmall
	afterFirstCapital
	afterLaterCapital
	letterPlaces
)

var keepingCase, foldingCase = Lexicon{KeepCase: true}, Lexicon{}

// NewCasing counts the spellings of a text.
func NewCasing(text *Text) *Casing {
	opening := make([]int, len(text.forms))
	for i := range text.Len() {
		if sentence := text.Sentence(i); len(sentence) > 0 {
			opening[sentence[0]]++
		}
	}
	c := &Casing{uses: make(map[string]uses, len(text.forms))}
	for form, spelling := range text.forms {
		addUses(c.uses, keepingCase.fold(spelling), uses{text.counts[form] - opening[form], opening[form]})
	}
	c.tables = sync.OnceValue(c.tabulate)
	return c
}

func addUses(table map[string]uses, key string, more uses) {
	table[key] = uses{table[key][0] + more[0], table[key][1] + more[1]}
}

func (c *Casing) tabulate() *casingTables {
	t := &casingTables{words: make(map[string]uses, len(c.uses))}
	for spelling, counts := range c.uses {
		addUses(t.words, foldingCase.fold(spelling), counts)
		for opening, count := range counts {
			if count > 0 {
				eachCase(spelling, opening, func(place, capital int) { t.letters[place][capital]++ })
			}
		}
	}
	return t
}

// eachCase visits the letters that have two cases. Opening is 0 or 1.
func eachCase(spelling string, opening int, visit func(place, capital int)) {
	place := opensWord + opening
	for _, letter := range spelling {
		switch {
		case unicode.ToLower(letter) != letter:
			visit(place, 1)
			if place < afterSmall {
				place = afterFirstCapital
			} else {
				place = afterLaterCapital
			}
		case unicode.ToUpper(letter) != letter:
			visit(place, 0)
			place = afterSmall
		}
	}
}

// LogProb is the log probability that the token at a position is spelt as it
// is. A guess letter by letter weighs as much as one use of the word.
func (c *Casing) LogProb(token string, position int) float64 {
	t, spelling, opening := c.tables(), keepingCase.fold(token), 1-min(position, 1)
	var guess float64
	eachCase(spelling, opening, func(place, capital int) {
		counts := t.letters[place]
		guess += math.Log(float64(counts[capital]+1) / float64(counts[0]+counts[1]+2))
	})
	if seen := c.uses[spelling][opening]; seen > 0 {
		guess = math.Log(float64(seen) + math.Exp(guess))
	}
	return guess - math.Log1p(float64(t.words[foldingCase.fold(token)][opening]))
}

// MarshalJSON writes what NewCasing counted.
func (c *Casing) MarshalJSON() ([]byte, error) { return json.Marshal(c.uses, json.Deterministic(true)) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (c *Casing) UnmarshalJSON(document []byte) error {
	if err := json.Unmarshal(document, &c.uses); err != nil {
		return err
	}
	for _, counts := range c.uses {
		if min(counts[0], counts[1]) < 0 {
			return errors.New("a spelling has a negative count")
		}
	}
	c.tables = sync.OnceValue(c.tabulate)
	return nil
}
