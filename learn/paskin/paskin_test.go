package paskin

import (
	"math"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

func TestLogTrees(t *testing.T) {
	for i, want := range []float64{1, 2, 7, 30, 143, 728} {
		if got := math.Exp(logTrees(i + 1)); math.Abs(got-want) > 1e-9 {
			t.Errorf("%d words: got %v trees, want %v", i+1, got, want)
		}
	}
}

func TestEachPlaceHasADistribution(t *testing.T) {
	text := new(lexicon.Text)
	for _, line := range []string{"owls hunt voles", "voles hide", "old owls hunt"} {
		text.Add(strings.Fields(line), nil)
	}
	learned, err := Induce(t.Context(), text, model.Options{}, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	m := learned.(*Model)
	for place := range rootPlace(m.Tagger) + 1 {
		var sum float64
		for word := range int32(m.Count()) {
			var count float32
			if pair, found := m.pairs.Find(place, word); found {
				count = m.counts[pair]
			}
			sum += m.probability(place, word, count)
		}
		if math.Abs(sum-1) > 1e-9 {
			t.Errorf("place %d sums to %v", place, sum)
		}
	}
	if got := m.totals[rootPlace(m.Tagger)] - pseudocount; math.Abs(got-3) > 0.01 {
		t.Errorf("three sentences have %v roots", got)
	}
}
