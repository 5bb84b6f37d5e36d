// Package sparse parses with any weighted context-free grammar. One chart gives
// the best trees, their number, sentence and prefix probabilities, span
// posteriors and expected rule counts, all exactly and in the grammar's own rules.
//
// [Engine] works on symbols. [Parser] puts it behind the capabilities of package
// model, which work on words.
package sparse

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Engine is a grammar compiled for parsing. It is safe for concurrent use.
//
// It numbers nodes, which are the things that a chart holds. First come the
// symbols: the grammar's categories, the words that occur beside other children,
// and hidden categories, with every child of a unary edge before its parent,
// cycles aside. Then come the states: the proper prefixes, of two children or
// more, of all right-hand sides.
type Engine struct {
	grammar  *grammar.Grammar
	words    map[string]int32 // the grammar's number for each terminal
	symbolOf []int32          // of each of the grammar's symbols, or none
	start    int32

	symbols []symbol
	states  []pair // node len(symbols)+i is states[i]
	rules   []rule // numbered as in the grammar; those of hidden categories follow

	lexical   lists.Groups[int32]  // rules with one word and nothing else, by the grammar's number for it
	steps     lists.Groups[step]   // by the child that they take, then by state
	finishes  lists.Groups[finish] // by last child, then by parent
	unaries   lists.Groups[unary]  // by child
	unariesTo lists.Groups[int32]  // places in unaries, by parent
	nullRules lists.Groups[int32]  // rules whose children can all be empty, by parent

	lookahead *lookahead
	limit     int // on the bytes of one chart

	// These say when plain float64s will do: see leastTrusted.
	probabilistic, tinyWeights bool

	probable func() *pass[float64]
	wide     func() *pass[wide]
	viterbi  func() *pass[float64]
	marking  func() *pass[float64]
	counting func() *pass[float64]
	synonyms func() *synonyms
	prefixes func() (*prefixTables, error)
	// nullClosure passes the uses of empty trees down to their parts.
	nullClosure func() *grammar.Closure
	// residueCharts serve the passes of all primes.
	residueCharts sync.Pool
}

// none stands for a missing symbol or node.
const none = -1

type symbol struct {
	source int32   // the grammar's number for it, or none if it is hidden
	null   float64 // the summed weight of its trees without words
	cycle  *cycle  // nil unless unary edges lead from it back to it
}

// pair is a node followed by a symbol.
type pair struct{ left, right int32 }

// rule has its last child on the right, and the others on the left. Either may
// be none. A rule that is in no sentence's tree has no parent.
type rule struct {
	parent int32
	pair
}

type (
	step   struct{ left, state int32 }
	finish struct{ left, parent, rule int32 }
)

// unary is a rule in which one child has all the words. It may have another,
// which is erased.
type unary struct {
	child, parent, rule, erased int32
	erasedFirst                 bool
}

func (e *Engine) nodes() int { return len(e.symbols) + len(e.states) }

func (e *Engine) isState(node int32) bool { return int(node) >= len(e.symbols) }

func (e *Engine) state(node int32) pair { return e.states[int(node)-len(e.symbols)] }

func (e *Engine) isHidden(symbol int32) bool { return e.symbols[symbol].source == none }

// isCategory reports whether a symbol is one of the grammar's own categories.
func (e *Engine) isCategory(symbol int32) bool {
	return !e.isHidden(symbol) && !e.grammar.Symbols[e.symbols[symbol].source].Terminal
}

func (e *Engine) name(symbol int32) string { return e.grammar.Symbols[e.symbols[symbol].source].Name }

// weight is that of a rule, which may be a hidden category's.
func (e *Engine) weight(rule int32) float64 {
	if int(rule) < len(e.grammar.Rules) {
		return e.grammar.Rules[rule].Weight
	}
	return 1
}

// Compile prepares a grammar, which must not change afterwards. It fails if
// empty or unary rules give some trees' weights an infinite sum, or make a tree
// without words enormous.
func Compile(g *grammar.Grammar) (*Engine, error) {
	e, err := compile(g)
	if err != nil {
		return nil, err
	}
	e.limit, e.lookahead = MaxChartBytes, newLookahead(e)
	e.probabilistic, e.tinyWeights = e.isProbabilistic(), e.hasTinyWeights()
	e.probable = sync.OnceValue(e.newProbablePass)
	e.wide = sync.OnceValue(func() *pass[wide] { return newSumPass(e, wideNumbers{}) })
	e.viterbi = sync.OnceValue(e.newViterbiPass)
	e.marking = sync.OnceValue(e.newMarkingPass)
	e.counting = sync.OnceValue(func() *pass[float64] { return newCountingPass(e, probabilities{}) })
	e.prefixes = sync.OnceValues(e.newPrefixTables)
	e.synonyms = sync.OnceValue(e.newSynonyms)
	e.nullClosure = sync.OnceValue(e.newNullClosure)
	return e, nil
}

// Grammar returns the grammar that was compiled.
func (e *Engine) Grammar() *grammar.Grammar { return e.grammar }

// Sentence is what a chart is filled from.
type Sentence struct {
	// Tokens has the readings of each token. An unknown word has none.
	Tokens [][]Reading
	// Brackets are spans that no category may cross.
	Brackets []tree.Span
}

// Reading says that a token may be one of the grammar's symbols: a terminal, or
// a category, which then stands over the token with no rule between them. Its
// Weight multiplies that of every tree that uses it.
type Reading struct {
	Symbol int32
	Weight float64
}

// Word returns the terminal that a token spells. It takes -LRB- and its like for
// the brackets that they stand for, and the other way round.
func (e *Engine) Word(token string) (terminal int32, found bool) {
	if terminal, found = e.words[token]; !found {
		if terminal, found = e.words[tree.Unescape(token)]; !found {
			terminal, found = e.words[tree.Escape(token)]
		}
	}
	return terminal, found
}

// Read reads each token as the terminal that it spells.
func (e *Engine) Read(tokens []string) Sentence {
	s, readings := Sentence{Tokens: make([][]Reading, len(tokens))}, make([]Reading, len(tokens))
	for i, token := range tokens {
		if terminal, found := e.Word(token); found {
			readings[i] = Reading{Symbol: terminal, Weight: 1}
			s.Tokens[i] = readings[i : i+1 : i+1]
		}
	}
	return s
}

// unknown is the place of the first token without a reading, or -1.
func (s Sentence) unknown() int {
	return slices.IndexFunc(s.Tokens, func(readings []Reading) bool { return len(readings) == 0 })
}

// The reasons for a sentence to have no result.
var (
	ErrRejected  = errors.New("the grammar does not derive the sentence")
	ErrTooLong   = fmt.Errorf("the sentence has more than %d tokens", model.MaxTokens)
	ErrChartFull = errors.New("the sentence's chart would outgrow 1 GiB with this grammar")
)
