// Package lists has the few operations on slices and maps that several packages
// need and the standard library lacks.
package lists

import (
	"cmp"
	"maps"
	"slices"
)

// Resized returns n arbitrary values, in the buffer's memory if that is enough.
func Resized[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		return make([]T, n, n+n/4)
	}
	return buffer[:n]
}

// Zeroed returns n zeros, in the buffer's memory if that is enough.
func Zeroed[T any](buffer []T, n int) []T { return append(buffer[:0], make([]T, n)...) }

// Commonest returns up to most keys by falling count, and those of one count in order.
func Commonest[Key, Count cmp.Ordered](counts map[Key]Count, most int) []Key {
	return CommonestBy(counts, most, func(count Count) Count { return count })
}

// CommonestBy is Commonest for values that hold a count.
func CommonestBy[Key, Count cmp.Ordered, Value any](table map[Key]Value, most int, count func(Value) Count) []Key {
	keys := slices.SortedFunc(maps.Keys(table), func(a, b Key) int {
		return cmp.Or(cmp.Compare(count(table[b]), count(table[a])), cmp.Compare(a, b))
	})
	return keys[:min(len(keys), most)]
}
