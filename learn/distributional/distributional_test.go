package distributional

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/espalier-nlp/espalier/learn/internal/mdl"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

func TestMutualInformation(t *testing.T) {
	const ax, ay, bx, by = 0x0103, 0x0104, 0x0203, 0x0204
	if got := mutualInformation([]setting{ax, by}); got != 1 {
		t.Errorf("two pairs have %v bits", got)
	}
	if got := mutualInformation([]setting{ax, ay, bx, by}); got != 0 {
		t.Errorf("all four pairs have %v bits", got)
	}
}

func TestSparseCountsDoNotPassForDependence(t *testing.T) {
	f := filter{random: rand.New(rand.NewPCG(1, 2))}
	sample := make([]setting, 1000)
	for i := range sample {
		sample[i] = setting(f.random.IntN(50)<<8 | f.random.IntN(50))
	}
	if raw, net := mutualInformation(sample), f.dependence(sample); raw < 1 || math.Abs(net) > 0.1 {
		t.Errorf("independent sides have %v bits, and %v once corrected", raw, net)
	}
}

func TestCommonestAgreesWithARecount(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	sentences, counts := make([][]int32, 3000), map[string]int{}
	for i := range sentences {
		for end := range 1 + random.IntN(9) {
			sentences[i] = append(sentences[i], random.Int32N(1+random.Int32N(8)))
			for start := max(end+1-longest, 0); start <= end; start++ {
				counts[fmt.Sprint(sentences[i][start:])]++
			}
		}
	}
	taken := newStream(mdl.New(sentences, 8)).commonest()
	for _, q := range taken {
		if key := fmt.Sprint(q.symbols); counts[key] != len(q.places) {
			t.Fatalf("%s has %d places, not %d", key, counts[key], len(q.places))
		}
		delete(counts, fmt.Sprint(q.symbols))
	}
	for key, count := range counts {
		if count >= leastUses && (len(taken) < mostSequences || count > len(taken[mostSequences-1].places)) {
			t.Errorf("%s was missed, with %d places", key, count)
		}
	}
}

func TestPhrasesClusterAndPassTheFilter(t *testing.T) {
	const the, old, cat, she, sees, near, naps = 0, 1, 2, 3, 4, 5, 6
	phrases := [][]int32{{she}, {the, cat}, {the, old, cat}}
	random, sentences := rand.New(rand.NewPCG(5, 6)), make([][]int32, 2000)
	for i := range sentences {
		subject, object := phrases[random.IntN(3)], phrases[random.IntN(3)]
		sentences[i] = slices.Concat(subject, [][]int32{{sees}, {naps, near}}[random.IntN(2)], object)
	}
	s := newStream(mdl.New(sentences, 7))
	clusters, f := s.cluster(s.commonest()), filter{s, lowestBar, random, map[int]float64{}}
	clusterOf := func(symbols ...int32) int {
		return slices.IndexFunc(clusters, func(cluster []sequence) bool {
			return slices.ContainsFunc(cluster, func(q sequence) bool { return slices.Equal(q.symbols, symbols) })
		})
	}
	phrase := clusterOf(she)
	if len(clusters[phrase]) != 3 || clusterOf(the, cat) != phrase || clusterOf(the, old, cat) != phrase || !f.passes(clusters[phrase]) {
		t.Error("the noun phrases are not a cluster that passes")
	}
	if across := clusterOf(cat, sees); clusterOf(cat, naps, near) != across || f.passes(clusters[across]) {
		t.Error("a noun with its verb is not a cluster that fails")
	}
}

func TestAnInterruptedRunSavesItsGrammar(t *testing.T) {
	text, sentence := new(lexicon.Text), []string{"cats", "nap"}
	text.Add(sentence, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var sofar model.Model
	_, err := Induce(ctx, text, model.Options{}, model.Run{Checkpoint: func(m model.Model, _ model.Archive) error { sofar = m; return nil }})
	if !errors.Is(err, context.Canceled) || sofar == nil || sofar.(model.Scorer).Score(sentence).Status != model.OK {
		t.Errorf("a cancelled run gave %v, and the model %v", err, sofar)
	}
}
