package eval_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
)

func lines(texts ...string) (sentences []corpus.Sentence) {
	for _, text := range texts {
		sentences = append(sentences, corpus.Sentence{Tokens: strings.Split(text, " ")})
	}
	return sentences
}

func newSheet(t *testing.T, authentic, generated []corpus.Sentence) eval.Sheet {
	t.Helper()
	sheet, err := eval.NewSheet(authentic, generated, " ", 2, 1)
	if err != nil {
		t.Fatal(err)
	}
	return sheet
}

func TestSheetIsBlind(t *testing.T) {
	sheet := newSheet(t, lines("Owls hoot .", "The old ice melts .", "A B C D E F G .", "H I J K L M"), lines("ice hoot", "owls hoot", "ice hoot", "the owls melts"))
	var got []string
	for _, item := range sheet {
		got = append(got, string(item.Source)+": "+item.Sentence)
	}
	slices.Sort(got)
	if want := []string{"generated: ice hoot", "generated: the owls melts", "real: owls hoot", "real: the old ice melts"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if blank := sheet.Blank(); bytes.Contains(blank, []byte(eval.Real)) || bytes.Contains(blank, []byte(eval.Generated)) {
		t.Errorf("the sheet gives its sources away: %s", blank)
	}
}

func TestSentencesStayText(t *testing.T) {
	sheet := newSheet(t, lines("=1+1", `a " ;=b() ,@c`), lines("007", "-x\t=y\n+z"))
	rows, err := csv.NewReader(bytes.NewReader(sheet.Blank())).ReadAll()
	if err != nil || len(rows) != 5 {
		t.Fatalf("got %q (%v)", rows, err)
	}
	for i, item := range sheet {
		if want := "“" + strings.Join(strings.Fields(item.Sentence), " ") + "”"; rows[i+1][0] != want {
			t.Errorf("got %q, want %q", rows[i+1][0], want)
		}
	}
}

func TestTally(t *testing.T) {
	sheet := eval.Sheet{{"a", "é", eval.Real}, {"b", "", eval.Real}, {"c", "", eval.Generated}, {"d", "", eval.Generated}}
	const filled = "sentence,rating,item\r\n\"“é, x”\",5,a\r\nx,4,b\r\nx,1,c\r\nx,,d\r\n"
	const want = `"blank":1,"real":{"sentences":2,"ratings":2,"mean":4.5,"standard_error":0.5},"generated":{"sentences":1,"ratings":1,"mean":1,"standard_error":null}`
	windows, _ := charmap.Windows1252.NewEncoder().String(filled)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(filled, ",", "\t"))
	for _, c := range [][]string{
		{filled, want}, {windows, want}, {wide, want}, {strings.ReplaceAll(filled, "\n", ""), want},
		{"My ratings;;\n\n Item ;note;Rating\nd\nc;odd;1,0\n;;\nb;;4\nA;;5\n", want},
		{"item,rating\na,Yes\nc,no", "item,rating\na,n\nb,TRUE", `"sheets":2,"blank":4,"real":{"sentences":2,"ratings":3,"mean":0.75`},
		{"item,rating\na,good", `sheet1:2: the rating is "good"`},
		{"item,rating\na,NaN", `sheet1:2: the rating is "nan"`},
		{"item,rating\na,yes", filled, "sheet2:2: with the rating \"5\", yes and no are mixed"},
		{"item,rating\nz,1", `sheet1:2: "z" is not in key`},
		{"item,rating\na,1\na,0", "sheet1:3: a is on line 2 too"},
		{"item,rating\n,1", "in a row without an item"},
		{"a,1", "no row names the columns"},
		{string(sheet.Blank()), "no sentence has a rating"},
	} {
		ratings, err := eval.ReadKey(sheet.Key(), "key")
		for i, text := range c[:len(c)-1] {
			if err == nil {
				err = ratings.Add([]byte(text), fmt.Sprint("sheet", i+1))
			}
		}
		var tally eval.Tally
		if err == nil {
			tally, err = ratings.Tally()
		}
		wantInResult(t, c[0], tally, err, c[len(c)-1])
	}
}
