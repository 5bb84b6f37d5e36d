package grammar

import (
	"cmp"
	"iter"
	"slices"
)

// Sentences yields every sentence of shortest to longest words once: shortest
// first, and then in the order of their words' code points. The empty sentence
// is left out. It stops after an error.
//
// It extends prefixes as Earley's parser would, but knows how many words each
// phrase is to have. So no prefix is a dead end, and memory does not grow with
// the number of sentences.
func (t *LengthTable) Sentences(shortest, longest int) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		// A string has a part at least half its length, so a finite language is
		// over once no symbol has had a string for that long.
		for length, lastFound := 1, 1; length <= min(longest, 2*lastFound); length++ {
			if err := t.grow(length); err != nil {
				yield(nil, err)
				return
			}
			if slices.Max(t.logs[length]) > logZero {
				lastFound = length
			}
			if length < shortest || t.logWeight(part{t.grammar.Start, length}) == logZero {
				continue
			}
			e := enumerator{LengthTable: t, words: make([]string, length), yield: yield}
			var first column
			first.want(part{t.grammar.Start, length}, sequel{})
			if !e.extend(0, &first) {
				return
			}
		}
	}
}

// goal is a phrase that may begin at some place in the sentence.
type goal struct {
	part
	sequels []sequel
	metAt   int // the last step that finished it
}

// sequel is what follows a goal: its sister, if that has words, and then
// whatever follows their parent.
type sequel struct {
	sister part
	parent *goal
}

// column holds the goals that begin at one place.
type column struct {
	goals  []*goal
	byPart map[part]*goal
}

func (c *column) want(p part, then sequel) {
	wanted := c.byPart[p]
	if wanted == nil {
		if c.byPart == nil {
			c.byPart = map[part]*goal{}
		}
		wanted = &goal{part: p}
		c.byPart[p], c.goals = wanted, append(c.goals, wanted)
	}
	if then.parent != nil {
		wanted.sequels = append(wanted.sequels, then)
	}
}

type enumerator struct {
	*LengthTable
	words []string
	yield func([]string, error) bool
	step  int
}

// extend tries each word that can stand at a place, and reports whether to go on.
func (e *enumerator) extend(place int, c *column) bool {
	for _, word := range e.predict(c) {
		e.words[place] = e.binary.Symbols[word.symbol].Name
		if place+1 == len(e.words) {
			if !e.yield(slices.Clone(e.words), nil) {
				return false
			}
		} else if !e.extend(place+1, e.finish(word)) {
			return false
		}
	}
	return true
}

// predict adds the goals that a column's goals begin with, and returns the
// words among them.
func (e *enumerator) predict(c *column) (words []*goal) {
	for i := 0; i < len(c.goals); i++ { //nolint:intrange // the list grows on the way
		parent := c.goals[i]
		if e.binary.Symbols[parent.symbol].Terminal {
			words = append(words, parent)
		}
		e.expansions(parent.part, func(_ int32, _ float64, children ...part) {
			if children[0].length == 0 {
				children = children[1:]
			}
			then := sequel{parent: parent}
			if len(children) == 2 {
				then.sister = children[1]
			}
			c.want(children[0], then)
		})
	}
	slices.SortFunc(words, func(a, b *goal) int {
		return cmp.Compare(e.binary.Symbols[a.symbol].Name, e.binary.Symbols[b.symbol].Name)
	})
	return words
}

// finish takes a word, and returns the goals that come next.
func (e *enumerator) finish(word *goal) *column {
	e.step++
	next := &column{}
	for met := []*goal{word}; len(met) > 0; met = met[1:] {
		for _, then := range met[0].sequels {
			if then.sister.length > 0 {
				next.want(then.sister, sequel{parent: then.parent})
			} else if then.parent.metAt != e.step {
				then.parent.metAt, met = e.step, append(met, then.parent)
			}
		}
	}
	return next
}
