package suffix

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func checkAgainstSorting(t *testing.T, text []int32, alphabet int) {
	t.Helper()
	want := make([]int32, len(text))
	for i := range want {
		want[i] = int32(i)
	}
	slices.SortFunc(want, func(a, b int32) int { return slices.Compare(text[a:], text[b:]) })
	if got := Sort(text, alphabet); !slices.Equal(got, want) {
		t.Fatalf("Sort(%v) = %v, want %v", text, got, want)
	}
}

func TestEveryShortText(t *testing.T) {
	var extend func(text []int32, alphabet, longest int)
	extend = func(text []int32, alphabet, longest int) {
		checkAgainstSorting(t, text, alphabet)
		for symbol := 0; symbol < alphabet && len(text) < longest; symbol++ {
			extend(append(text, int32(symbol)), alphabet, longest)
		}
	}
	extend(nil, 2, 12)
	extend(nil, 3, 8)
}

func TestRepetitiveTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 100 {
		alphabet := 1 + random.IntN(20)
		text := []int32{0}
		for len(text) < 400 {
			text = append(append(text, text[random.IntN(len(text)):]...), random.Int32N(int32(alphabet)))
		}
		checkAgainstSorting(t, text, alphabet)
	}
}

func BenchmarkSort(b *testing.B) {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 0)), 1.1, 1, 49_999)
	text := make([]int32, 1<<20)
	for i := range text {
		text[i] = int32(zipf.Uint64())
	}
	for b.Loop() {
		Sort(text, 50_000)
	}
}
