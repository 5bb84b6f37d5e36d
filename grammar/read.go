package grammar

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/espalier-nlp/espalier/corpus"
)

// Syntax is a way to write a grammar as text.
type Syntax string

// The syntaxes.
const (
	NLTK          Syntax = "nltk"           // NP -> Det N [0.6] | 'it' [0.4]
	InsideOutside Syntax = "inside-outside" // 0.6 NP --> Det N

	// These are only written.
	JSON Syntax = "json"
	Lark Syntax = "lark" // np: det " " n | "it"
	GBNF Syntax = "gbnf" // np ::= det " " n | "it"
)

// source is what only the text of a grammar tells.
type source struct {
	syntax   Syntax
	sums     []float64 // of each symbol's weights, as written
	warnings []*corpus.Error
}

// ErrNotGrammar is the cause of a fault in a text that has no arrow in it.
var ErrNotGrammar = errors.New("not a grammar")

// Read reads a grammar in either syntax, which it knows by the arrow. Messages
// call the input name. Errors are of type *corpus.Error.
func Read(input io.Reader, name string) (*Grammar, error) {
	lines, err := readLines(input, name)
	if fault, ok := errors.AsType[*corpus.Error](err); ok {
		fault.Err = cmp.Or(fault.Err, ErrNotGrammar)
		return nil, fault
	}
	r := &reader{lines: lines, syntax: syntaxOf(lines), warned: map[string]bool{}}
	r.File = name
	rules := r.mostRules()
	if rules > MaxRules {
		return nil, r.fault(0, "", "the grammar has more than %d rules", MaxRules)
	}
	r.Rules = make([]Rule, 0, rules)
	read := r.readNLTK
	if r.syntax == InsideOutside {
		read = r.readInsideOutside
	}
	if fault := read(); fault != nil {
		if !slices.ContainsFunc(lines, hasArrow) {
			fault.Err = ErrNotGrammar
		}
		return nil, fault
	}
	if len(r.Rules) == 0 {
		return nil, r.fault(0, "write a rule on each line, such as "+ruleExample, "the grammar has no rules")
	}
	r.mergeRepeats()
	if fault := r.settleWeights(); fault != nil {
		return nil, fault
	}
	g := r.Build()
	g.source = new(r.source)
	return g, nil
}

func hasArrow(line string) bool { return strings.Contains(line, "->") || strings.Contains(line, "→") }

// readLines stops early in a text that shows no sign of a rule, so that a corpus
// given in place of a grammar is refused at once.
func readLines(input io.Reader, name string) (lines []string, _ error) {
	const mostBeforeARule = 100_000 // the trace of a run of inside-outside may come first
	// Full batches are set aside, as growing one slice would take thrice the memory.
	var batches [][]string
	sawRule := false
	for line, err := range corpus.Lines(input, name) {
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
		if sawRule = sawRule || hasArrow(line); len(lines) < mostBeforeARule {
			continue
		} else if !sawRule {
			break
		}
		batches, lines = append(batches, lines), make([]string, 0, len(lines))
	}
	return slices.Concat(append(batches, lines)...), nil
}

// MaxRules bounds a grammar that is read. The largest of treebanks have a tenth as many.
const MaxRules = 20_000_000

// mostRules is at least the number of rules in the text, and seldom much more.
func (r *reader) mostRules() (count int) {
	for _, line := range r.lines {
		if hasArrow(line) {
			count++
		}
		if r.syntax == NLTK {
			count += strings.Count(line, "|")
		}
	}
	return count
}

// Open reads the grammar in a file, or else one of the Examples.
func Open(path string) (*Grammar, error) {
	file, err := os.Open(path)
	if err != nil && strings.HasPrefix(path, ExamplePrefix) {
		return Example(path)
	}
	if err != nil {
		return nil, &corpus.Error{File: path, Problem: errors.Unwrap(err).Error(), Err: err}
	}
	defer file.Close()
	return Read(file, path)
}

// MustParse reads a grammar that is part of a program, and panics at a mistake.
// As well as a line break, a semicolon followed by a space ends a line.
func MustParse(text string) *Grammar {
	g, err := Read(strings.NewReader(strings.ReplaceAll(text, "; ", "\n")), "inline")
	if err != nil {
		panic(err)
	}
	return g
}

const ruleExample = "S -> NP VP | 'yes'"

// syntaxOf goes by the first arrow outside a comment.
func syntaxOf(lines []string) Syntax {
	for _, line := range lines {
		if before, _, found := strings.Cut(line, "->"); found && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			if strings.HasSuffix(before, "-") {
				return InsideOutside
			}
			break
		}
	}
	return NLTK
}

// reader holds what the readers of both syntaxes share.
type reader struct {
	Builder
	source
	lines  []string
	warned map[string]bool // by cure, so that one habit gets one warning
}

// place is a byte of the text.
type place struct{ line, offset int } // both from 0

func (r *reader) faultAt(at place, cure, problem string, values ...any) *corpus.Error {
	fault := r.fault(at.line+1, cure, problem, values...)
	fault.Column = utf8.RuneCountInString(r.lines[at.line][:at.offset]) + 1
	return fault
}

