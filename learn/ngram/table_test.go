package ngram

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/model"
)

type weighted struct {
	symbols []int32
	weight  float64
}

func estimate(t testing.TB, sequences []weighted, symbols, order int) *Table {
	t.Helper()
	table, err := Estimate(t.Context(), func(yield func([]int32, float64) bool) {
		for _, s := range sequences {
			if !yield(s.symbols, s.weight) {
				return
			}
		}
	}, symbols, order)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// skewedSymbols are distributed roughly as words are.
func skewedSymbols(random *rand.Rand, length, symbols int) []int32 {
	sequence := make([]int32, length)
	for i := range sequence {
		sequence[i] = int32(math.Pow(float64(symbols), random.Float64())) - 1
	}
	return sequence
}

// textbook is Kneser-Ney as it is defined, on strings of one byte a symbol. It
// keeps the whole distribution of each count.
type textbook struct {
	counts  []map[string][]float64 // by order
	symbols int
}

const startMark = "\xff"

func spell(sequence []int32) string {
	text := []byte(startMark)
	for _, symbol := range sequence {
		text = append(text, byte(symbol))
	}
	return string(text)
}

func (b textbook) occur(ngram string, chance float64) {
	before := b.counts[len(ngram)][ngram]
	if before == nil {
		before = []float64{1, 0, 0, 0, 0}
	}
	after := make([]float64, len(before)+1)
	for count, probability := range before {
		after[count] += probability * (1 - chance)
		after[count+1] += probability * chance
	}
	b.counts[len(ngram)][ngram] = after
}

func newTextbook(sequences []weighted, symbols, order int) textbook {
	b := textbook{symbols: symbols}
	for range order + 1 {
		b.counts = append(b.counts, map[string][]float64{})
	}
	for _, s := range sequences {
		text := spell(append(slices.Clone(s.symbols), int32(symbols)))
		for end := 2; end <= len(text); end++ {
			for left := s.weight; left > 0; left-- {
				b.occur(text[max(0, end-order):end], min(left, 1))
			}
		}
	}
	for n := order; n > 1; n-- {
		for ngram, distribution := range b.counts[n] {
			b.occur(ngram[1:], 1-distribution[0])
		}
	}
	return b
}

func (b textbook) probability(history string, symbol int32) float64 {
	history = history[max(0, len(history)+2-len(b.counts)):]
	lower := 1 / float64(b.symbols+1)
	if history != "" {
		lower = b.probability(history[1:], symbol)
	}
	var n [5]float64
	for _, distribution := range b.counts[len(history)+1] {
		for r := range n {
			n[r] += distribution[r]
		}
	}
	y := n[1] / (n[1] + 2*n[2])
	d := [4]float64{0, 1 - 2*y*n[2]/n[1], 2 - 3*y*n[3]/n[2], 3 - 4*y*n[4]/n[3]}
	if !(d[1] > 0 && d[1] < 1 && d[2] > 0 && d[2] < 2 && d[3] > 0 && d[3] < 3) {
		d = [4]float64{0, 0.5, 1, 1.5}
	}
	var total, own, taken float64
	for ngram, distribution := range b.counts[len(history)+1] {
		if !strings.HasPrefix(ngram, history) {
			continue
		}
		for count, chance := range distribution {
			total += chance * float64(count)
			taken += chance * d[min(count, 3)]
			if ngram[len(history)] == byte(symbol) {
				own += chance * (float64(count) - d[min(count, 3)])
			}
		}
	}
	if total == 0 {
		return lower
	}
	return (own + taken*lower) / total
}

func TestTableMatchesTheDefinition(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		symbols, order := 2+random.IntN(60), 1+int(seed%5)
		sequences := make([]weighted, random.IntN(200))
		for i := range sequences {
			sequences[i] = weighted{skewedSymbols(random, random.IntN(7), symbols), 1}
			if seed%2 == 1 && i > 3 {
				sequences[i].weight = float64(random.IntN(10)) / 4
			}
		}
		archive := model.NewArchive()
		if err := estimate(t, sequences, symbols, order).Store(archive); err != nil {
			t.Fatal(err)
		}
		table, err := LoadTable(archive)
		if err != nil {
			t.Fatal(err)
		}

		book, next := newTextbook(sequences, symbols, order), make([]float32, symbols+1)
		for _, s := range append(sequences[:min(4, len(sequences))], weighted{symbols: skewedSymbols(random, 12, symbols)}) {
			history := table.Start()
			for i, symbol := range append(slices.Clone(s.symbols), table.End()) {
				table.Distribution(&history, next)
				var total float64
				for _, probability := range next {
					total += float64(probability)
				}
				got, want := table.Advance(&history, symbol), book.probability(spell(s.symbols[:i]), symbol)
				if !(math.Abs(got/want-1) < 1e-4 && math.Abs(float64(next[symbol])/want-1) < 1e-4 && math.Abs(total-1) < 1e-5) {
					t.Fatalf("seed %d, step %d of %v: got %v, and %v of %v; want %v of 1", seed, i, s.symbols, got, next[symbol], total, want)
				}
			}
		}
	}
}

