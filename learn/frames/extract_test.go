package frames

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, text string, options model.Options) (x *Extractor, sentences []Framed) {
	t.Helper()
	reader, err := corpus.NewReader(strings.NewReader(text), "test", corpus.ReadOptions{})
	check(t, err)
	x, err = NewExtractor(options, false)
	check(t, err)
	for sentence, err := range x.All(reader.All()) {
		check(t, err)
		sentences = append(sentences, sentence)
	}
	return x, sentences
}

func entriesOf(t testing.TB, text string, options model.Options) (entries []Entry) {
	t.Helper()
	_, sentences := read(t, text, options)
	for _, sentence := range sentences {
		entries = append(entries, sentence.Entries...)
	}
	return entries
}

func TestEntries(t *testing.T) {
	const (
		traced = "(S (NP-SBJ-1 (-NONE- *)) (VP (VB Go) (PP-LOC=2 (IN in))) (. !))"
		conllu = "1\tIt\t_\tPRON\t_\t_\t2\tnsubj:pass\t_\t_\n2\tsank\t_\tVERB\t_\t_\t0\troot\t_\t_\n3\t.\t_\tPUNCT\t_\t_\t2\tpunct\t_\t_\n"
	)
	everything := model.Options{KeepCase: true, Punctuation: true, FunctionTags: true}
	for _, test := range []struct {
		text    string
		options model.Options
		want    string
	}{
		{"(S (NP (NNP Jim)) (VP (MD will) (VP (VB eat) (NP (DT a) (NN pie)))))", model.Options{},
			"jim NP → _; will MD → _; eat S → NP MD _ NP; a DT → _; pie NP → DT _"},
		{traced, model.Options{}, "go S → _ PP; in PP → _"},
		{traced, everything, "Go S → _ PP-LOC .; in PP-LOC → _; ! . → _"},
		{conllu, model.Options{}, "it PRON → _; sank VERB → nsubj _"},
		{conllu, everything, "It PRON → _; sank VERB → nsubj:pass _ punct; . PUNCT → _"},
		{"(A (_ x) (B y))", model.Options{HeadRules: "* right"}, "x X → _; y A → X _"},
		{"(S (. .))", model.Options{}, ""},
	} {
		var got []string
		for _, e := range entriesOf(t, test.text, test.options) {
			got = append(got, fmt.Sprintf("%s %s → %s", e.Word, e.Left, e.Frame))
		}
		if got := strings.Join(got, "; "); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestNestedFramesKeepBracketsAndArguments(t *testing.T) {
	eats := entriesOf(t, "(S (NP (NNP Jim)) (VP (VBZ eats) (NP (NN pie)) (NP-TMP (NN today))))", model.Options{})[1]
	if got, want := eats.Nested(), "NP [VP [VBZ _] NP NP]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	want := Level{"S", []Dependent{{"NP", true}}, []Dependent{{"NP", true}, {"NP", false}}}
	if diff := cmp.Diff(want, flatten(eats.Levels)); diff != "" {
		t.Error(diff)
	}
}

func TestReadCounts(t *testing.T) {
	want := []model.FrameCount{{Word: "-ish", Left: "S", Frame: "NP _", Count: 0.25}, {Word: `"`, Left: "X", Frame: "_", Count: 3}}
	for _, text := range []string{
		"word\tleft\tframe\tcount\texample\n'-ish\tS\tNP _\t0.25\tso\n\"\"\"\"\tX\t_\t3\n",
		"\ufeffMy frames\r\n\r\nCount;Frame;Left;Word\r\n.25; NP  _ ;S;-ish\r\n;;;\r\n3;_;X;\"\"\"\"",
	} {
		got, err := ReadCounts(strings.NewReader(text), "f")
		check(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	const header = "word,left,frame,count\n\n"
	for text, want := range map[string]string{
		"go,S,_,1":                       "f:1: the table of counts has no header",
		"Mine\nwords;left;frame;count":   "f:2: the header has no column \"word\"",
		header + "go,S,NP,1":             "f:3: the frame \"NP\" needs one _",
		header + "go,S,_,-1":             "f:3: the count -1 is not",
		header + "go,S,_,NaN":            "f:3: the count NaN is not",
		header + "go,S,_,1,5":            "f:3: the row has 5 columns",
		header + "go,S,_,\"1,5\"":        "f:3: the count \"1,5\" is not a number",
		header + "go,,_,1":               "f:3: the left side",
		header + "\",S,_,1\n\",S,_,1\nx": "f:3: a quotation mark",
	} {
		if _, err := ReadCounts(strings.NewReader(text), "f"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
