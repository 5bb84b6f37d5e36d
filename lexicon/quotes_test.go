package lexicon

import (
	"strings"
	"testing"
)

func TestQuotesAreTheTextsOwn(t *testing.T) {
	const treebank, typed = "`` go , '' he said .", `" go , " he said .`
	for _, test := range []struct{ text, given, want string }{
		{treebank, typed, treebank},
		{treebank, `he said " go " , " go . "`, "he said `` go '' , `` go . ''"},
		{treebank, `go . "`, "go . ''"},
		{"“ go ”", `" go "`, "“ go ”"},
		{typed, "“ go ” `` go ''", `" go " " go "`},
		{treebank + ` "`, `" go "`, `" go "`},
		{"go ''", `" go "`, "? go ?"},
	} {
		words := New(textOf(test.text), Options{}, 100)
		tokens := strings.Fields(test.given)
		var got []string
		for i, token := range words.Look(tokens) {
			known := token.Word != Unknown
			if got = append(got, "?"); known {
				got[i] = words.Words[token.Word]
			}
			if words.Knows(tokens[i]) != known {
				t.Errorf("after %s, Knows and Look differ on %s", test.text, tokens[i])
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("after %s, %s is %q, want %s", test.text, test.given, got, test.want)
		}
	}
}