func TestSamplesFollowTheDistribution(t *testing.T) {
	const symbols, draws = 6, 50_000
	random := rand.New(rand.NewPCG(1, 0))
	sequences := make([]weighted, 12)
	for i := range sequences {
		sequences[i] = weighted{skewedSymbols(random, 4, symbols), 1}
	}
	table := estimate(t, sequences, symbols, 3)
	history := table.Start()
	table.Advance(&history, sequences[0].symbols[0])
	want, counts := make([]float32, symbols+1), make([]float64, symbols+1)
	table.Distribution(&history, want)
	for range draws {
		counts[table.Sample(&history, random)]++
	}
	for symbol, count := range counts {
		if expected := draws * float64(want[symbol]); math.Abs(count-expected) > 4*math.Sqrt(expected) {
			t.Errorf("symbol %d was drawn %v times, want about %.0f", symbol, count, expected)
		}
	}
}

func TestEstimateRefusesBadInput(t *testing.T) {
	for want, c := range map[string]struct {
		weighted
		order int
	}{
		"1 to 16 words, not 17":  {weighted{nil, 1}, 17},
		"cannot occur NaN times": {weighted{nil, math.NaN()}, 2},
		"not from 0 up to 3":     {weighted{[]int32{3}, 1}, 2},
	} {
		_, err := Estimate(t.Context(), func(yield func([]int32, float64) bool) { yield(c.symbols, c.weight) }, 3, c.order)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDamagedTablesAreRefused(t *testing.T) {
	for name, value := range map[string]float32{"extensions": 0, "symbols": 4, "shares": -1, "backoffs": float32(math.NaN())} {
		archive := model.NewArchive()
		if err := estimate(t, []weighted{{[]int32{0, 1, 2}, 1}}, 3, 3).Store(archive); err != nil {
			t.Fatal(err)
		}
		archive.Arrays["order2/"+name].Values[0] = value
		if _, err := LoadTable(archive); err == nil {
			t.Errorf("%s with %v was loaded", name, value)
		}
	}
}

func BenchmarkTable(b *testing.B) {
	const symbols, length = 50_000, 25
	random := rand.New(rand.NewPCG(1, 0))
	sequences := make([]weighted, 40_000)
	for i := range sequences {
		sequences[i] = weighted{skewedSymbols(random, length, symbols), 1}
	}
	b.Run("estimate a million tokens", func(b *testing.B) {
		for b.Loop() {
			estimate(b, sequences, symbols, DefaultOrder)
		}
	})
	b.Run("score them", func(b *testing.B) {
		table := estimate(b, sequences, symbols, DefaultOrder)
		for b.Loop() {
			for _, s := range sequences {
				history := table.Start()
				for _, symbol := range s.symbols {
					table.Advance(&history, symbol)
				}
			}
		}
	})
}
