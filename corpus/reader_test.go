package corpus

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

func readAll(input io.Reader, options ReadOptions) ([]Sentence, error) {
	reader, err := NewReader(input, "in", options)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	var sentences []Sentence
	for sentence, err := range reader.All() {
		if err != nil {
			return sentences, err
		}
		sentences = append(sentences, sentence)
	}
	return sentences, nil
}

// fataler is a *testing.T or a *rapid.T.
type fataler interface {
	Helper()
	Fatalf(format string, arguments ...any)
}

func mustRead(t fataler, text string, options ReadOptions) []Sentence {
	t.Helper()
	sentences, err := readAll(strings.NewReader(text), options)
	if err != nil {
		t.Fatalf("reading %q: %v", text, err)
	}
	return sentences
}

// dump joins tokens with a space and sentences with " | ".
func dump(sentences []Sentence) string {
	var parts []string
	for _, sentence := range sentences {
		parts = append(parts, strings.Join(sentence.Tokens, " "))
	}
	return strings.Join(parts, " | ")
}

// table makes tab-separated rows from rows split at spaces, with ";" for a line break.
func table(rows string) string {
	return strings.NewReplacer("; ", "\n", ";", "\n", " ", "\t").Replace(rows) + "\n"
}

func TestGuessAndRead(t *testing.T) {
	for _, c := range []struct {
		text   string
		format Format
		want   string
	}{
		{"cats nap\ndogs nap\nhush", Tokens, "cats nap | dogs nap | hush"},
		{"# 7 wins", Tokens, "# 7 wins"},
		{"( a ) is first .\n( b )\n", Tokens, "( a ) is first . | ( b )"},
		{"( ( ) )\n( ) ( )", Tokens, "( ( ) ) | ( ) ( )"},
		{"(())\n()()", Tokens, "(()) | ()()"},
		{"-LRB- 3\\/4 -RRB-\nMr. Li left the U.S.", Tokens, `-LRB- 3\/4 -RRB- | Mr. Li left the U.S.`},
		{"and/or", Tokens, "and/or"},
		{"room number 7\nfloor number 2", Tokens, "room number 7 | floor number 2"},
		{"12\u00a0500 \t euros", Tokens, "12\u00a0500 euros"},
		{"cats\u00a0nap\u00a0now\nNew\u00a0York\n1\u00a0200\u00a0000\nwe\u3000row", Tokens, "cats nap now | New\u00a0York | 1\u00a0200\u00a0000 | we row"},
		{"例如\n猫 在 睡覺", Tokens, "例如 | 猫 在 睡覺"},
		{"3/4/CD //SYM", Tagged, "3/4 /"},
		{"the/at owl/nn */-NONE- can/md hoot/vb", Tagged, "the owl can hoot"},
		{"======\n[ An/DT owl/NN ]\nsat/VBD ./.\n[ It/PRP ]\nleft/VBD\n\nOh/UH", Tagged, "An owl sat . | It left | Oh"},
		{"It rained.", Prose, "It rained ."},
		{"(It rained.)\nWe left.", Prose, "( It rained . ) | We left ."},
		{"(AP) Prices rose, again.", Prose, "( AP ) Prices rose , again ."},
		{"猫が寝た。犬も。", Prose, "猫 が 寝 た 。 | 犬 も 。"},
		{"(S (N owls)\n(V hoot)) (S (V go))", Brackets, "owls hoot | go"},
		{"(S (NP old red barns) lean)", Brackets, "old red barns lean"},
		{"( (A up) (B and) (C away))", Brackets, "up and away"},
		{"( S ( NP ( N rain ) ) )", Brackets, "rain"},
		{"(UH Oh)", Brackets, "Oh"},
		{"*x* notice *x*\n;; note\n# note\n<S ID=1>\n(S\n(# #) (CD 7))\n</S>", Brackets, "# 7"},
		{`(S (-LRB- \() (SYM /) (-RRB- \))) (S (SYM \))`, Brackets, `( / ) | \`},
		{"(())\n(S (-NONE- *))\n(S (V go))", Brackets, "go"},
		{table("# SYM 2; 7 CD 0"), CoNLLU, "# 7"},
		{"1 go _ V V _ 0 ROOT", CoNLLU, "go"},
		{table("1 go go go V V _ _ 0 0 ROOT ROOT Y go.01 _"), CoNLLU, "go"},
		{"", Tokens, ""},
	} {
		reader, err := NewReader(strings.NewReader(c.text), "in", ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		reader.Close()
		if format, guessed := reader.Format(); format != c.format || !guessed {
			t.Errorf("%q was taken for %s, want %s", c.text, format, c.format)
		} else if got := dump(mustRead(t, c.text, ReadOptions{})); got != c.want {
			t.Errorf("%q was read as %q, want %q", c.text, got, c.want)
		}
	}
}

func TestWrappersHoldTheSameTree(t *testing.T) {
	for _, text := range []string{"( (S (N rain)))", "((S (N rain)))", "(ROOT (S (N rain)))", "(S (N rain) (NP (-NONE- *)))"} {
		if got := mustRead(t, text, ReadOptions{})[0].Tree.String(); got != "(S (N rain))" {
			t.Errorf("%s holds %s", text, got)
		}
	}
}

func TestCharacterModelSplitsCharacters(t *testing.T) {
	for text, want := range map[string]string{
		"ab q\u0301.\n雨":                  "a b q\u0301 . | 雨",
		"(S (N 子猫) (-LRB- -LCB-) (V 寝た))": "子 猫 { 寝 た",
		"子猫/NN 寝た/VB":                     "子 猫 寝 た",
		"12 5\tCD\t2\nab\tNN\t0\n":        "1 2 5 a b",
	} {
		if got := dump(mustRead(t, text, ReadOptions{Splitting: &Splitting{Characters: true}})); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func compressed[W io.WriteCloser](text string, wrap func(io.Writer) W) string {
	var buffer bytes.Buffer
	writer := wrap(&buffer)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return buffer.String()
}

func TestFileEdgesChangeNothing(t *testing.T) {
	variants := map[string]func(string) string{
		"BOM":             func(s string) string { return "\ufeff" + s },
		"BOM on all":      func(s string) string { return strings.ReplaceAll(s, "\n", "\n\ufeff") },
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":              func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"blank lines":     func(s string) string { return "\n \n" + strings.ReplaceAll(s, "\n\n", "\n\n\t\n\n") },
		"trailing spaces": func(s string) string { return strings.ReplaceAll(s, "\n", " \n") },
		"no final break":  func(s string) string { return strings.TrimRight(s, "\n") },
		"colour codes":    func(s string) string { return strings.ReplaceAll(s, "dort", "\x1b[01;31mdort\x1b[m") },
		"decomposed":      norm.NFD.String,
		"gzip":            func(s string) string { return compressed(s, gzip.NewWriter) },
		"zstd": func(s string) string {
			return compressed(s, func(w io.Writer) *zstd.Encoder { encoder, _ := zstd.NewWriter(w); return encoder })
		},
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	}
	for _, clean := range []string{
		"Zoé dort .\n\nOui\n",
		"Zoé\ndort.\n\nOui\n",
		"Zoé/N dort/V ./.\n\nOui/I\n",
		"(S (N Zoé)\n (V dort) (. .))\n\n(S (I Oui))\n",
		table("1 Zoé _ N _ _ 2 x _ _; 2 dort _ V _ _ 0 root _ _; 3 . _ . _ _ 2 x _ _;; 1 Oui _ I _ _ 0 root _ _"),
	} {
		for name, vary := range variants {
			for _, input := range []io.Reader{strings.NewReader(vary(clean)), iotest.OneByteReader(strings.NewReader(vary(clean)))} {
				if sentences, err := readAll(input, ReadOptions{}); err != nil || dump(sentences) != "Zoé dort . | Oui" {
					t.Errorf("%q with %s: got %q, %v", clean, name, dump(sentences), err)
				}
			}
		}
	}
}

const goodRow = "1 a _ X _ _ 0 root _ _"

func TestErrorsNameTheLine(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"(S (N a))\n(S\n (N fog)", "in:2: the tree that begins here is never closed"},
		{"(S (N fog)", "in:1: the tree that begins here is never closed"},
		{"(S (N fog)))", `in:1: a ")" has no "("`},
		{"(S (N a))\nstray (S (N b))", `in:2: "stray" stands outside any tree`},
		{"My trees\n(S (N a))\n(S (N b))", `in:1: "My" stands outside any tree`},
		{"(S (N a)\n (fog))", "in:2: (fog) has a label but no word"},
		{strings.Repeat("(S ", MaxDepth+1), "in:1: the tree that begins here is nested more than"},
		{"(S\n" + strings.Repeat(" (S (N a))\n", MaxTreeNodes/2+9), "in:1: the tree that begins here is still open"},
		{table(goodRow + "; 2 b _ X _ _ 1 x _; 3 c _ X _ _ 1 x _ _"), "in:2: the row has 9 columns where others have 10"},
		{table("1 a _ X _ _ 0 x _; 2 b _ X _ _ 1 x _ _"), "in:1: the row has 9 columns where others have 10"},
		{table(goodRow + "; 2 b _ X _ _ 9 x _ _; 3 c _ X _ _ 1 x _ _"), "in:2: HEAD is 9, but the last word is number 3"},
		{table("a X 2; b X 1"), "in:1: the heads form a cycle, 1 -> 2 -> 1"},
		{table(goodRow + "; " + goodRow), "in:2: the ID is 1 where 2 is due"},
		{table("1 a _ X _ _  root _ _"), "in:1: the HEAD column is empty"},
		{table(goodRow + "; 2 b _ X _ _ _ _ _ _"), "in:2: HEAD is _ where"},
		{table("1-2 ab _ _ _ _ _ _ _ _"), "in:1: the sentence has no words"},
		{"fine\ncaf\xe9\n", "in:2: the text is not valid UTF-8"},
		{strings.Repeat("fine\n", 5000) + "caf\xe9", "in:5001: the text is not valid UTF-8"},
		{"PK\x03\x04\x00\x00", "in:1: this is a binary file"},
		{compressed(strings.Repeat("fine\n", 9), gzip.NewWriter)[:20], "in: the compressed file is cut off"},
	} {
		_, err := readAll(strings.NewReader(c.text), ReadOptions{})
		if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %s", c.text, err, c.want)
		}
	}
}

type endlessLine struct{}

func (endlessLine) Read(buffer []byte) (int, error) {
	return copy(buffer, bytes.Repeat([]byte("a"), len(buffer))), nil
}

func TestEndlessLineIsRefused(t *testing.T) {
	if _, err := readAll(endlessLine{}, ReadOptions{Format: Tokens}); err == nil || !strings.HasPrefix(err.Error(), "in:1: the line is longer") {
		t.Errorf("got %v", err)
	}
}

func TestAHugeTextIsRefusedUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "sparse"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(MaxTextBytes + 1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadLines(file, "in"); err == nil || !strings.HasPrefix(err.Error(), "in: the file is too large") {
		t.Errorf("got %v", err)
	}
}

func TestOpenNamesTheFileOnce(t *testing.T) {
	folder := t.TempDir()
	for _, path := range []string{folder, filepath.Join(folder, "absent")} {
		_, err := Open(path, ReadOptions{})
		if err == nil || strings.Count(err.Error(), path) != 1 || errors.Is(err, fs.ErrNotExist) != (path != folder) {
			t.Errorf("got %v", err)
		}
	}
}

func TestSkipBad(t *testing.T) {
	for _, c := range []struct {
		text, want string
		skipped    int
	}{
		{table("a X 0;; b X 2; c X 1;; d X 9;; e X 0"), "a | e", 2},
		{"(S (N a))\n(S (N b)\n(S (N c))\n(S (N d)\n(S\n (N e))", "a | c | e", 2},
		{"(S (N a))\n(S (N b)))\n(S (c))\n(S (N d))", "a | d", 2},
	} {
		reader, err := NewReader(strings.NewReader(c.text), "in", ReadOptions{SkipBad: true})
		if err != nil {
			t.Fatal(err)
		}
		var sentences []Sentence
		for sentence, err := range reader.All() {
			if err != nil {
				t.Fatal(err)
			}
			sentences = append(sentences, sentence)
		}
		if skipped, first := reader.Skipped(); dump(sentences) != c.want || skipped != c.skipped || first == nil {
			t.Errorf("%q: got %q, skipping %d (%v)", c.text, dump(sentences), skipped, first)
		}
	}
}

func TestFailedParsesKeepTheirPlace(t *testing.T) {
	sentences := mustRead(t, "(S (N a))\n(())\n\n(S (N b))", ReadOptions{KeepFailures: true})
	if got := dump(FillBlankLines(sentences, 4)); got != "a |  |  | b" {
		t.Errorf("got %q", got)
	}
	if got := FillBlankLines(sentences, 5); len(got) != 3 {
		t.Errorf("a missing tree was filled in: %q", dump(got))
	}
}

func TestSentenceArrivesWhileInputStaysOpen(t *testing.T) {
	for format, line := range map[Format]string{
		Tokens: "owls hoot\n", Prose: "Owls hoot.\n", Tagged: "owls/N\n", Chars: "ab\n",
		Brackets: "(S (N owls))\n", CoNLLU: "owls\tN\t0\n\n", "": "owls hoot\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			input, feed := io.Pipe()
			defer feed.Close()
			go func() { _, _ = io.WriteString(feed, line) }()
			start := time.Now()
			reader, err := NewReader(input, "in", ReadOptions{Format: format})
			if err != nil {
				t.Fatal(err)
			}
			for _, err := range reader.All() {
				if waited := time.Since(start); err != nil || waited > pipePatience || format != "" && waited > 0 {
					t.Errorf("%q: waited %v, error %v", format, waited, err)
				}
				return
			}
			t.Errorf("%q: no sentence", format)
		})
	}
}

func TestSentencesKnowTheirLines(t *testing.T) {
	for text, want := range map[string][]int{
		"\n\na b\n\nc":                            {3, 5},
		"It was\nlate. We\nleft.\n\nSo.":          {1, 2, 5},
		"\n(S\n(N a)) (S (N b))\n(S (N c))":       {2, 3, 4},
		table("#c; " + goodRow + ";; " + goodRow): {1, 4},
	} {
		var got []int
		for _, sentence := range mustRead(t, text, ReadOptions{}) {
			got = append(got, sentence.Line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: lines %v, want %v", text, got, want)
		}
	}
}

// Each of these would take minutes if some step were quadratic.
func TestRepetitiveInputIsReadInLinearTime(t *testing.T) {
	for _, unit := range []string{"a", "a ", "a.", "Mr.)", "a-\n", "(", ")", "(a ", "'s", "。", "雨", "ー", "\u0301", "🇫", "[1]", "<", "www.", "&a", "\n", "#\n"} {
		for _, format := range append(Formats(), "") {
			start := time.Now()
			_, _ = readAll(strings.NewReader(strings.Repeat(unit, 50_000)), ReadOptions{Format: format, SkipBad: true})
			if took := time.Since(start); took > 5*time.Second {
				t.Errorf("%q as %q took %v", unit, format, took)
			}
		}
	}
}
