package insideout

import (
	"slices"

	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/lexicon"
)

// classWords names the grammar's word for the unknown words of each of the lexicon's
// classes. They are the lexicon's only symbols.
func classWords(words *lexicon.Lexicon) []string {
	names := make([]string, words.SymbolCount())
	for symbol, class := range words.Classes {
		name := "<unknown:" + class + ">"
		for words.Knows(name) {
			name += ">"
		}
		names[words.Common+symbol] = name
	}
	return names
}

// novelties reckons how many new words each class has, for a text as long again: as
// many as it has words seen once (Good 1953), and never none.
func novelties(words *lexicon.Lexicon) []float64 {
	counts := slices.Repeat([]float64{leastNovelty}, words.SymbolCount())
	for word, count := range words.Counts {
		if count == 1 {
			counts[words.Symbols[word]]++
		}
	}
	return counts
}

const leastNovelty = 0.01

// withClasses turns a tag's weights of the words into those of the words and then the
// classes. A class is as likely as its words seen once, so the known words give up that much.
func withClasses(words *lexicon.Lexicon, weights []float64, tokens int) []float64 {
	all := slices.Concat(weights, slices.Repeat([]float64{leastNovelty / float64(tokens)}, words.SymbolCount()))
	for word, count := range words.Counts {
		if count == 1 {
			all[len(weights)+int(words.Symbols[word])] += weights[word]
		}
	}
	total := 0.0
	for _, weight := range all {
		total += weight
	}
	for i := range all {
		all[i] /= total
	}
	return all
}

// vocabularyOf takes a token for unknown unless g has a rule for it. The lexicon
// also has the words of sentences that were too long to learn from.
func vocabularyOf(words *lexicon.Lexicon, g *grammar.Grammar) sparse.Vocabulary {
	learned := map[string]bool{}
	for _, rule := range g.Rules {
		if len(rule.Children) == 1 && g.Symbols[rule.Children[0]].Terminal {
			learned[g.Symbols[rule.Children[0]].Name] = true
		}
	}
	names, counts, classes := classWords(words), novelties(words), map[string]bool{}
	for _, name := range names {
		classes[name] = true
	}
	return sparse.Vocabulary{Classes: classes, Look: func(tokens []string) ([]string, []float64) {
		terminals, logProbs := make([]string, len(tokens)), make([]float64, len(tokens))
		for i, token := range words.Look(tokens) {
			if token.Word != lexicon.Unknown && learned[words.Words[token.Word]] {
				terminals[i] = words.Words[token.Word]
			} else {
				terminals[i], logProbs[i] = names[token.Symbol], words.NewWordLogProb(tokens[i], counts[token.Symbol])
			}
		}
		return terminals, logProbs
	}}
}
