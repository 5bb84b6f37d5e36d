package grammar

import (
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
)

const (
	longArrow = "-->"
	longCure  = "write a rule as: 0.5 S --> NP VP, with spaces round the arrow"
)

// readInsideOutside reads lines of [weight [pseudocount]] Parent --> Child ...
func (r *reader) readInsideOutside() *corpus.Error {
	var fields []string
	var offsets []int
	var children []int32
	for number, line := range r.lines {
		fields, offsets = splitFields(line, fields[:0], offsets[:0])
		at := func(field int) place { return place{number, offsets[field]} }
		arrow := slices.Index(fields, longArrow)
		switch {
		case len(fields) == 0, line[offsets[0]] == '#' && arrow != 1:
			continue
		case arrow < 0 && len(r.Rules) == 0 && isTraceRow(fields):
			continue
		case arrow < 0 && slices.Contains(fields, "->"):
			return r.faultAt(at(slices.Index(fields, "->")), "use -> throughout, or --> throughout", "this rule has the arrow ->, but the first has -->")
		case arrow < 0 && strings.Contains(line, "\u00a0"):
			return r.faultAt(place{number, strings.Index(line, "\u00a0")}, "replace it with a plain one", "this is a no-break space, which is part of a symbol")
		case arrow < 0:
			return r.faultAt(at(0), longCure, "the line has no --> standing by itself")
		case arrow == 0:
			return r.faultAt(at(0), longCure, "the rule has no left side")
		}

		numbers := [...]float64{1, 0} // the weight and the pseudocount
		for i, field := range fields[:arrow-1] {
			value, isNumber := parseNumber(field)
			if !isNumber || i >= len(numbers) {
				return r.faultAt(at(i), longCure, "expected a weight or the one category of the left side, not %s", excerpt(field))
			}
			numbers[i] = value
		}
		if numbers[0] < 0 {
			return r.faultAt(at(0), "give the weight itself, not its logarithm", "the weight %g is negative", numbers[0])
		}

		parent := r.Category(fields[arrow-1])
		children = children[:0]
		for i := arrow + 1; i < len(fields); i++ {
			if fields[i] == longArrow {
				return r.faultAt(at(i), "put each rule on its own line", "the rule has a second arrow")
			}
			if looksLikeNLTK(fields[i], len(fields)-arrow-1) {
				r.warnAt(at(i), "for NLTK's quotes, bars and probabilities, write the arrows as ->", "with the arrow -->, %s is a symbol like any other", excerpt(fields[i]))
			}
			children = append(children, r.Category(fields[i]))
		}
		r.add(number, numbers[0], numbers[1], parent, children)
	}
	r.findWords()
	return nil
}

// findWords makes a word of each symbol that is never a parent. Only then can
// names be unescaped, since an escape may be all that tells a tag from a word.
func (r *reader) findWords() {
	for i, symbol := range r.Symbols {
		r.Symbols[i] = Symbol{Name: unescape(symbol.Name), Terminal: true}
	}
	for _, rule := range r.Rules {
		r.Symbols[rule.Parent].Terminal = false
	}
}

// splitFields appends the fields of a line, and where each begins. Only ASCII
// space and tab divide them, as in a line of tokens.
func splitFields(line string, fields []string, offsets []int) ([]string, []int) {
	start := 0
	for i := range len(line) + 1 {
		if i == len(line) || line[i] == ' ' || line[i] == '\t' {
			if i > start {
				fields, offsets = append(fields, line[start:i]), append(offsets, start)
			}
			start = i + 1
		}
	}
	return fields, offsets
}

// isTraceRow knows the table that Johnson's program prints before its rules.
func isTraceRow(fields []string) bool {
	_, isNumber := parseNumber(fields[0])
	return fields[0] == "Iteration" || isNumber && !slices.ContainsFunc(fields, func(field string) bool { return strings.Contains(field, "->") })
}

func looksLikeNLTK(field string, children int) bool {
	first, last := field[0], field[len(field)-1]
	return field == "|" && children > 1 || len(field) > 2 && (first == '[' && last == ']' || first == last && (first == '\'' || first == '"'))
}
