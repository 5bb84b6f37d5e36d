package lexicon

import (
	"math"
	"math/rand/v2"
	"sort"
	"unicode"
	"unicode/utf8"
)

// membership is the probability of each word given its symbol.
//
// A word of the text has its count's share. A class also keeps a share for new
// words, which pay for their length and for each letter.
type membership struct {
	words      [][]int32 // of each symbol, commonest first
	cumulative [][]int   // their running counts
	novelty    []float64 // of each symbol, the weight of all new words, as a count

	letters     map[rune]float64 // log probabilities
	otherLetter float64
	lengths     []float64 // log probabilities, from length 1; the last stands for all longer
}

// Lengths up to this are counted; past it, each further letter halves the odds.
const countedLengths = 24

func (l *Lexicon) gatherMembers() *membership {
	symbols := l.SymbolCount()
	m := &membership{words: make([][]int32, symbols), cumulative: make([][]int, symbols), novelty: make([]float64, symbols)}
	for word, symbol := range l.Symbols {
		m.cumulative[symbol] = append(m.cumulative[symbol], m.count(symbol)+l.Counts[word])
		m.words[symbol] = append(m.words[symbol], int32(word))
		if l.Counts[word] == 1 {
			m.novelty[symbol]++ // Good and Turing's estimate of the unseen
		}
	}
	// No new word may weigh more than a tenth of a word seen once.
	limit := 0.1 / m.learnSpelling(l)
	for symbol := l.Common; symbol < symbols; symbol++ {
		m.novelty[symbol] = min(m.novelty[symbol]+1, limit)
	}
	return m
}

func (m *membership) count(symbol int32) int {
	if counts := m.cumulative[symbol]; len(counts) > 0 {
		return counts[len(counts)-1]
	}
	return 0
}

// learnSpelling counts letters and lengths, and returns the probability of the
// likeliest spelling.
func (m *membership) learnSpelling(l *Lexicon) float64 {
	m.letters, m.lengths = map[rune]float64{}, make([]float64, countedLengths)
	letters := 1.0 // one for all the letters not seen
	for _, spelling := range l.Words {
		word := l.fold(spelling)
		m.lengths[min(max(utf8.RuneCountInString(word), 1), countedLengths)-1]++
		for _, letter := range word {
			m.letters[letter]++
			letters++
		}
	}
	m.otherLetter = -math.Log(letters * unicode.MaxRune)
	bestLetter, best := m.otherLetter, math.Inf(-1)
	for letter, count := range m.letters {
		m.letters[letter] = math.Log(count / letters)
		bestLetter = max(bestLetter, m.letters[letter])
	}
	for i, count := range m.lengths {
		m.lengths[i] = math.Log((count + 1) / float64(len(l.Words)+countedLengths))
		best = max(best, m.lengths[i]+float64(i+1)*bestLetter)
	}
	return math.Exp(best)
}

func (m *membership) spellingLogProb(word string) float64 {
	length := max(utf8.RuneCountInString(word), 1)
	logProb := m.lengths[min(length, countedLengths)-1] - math.Ln2*float64(max(0, length-countedLengths+1))
	for _, letter := range word {
		if letterLogProb, seen := m.letters[letter]; seen {
			logProb += letterLogProb
		} else {
			logProb += m.otherLetter
		}
	}
	return logProb
}

// LogProb is the log probability of a word given its symbol. Token is what
// Look made of spelling.
func (l *Lexicon) LogProb(token Token, spelling string) float64 {
	m := l.members()
	total := float64(m.count(token.Symbol)) + m.novelty[token.Symbol]
	if token.Word != Unknown {
		return math.Log(float64(l.Counts[token.Word]) / total)
	}
	return math.Log(m.novelty[token.Symbol]/total) + m.spellingLogProb(l.fold(spelling))
}

// NewWordLogProb is the log probability of a token among new words that together
// weigh so many occurrences. None may weigh more than a tenth of a word seen once.
func (l *Lexicon) NewWordLogProb(token string, occurrences float64) float64 {
	return min(l.SpellingLogProb(token), math.Log(0.1/occurrences))
}

// Count is how often the text has a symbol.
func (l *Lexicon) Count(symbol int) int { return l.members().count(int32(symbol)) }

// Members lists the words of a symbol, commonest first. A class may have none.
func (l *Lexicon) Members(symbol int) []int32 { return l.members().words[symbol] }

// Sample draws one of the text's words for a symbol, or "" if it has none.
func (l *Lexicon) Sample(random *rand.Rand, symbol int) string {
	if l.Count(symbol) == 0 {
		return ""
	}
	m := l.members()
	return l.Words[m.words[symbol][sort.SearchInts(m.cumulative[symbol], 1+random.IntN(l.Count(symbol)))]]
}