func (r *reader) warnAt(at place, cure, problem string, values ...any) {
	if !r.warned[cure] { // finding the column can take as long as the line
		r.warn(r.faultAt(at, cure, problem, values...))
	}
}

func (r *reader) warn(warning *corpus.Error) {
	if !r.warned[warning.Cure] {
		r.warned[warning.Cure], r.warnings = true, append(r.warnings, warning)
	}
}

// unweighted is the weight of a rule that was written without one, until
// settleWeights has seen its siblings.
const unweighted = -1

func (r *reader) add(line int, weight, pseudocount float64, parent int32, children []int32) {
	r.Rules = append(r.Rules, Rule{Parent: parent, Children: r.keep(children), Weight: weight, Line: line + 1, Pseudocount: pseudocount})
}

// mergeRepeats makes one rule of each that is repeated, or it would count as two
// trees. Sorting hashes finds them several times faster than a map does.
func (r *reader) mergeRepeats() {
	const merged = -1
	keys := make([]uint64, len(r.Rules)) // a hash, then the rule's number
	for i, rule := range r.Rules {
		keys[i] = hashRule(rule.Parent, rule.Children)&^math.MaxUint32 | uint64(i)
	}
	slices.Sort(keys)
	for i, key := range keys {
		for _, other := range keys[i+1:] {
			first, repeat := &r.Rules[uint32(key)], &r.Rules[uint32(other)]
			if key>>32 != other>>32 || first.Parent == merged {
				break
			}
			if first.Parent != repeat.Parent || !slices.Equal(first.Children, repeat.Children) {
				continue
			}
			r.warn(r.fault(repeat.Line, "repeated rules are taken as one, and their weights are added", "a rule for %s is already on line %d", r.quote(first.Parent), first.Line))
			if repeat.Weight != unweighted {
				first.Weight = max(first.Weight, 0) + repeat.Weight
			}
			first.Pseudocount, repeat.Parent = first.Pseudocount+repeat.Pseudocount, merged
		}
	}
	r.Rules = slices.DeleteFunc(r.Rules, func(rule Rule) bool { return rule.Parent == merged })
}

// parseNumber takes decimals with or without an exponent, but not the words,
// such as "inf" and "nan", that strconv takes too.
func parseNumber(text string) (float64, bool) {
	for i := range len(text) {
		if c := text[i]; (c < '0' || c > '9') && c != '.' && c != 'e' && c != 'E' && c != '-' && c != '+' {
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

const (
	// roundingSlack is how far from one NLTK lets probabilities sum.
	roundingSlack = 0.01 + 1e-12
	// arithmeticSlack is how far from one floating point alone can take a sum.
	arithmeticSlack = 1e-9
)

// settleWeights makes probabilities of the weights as written. Those in the
// inside-outside syntax are relative. Those in NLTK's stay as they are unless
// they sum to more than one, and rules without any share what is left.
func (r *reader) settleWeights() *corpus.Error {
	r.sums = make([]float64, len(r.Symbols))
	byParent := r.rulesByParent()
	for symbol := range r.Symbols {
		rules := byParent.Of(int32(symbol))
		if len(rules) == 0 {
			continue
		}
		sum, largest := r.shareRemainder(rules)
		if math.IsInf(sum, 0) {
			return r.fault(r.Rules[rules[0]].Line, "scale them down", "the weights of %s are too large to add up", r.quote(int32(symbol)))
		}
		r.sums[symbol] = sum
		if relative := r.syntax == InsideOutside && math.Abs(sum-1) > arithmeticSlack; sum > 0 && (relative || sum > 1+roundingSlack || largest > 1) {
			for _, i := range rules {
				r.Rules[i].Weight /= sum
			}
		}
	}
	return nil
}

// shareRemainder weighs those of one category's rules that have no weight. It
// returns the sum of all, and the largest.
func (r *reader) shareRemainder(rules []int32) (sum, largest float64) {
	var bare []int32
	for _, i := range rules {
		if weight := r.Rules[i].Weight; weight == unweighted {
			bare = append(bare, i)
		} else {
			sum, largest = sum+weight, max(largest, weight)
		}
	}
	if len(bare) == 0 {
		return sum, largest
	}
	left := 1 - sum
	if left < arithmeticSlack {
		left = 0
	}
	for _, i := range bare {
		r.Rules[i].Weight = left / float64(len(bare))
	}
	if first := r.Rules[bare[0]]; len(bare) < len(rules) {
		r.warn(r.fault(first.Line, "give every rule a probability, as in [0.25]",
			"a rule for %s has no probability, and gets %.6g from what the others leave", r.quote(first.Parent), first.Weight))
	}
	return sum + left, largest
}

// quote names a symbol in a message.
func (g *Grammar) quote(symbol int32) string { return excerpt(g.Symbols[symbol].Name) }

// excerpt quotes the start of a text.
func excerpt(text string) string {
	const longest = 60
	if utf8.RuneCountInString(text) > longest {
		return fmt.Sprintf("%.*q…", longest, text)
	}
	return strconv.Quote(text)
}
