package grammar

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// characterSyntax is how GBNF or Lark spells rules.
type characterSyntax struct {
	start, defines, empty string
	joint                 string // between the parts of a name
}

var characterSyntaxes = map[Syntax]characterSyntax{
	GBNF: {start: "root", defines: " ::=", empty: ` ""`, joint: "-"},
	Lark: {start: "start", defines: ":", joint: "_"},
}

// MatchesCharacters reports whether the syntax is one for WriteCharacters.
func (s Syntax) MatchesCharacters() bool { return characterSyntaxes[s] != characterSyntax{} }

// WriteCharacters writes the grammar's language in GBNF or Lark, which match
// characters and have no weights. Separator is what stands between two words.
func (g *Grammar) WriteCharacters(output io.Writer, syntax Syntax, separator string) error {
	spelling, found := characterSyntaxes[syntax]
	if !found {
		return fmt.Errorf("%q is not a syntax over characters", syntax)
	}
	g, err := g.withoutEmptyWords().overCharacters(separator)
	if err == nil && syntax == GBNF {
		g, err = g.withoutLeftRecursion()
	}
	if err != nil {
		return err
	}
	text, names, byParent := bufio.NewWriter(output), spelling.names(g), g.rulesByParent()
	text.WriteString(spelling.start + spelling.defines + " " + names[g.Start] + "\n")
	for symbol, name := range names {
		rules := byParent.Of(int32(symbol))
		if len(rules) == 0 {
			continue
		}
		text.WriteString(name + spelling.defines)
		for i, rule := range rules {
			if i > 0 {
				text.WriteString(" |")
			}
			if len(g.Rules[rule].Children) == 0 {
				text.WriteString(spelling.empty)
			}
			for _, child := range g.Rules[rule].Children {
				text.WriteByte(' ')
				text.WriteString(names[child])
			}
		}
		text.WriteByte('\n')
	}
	return text.Flush()
}

// withoutEmptyWords drops the rules with a word of no characters, which no
// sentence has.
func (g *Grammar) withoutEmptyWords() *Grammar {
	spelt := make([]bool, len(g.Symbols))
	for i, symbol := range g.Symbols {
		spelt[i] = !symbol.Terminal || symbol.Name != ""
	}
	return g.filter(func(rule int) bool { return g.Rules[rule].within(spelt) })
}

// names spells each symbol. Both syntaxes take names of lower-case ASCII
// letters and digits that begin with a letter.
func (s characterSyntax) names(g *Grammar) []string {
	names, taken := make([]string, len(g.Symbols)), namer{s.start: 1}
	for i, symbol := range g.Symbols {
		if symbol.Terminal {
			names[i] = quoteCharacters(symbol.Name)
			continue
		}
		name := strings.Join(strings.FieldsFunc(strings.ToLower(symbol.Name), func(r rune) bool {
			return (r < 'a' || r > 'z') && (r < '0' || r > '9')
		}), s.joint)
		if name == "" || name[0] <= '9' {
			name = "x" + name
		}
		names[i] = taken.fresh(name)
	}
	return names
}

func quoteCharacters(word string) string {
	quoted := []byte{'"'}
	for _, r := range word {
		switch {
		case r == '"' || r == '\\':
			quoted = append(quoted, '\\', byte(r))
		case unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r == '\ufeff':
			quoted = fmt.Appendf(quoted, `\u%04X`, r)
		default:
			quoted = append(quoted, string(r)...)
		}
	}
	return string(append(quoted, '"'))
}
