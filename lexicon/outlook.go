package lexicon

import "math"

// EveryWord, given to New, has every word that occurs twice get a symbol of its
// own, numbers included.
const EveryWord = math.MaxInt

// Share is the probability of a word of the text, given its symbol.
func (l *Lexicon) Share(word int32) float64 {
	m, symbol := l.members(), l.Symbols[word]
	return float64(l.Counts[word]) / (float64(m.count(symbol)) + m.novelty[symbol])
}

// ClassEntropies gives the entropy, in bits, of the word in each class. All the
// new words of a class count as one. The caller must not change the list.
func (l *Lexicon) ClassEntropies() []float64 { return l.entropies() }

func (l *Lexicon) measureClasses() []float64 {
	entropies := make([]float64, len(l.Classes))
	for class := range entropies {
		novel := 1.0
		for _, word := range l.Members(l.Common + class) {
			share := l.Share(word)
			entropies[class] -= share * math.Log2(share)
			novel -= share
		}
		entropies[class] -= novel * math.Log2(novel)
	}
	return entropies
}

// Key is the same for all spellings of a word.
func (l *Lexicon) Key(token string) string { return l.fold(token) }
