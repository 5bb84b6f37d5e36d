package emile

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/espalier-nlp/espalier/learn/internal/yield"
	"github.com/espalier-nlp/espalier/model"
)

func blocksOf(t *testing.T, sentences [][]int32) (*matrix, []block) {
	t.Helper()
	m, err := newMatrix(t.Context(), sentences)
	if err != nil {
		t.Fatal(err)
	}
	blocks, err := m.blocks(t.Context(), model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	return m, blocks
}

const john, mary, walks, sleeps, often = 0, 1, 2, 3, 4

var johnAndMary = [][]int32{{john, walks}, {john, sleeps}, {mary, walks}, {mary, sleeps}}

func TestJohnAndMaryMakeTwoFullTypes(t *testing.T) {
	m, blocks := blocksOf(t, johnAndMary)
	types := newTyping(m, blocks)
	typeOf := func(word int32) []int32 { return types.ofExpression[m.expressions[yield.Of([]int32{word})]] }
	if len(types.blocks) != 3 || types.blocks[1].cells() != 4 || types.blocks[2].cells() != 4 ||
		!slices.Equal(typeOf(john), typeOf(mary)) || !slices.Equal(typeOf(walks), typeOf(sleeps)) || slices.Equal(typeOf(john), typeOf(walks)) {
		t.Errorf("got %v", types.blocks)
	}
}

func TestACharacteristicExpressionKeepsItsTypeInANewContext(t *testing.T) {
	sentence := []int32{often, often, john}
	m, blocks := blocksOf(t, append(johnAndMary, sentence))
	types := newTyping(m, blocks)
	subject := types.brackets(m, johnAndMary[2], new(yield.Frames))[1]
	if got := types.brackets(m, sentence, new(yield.Frames)); len(got) != 2 || got[1].Start != 2 || got[1].Label != subject.Label {
		t.Errorf("got %v, want john as %s", got, subject.Label)
	}
}

func TestMatrixAndBlocksAgreeWithARecount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		sentences := make([][]int32, 80)
		for i := range sentences {
			for range 1 + random.IntN(4) {
				sentences[i] = append(sentences[i], random.Int32N(5))
			}
		}
		sentences, _ = yield.Distinct(sentences)
		m, blocks := blocksOf(t, sentences)
		for _, sentence := range sentences {
			for s := range splits(sentence, new(yield.Frames)) {
				left, right, fillers := sentence[:s.Start], sentence[s.End:], 0
				for _, other := range sentences {
					if end := len(other) - len(right); len(left) < end && slices.Equal(other[:len(left)], left) && slices.Equal(other[end:], right) {
						fillers++
					}
				}
				row, found := m.contexts[s.context]
				if found != (fillers > 1) || found && (len(m.rows[row]) != fillers || !has(m.rows[row], m.expressions[s.expression])) {
					t.Fatalf("%v _ %v has %d expressions", left, right, fillers)
				}
			}
		}
		if !slices.ContainsFunc(blocks, func(b block) bool { return len(b.contexts) > 1 }) {
			t.Fatal("no block has grown")
		}
		for _, b := range blocks {
			filled := 0
			for _, context := range b.contexts {
				inRow := shared(m.rows[context], b.expressions)
				if filled += inRow; 2*inRow < len(b.expressions) {
					t.Fatalf("a row of %v is thin", b)
				}
			}
			if 4*filled < 3*b.cells() || slices.ContainsFunc(b.expressions, func(e int32) bool { return 2*shared(m.columns[e], b.contexts) < len(b.contexts) }) {
				t.Fatalf("%v, or a column of it, is thin", b)
			}
		}
	}
}
