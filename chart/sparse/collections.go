package sparse

import (
	"iter"
	"math/bits"
)

// grouped lists things by a key, in two flat slices.
type grouped[T any] struct {
	starts  []int32
	members []T
}

// groupBy keeps the order of the items that share a key, so that it can sort by
// several keys in turn.
func groupBy[T any](keys int, items []T, key func(T) int32) grouped[T] {
	starts := make([]int32, keys+2)
	for _, item := range items {
		starts[key(item)+2]++
	}
	for i := range keys {
		starts[i+2] += starts[i+1]
	}
	members := make([]T, len(items))
	for _, item := range items {
		next := &starts[key(item)+1]
		members[*next] = item
		*next++
	}
	return grouped[T]{starts, members}
}

func (g grouped[T]) of(key int32) []T { return g.members[g.starts[key]:g.starts[key+1]] }

// all yields the members of a group, each with its place among those of all groups.
func (g grouped[T]) all(key int32) iter.Seq2[int32, T] {
	return func(yield func(int32, T) bool) {
		for at := g.starts[key]; at < g.starts[key+1] && yield(at, g.members[at]); at++ {
		}
	}
}

// bitset is a set of nodes.
type bitset []uint64

func newBitset(size int) bitset { return make(bitset, (size+63)/64) }

func (b bitset) add(i int32)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset) bit(i int32) int  { return int(b[i>>6] >> (i & 63) & 1) }
func (b bitset) has(i int32) bool { return b.bit(i) == 1 }

// next returns the first member that is at least from, or none.
func (b bitset) next(from int32) int32 {
	for word := int(from >> 6); word < len(b); word, from = word+1, 0 {
		if rest := b[word] >> (from & 63); rest != 0 {
			return int32(word<<6+bits.TrailingZeros64(rest)) + from&63
		}
	}
	return none
}
