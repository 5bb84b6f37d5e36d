package corpus

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/internal/fuzzseed"
)

var meaningful = []string{
	"(", ")", "()", " ", "\t", "\n", "\n\n", "\r", "#", "_", "/", `\`, "-", ".", "0", "1", "9", "1-2", "-NONE-", "<", ">", "[", `"`,
	"\u00a0", "\u3000", "\u0301", "\ufeff", "雨", "\x1b[m",
}

func addMutants(f *testing.F, seeds ...string) {
	for _, text := range fuzzseed.Mutants(400, meaningful, seeds...) {
		f.Add(text)
	}
}

// readSound reads what can be read of a text. Each sentence must be well formed,
// and a fault must be an *Error.
func readSound(t *testing.T, text string, format Format) (_ []Sentence, isText bool) {
	t.Helper()
	sentences, err := readAll(strings.NewReader(text), ReadOptions{Format: format, SkipBad: true})
	if _, ok := errors.AsType[*Error](err); err != nil && !ok {
		t.Fatalf("%q gave %v, which has no file", text, err)
	}
	for _, sentence := range sentences {
		if err := sentence.Check(); err != nil || sentence.Line < 1 {
			t.Fatalf("%q as %q gave %q on line %d: %v", text, format, sentence.Tokens, sentence.Line, err)
		}
	}
	return sentences, err == nil
}

// checkCopy demands that whatever can be read is written in a form that reads
// back as the same sentences and is written the same again.
func checkCopy(t *testing.T, text string, format Format) {
	t.Helper()
	first, isText := readSound(t, text, format)
	if !isText {
		return
	}
	options := WriteOptions{Format: format, AsRead: true}
	copied := write(t, options, first...)
	second := mustRead(t, copied, ReadOptions{Format: format})
	if !slices.EqualFunc(first, second, func(a, b Sentence) bool { return len(a.Tokens) == len(b.Tokens) }) {
		t.Fatalf("%q holds %q, but its copy %q", text, dump(first), dump(second))
	}
	if again := write(t, options, second...); again != copied {
		t.Fatalf("%q was copied as %q, then as %q", text, copied, again)
	}
}

func FuzzBrackets(f *testing.F) {
	addMutants(f, "( (S (NP-1 (-NONE- *)) (V go)))", "(S (NP a b) c)\n(())", "(S (N a)\n(S (N b))", "# c\n"+`<s>(S (A \() (B \)))`, "(S (N a)))")
	f.Fuzz(func(t *testing.T, text string) { checkCopy(t, text, Brackets) })
}

func FuzzCoNLL(f *testing.F) {
	addMutants(f, fullCoNLLU, table("# SYM 2; 7 CD 0;; a X 1"), "1 go _ V V _ 0 ROOT", table("1 a _ _ _ _ _ _ _ _"), table("1 go go go V V _ _ 0 0 ROOT ROOT Y go.01 _"))
	f.Fuzz(func(t *testing.T, text string) { checkCopy(t, text, CoNLLU) })
}

// Any text can be read as plain text or by a guess, and written in every format.
func FuzzPlainText(f *testing.F) {
	addMutants(f, "Mr. Li can't go,\nhe said. \"Stop!\"[3]\n\n1. x-ray", "3/4/CD //SYM\n[ a/DT ]\n====", "猫が寝た。犬も。", "(S (N a))", table("a X 0"))
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []Format{"", Tokens, Prose, Tagged, Chars} {
			sentences, _ := readSound(t, text, format)
			for _, to := range Formats() {
				write(t, WriteOptions{Format: to}, sentences...)
			}
		}
	})
}
