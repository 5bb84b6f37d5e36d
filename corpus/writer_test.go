package corpus

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/espalier-nlp/espalier/tree"
)

func write(t fataler, options WriteOptions, sentences ...Sentence) string {
	t.Helper()
	var text strings.Builder
	writer, err := NewWriter(&text, options)
	for _, sentence := range sentences {
		if err == nil {
			err = writer.Write(sentence)
		}
	}
	if err == nil {
		err = writer.Flush()
	}
	if err != nil {
		t.Fatalf("writing: %v", err)
	}
	return text.String()
}

func TestConvert(t *testing.T) {
	const traced = "( (S (NP-SBJ (-NONE- *)) (VP (VB add) (CD 3\\/4) -LCB-)))\n"
	for _, c := range []struct {
		text    string
		options WriteOptions
		want    string
	}{
		{"f(x) :-) ( .", WriteOptions{Format: Brackets}, "(X (X f-LRB-x-RRB-) (X :--RRB-) (X -LRB-) (X .))\n"},
		{"-LRB- a", WriteOptions{Format: Tokens}, "-LRB- a\n"},
		{"12 500\tNUM\t0\n1\u00a0000\tNUM\t1", WriteOptions{Format: Brackets}, "(X (NUM 12_500) (NUM 1_000))\n"},
		{"12 500\tA/B\t0", WriteOptions{Format: Tagged}, "12_500/A|B\n"},
		{traced, WriteOptions{Format: Brackets, AsRead: true}, traced},
		{traced, WriteOptions{Format: Brackets}, "(S (VP (VB add) (CD 3\\/4) (X -LCB-)))\n"},
		{traced, WriteOptions{Format: CoNLLU}, "# sent_id = 1\n# text = add 3/4 {\n" + table("1 add _ _ VB _ _ _ _ _; 2 3/4 _ _ CD _ _ _ _ _; 3 { _ _ _ _ _ _ _ _;")},
		{"go\tVERB\t0", WriteOptions{Format: CoNLLU}, "# sent_id = 1\n# text = go\n" + table("1 go _ VERB _ _ 0 root _ _;")},
		{"1 go _ V V _ 0 ROOT", WriteOptions{Format: CoNLLU}, table("1 go _ V V _ 0 ROOT _ _;")},
		{`He said , " I do n't -LRB- yet -RRB- . "`, WriteOptions{Format: Prose}, "He said, \"I don't (yet).\"\n"},
		{"雨 だ 。", WriteOptions{Format: Prose}, "雨だ。\n"},
		{"a b c", WriteOptions{Format: Chars}, "abc\n"},
	} {
		if got := write(t, c.options, mustRead(t, c.text, ReadOptions{})...); got != c.want {
			t.Errorf("%q as %s\n got %q\nwant %q", c.text, c.options.Format, got, c.want)
		}
	}
}

var fullCoNLLU = "# sent_id = s7\n# text = du pain\n" + table(`0.1 _ _ _ _ _ _ _ 3:x _; 1-2 du _ _ _ _ _ _ _ _; `+
	`1 de de ADP _ _ 3 case _ _; 2 le le DET _ _ 3 det _ _; 2.1 _ _ _ _ _ _ _ 3:x _; 3 pain pain NOUN _ Number=Sing 0 root _ SpaceAfter=No;`)

func TestCoNLLUKeepsEveryLine(t *testing.T) {
	sentence := mustRead(t, fullCoNLLU, ReadOptions{})[0]
	if sentence.ID != "s7" || dump([]Sentence{sentence}) != "de le pain" || !slices.Equal(sentence.Dependencies.Heads, []int{3, 3, 0}) {
		t.Errorf("read %+v", sentence)
	}
	if got := write(t, WriteOptions{Format: CoNLLU}, sentence); got != fullCoNLLU {
		t.Errorf("copied as\n%s", got)
	}
	sentence.Dependencies = &tree.Dependencies{Heads: []int{0, 3, 1}}
	want := strings.NewReplacer("3\tcase", "0\troot", "3\tdet", "3\tdep", "0\troot", "1\tdep").Replace(fullCoNLLU)
	if got := write(t, WriteOptions{Format: CoNLLU}, sentence); got != want {
		t.Errorf("with new heads, got\n%s", got)
	}
}

func TestWithoutPunctuation(t *testing.T) {
	for _, c := range []struct {
		text   string
		format Format
		want   string
	}{
		{"-LRB- a , b ``", Tokens, "a b\n"},
		{"a/N !/N ,/,", Tagged, "a/N !/N\n"},
		{"(S (N a) (P (, ,)) (V b))", Brackets, "(S (N a) (V b))\n"},
		{table("a X 2; - PUNCT 3; b X 0"), CoNLLU, "# sent_id = 1\n# text = a b\n" + table("1 a _ X _ _ 2 dep _ _; 2 b _ X _ _ 0 root _ _;")},
	} {
		if got := write(t, WriteOptions{Format: c.format}, mustRead(t, c.text, ReadOptions{})[0].WithoutPunctuation()); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

var awkwardWords = rapid.SampledFrom(strings.Fields(`a Zoé 雨 f(x) :-) ( ) [ # _ / 3/4 3\/4 \ \( * 0 1-2 -LCB- <b> ;; " ==== 12` + "\u2060500"))

func TestTokensSurviveEveryFormat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom([]Format{Tokens, Tagged, Brackets, CoNLLU}).Draw(t, "format")
		var sentences []Sentence
		for _, tokens := range rapid.SliceOf(rapid.SliceOfN(awkwardWords, 1, 6)).Draw(t, "sentences") {
			sentences = append(sentences, Sentence{Tokens: tokens})
		}
		text := write(t, WriteOptions{Format: format}, sentences...)
		if got, want := dump(mustRead(t, text, ReadOptions{Format: format})), dump(sentences); got != want {
			t.Fatalf("%q was read as %q, want %q", text, got, want)
		}
	})
}
