package adios

import (
	"cmp"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/learn/readable"
)

// vocabulary cuts a sequence of letters into its likeliest words.
type vocabulary struct {
	next   map[[2]int32]int32 // a trie: from a node and a letter to a node; the root is 0
	wordAt []int32            // by node, or noWord
	words  []word
}

type word struct {
	letters []int32
	cost    float64 // minus its log probability; +Inf for a word that is not in use
}

const noWord = -1

// longestWord bounds the work at each letter of a very repetitive text.
const longestWord = 64

func newVocabulary() *vocabulary {
	return &vocabulary{next: map[[2]int32]int32{}, wordAt: []int32{noWord}}
}

// add returns the number of the word with these letters, which it makes if need be.
func (v *vocabulary) add(letters []int32, cost float64) int32 {
	node := int32(0)
	for _, letter := range letters {
		step := [2]int32{node, letter}
		if node = v.next[step]; node == 0 {
			node = int32(len(v.wordAt))
			v.next[step], v.wordAt = node, append(v.wordAt, noWord)
		}
	}
	if v.wordAt[node] == noWord {
		v.wordAt[node], v.words = int32(len(v.words)), append(v.words, word{letters, cost})
	}
	return v.wordAt[node]
}

// cut finds the cheapest words that spell some letters, leaving one word out. A
// letter that no word can cover is noWord.
func (v *vocabulary) cut(letters []int32, without int32) (words []int32, cost float64) {
	const strayCost = 1000
	type best struct {
		cost         float64
		word, length int32
	}
	table := slices.Repeat([]best{{cost: math.Inf(1)}}, len(letters)+1)
	table[0].cost = 0
	for start := range letters {
		before := table[start].cost
		if before+strayCost < table[start+1].cost {
			table[start+1] = best{before + strayCost, noWord, 1}
		}
		for end, node := start+1, int32(0); end <= len(letters); end++ {
			if node = v.next[[2]int32{node, letters[end-1]}]; node == 0 {
				break
			}
			if w := v.wordAt[node]; w != noWord && w != without && before+v.words[w].cost < table[end].cost {
				table[end] = best{before + v.words[w].cost, w, int32(end - start)}
			}
		}
	}
	for end := len(letters); end > 0; end -= int(table[end].length) {
		words = append(words, table[end].word)
	}
	slices.Reverse(words)
	return words, table[len(letters)].cost
}

func (v *vocabulary) weigh(counts []float64) (total float64) {
	for _, count := range counts {
		total += count
	}
	for w, count := range counts {
		v.words[w].cost = math.Log(total / count)
	}
	return total
}

// weed cuts the text anew with the words counted, and drops those that save less in
// the text than it costs to spell them, until few are left to drop. Patterns are
// never undone, so without this an early mistake such as "edthe" would stay.
func (v *vocabulary) weed(corpus *readable.Corpus, counts []float64) {
	const passes = 12
	letterCosts, tokens := make([]float64, len(corpus.Lexicon.Words)), 0.0
	for _, count := range corpus.Lexicon.Counts {
		tokens += float64(count)
	}
	for letter, count := range corpus.Lexicon.Counts {
		letterCosts[letter] = math.Log(tokens / float64(count))
	}
	for pass := range passes {
		for w := range counts {
			if pass < 2 || len(v.words[w].letters) == 1 {
				counts[w] += rareCount // a pattern that stood only inside others may yet be a word
			}
		}
		v.weigh(counts)
		if pass >= 2 {
			v.dropDearest(counts, letterCosts)
		}
		clear(counts)
		for _, sentence := range corpus.Sentences {
			words, _ := v.cut(sentence, noWord)
			for _, w := range words {
				counts[w]++
			}
		}
	}
}

// dropDearest drops half of the words that do not pay their way. The others may,
// once those are gone.
func (v *vocabulary) dropDearest(counts, letterCosts []float64) {
	const leastSaving = 1 // in nats, at each use: a word must be more than a chance meeting of two
	var losers []int
	gains := make([]float64, len(counts))
	for w, own := range v.words {
		if len(own.letters) == 1 || counts[w] == 0 {
			continue
		}
		_, otherwise := v.cut(own.letters, int32(w))
		gains[w] = counts[w] * (otherwise - own.cost - leastSaving)
		for _, letter := range own.letters {
			gains[w] -= letterCosts[letter]
		}
		if gains[w] < 0 {
			losers = append(losers, w)
		}
	}
	slices.SortStableFunc(losers, func(a, b int) int { return cmp.Compare(gains[a], gains[b]) })
	for _, w := range losers[:(len(losers)+1)/2] {
		v.words[w].cost = math.Inf(1)
	}
}

// addWords writes the grammar of a text that is a string of words, each drawn alone.
func (f *forest) addWords(corpus *readable.Corpus, graphs []*graph, weeded bool) {
	type source struct{ graph, unit int }
	v := newVocabulary()
	var sources []source // by word, the first unit that spells it
	var counts []float64
	for i, g := range graphs {
		spellings, uses := make([][]int32, len(g.Units)), g.uses()
		for id, u := range slices.Backward(g.Units) { // a pattern too long for a word gives way to its parts
			spellings[id] = g.spell(nil, int32(id))
			if len(spellings[id]) > longestWord {
				for _, part := range u.Parts {
					uses[part] += uses[id]
				}
			}
		}
		for id := 1; id < len(g.Units); id++ {
			if len(spellings[id]) <= longestWord {
				w := v.add(spellings[id], 0)
				if int(w) == len(sources) {
					sources, counts = append(sources, source{i, id}), append(counts, 0)
				}
				counts[w] += uses[id] / float64(len(graphs))
			}
		}
	}
	if weeded {
		v.weed(corpus, counts)
	}

	anyWord, total := f.Category(wordLabel), v.weigh(counts)
	lines := float64(len(corpus.Sentences))
	f.Add(max(total-lines, rareCount), f.Start, anyWord, f.Start)
	f.Add(lines, f.Start, anyWord)
	for i, g := range graphs {
		uses := make([]float64, len(g.Units))
		for w, from := range sources {
			if len(v.words[w].letters) == 1 {
				counts[w] = max(counts[w], rareCount)
			}
			if from.graph == i {
				uses[from.unit] = counts[w]
			}
		}
		symbols := f.addUnits(g, uses)
		for w, from := range sources {
			if from.graph == i && counts[w] > 0 {
				f.Add(counts[w], anyWord, symbols[from.unit])
				f.AddExample(wordLabel, corpus.Spell(v.words[w].letters), counts[w])
			}
		}
	}
}

// rareCount lets a letter stand alone in a new text, though it never did in this one.
const rareCount = 0.5

// spell appends the letters of a unit without classes. It stops once they are too
// many for a word.
func (g *graph) spell(letters []int32, id int32) []int32 {
	if g.Units[id].Parts == nil {
		return append(letters, id-1)
	}
	for _, part := range g.Units[id].Parts {
		if len(letters) <= longestWord {
			letters = g.spell(letters, part)
		}
	}
	return letters
}
