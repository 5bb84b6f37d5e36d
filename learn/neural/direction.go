package neural

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// GuessDirection is the direction that [Induce] would take a text to have.
func GuessDirection(text *lexicon.Text, options lexicon.Options) model.Direction {
	return newMaterial(cmp.Or(text.Words, text), options, sampleTokens).guessDirection()
}

// guessDirection says on which side the text puts its heads.
//
// The outermost head of a sentence is grammatical matter, which varies little:
// sentences open with it in a head-first language, and close with it in a
// head-last one. It may be a word or only an ending, so there are two signs:
// how much more the last word's ending varies than the first word's, and how
// much commoner the first word is. Both are zero for a symmetric text.
func (m *material) guessDirection() model.Direction {
	const frequencyWeight = 1.0 / 3
	firstEndings, lastEndings := map[string]int{}, map[string]int{}
	var commoner, sentences float64
	for s := range m.sample() {
		if len(s.Words) < 2 {
			continue
		}
		first, last := s.word(0), s.word(len(s.Words)-1)
		firstEndings[ending(m.lexicon.Words[first])]++
		lastEndings[ending(m.lexicon.Words[last])]++
		commoner += math.Log(float64(m.lexicon.Counts[first]) / float64(m.lexicon.Counts[last]))
		sentences++
	}
	if sentences > 0 && entropy(maps.Values(lastEndings))-entropy(maps.Values(firstEndings))+frequencyWeight*commoner/sentences < 0 && !m.looksLikeTags() {
		return model.HeadLast
	}
	return model.HeadFirst
}

// looksLikeTags reports whether the tokens may be parts of speech. Nouns are
// then the commonest token and end most sentences, so that any language would
// pass for head-last. Such a text has little variety, and in it the tokens that
// shun the end of a fragment far outweigh those that shun the start.
func (m *material) looksLikeTags() bool {
	const mostEntropy, leastExcess = 4, 1.3
	if entropy(slices.Values(m.lexicon.Counts)) > mostEntropy {
		return false
	}
	var shunStart, shunEnd float32
	for word, t := range m.gatherEvidence(model.HeadFirst).traits {
		shunStart -= m.wordCounts[word] * min(t.first, 0)
		shunEnd -= m.wordCounts[word] * min(t.last, 0)
	}
	return shunEnd > leastExcess*shunStart
}

func ending(word string) string {
	letters := []rune(strings.ToLower(word))
	return string(letters[max(0, len(letters)-2):])
}

func entropy(counts iter.Seq[int]) float64 {
	var total, sum float64
	for _, count := range slices.Sorted(counts) {
		total += float64(count)
		sum += float64(count) * math.Log(float64(count))
	}
	return math.Log(total) - sum/total
}
