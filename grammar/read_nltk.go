package grammar

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/espalier-nlp/espalier/corpus"
)

// nltkScanner walks the text of a grammar in NLTK's syntax. Beyond what NLTK
// takes, it allows comments after a rule, lines that start with a bar, arrows
// without spaces, exponents, and categories such as PRP$, -LRB- and N'.
type nltkScanner struct {
	*reader
	at       place
	children []int32
}

func (r *reader) readNLTK() *corpus.Error {
	s := &nltkScanner{reader: r}
	parent, start, startAt := int32(-1), "", place{}
	for ; s.at.line < len(r.lines); s.at = (place{line: s.at.line + 1}) {
		var fault *corpus.Error
		switch rest := s.skipSpace(); {
		case rest == "":
			continue
		case rest[0] == '%':
			start, startAt, fault = s.startDirective()
		case rest[0] == '|' && parent >= 0:
			s.at.offset++
			fault = s.alternatives(parent)
		default:
			if parent, fault = s.leftSide(); fault == nil {
				fault = s.alternatives(parent)
			}
		}
		if fault != nil {
			return fault
		}
	}
	if start == "" || len(r.Rules) == 0 {
		return nil // the first left side is symbol 0
	}
	r.Start = r.Category(unescape(start))
	for _, rule := range r.Rules {
		if rule.Parent == r.Start {
			return nil
		}
	}
	return r.faultAt(startAt, r.cureForUndefined(r.Start), "the start symbol %s has no rules", excerpt(start))
}

// skipSpace passes white space, a comment, and a backslash that joins the next
// line. It returns the rest of the line.
func (s *nltkScanner) skipSpace() string {
	for {
		line := s.lines[s.at.line]
		rest := strings.TrimLeftFunc(line[s.at.offset:], unicode.IsSpace)
		s.at.offset = len(line) - len(rest)
		switch {
		case rest == "" || rest[0] == '#':
			return ""
		case !joinsNextLine(rest):
			return rest
		case s.at.line+1 == len(s.lines):
			return ""
		}
		s.at = place{line: s.at.line + 1}
	}
}

func joinsNextLine(rest string) bool { return rest[0] == '\\' && strings.TrimSpace(rest[1:]) == "" }

// arrowLength is the length of the arrow that text begins with, or 0.
func arrowLength(text string) int {
	for _, arrow := range [...]string{"->", "→"} {
		if strings.HasPrefix(text, arrow) {
			return len(arrow)
		}
	}
	return 0
}

// name takes the name of a category, which is empty if none begins here.
func (s *nltkScanner) name() string {
	rest, end := s.lines[s.at.line][s.at.offset:], 0
	for end < len(rest) {
		r, size := utf8.DecodeRuneInString(rest[end:])
		if r == '\'' && end > 0 {
			// Primes end a name, as in N', where they cannot open a word.
			after := strings.TrimLeft(rest[end:], "'")
			if after == "" || after[0] == ' ' || after[0] == '\t' {
				end = len(rest) - len(after)
			}
			break
		}
		if r == '\'' || r == '"' || r == '|' || r == '[' || r == ']' || unicode.IsSpace(r) ||
			(r == '-' || r == '→') && arrowLength(rest[end:]) > 0 || r == '\\' && joinsNextLine(rest[end:]) {
			break
		}
		end += size
	}
	s.at.offset += end
	return rest[:end]
}

func (s *nltkScanner) startDirective() (string, place, *corpus.Error) {
	const cure = "the only directive is %start, with one category, as in %start S"
	directiveAt := s.at
	s.at.offset++
	s.skipSpace()
	if directive := s.name(); directive != "start" {
		return "", place{}, s.faultAt(directiveAt, cure, "unknown directive %s", excerpt("%"+directive))
	}
	s.skipSpace()
	at := s.at
	start := s.name()
	if start == "" || s.skipSpace() != "" {
		return "", place{}, s.faultAt(s.at, cure, "expected one category after %%start")
	}
	return start, at, nil
}

