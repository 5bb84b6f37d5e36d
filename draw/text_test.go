package draw

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/espalier-nlp/espalier/tree"
)

func phrase(label string, children ...*tree.Node) *tree.Node {
	return &tree.Node{Label: label, Children: children}
}

func word(tag, text string) *tree.Node { return &tree.Node{Label: tag, Word: text} }

func TestText(t *testing.T) {
	owls := phrase("S",
		phrase("NP", word("DT", "the"), word("JJ", "old"), word("NNS", "owls")),
		phrase("VP", word("VBP", "watch"), phrase("NP", word("DT", "the"), word("NN", "orchard"))))
	for _, test := range []struct {
		name  string
		root  *tree.Node
		width int
		want  string
	}{
		{"whole", owls, 80, `
      ┌───────S───────┐
      │           ┌───VP───┐
 ┌────NP───┐      │     ┌──NP──┐
 DT   JJ  NNS    VBP    DT     NN
the  old  owls  watch  the  orchard
`},
		{"in pieces", owls, 24, `
      ┌────S─────┐
 ┌────NP───┐     │
 DT   JJ  NNS    VP
the  old  owls  [1]

[1]
  ┌───VP───┐
  │     ┌──NP──┐
 VBP    DT     NN
watch  the  orchard
`},
		{"wide characters", phrase("S", phrase("NP", word("名詞", "雨"), word("P", "が")), word("V", "降る")), 80, `
   ┌───S───┐
 ┌─NP─┐    │
名詞  P    V
 雨   が  降る
`},
		{"no labels", phrase("", phrase("", word("", "a")), word("", "b")), 80, `
┌┴─┐
│  │
a  b
`},
		{"control characters", phrase("S\n", word("X", "\x1b[2J\u202e")), 80, `
  S�
  X
�[2J�
`},
	} {
		if got := "\n" + Text(test.root, test.width); got != test.want {
			t.Errorf("%s: got%swant%s", test.name, got, test.want)
		}
	}
}

// randomTree numbers its words from *words on.
func randomTree(t *rapid.T, depth int, words *int) *tree.Node {
	label := rapid.SampledFrom([]string{"", "S", "N12", "名詞句", strings.Repeat("LONG", 20)}).Draw(t, "label")
	if depth == 0 || rapid.IntRange(0, 2).Draw(t, "kind") == 0 {
		*words++
		return word(label, fmt.Sprintf("w%d", *words)+strings.Repeat("雨", rapid.IntRange(0, 30).Draw(t, "length")))
	}
	node := phrase(label)
	for range rapid.SampledFrom([]int{1, 2, 2, 2, 3, 9}).Draw(t, "children") {
		node.Children = append(node.Children, randomTree(t, depth-1, words))
	}
	return node
}

// readWords follows the references of a drawing, as a reader would.
func readWords(drawing string) []string {
	pieces := map[string]string{}
	for i, piece := range strings.Split(drawing, "\n\n") {
		name := ""
		if i > 0 {
			name, piece, _ = strings.Cut(piece, "\n")
		}
		pieces[name] = piece
	}
	wordOrReference := regexp.MustCompile(`w\d+|\[\d+\]`)
	var read func(name string) []string
	read = func(name string) (words []string) {
		for _, found := range wordOrReference.FindAllString(pieces[name], -1) {
			if found[0] == '[' {
				words = append(words, read(found)...)
			} else {
				words = append(words, found)
			}
		}
		return words
	}
	return read("")
}

func TestAnyTreeFitsAndKeepsItsWordsInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, words := rapid.IntRange(MinWidth, 120).Draw(t, "width"), 0
		drawing := Text(randomTree(t, 5, &words), width)
		for line := range strings.Lines(drawing) {
			if cells.StringWidth(line) > width {
				t.Fatalf("wider than %d:\n%s", width, drawing)
			}
		}
		var want []string
		for i := range words {
			want = append(want, fmt.Sprintf("w%d", i+1))
		}
		if got := readWords(drawing); !slices.Equal(got, want) {
			t.Fatalf("reads as %v:\n%s", got, drawing)
		}
	})
}
