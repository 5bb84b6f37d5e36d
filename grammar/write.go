package grammar

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Syntaxes lists those that Write takes.
func Syntaxes() []Syntax { return []Syntax{NLTK, InsideOutside, JSON, Lark, GBNF} }

// Write writes the grammar. From NLTK and InsideOutside, Read gives back its
// names and its exact weights; characters that they cannot hold are escaped, so
// that PRP$ becomes PRP_x0024_. In Lark and GBNF, a space stands between words.
func (g *Grammar) Write(output io.Writer, syntax Syntax) error {
	text := bufio.NewWriter(output)
	switch syntax {
	case NLTK:
		g.writeNLTK(text)
	case InsideOutside:
		g.writeInsideOutside(text)
	case JSON:
		return g.writeJSON(output)
	case Lark, GBNF:
		return g.WriteCharacters(output, syntax, " ")
	default:
		return fmt.Errorf("unknown grammar syntax %q; the syntaxes are %s", syntax, Syntaxes())
	}
	return text.Flush()
}

// String is the grammar in NLTK's syntax.
func (g *Grammar) String() string {
	var text strings.Builder
	_ = g.Write(&text, NLTK) // a Builder takes every write
	return text.String()
}

func (g *Grammar) writeNLTK(text *bufio.Writer) {
	names := make([]string, len(g.Symbols))
	for i, symbol := range g.Symbols {
		if symbol.Terminal {
			names[i] = nltkWord(symbol.Name)
		} else {
			names[i] = nltkCategory(symbol.Name)
		}
	}
	text.WriteString("%start " + names[g.Start] + "\n")
	var line []byte
	for _, rule := range g.Rules {
		line = append(appendRule(line[:0], rule, names, " ->"), " ["...)
		text.Write(append(strconv.AppendFloat(line, rule.Weight, 'f', -1, 64), "]\n"...))
	}
}

func appendRule(line []byte, rule Rule, names []string, arrow string) []byte {
	line = append(append(line, names[rule.Parent]...), arrow...)
	for _, child := range rule.Children {
		line = append(append(line, ' '), names[child]...)
	}
	return line
}

func nltkCategory(name string) string {
	if name == "" {
		return escapedNothing
	}
	return escape(name, func(offset int, r rune) bool {
		if r == '_' || r == '/' || unicode.IsLetter(r) || unicode.IsNumber(r) {
			return true
		}
		return offset > 0 && (r == '^' || r == '<' || r == '-' || r == '>' && name[offset-1] != '-')
	})
}

func nltkWord(word string) string {
	quote := '\''
	if strings.ContainsRune(word, quote) {
		quote = '"'
	}
	return string(quote) + escape(word, func(_ int, r rune) bool { return r != quote }) + string(quote)
}

// writeInsideOutside gives a category without rules one that derives nothing,
// or it would come back as a word.
func (g *Grammar) writeInsideOutside(text *bufio.Writer) {
	rules := slices.Clone(g.Rules)
	for _, symbol := range g.flaws(0).undefined {
		rules = append(rules, Rule{Parent: symbol, Children: []int32{symbol, symbol}, Weight: 1})
	}
	names := g.insideOutsideNames()
	var line []byte
	for _, ofStart := range []bool{true, false} {
		for _, rule := range rules {
			if (rule.Parent == g.Start) != ofStart {
				continue
			}
			line = append(strconv.AppendFloat(line[:0], rule.Weight, 'g', -1, 64), '\t')
			if rule.Pseudocount != 0 {
				line = append(strconv.AppendFloat(line, rule.Pseudocount, 'g', -1, 64), '\t')
			}
			text.Write(append(appendRule(line, rule, names, " "+longArrow), '\n'))
		}
	}
}

func (g *Grammar) emptyLanguage() error {
	return g.fault(0, "give it a rule that can end in words", "the start symbol %s derives nothing", g.quote(g.Start))
}

func (g *Grammar) insideOutsideNames() []string {
	names, words := make([]string, len(g.Symbols)), map[string]bool{}
	for i, symbol := range g.Symbols {
		names[i] = escape(symbol.Name, func(offset int, r rune) bool {
			// Johnson's program takes a parent that begins like a number for one.
			numeric := offset == 0 && !symbol.Terminal && strings.ContainsRune("0123456789+-", r)
			arrow := r == '>' && strings.HasSuffix(symbol.Name[:offset], "-")
			return r != ' ' && !numeric && !arrow
		})
		if names[i] == "" {
			names[i] = escapedNothing
		}
		if symbol.Terminal {
			words[names[i]] = true
		}
	}
	for i, symbol := range g.Symbols {
		if !symbol.Terminal && words[names[i]] {
			names[i] += escapedNothing
		}
	}
	return names
}
