package lexicon

import "strings"

// SpellingLogProb is the log probability that a new word is spelt like token.
func (l *Lexicon) SpellingLogProb(token string) float64 {
	return l.members().spellingLogProb(l.fold(token))
}

// Signatures names ever narrower classes of a token, by features that suit any
// language: its shape, a hyphen, and its last one, two and three characters. A
// capital says less of the first token of a sentence.
func Signatures(token string, first bool) []string {
	shape := shapeOf(token)
	signatures := []string{shape}
	if first && shape == shapeCapitalised {
		signatures[0] = "first-" + shape
	}
	if shape == shapeNumber || shape == shapePunctuation {
		return signatures
	}
	if strings.Contains(strings.Trim(token, "-"), "-") {
		signatures = append(signatures, signatures[0]+"-hyphenated")
	}
	stem, endings := signatures[len(signatures)-1], endingsOf(strings.ToLower(token))
	for i := range endings {
		signatures = append(signatures, stem+":"+endings[len(endings)-1-i])
	}
	return signatures
}
