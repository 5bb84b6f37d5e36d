package espalier

import (
	"cmp"
	"fmt"
	"io"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
)

// DefaultKeep is the share of its probability that a dense model's export keeps.
const DefaultKeep = 0.9

// ExportOptions say which rules to write, and how.
type ExportOptions struct {
	Syntax grammar.Syntax
	Member int // of an ensemble, from 1; 0 for the one that gives the labels
	// Keep prunes the rules to those whose trees have at least this share of the
	// probability. Zero keeps all, or DefaultKeep of a dense model.
	Keep float64
	CNF  bool // convert to Chomsky normal form
}

// Exported says what Export wrote.
type Exported struct {
	Rules   int     // before any change that the syntax needs
	Kept    float64 // the share of the probability
	Members int     // that there were to choose from
}

// Export writes the model's rules for other tools.
func (m *Model) Export(output io.Writer, options ExportOptions) (Exported, error) {
	rules, exported, err := m.rules(options)
	if err == nil && options.CNF {
		rules, err = rules.CNF()
	}
	if err != nil {
		return exported, err
	}
	exported.Rules = len(rules.Rules)
	if m.manifest.Splitting.Characters && options.Syntax.MatchesCharacters() {
		return exported, rules.WriteCharacters(output, options.Syntax, "")
	}
	return exported, rules.Write(output, cmp.Or(options.Syntax, grammar.NLTK))
}

// Grammar returns the rules that Export writes by default, which the caller must
// not change.
func (m *Model) Grammar() (*grammar.Grammar, error) {
	rules, _, err := m.rules(ExportOptions{})
	return rules, err
}

func (m *Model) rules(options ExportOptions) (rules *grammar.Grammar, exported Exported, err error) {
	if err := m.Need(Exporting); err != nil {
		return nil, exported, err
	}
	exported = Exported{Kept: 1, Members: 1}
	dense, isDense := m.learned.(model.Dense)
	if isDense {
		exported.Members, options.Keep = dense.Members(), cmp.Or(options.Keep, DefaultKeep)
	}
	switch translator, translates := m.learned.(model.Translator); {
	case options.Member < 0 || options.Member > exported.Members:
		return nil, exported, fmt.Errorf("there is no member %d; the model has %d", options.Member, exported.Members)
	case !(0 <= options.Keep && options.Keep <= 1):
		return nil, exported, fmt.Errorf("%v is no share to keep; give one from 0 to 1", options.Keep)
	case isDense:
		rules = dense.Rules(max(options.Member-1, 0))
	case translates && options.Syntax.MatchesCharacters():
		rules = translator.RealWords() // the name of a class of unknown words is no text
	default:
		rules = m.learned.(model.Grammarian).Grammar()
	}
	if options.Keep > 0 {
		if rules, exported.Kept, err = rules.Prune(options.Keep); err != nil {
			return nil, exported, err
		}
	}
	rules, err = m.asSpelt(rules)
	return rules, exported, err
}
