package grammar

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

// dump lists the start and the rules, with every name quoted as it is.
func dump(g *Grammar) string {
	lines := []string{g.Symbols[g.Start].Name}
	for _, rule := range g.Rules {
		line := g.Symbols[rule.Parent].Name + " >"
		for _, child := range rule.Children {
			if symbol := g.Symbols[child]; symbol.Terminal {
				line += " <" + symbol.Name + ">"
			} else {
				line += " " + symbol.Name
			}
		}
		lines = append(lines, fmt.Sprint(line, " ", rule.Weight))
	}
	return strings.Join(lines, "; ")
}

func TestRead(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"N -> 'tea'\nS -> N N", "N; N > <tea> 1; S > N N 1"},
		{"N -> 'tea'\n% start S\nS -> N N", "S; N > <tea> 1; S > N N 1"},
		{"\ufeff# c\r\n\tS -> 'a' [0.25]| \"o'er\" [ 7.5e-1 ] # c\r\n", "S; S > <a> 0.25; S > <o'er> 0.75"},
		{"S -> 'a' \\\n 'b' |\\\n\n", "S; S > <a> <b> 0.5; S > 0.5"},
		{"S->A\n  | '#' '|' '\\'\nA→", "S; S > A 0.5; S > <#> <|> <\\> 0.5; A > 1"},
		{"S -> PRP$ , -LRB- N' N'' A'b'", "S; S > PRP$ , -LRB- N' N'' A <b> 1"},
		{"S -> 'a' [0.5] | 'b' | 'c'", "S; S > <a> 0.5; S > <b> 0.25; S > <c> 0.25"},
		{"S -> 'a' [3] | 'b' [1]", "S; S > <a> 0.75; S > <b> 0.25"},
		{"S -> 'a' [0.5] | 'b' [0.3]", "S; S > <a> 0.5; S > <b> 0.3"},
		{"S -> 'a' | 'b' | 'a'", "S; S > <a> 0.5; S > <b> 0.5"},
		{"# S --> a\nS -> '-->'", "S; S > <-->> 1"},
		{"3 S --> hi\n1 S --> yo", "S; S > <hi> 0.75; S > <yo> 0.25"},
		{"# trace\n0\t28\t1.5\n\n1 -0.1 S --> # 's\n# --> 7\n2 7 -->", "S; S > # <'s> 1; # > 7 1; 7 > 1"},
	} {
		g, err := Read(strings.NewReader(test.text), "g")
		if err != nil {
			t.Errorf("%q: %v", test.text, err)
		} else if got := dump(g); got != test.want {
			t.Errorf("%q:\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestMistakesGetPlaceAndCure(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"# nothing\n", "g: the grammar has no rules; write"},
		{"S -> A\nA -> 'é' 'b", "g:2:10: this quote is never closed; close"},
		{"S ::= A", "g:1:3: expected -> after \"S\"; write -> in place of ::="},
		{"S -> A\n  B C", "g:2:5: expected -> after \"B\"; write a rule"},
		{"S T -> A", "g:1:3: the left side has more than one symbol"},
		{"'s' -> A", "g:1:1: the left side is a word"},
		{"| A", "g:1:1: the rule has no left side"},
		{"S -> A [0,5]", "g:1:8: \"0,5\" is not a probability"},
		{"S -> A [nan]", "g:1:8: \"nan\" is not a probability"},
		{"S -> A [-2.3]", "g:1:8: the probability -2.3 is negative"},
		{"S -> A [0.5", "g:1:8: this [ is never closed"},
		{"S -> A 0.5]", "g:1:11: this ] closes nothing"},
		{"S -> A [0.5] B", "g:1:14: \"B\" follows the probability"},
		{"S -> A B -> C", "g:1:10: the rule has a second arrow"},
		{"S -> ‘a’", "g:1:6: this is a curly quote"},
		{"S -> NP[NUM=?n]", "g:1:8: this is a feature grammar"},
		{"S[+q] -> A", "g:1:2: this is a feature grammar"},
		{"%begin S", "g:1:1: unknown directive \"%begin\""},
		{"%start s\nS -> 'a'", "g:1:8: the start symbol \"s\" has no rules; did you mean \"S\"?"},
		{"S -> A\nA --> b", "g:2:3: this rule has the arrow -->"},
		{"S --> A\nA -> b", "g:2:3: this rule has the arrow ->"},
		{"S\u00a0--> A", "g:1:2: this is a no-break space"},
		{"S-->A", "g:1:1: the line has no --> standing by itself"},
		{"S --> A\n1 x A --> b", "g:2:3: expected a weight"},
		{"-1 S --> A", "g:1:1: the weight -1 is negative"},
		{"1e308 S --> a\n1e308 S --> b", "g:1: the weights of \"S\" are too large"},
		{"S -> 'a'\nS -> '\xff'", "g:2: the text is not valid UTF-8"},
	} {
		if _, err := Read(strings.NewReader(test.text), "g"); err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%q:\n got %v\nwant %s", test.text, err, test.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"N -> 'tea'; S -> N N", `inline:2: "S" is unreachable from the start symbol "N"; use it in a rule, or begin there with %start S`},
		{"S -> 'a' [0.5] | 'b' [0.3]", `inline:1: the probabilities of "S" sum to 0.8, and are used as written`},
		{"S -> 'a' [0.9] | 'b' [0.3]", `sum to 1.2, and were scaled down`},
		{"S -> 'u' S", `inline:1: "S" derives nothing`},
		{"S -> Noun; noun -> 'elk'", `inline:1: "Noun" has no rules; did you mean "noun"?`},
		{"S -> 'a'; S -> 'a'", `inline:2: a rule for "S" is already on line 1`},
		{"S -> 'a b'", "holds a space"},
		{"S -> 'a' | ''", "the word of no characters"},
		{"S -> 'a' [1] | 'b'", "has no probability, and gets 0"},
		{"S --> 'a' | 'b'", "is a symbol like any other"},
	} {
		if got := fmt.Sprint(MustParse(test.text).Warnings()); !strings.Contains(got, test.want) {
			t.Errorf("%s:\n got %s\nwant %s", test.text, got, test.want)
		}
	}
	for _, name := range Examples() {
		if g, err := Example(name); err != nil || len(g.Warnings()) > 0 || g.Report().Ends != 1 {
			t.Errorf("%s is not a flawless grammar (%v)", name, err)
		}
	}
}

func TestAnyNamesSurviveWriting(t *testing.T) {
	pieces := []string{"WP$", ",", "-LRB-", "o'er", `"`, "|", "'", "#", "%", "-", ">", " ", "\n", `\`, "[", "_x", "0041", "_", "雨", "a", "7", "→", "\u00a0"}
	name := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4), func(parts []string) string { return norm.NFC.String(strings.Join(parts, "")) })
	rapid.Check(t, func(t *rapid.T) {
		var b Builder
		names := rapid.SliceOfNDistinct(name, 2, 4, rapid.ID).Draw(t, "names")
		for i, name := range names {
			b.Add(3e-9, b.Category(name), b.Word(name))
			b.Add(1-3e-9, b.Category(name), b.Word(names[0]), b.Category(names[(i+1)%len(names)]))
		}
		g := b.Build()
		for _, syntax := range []Syntax{NLTK, InsideOutside} {
			var text bytes.Buffer
			if err := g.Write(&text, syntax); err != nil {
				t.Fatal(err)
			}
			written := text.String()
			if back, err := Read(&text, "g"); err != nil || dump(back) != dump(g) {
				t.Fatalf("%s does not come back (%v)", written, err)
			}
		}
		var back Grammar
		if document, err := json.Marshal(g); err != nil || json.Unmarshal(document, &back) != nil || dump(&back) != dump(g) {
			t.Fatalf("%s does not come back (%v)", document, err)
		}
	})
}

func TestWriteIsStrict(t *testing.T) {
	g := MustParse(`%start S; , -> ','; S -> WP$ , [0.999999997] | -LRB- [3e-9]; WP$ -> "o'er"`)
	want := "%start S\n_x002C_ -> ',' [1]\nS -> WP_x0024_ _x002C_ [0.999999997]\nS -> _x002D_LRB- [0.000000003]\nWP_x0024_ -> \"o'er\" [1]\n"
	if got := g.String(); got != want {
		t.Errorf("got\n%s", got)
	}
	var text strings.Builder
	want = "0.999999997\tS --> WP$ ,_x0000_\n3e-09\tS --> _x002D_LRB-\n1\t,_x0000_ --> ,\n1\tWP$ --> o'er\n1\t_x002D_LRB- --> _x002D_LRB- _x002D_LRB-\n"
	if err := g.Write(&text, InsideOutside); err != nil || text.String() != want {
		t.Errorf("got %v and\n%s", err, &text)
	}
}

func TestDamagedJSONIsRefused(t *testing.T) {
	document, _ := json.Marshal(MustParse("S -> 'a' S | 'a'"))
	for _, damage := range [][2]string{{`"start":0`, `"start":1`}, {"[1,0,1]", "[1,0,2]"}, {"[2,1]", "[2,2]"}, {"0.5]", "-1]"}, {"[0,0]", "[0]"}} {
		if err := json.Unmarshal(bytes.Replace(document, []byte(damage[0]), []byte(damage[1]), 1), new(Grammar)); err == nil {
			t.Errorf("%s was taken in place of %s", damage[1], damage[0])
		}
	}
}

func TestReadATIS(t *testing.T) {
	data := os.Getenv("ESPALIER_DATA")
	if data == "" {
		t.Skip("ESPALIER_DATA does not name a folder of corpora")
	}
	text, err := os.ReadFile(filepath.Join(data, "grammars", "atis.cfg"))
	if err != nil {
		t.Fatal(err)
	}
	g, err := Read(bytes.NewReader(text), "atis.cfg")
	if err != nil {
		t.Fatal(err)
	}
	if len(g.Rules) != 5517 || g.Symbols[g.Start].Name != "SIGMA" {
		t.Errorf("%d rules, from %s", len(g.Rules), g.Symbols[g.Start].Name)
	}
}

// endless repeats a text for ever.
type endless string

func (e endless) Read(buffer []byte) (int, error) {
	return copy(buffer, strings.Repeat(string(e), len(buffer)/len(e))), nil
}

func TestACorpusIsRefusedUnread(t *testing.T) {
	if _, err := Read(endless("cats nap\n"), "g"); !errors.Is(err, ErrNotGrammar) {
		t.Errorf("got %v, want %v", err, ErrNotGrammar)
	}
}

func TestALongGrammarKeepsItsLineNumbers(t *testing.T) {
	text := "S -> 'a'\n" + strings.Repeat("\n", 250_000) + "S -> 'b"
	if _, err := Read(strings.NewReader(text), "g"); err == nil || !strings.HasPrefix(err.Error(), "g:250002:") {
		t.Errorf("got %v", err)
	}
}

func TestTooManyRulesAreRefused(t *testing.T) {
	if _, err := Read(strings.NewReader("S -> "+strings.Repeat("|", MaxRules)), "g"); err == nil || !strings.Contains(err.Error(), "more than 20000000 rules") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkReadMillionRules(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	var text bytes.Buffer
	for i := range 1_000_000 {
		fmt.Fprintf(&text, "N%d -> N%d N%d 'w%d' [0.001]\n", i/1000, random.IntN(1000), random.IntN(1000), random.IntN(50_000))
	}
	for b.Loop() {
		if _, err := Read(bytes.NewReader(text.Bytes()), "g"); err != nil {
			b.Fatal(err)
		}
	}
}
