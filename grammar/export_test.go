package grammar

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// gbnfItem is what GBNF's specification allows in a rule, of the parts that we use.
var gbnfItem = regexp.MustCompile(`^ (?:\||[a-zA-Z0-9-]+|"(?:[^"\\\n\r]|\\["\\nrt]|\\u[0-9A-F]{4})*")`)

// readGBNF holds text to the specification, and returns it as a grammar.
func readGBNF(t *testing.T, text string) *Grammar {
	t.Helper()
	var b Builder
	b.Start = b.Category("root")
	defined := map[string]bool{}
	for line := range strings.Lines(text) {
		name, body, found := strings.Cut(strings.TrimSuffix(line, "\n"), " ::=")
		if !found || gbnfItem.FindString(" "+name) != " "+name || defined[name] {
			t.Fatalf("%q is no new definition", line)
		}
		defined[name] = true
		var children []int32
		items := 0
		for body += " |"; body != ""; items++ {
			item := gbnfItem.FindString(body)
			switch body = body[len(item):]; {
			case item == "" || item == " |" && items == 0:
				t.Fatalf("%q is malformed before %q", line, body)
			case item == " |":
				b.Add(1, b.Category(name), children...)
				children, items = nil, -1
			case item[1] != '"':
				children = append(children, b.Category(item[1:]))
			case item != ` ""`:
				word, err := strconv.Unquote(item[1:])
				if err != nil {
					t.Fatal(err)
				}
				children = append(children, b.Word(word))
			}
		}
	}
	g := b.Build()
	nullable := g.Nullable()
	var beginsWith func(symbol int32, path []int32)
	beginsWith = func(symbol int32, path []int32) {
		if slices.Contains(path, symbol) {
			t.Fatalf("%s is left-recursive in\n%s", g.Symbols[symbol].Name, text)
		}
		for _, rule := range g.Rules {
			for i := 0; rule.Parent == symbol && i < len(rule.Children) && (i == 0 || nullable[rule.Children[i-1]]); i++ {
				beginsWith(rule.Children[i], append(path, symbol))
			}
		}
	}
	for i, symbol := range g.Symbols {
		if !symbol.Terminal && !defined[symbol.Name] {
			t.Fatalf("%s is not defined in\n%s", symbol.Name, text)
		}
		beginsWith(int32(i), nil)
	}
	return g.Normalize()
}

func TestGBNFKeepsTheLanguageWithoutLeftRecursion(t *testing.T) {
	check := func(g *Grammar, weights map[string]float64) {
		for _, separator := range []string{"", " "} {
			var text strings.Builder
			if err := g.WriteCharacters(&text, GBNF, separator); err != nil {
				t.Fatal(err)
			}
			var want []string
			for sentence := range weights {
				want = append(want, strings.Join(strings.Split(sentence, ""), separator))
			}
			got := slices.Sorted(maps.Keys(language(readGBNF(t, text.String()), 4+3*len(separator))))
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Errorf("%s\nbecame\n%s\nwith %q, not %q", g, &text, got, want)
			}
		}
	}
	eachRandomGrammar(t, check)
	manyOptional := MustParse("S -> A A B A A B; A -> 'a' | ; B -> S 'b' | ")
	check(manyOptional, language(manyOptional, 4))
}

func TestGBNFKeepsWordsAndNamesApart(t *testing.T) {
	var b Builder
	words := []string{`"`, `\`, "<script>", "]", "%", "a|b", "\u0085", "ß中🙂"}
	for i, name := range []string{"root", "NP", "np", "N_P", "N-P", "1", "$", "名"} {
		b.Add(1, b.Category("start"), b.Category(name))
		b.Add(1, b.Category(name), b.Word(words[i]))
	}
	var text strings.Builder
	if err := b.Build().Write(&text, GBNF); err != nil {
		t.Fatal(err)
	}
	got := slices.Sorted(maps.Keys(language(readGBNF(t, text.String()), 20)))
	if slices.Sort(words); !slices.Equal(got, words) {
		t.Errorf("got %q from\n%s", got, &text)
	}
}

func TestPruneSaysWhatItKept(t *testing.T) {
	g := MustParse("S -> A A [0.95] | 'c' [0.05]; A -> 'a' [0.99] | 'b' [0.01]")
	for _, test := range []struct {
		keep, kept float64
		sentences  int
	}{{1, 1, 5}, {0.97, 0.05 + 0.95*0.99*0.99, 2}, {0.9, 0.95 * 0.99 * 0.99, 1}} {
		pruned, kept, err := g.Prune(test.keep)
		if err != nil {
			t.Fatal(err)
		}
		weights := language(pruned, 2)
		wantAA := 0.95 * 0.99 * 0.99 / test.kept
		if !near(kept, test.kept, 1e-9) || len(weights) != test.sentences || !near(weights["aa"], wantAA, 1e-9) {
			t.Errorf("keeping %v: got %v of %v", test.keep, kept, weights)
		}
	}
}
