package classes

import (
	"math"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Classify gives each token of a sentence its class. A word of the text always
// has the same; new words get the likeliest for their spelling and neighbours.
func (m *Model) Classify(tokens []string) []int32 {
	words, classes := m.Lexicon.Look(tokens), make([]int32, len(tokens))
	edge := int32(m.Count())
	previous, start := edge, 0 // the new words from start on follow this class
	for i, word := range words {
		if word.Word != lexicon.Unknown {
			classes[i] = m.ClassOf[word.Word]
			m.guess(classes[start:i], tokens[start:i], start == 0, previous, classes[i])
			previous, start = classes[i], i+1
		}
	}
	m.guess(classes[start:], tokens[start:], start == 0, previous, edge)
	return classes
}

// Tag is Classify, with each class as its Label.
func (m *Model) Tag(tokens []string) []string {
	tags := make([]string, len(tokens))
	for i, class := range m.Classify(tokens) {
		tags[i] = Label(int(class))
	}
	return tags
}

// Parse returns a flat tree whose tags are those of Tag.
func (m *Model) Parse(tokens []string) model.Parse {
	whole := tree.Bracket{Label: model.TopLabel, End: len(tokens)}
	return model.Parse{Status: model.OK, Tree: tree.Build(tokens, m.Tag(tokens), []tree.Bracket{whole})}
}

// guess finds the likeliest classes of a run of new words between two classes,
// by Viterbi's algorithm.
func (m *Model) guess(classes []int32, tokens []string, opening bool, previous, next int32) {
	if len(tokens) == 0 {
		return
	}
	count := m.Count()
	odds, scores, earlier := make([]float64, count), make([]float64, count), make([]float64, count)
	bestBefore := func(class int) (best int16, score float64) {
		score = math.Inf(-1)
		for candidate, soFar := range earlier {
			if soFar += m.transitions[candidate*(count+1)+class]; soFar > score {
				best, score = int16(candidate), soFar
			}
		}
		return best, score
	}
	back := make([]int16, len(tokens)*count)
	for i, token := range tokens {
		spellingOdds(odds, m.types, m.Spelt, m.signaturesOf(token, opening && i == 0))
		for class := range scores {
			if i == 0 {
				scores[class] = m.transitions[int(previous)*(count+1)+class]
			} else {
				back[i*count+class], scores[class] = bestBefore(class)
			}
			scores[class] += math.Log(odds[class] / float64(m.tokens[class]))
		}
		scores, earlier = earlier, scores
	}
	class, _ := bestBefore(int(next))
	for i := len(tokens) - 1; i >= 0; i-- {
		classes[i], class = int32(class), back[i*count+int(class)]
	}
}

// signaturesOf lists those of a token's signatures that the model knows.
func (m *Model) signaturesOf(token string, opening bool) (ids []int32) {
	for _, signature := range lexicon.Signatures(token, opening) {
		if id, found := m.signatureIDs[signature]; found {
			ids = append(ids, id)
		}
	}
	return ids
}
