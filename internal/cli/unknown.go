package cli

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/espalier-nlp/espalier"
)

// Fresh text has some unknown words, a tenth or so, whatever the user does. So
// it takes a higher rate to warn, unless one mistake accounts for many of them.
const (
	fewestUnknown = 5
	highRate      = 0.25
	mistakeRate   = 0.05
)

// mistakes are ways in which a known word reaches a model disguised.
var mistakes = [...]struct {
	undo  func(token string) string
	cause string
}{
	{
		func(token string) string { word, _, _ := strings.CutLast(token, "/"); return word },
		"they look like word/TAG, so try --from tagged",
	},
	{
		func(token string) string { return strings.TrimFunc(token, unicode.IsPunct) },
		"punctuation clings to them, so try --from prose",
	},
	{strings.ToLower, "they differ in case from known words, and the model keeps case"},
}

// wordTally counts unknown words, and looks for the reason why there are many.
type wordTally struct {
	made            espalier.Manifest
	known           func(word string) bool // nil unless the model knows words
	tokens, unknown int
	disguised       [len(mistakes)]int
}

func newWordTally(m *espalier.Model) *wordTally {
	return &wordTally{made: m.Manifest(), known: m.ReadOptions().Known}
}

func (t *wordTally) add(tokens []string, unknown []int) {
	t.tokens += len(tokens)
	t.unknown += len(unknown)
	if t.known == nil {
		return
	}
	for _, position := range unknown {
		for i, mistake := range mistakes {
			if word := mistake.undo(tokens[position]); word != "" && word != tokens[position] && t.known(word) {
				t.disguised[i]++
				break
			}
		}
	}
}

// warning is "" unless the rate of unknown words is high.
func (t *wordTally) warning() string {
	cause := t.cause()
	if t.unknown < fewestUnknown || cause == "" {
		return ""
	}
	return fmt.Sprintf("%d%% of the tokens (%d of %d) are unknown to the model; %s", 100*t.unknown/t.tokens, t.unknown, t.tokens, cause)
}

func (t *wordTally) cause() string {
	for i, mistake := range mistakes {
		if t.disguised[i] >= fewestUnknown && float64(t.disguised[i]) >= mistakeRate*float64(t.tokens) {
			return mistake.cause
		}
	}
	switch {
	case float64(t.unknown) < highRate*float64(t.tokens):
		return ""
	case t.made.Corpus.Tokens == 0 || t.made.Grammar != "":
		return "a grammar knows only the words in its rules, spelt just so"
	case t.made.Tags:
		return "it probably learned from another set of tags"
	case t.made.Splitting.Characters:
		return "it learned from single characters, probably of another script"
	}
	return fmt.Sprintf("its own text (%s) was probably too small, or in another language or field; learn again with this text included",
		counted(t.made.Corpus.Tokens, "token"))
}
