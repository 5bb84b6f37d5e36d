package insideout

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/espalier-nlp/espalier/model"
)

func TestShardsSumToTheSameBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for chunks := 1; chunks < 70; chunks++ {
		values, plain := make([]float64, chunks), 0.0
		for i := range values {
			values[i] = random.ExpFloat64()
			plain += values[i]
		}
		sumIn := func(shards int) float64 {
			var merged pairwiseSum
			for index := range shards {
				var part pairwiseSum
				first, end := model.Shard{Index: index + 1, Count: shards}.Block(chunks)
				for chunk := first; chunk < end; chunk++ {
					part.push(tally{First: chunk, Chunks: 1, Counts: []float64{values[chunk]}})
				}
				for _, subtree := range part.subtrees {
					merged.push(subtree)
				}
			}
			return merged.total().Counts[0]
		}
		whole := sumIn(1)
		if math.Abs(whole-plain) > 1e-12 {
			t.Fatalf("%d chunks: got %v, want %v", chunks, whole, plain)
		}
		for shards := 2; shards < 12; shards++ {
			if got := sumIn(shards); got != whole {
				t.Fatalf("%d chunks in %d shards: got %v, want %v", chunks, shards, got, whole)
			}
		}
	}
}
