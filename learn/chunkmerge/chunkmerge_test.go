package chunkmerge

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/learn/internal/mdl"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

func nested(depth int) []string {
	return strings.Fields(strings.Repeat("a ", depth) + strings.Repeat("b ", depth))
}

func nestings() *lexicon.Text {
	text := new(lexicon.Text)
	for depth, count := range []int{0, 16, 8, 4, 2, 1, 1} {
		for range count {
			text.Add(nested(depth), nil)
		}
	}
	return text
}

func TestCentreEmbeddingIsLearned(t *testing.T) {
	learned, err := Induce(t.Context(), nestings(), model.Options{}, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	scorer := learned.(model.Scorer)
	if scorer.Score(nested(20)).Status != model.OK || scorer.Score(nested(3)[1:]).Status != model.Rejected {
		t.Errorf("got\n%v", learned.(model.Grammarian).Grammar())
	}
}

func TestAChunkSavesWhatTheSurveyExpects(t *testing.T) {
	var sentences [][]int32
	for i := range int32(10) {
		sentences = append(sentences, []int32{3 + i, 0, 1, 2, 13 + i})
	}
	g := mdl.New(sentences, 23)
	_, chunks := new(survey).take(g)
	best := slices.MaxFunc(chunks, func(a, b step) int { return int(a.gain - b.gain) })
	// The estimate prices the symbols that go at the old rate, and so is a little low.
	if saved := g.TryUnion(best.sequences...); !slices.Equal(best.sequences[0], []int32{0, 1, 2}) || saved < best.gain || saved > best.gain+1 {
		t.Errorf("%v saves %v", best, saved)
	}
}

func TestCancellingLeavesAModelOfTheText(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var sofar model.Scorer
	_, err := Induce(ctx, nestings(), model.Options{}, model.Run{
		Progress:   func(model.Progress) { cancel() },
		Checkpoint: func(m model.Model, _ model.Archive) error { sofar = m.(model.Scorer); return nil },
	})
	if !errors.Is(err, context.Canceled) || sofar == nil || sofar.Score(nested(6)).Status != model.OK {
		t.Errorf("got %v, and the model %v", err, sofar)
	}
}
