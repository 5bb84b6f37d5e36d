package draw_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"pgregory.net/rapid"

	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/internal/gallery"
	"github.com/espalier-nlp/espalier/tree"
)

func TestTextOfEachKind(t *testing.T) {
	words := strings.Fields("the owls watch sleeping mice")
	owls := &tree.Dependencies{Heads: []int{2, 3, 0, 5, 3}, Relations: strings.Fields("det nsubj root amod obj")}
	root := tree.Build(words[:3], nil, []tree.Bracket{{Label: "S", End: 3}, {Label: "X", Start: 1, End: 3}})
	for _, test := range []struct {
		picture draw.Picture
		width   int
		want    string
	}{
		{draw.Arcs{Tokens: words, Dependencies: owls}, 80, `
                root
                 │┌──────obj──────┐
 ┌─det─┐┌─nsubj─┐││      ┌──amod─┐│
 ▼     │▼       │▼│      ▼       │▼
the   owls     watch  sleeping  mice
`},
		{draw.Arcs{Tokens: words, Dependencies: owls}, 30, `
    ┌► the       det
  ┌►┴─ owls      nsubj
┌─┴─── watch     root
│   ┌► sleeping  amod
└►──┴─ mice      obj
`},
		{draw.Tree{Caption: "predicted", Root: root, Marks: []draw.Mark{draw.Unmarked, draw.Wrong}, Confidence: []float64{1, 0.4}}, 80, `
predicted
 ┌───S────┐
 │    ┌─✗X 40%─┐
the  owls    watch
`},
		{draw.Pattern{Name: "P1", Parts: []draw.Pattern{{Name: "the"}, {Name: "E2", Choice: true, Parts: []draw.Pattern{{Name: "owl"}, {Name: "fox"}}}}}, 80, `
 ┌──P1──┐
 │    ┌╌E2╌┐
the  owl  fox
`},
		{draw.Triangle{Tokens: words[:3], Probability: func(span tree.Span) float64 { return []float64{0.25, 0.75, 1}[span.Start+2*(span.Len()-2)] }}, 80, `
    the ░░██
     owls ▓▓
      watch

·=0 ░=25% ▒=50% ▓=75% █=100%
`},
		{draw.Dendrogram{Root: &draw.Cluster{Height: 2, Children: []*draw.Cluster{{Name: "a"}, {Height: 1, Children: []*draw.Cluster{{Name: "b"}, {Name: "c"}}}}}}, 24, `
a ─────────────────────┐
                       │
b ───────────┐         │
             ├─────────┘
c ───────────┘
   ┬───────────────────┬
   0                   2
`},
	} {
		if got := "\n" + test.picture.Text(test.width); got != test.want {
			t.Errorf("%T: got%swant%s", test.picture, got, test.want)
		}
	}
}

// textsOf reads an image as a viewer would, and fails if it is not well formed.
func textsOf(t interface{ Fatalf(string, ...any) }, image string) (texts []string) {
	decoder := xml.NewDecoder(strings.NewReader(image))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatalf("%v in %s", err, image)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !slices.Contains(strings.Fields("svg g rect path polygon title text tspan"), token.Name.Local) {
				t.Fatalf("a word became the element %s", token.Name.Local)
			}
		case xml.CharData:
			texts = append(texts, string(token))
		}
	}
}

func TestWordsStayText(t *testing.T) {
	for name, words := range gallery.Sentences {
		for kind, picture := range gallery.Of(words) {
			texts, text := textsOf(t, draw.SVG(0, picture)), picture.Text(100)
			for _, word := range words {
				if !slices.Contains(texts, word) || !strings.Contains(text, word) {
					t.Errorf("the %s of the %s sentence lacks %q", kind, name, word)
				}
			}
		}
	}
}

func TestAnyPictureFitsAndIsWellFormed(t *testing.T) {
	columns := runewidth.Condition{StrictEmojiNeutral: true}
	word := rapid.OneOf(rapid.StringMatching(`[a-z雨ص<&\x00\x1b\x{ffff}]{1,40}`), rapid.Just("\xff"))
	rapid.Check(t, func(t *rapid.T) {
		words, width := rapid.SliceOfN(word, 2, 25).Draw(t, "words"), rapid.IntRange(draw.MinWidth, 120).Draw(t, "width")
		pictures := gallery.Of(words)
		heads := rapid.SliceOfN(rapid.IntRange(-1, len(words)+1), 0, len(words)).Draw(t, "heads")
		pictures["tangle"] = draw.Arcs{Tokens: words, Dependencies: &tree.Dependencies{Heads: heads, Relations: words}}
		number := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(1), -5e4, -5e4 + 1e-9}))
		points := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) draw.Point { return draw.Point{X: number.Draw(t, "x"), Y: number.Draw(t, "y")} }), 0, 3)
		pictures["odd numbers"] = draw.Curves{LogX: width%2 == 0, Series: []draw.Series{{Points: points.Draw(t, "points")}}}
		for kind, picture := range pictures {
			text := picture.Text(width)
			for line := range strings.SplitSeq(text, "\n") {
				if columns.StringWidth(line) > width || strings.ContainsAny(line, "\x00\x1b") {
					t.Fatalf("the %s is wider than %d, or holds a control character:\n%s", kind, width, text)
				}
			}
			textsOf(t, draw.SVG(width, picture))
		}
	})
}

// TestArcsCanBeFollowed reads the heads back from a column of words, by tracing
// each arrow's lane to its other end.
func TestArcsCanBeFollowed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := make([]string, rapid.IntRange(15, 20).Draw(t, "words"))
		heads := make([]int, len(words))
		for i := range words {
			words[i] = fmt.Sprintf("word%03d", i)
			if heads[i] = rapid.IntRange(0, len(words)).Draw(t, "head"); heads[i] == i+1 {
				heads[i] = 0
			}
		}
		drawing := draw.Arcs{Tokens: words, Dependencies: &tree.Dependencies{Heads: heads}}.Text(100)
		var rows [][]rune
		for line := range strings.Lines(drawing) {
			rows = append(rows, []rune(line))
		}
		for dependent, row := range rows {
			lane, head := slices.Index(row, '►')-1, -1
			if lane >= 0 {
				step := -1
				if strings.ContainsRune("┌┬", row[lane]) {
					step = 1
				}
				for head = dependent + step; strings.ContainsRune("│┼", rows[head][lane]); head += step {
				}
			}
			if head+1 != heads[dependent] {
				t.Fatalf("word %d reads as having the head %d, not %d:\n%s", dependent+1, head+1, heads[dependent], drawing)
			}
		}
	})
}

func TestNothingToDraw(t *testing.T) {
	for _, picture := range []draw.Picture{draw.Tree{}, draw.Pattern{}, draw.Arcs{}, draw.Triangle{}, draw.Curves{}, draw.Dendrogram{}} {
		for _, format := range []draw.Format{draw.AsText, draw.AsSVG, draw.AsLaTeX} {
			var out strings.Builder
			if err := draw.Write(&out, format, 0, picture); err != nil || out.Len() == 0 {
				t.Errorf("an empty %T as %s gives %q, %v", picture, format, out.String(), err)
			}
		}
	}
}
