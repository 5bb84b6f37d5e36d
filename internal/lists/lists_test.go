package lists

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestGroupsAreAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for size := range 50 {
		const keys = 7
		keyOf, numbers := make([]int32, size), make([]int32, size)
		for i := range keyOf {
			keyOf[i], numbers[i] = random.Int32N(keys), int32(i)
		}
		for _, groups := range []Groups[int32]{
			GroupNumbers(keys, keyOf),
			Group(keys, numbers, func(number int32) int32 { return keyOf[number] }),
			Gather(keys, func(add func(key, member int32)) {
				for number, key := range keyOf {
					add(key, int32(number))
				}
			}),
		} {
			for key := range int32(keys) {
				want := slices.DeleteFunc(slices.Clone(numbers), func(number int32) bool { return keyOf[number] != key })
				var yielded []int32
				for at := range groups.All(key) {
					yielded = append(yielded, groups.Members[at])
				}
				if got := groups.Of(key); !slices.Equal(got, want) || !slices.Equal(yielded, want) {
					t.Fatalf("key %d of %v: got %v and %v, want %v", key, keyOf, got, yielded, want)
				}
			}
		}
	}
}

func TestCommonestBreaksTiesByKey(t *testing.T) {
	counts := map[string]int{"c": 2, "a": 1, "b": 2, "d": 5}
	if got := Commonest(counts, 3); !slices.Equal(got, []string{"d", "b", "c"}) {
		t.Errorf("got %v", got)
	}
}
