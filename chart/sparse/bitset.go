package sparse

import "math/bits"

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