// leftSide takes a category and the arrow after it.
func (s *nltkScanner) leftSide() (int32, *corpus.Error) {
	at, whole := s.at, s.skipSpace()
	name := s.name()
	rest := s.skipSpace()
	switch arrow := arrowLength(rest); {
	case name != "" && arrow > 0:
		s.at.offset += arrow
		return s.Category(unescape(name)), nil
	case arrow > 0 || whole[0] == '|':
		return 0, s.faultAt(at, "begin with the category, as in "+ruleExample, "the rule has no left side")
	case name == "" && (whole[0] == '\'' || whole[0] == '"') && strings.Contains(whole, "->"):
		return 0, s.faultAt(at, "remove the quotes to make it a category", "the left side is a word")
	case strings.HasPrefix(rest, "[") && isFeatures(rest):
		return 0, s.featureFault()
	case strings.Contains(whole, "-->"):
		return 0, s.faultAt(s.at, "use -> throughout, or --> throughout", "this rule has the arrow -->, but an earlier line is in NLTK's syntax")
	case strings.Contains(rest, "->"):
		return 0, s.faultAt(s.at, "a context-free rule has one category there; its probability goes last, as in [0.5]", "the left side has more than one symbol")
	}
	cure := "write a rule as " + ruleExample + `, and end a line with \ to go on in the next`
	for _, other := range []string{"::=", "=>", ":=", "=", ":", ">", "- >"} {
		if strings.HasPrefix(rest, other) {
			cure = "write -> in place of " + other
			break
		}
	}
	return 0, s.faultAt(s.at, cure, "expected -> after %s", excerpt(name))
}

// isFeatures tells NP[NUM=?n] and V[+aux] from a probability gone wrong.
func isFeatures(bracketed string) bool {
	inner, _, _ := strings.Cut(bracketed[1:], "]")
	return strings.ContainsAny(inner, "=?") || len(inner) > 1 && (inner[0] == '+' || inner[0] == '-') && unicode.IsLetter(rune(inner[1]))
}

func (s *nltkScanner) featureFault() *corpus.Error {
	return s.faultAt(s.at, "spell the features out as plain categories, such as NP_sg and NP_pl", "this is a feature grammar, not a context-free one")
}

// alternatives takes right sides, up to the end of the line.
func (s *nltkScanner) alternatives(parent int32) *corpus.Error {
	for {
		s.skipSpace()
		line := s.at.line
		weight, fault := s.rightSide()
		if fault != nil {
			return fault
		}
		s.add(line, weight, 0, parent, s.children)
		switch rest := s.skipSpace(); {
		case rest == "":
			return nil
		case rest[0] != '|':
			return s.faultAt(s.at, "put the probability last, and | before the next alternative", "%s follows the probability", excerpt(rest))
		}
		s.at.offset++
	}
}

// rightSide takes symbols into s.children, and the probability after them.
func (s *nltkScanner) rightSide() (float64, *corpus.Error) {
	s.children = s.children[:0]
	for {
		switch rest := s.skipSpace(); {
		case rest == "" || rest[0] == '|':
			return unweighted, nil
		case rest[0] == '[':
			return s.probability(rest)
		case rest[0] == ']':
			return 0, s.faultAt(s.at, "write a probability as [0.5], and a word in quotes", "this ] closes nothing")
		case rest[0] == '\'' || rest[0] == '"':
			if fault := s.word(rest); fault != nil {
				return 0, fault
			}
		case arrowLength(rest) > 0:
			return 0, s.faultAt(s.at, "put each rule on its own line, with one arrow, ->", "the rule has a second arrow")
		case strings.HasPrefix(rest, "‘") || strings.HasPrefix(rest, "“"):
			return 0, s.faultAt(s.at, `put words in straight quotes, ' or "`, "this is a curly quote")
		default:
			s.children = append(s.children, s.Category(unescape(s.name())))
		}
	}
}

func (s *nltkScanner) word(rest string) *corpus.Error {
	word, _, closed := strings.Cut(rest[1:], rest[:1])
	switch {
	case !closed:
		return s.faultAt(s.at, `close it on the same line; a word with an apostrophe takes double quotes, as in "o'er"`, "this quote is never closed")
	case word == "":
		s.warnAt(s.at, "for an empty rule write nothing, as in A -> 'a' |", "the word of no characters matches no token")
	case strings.ContainsAny(word, " \t"):
		s.warnAt(s.at, "quote each word by itself", "%s holds a space, so it matches no token of a line", excerpt(word))
	}
	s.at.offset += len(word) + 2
	s.children = append(s.children, s.Word(unescape(word)))
	return nil
}

func (s *nltkScanner) probability(rest string) (float64, *corpus.Error) {
	text, _, closed := strings.Cut(rest[1:], "]")
	weight, isNumber := parseNumber(strings.TrimSpace(text))
	switch {
	case !isNumber && isFeatures(rest):
		return 0, s.featureFault()
	case !closed:
		return 0, s.faultAt(s.at, "write a probability as [0.5]", "this [ is never closed")
	case !isNumber:
		return 0, s.faultAt(s.at, "write a decimal with a point, as in [0.5]", "%s is not a probability", excerpt(text))
	case weight < 0:
		return 0, s.faultAt(s.at, "give the probability itself, not its logarithm", "the probability %g is negative", weight)
	}
	s.at.offset += len(text) + 2
	return weight, nil
}
