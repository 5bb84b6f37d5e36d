package corpus

import (
	"encoding/json/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestProse(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		// Stops.
		{"Mr. Li met Dr. J. R. Okoro. They spoke.", "Mr. Li met Dr. J. R. Okoro . | They spoke ."},
		{"So did I. Nobody else came.", "So did I . | Nobody else came ."},
		{"Take vitamin C. It helps.", "Take vitamin C . | It helps ."},
		{"The U.S. Navy left the U.S. It sailed at 5 p.m. today.", "The U.S. Navy left the U.S. | It sailed at 5 p.m. today ."},
		{"No. See No. 5 (e.g. Fig. 2).", "No . | See No. 5 ( e.g. Fig. 2 ) ."},
		{"it rained. we left. so?", "it rained . | we left . | so ?"},
		{"Well... perhaps. What?! Oh.", "Well ... perhaps . | What ? ! | Oh ."},
		{"It fell.[3] It rose. [4] Then it fell.", "It fell . [ 3 ] | It rose . [ 4 ] | Then it fell ."},
		// Quotations.
		{`"Stop!" she said. "Why?" He knew.`, `" Stop ! " she said . | " Why ? " | He knew .`},
		{"``Go,'' I said--twice.", "`` Go , '' I said -- twice ."},
		// Words.
		{"I can't; Zoe’s dogs' bowls shouldn't've.", "I ca n't ; Zoe ’s dogs ' bowls should n't 've ."},
		{"Pay $1,200.50 (-3%) by 9:30 for R&D, _now_.", "Pay $ 1,200.50 ( -3 % ) by 9:30 for R&D , _ now _ ."},
		{"See https://example.org/a?b=1, or me@example.org.", "See https://example.org/a?b=1 , or me@example.org ."},
		{"A well-known x-ray at six o'clock 👩‍🔬.", "A well-known x-ray at six o'clock 👩‍🔬 ."},
		// Other languages.
		{"« Qu'il dorme ! » dit-elle. L'eau coûte 12\u00a0500\u00a0€\u00a0!", "« Qu' il dorme ! » dit-elle . | L' eau coûte 12\u00a0500 € !"},
		{"Am 3. Mai kam z.B. Jo. „Gro&szlig;!“ Gut.", "Am 3. Mai kam z.B. Jo . | „ Gro&szlig; ! “ | Gut ."},
		{"Er kam z. B. mit Jo, d. h. Jo fuhr. Nimm x. Gut.", "Er kam z. B. mit Jo , d. h. Jo fuhr . | Nimm x . | Gut ."},
		{"EU:n jäsen sanoi:tule. S:t Erik vann 1:a pris.", "EU:n jäsen sanoi : tule . | S:t Erik vann 1:a pris ."},
		{"Дождь шёл. Мы ушли.", "Дождь шёл . | Мы ушли ."},
		{"बारिश हुई। हम गए।", "बारिश हुई । | हम गए ।"},
		{"هل نمت؟ نعم، نمت.", "هل نمت ؟ | نعم ، نمت ."},
		{"「雨だ。」と言った。コーヒーは3杯！", "「 雨 だ 。 」 と 言 っ た 。 | コーヒー は 3 杯 ！"},
		// Lines.
		{"We walked to the\nriver with Mr.\nLi. It was half-\nfrozen.", "We walked to the river with Mr. Li . | It was half-frozen ."},
		{"After a long night on the road we came to\nOslo, where it had been snowing since\nMonday.", "After a long night on the road we came to Oslo , where it had been snowing since Monday ."},
		{"A Title\n\nIt began\n\nIt ended.", "A Title | It began | It ended ."},
		{"The Start\nIt was late, and all of us wanted to\ngo home before the last of the\nlight went.", "The Start | It was late , and all of us wanted to go home before the last of the light went ."},
		{"Rain due today\nRoads are shut, say police\nStay home.\nSchools close", "Rain due today | Roads are shut , say police | Stay home . | Schools close"},
		{"hi, all\nhow are you?\nfine, thanks", "hi , all | how are you ? | fine , thanks"},
		{"# Plan\nbuy these:\n- figs\n- tea\n1. Boil it.", "# Plan | buy these : | - figs | - tea | 1. Boil it ."},
	} {
		if got := dump(mustRead(t, c.text, ReadOptions{Format: Prose})); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestOneSentenceALineStaysApart(t *testing.T) {
	text := strings.Repeat("It rained, we hear.\n", 10) + "See you soon\nok, bye\n" + strings.Repeat("We left.\n", 20)
	if got := len(mustRead(t, text, ReadOptions{})); got != 32 {
		t.Errorf("got %d sentences from 32 lines", got)
	}
}

func TestWrappedJapaneseReadsAsUnwrapped(t *testing.T) {
	const sentence, width = "雨の朝に駅前の小さな店でコーヒーとサンドイッチを買ってから私は電車で学校へ行った。", 18
	text := []rune(strings.Repeat(sentence, 12))
	var wrapped strings.Builder
	for line := range slices.Chunk(text[:len(text)-1], width) {
		wrapped.WriteString(string(line) + "\n")
	}
	sentences := mustRead(t, wrapped.String(), ReadOptions{})
	if got, want := dump(sentences), dump(mustRead(t, string(text[:len(text)-1]), ReadOptions{})); got != want || len(sentences) != 12 {
		t.Fatalf("got %s\nwant %s", got, want)
	}
	for i, got := range sentences {
		if want := i*len([]rune(sentence))/width + 1; got.Line != want {
			t.Errorf("sentence %d begins on line %d, want %d", i+1, got.Line, want)
		}
	}
}

func TestProseWithoutStopsIsCut(t *testing.T) {
	sentences := mustRead(t, strings.Repeat("on and ", MaxProseTokens+1), ReadOptions{Format: Prose})
	if len(sentences) != 3 || len(sentences[0].Tokens) != MaxProseTokens {
		t.Errorf("got %d sentences, the first of %d tokens", len(sentences), len(sentences[0].Tokens))
	}
}

func TestProseKeepsEveryCharacter(t *testing.T) {
	pieces := strings.Split("a|The|Mr|I|3|n't|’s|l'|cannot|.|...|,|!|\"|'|-|/|\\/|(|)|[1]|&|;|www.|-LRB-|é|\u0301|雨|ー|。|」|«|👩‍🔬| | | |\n|\n\n|\u00a0", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		splitting := DefaultSplitting()
		splitting.Hyphens, splitting.Slashes = rapid.Bool().Draw(t, "hyphens"), rapid.Bool().Draw(t, "slashes")
		var got []string
		for _, sentence := range mustRead(t, text, ReadOptions{Format: Prose, Splitting: &splitting}) {
			for _, token := range sentence.Tokens {
				if isBlank(token) {
					t.Fatalf("a blank token in %q", sentence.Tokens)
				}
				got = append(got, strings.Fields(token)...)
			}
		}
		if got, want := strings.Join(got, ""), strings.Join(strings.Fields(norm.NFC.String(text)), ""); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestProseIsSplitAsTheTrainingTextWas(t *testing.T) {
	for _, c := range []struct{ training, prose, want string }{
		{"I do n't know Jo 's well-fed cat .", "Don’t, Al's half-mad; we'll go.", "Do n’t , Al 's half-mad ; we'll go ."},
		{"I don't know Jo's cat .", "Don't touch l'eau.", "Don't touch l'eau ."},
		{"a well - fed cat and / or half - mad dog , by e-mail", "An ill-fed cat/dog, by e-mail.", "An ill - fed cat / dog , by e-mail ."},
		{"l' eau qu' il boit", "L'air qu'elle aime aujourd'hui.", "L' air qu' elle aime aujourd'hui ."},
		{"Acme Pty. Holdings fell .", "Zed Pty. Group rose.", "Zed Pty. Group rose ."},
		{"Dr . Jo kam .", "Dr. Li ging.", "Dr . Li ging ."},
		{"我们 喜欢 北京大学 北京 。", "我们很喜欢北京大学。北京大", "我们 很 喜欢 北京大学 。 | 北京 大"},
	} {
		var observer Observer
		observer.Add(strings.Fields(c.training))
		stored, err := json.Marshal(observer.Splitting())
		if err != nil {
			t.Fatal(err)
		}
		var splitting Splitting
		if err := json.Unmarshal(stored, &splitting); err != nil {
			t.Fatal(err)
		}
		known := setOf(c.training)
		sentences := mustRead(t, c.prose, ReadOptions{Splitting: &splitting, Known: func(word string) bool { return known[word] }})
		if diff := cmp.Diff(c.want, dump(sentences)); diff != "" {
			t.Errorf("with %s: %s", stored, diff)
		}
	}
}
