package lexicon

import (
	"encoding/json/v2"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/tree"
)

func textOf(lines ...string) *Text {
	text := new(Text)
	for _, line := range lines {
		text.Add(strings.Fields(line), nil)
	}
	return text
}

// walks has common words, and enough rare ones in -ing to make a class.
func walks() *Text {
	lines := []string{"The cat ( Tom ) did n't see the cat ( 12 ) , the café , the café , 12 , NATO , p53 or a yak"}
	for i := range endingTokens {
		lines = append(lines, fmt.Sprintf("the %c%cing", 'a'+i/26, 'a'+i%26))
	}
	return textOf(lines...)
}

func (l *Lexicon) nameOf(token string) string {
	symbol := int(l.Look([]string{token})[0].Symbol)
	if symbol < l.Common {
		return l.Words[l.Members(symbol)[0]]
	}
	return "<" + l.Classes[symbol-l.Common] + ">"
}

func TestSymbols(t *testing.T) {
	built := New(walks(), Options{}, 100)
	document, err := json.Marshal(built)
	if err != nil {
		t.Fatal(err)
	}
	loaded := new(Lexicon)
	if err := json.Unmarshal(document, loaded); err != nil {
		t.Fatal(err)
	}
	for token, want := range map[string]string{
		"THE": "the", "-LRB-": "(", "cafe\u0301": "café",
		"12": "<number>", "3.5": "<number>", "p53": "<digits>", "NATO": "<capitals>", "Tom": "<capitalised>", "Émile": "<capitalised>",
		"tom":  "<capitalised>", // a known word keeps its class in any case
		"sing": "<-ing>", "ing": "<-ng>", "yak": "<other>", "雨": "<other>", "¡": "<punctuation>",
	} {
		for _, l := range []*Lexicon{built, loaded} {
			if got := l.nameOf(token); got != want {
				t.Errorf("%s: got %s, want %s", token, got, want)
			}
		}
	}
	if !built.Knows("n’t") || built.Knows("dog") {
		t.Error("want n’t known as n't, and dog unknown")
	}
	if strict := New(walks(), Options{KeepCase: true}, 1); strict.Knows("THE") || strict.nameOf("cat") != "<other>" {
		t.Error("want THE unknown when case is kept, and cat in a class when only one word is common")
	}
}

func TestUnmarshalRefusesTablesThatDoNotFit(t *testing.T) {
	for _, document := range []string{
		`{}`,
		`{"words":["a"],"counts":[1],"symbols":[1],"common":1}`,
		`{"words":["a"],"counts":[],"symbols":[0],"common":1}`,
	} {
		if json.Unmarshal([]byte(document), new(Lexicon)) == nil {
			t.Errorf("accepted %s", document)
		}
	}
}

func TestWordProbabilities(t *testing.T) {
	l := New(textOf("ab ab ab ba b aab bbbb", "ab ba"), Options{}, 1)
	logProb := func(word string) float64 { return l.LogProb(l.Look([]string{word})[0], word) }
	if got := logProb("ab"); got != 0 {
		t.Errorf("a common word given its symbol: got %g, want 0", got)
	}
	total, words := 0.0, []string{""}
	for range 12 {
		var longer []string
		for _, word := range words {
			longer = append(longer, word+"a", word+"b")
		}
		words = longer
		for _, word := range words {
			if word != "ab" {
				total += math.Exp(logProb(word))
			}
			if !l.Knows(word) && logProb(word) >= logProb("bbbb") {
				t.Errorf("the unknown %s beats a word seen once", word)
			}
		}
	}
	if total > 1 || total < 0.7 {
		t.Errorf("the words of a class have probability %g in all, want at most 1 and not far less", total)
	}
	if got := logProb(strings.Repeat("雨", 500)); math.IsInf(got, 0) || got > -500 {
		t.Errorf("a long word of new letters: got %g", got)
	}
}

func TestSampleFollowsCounts(t *testing.T) {
	l := New(textOf("x x x y"), Options{}, 0)
	random, xs := rand.New(rand.NewPCG(1, 1)), 0
	for range 4000 {
		if l.Sample(random, int(l.Symbols[0])) == "x" {
			xs++
		}
	}
	if xs < 2900 || xs > 3100 {
		t.Errorf("drew x %d times in 4000, want about 3000", xs)
	}
}

func TestLayout(t *testing.T) {
	l := New(textOf("a"), Options{}, 1)
	for _, c := range []struct{ sentence, gaps, pairs string }{
		{"a b , c", "| |", "[]"},
		{"x - ray , 5 % - - y", "|-| |", "[]"},
		{"a -LRB- b `` c '' -RRB- d", "||||", "[{3 6} {1 7}]"},
		{`" a " b " c "`, "|||", "[{0 3} {4 7}]"},
		{"„ a “ » b « 「 c 」", "|||", "[{0 3} {3 6} {6 9}]"},
		{"dogs ' ( ` a ) b )", "|||", "[{2 6}]"},
		{"! ?", "", "[]"},
	} {
		var layout Layout
		layout.Read(l.Look(strings.Fields(c.sentence)))
		gaps := ""
		for _, gap := range layout.Gaps {
			gaps += []string{Plain: " ", Joint: "-", Boundary: "|"}[gap]
		}
		if pairs := fmt.Sprint(layout.Pairs); gaps != c.gaps+"|" || pairs != c.pairs {
			t.Errorf("%s: got %q and %s, want %q and %s", c.sentence, gaps, pairs, c.gaps+"|", c.pairs)
		}
	}
	if New(textOf("a"), Options{PlainPunctuation: true}, 1).Look([]string{","})[0].Punctuation {
		t.Error("a comma is punctuation, though told to be plain")
	}
}

func TestPieces(t *testing.T) {
	got := slices.Collect(Pieces(25, 10, func(position int) bool { return position == 2 || position == 7 }))
	if want := []tree.Span{{Start: 0, End: 8}, {Start: 8, End: 18}, {Start: 18, End: 25}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTextKeepsSentencesAcrossBlocks(t *testing.T) {
	text, lengths := new(Text), []int{3, blockTokens - 4, 2, blockTokens + 5, 1}
	for i, length := range lengths {
		text.Add(slices.Repeat([]string{fmt.Sprint(i)}, length), nil)
	}
	for i, length := range lengths {
		if !slices.Equal(text.Sentence(i), slices.Repeat([]int32{int32(i)}, length)) {
			t.Errorf("sentence %d changed", i)
		}
	}
}

func TestDigestTellsTextsApart(t *testing.T) {
	bracketed := new(Text)
	bracketed.Add([]string{"a", "b", "c"}, []tree.Span{{End: 2}})
	seen := map[string]bool{}
	for _, text := range []*Text{textOf("a b c"), textOf("a b c"), textOf("a b", "c"), textOf("a bc"), textOf("a b d"), bracketed} {
		seen[text.Digest()] = true
	}
	if len(seen) != 5 {
		t.Errorf("got %d digests for 5 different texts", len(seen))
	}
}
