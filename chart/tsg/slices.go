package tsg

import "slices"

// groups holds the numbers from zero up, by a key of each.
type groups struct{ first, members []int32 }

func groupBy(keys []int32, count int) groups {
	g := groups{make([]int32, count+2), make([]int32, len(keys))}
	for _, key := range keys {
		g.first[key+2]++
	}
	for i := 2; i < len(g.first); i++ {
		g.first[i] += g.first[i-1]
	}
	for i, key := range keys {
		g.members[g.first[key+1]] = int32(i)
		g.first[key+1]++
	}
	return g
}

func (g groups) of(key int32) []int32 { return g.members[g.first[key]:g.first[key+1]] }

func distinct(numbers []int32) []int32 {
	return slices.Compact(slices.Sorted(slices.Values(numbers)))
}

// resized returns n arbitrary values, in the buffer's memory if that is enough.
func resized[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		return make([]T, n, n+n/4)
	}
	return buffer[:n]
}

// zeros is resized, to zeros.
func zeros[T any](buffer []T, n int) []T {
	buffer = resized(buffer, n)
	clear(buffer)
	return buffer
}
