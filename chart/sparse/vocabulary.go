package sparse

import (
	"slices"

	"github.com/espalier-nlp/espalier/grammar"
)

// Vocabulary stands between the user's tokens and a learned grammar's words.
type Vocabulary struct {
	// Look gives the grammar's word for each token, and the log probability of the
	// token given that word: an unknown one pays for its spelling.
	Look func(tokens []string) (words []string, logProbs []float64)
	// Classes holds the grammar's words that stand for unknown ones.
	Classes map[string]bool
}

// WithVocabulary returns a parser that looks tokens up in v. Trees and reasons keep
// the tokens themselves. A class counts as one word in an entropy, and is never
// predicted or generated.
func (p *Parser) WithVocabulary(v Vocabulary) *Parser {
	other := *p
	other.vocabulary = v
	other.prepareSampler()
	return &other
}

// RealWords returns the grammar without the classes of unknown words.
func (p *Parser) RealWords() *grammar.Grammar {
	g := p.Grammar()
	if len(p.vocabulary.Classes) == 0 {
		return g
	}
	return g.WithRules(slices.DeleteFunc(slices.Clone(g.Rules), func(rule grammar.Rule) bool {
		return slices.ContainsFunc(rule.Children, func(child int32) bool {
			return g.Symbols[child].Terminal && p.vocabulary.Classes[g.Symbols[child].Name]
		})
	})).Normalize()
}

// Knows reports whether the grammar has a token as a word.
func (p *Parser) Knows(token string) bool { return p.knows(p.look([]string{token}), 0) }

func (p *Parser) knows(l lookup, token int) bool {
	return len(l.Tokens[token]) > 0 && !p.vocabulary.Classes[l.words[token]]
}

// lookup is some tokens as the grammar's words.
type lookup struct {
	Sentence
	words    []string
	logProbs []float64 // of each token given its word; nil without a vocabulary
}

func (p *Parser) look(tokens []string) lookup {
	l := lookup{words: tokens}
	if p.vocabulary.Look != nil {
		l.words, l.logProbs = p.vocabulary.Look(tokens)
	}
	l.Sentence = p.engine.Read(l.words)
	return l
}

func (p *Parser) read(tokens []string) Sentence { return p.look(tokens).Sentence }

// spelling is the log probability of the tokens from start to end, given their words.
func (l lookup) spelling(start, end int) (logProb float64) {
	for i := start; i < min(end, len(l.logProbs)); i++ {
		logProb += l.logProbs[i]
	}
	return logProb
}
