package yield

import "github.com/espalier-nlp/espalier/internal/lists"

// Repeats counts hashes up to two, in a table where they may collide. Most contexts
// of a natural text occur once, and this spares keeping and sorting them.
type Repeats struct {
	words []uint64 // in each, 32 bits for once and 32 for twice
}

// Reset forgets all hashes, and makes room for so many.
func (r *Repeats) Reset(hashes int) { r.words = lists.Zeroed(r.words, hashes/2+1) }

func (r *Repeats) locate(h Hash) (word *uint64, once uint64) {
	return &r.words[uint64(h>>32)*uint64(len(r.words))>>32], 1 << (h % 32)
}

// Meet counts a hash.
func (r *Repeats) Meet(h Hash) {
	word, once := r.locate(h)
	*word |= once | *word&once<<32
}

// May reports whether a hash may have been met twice. It errs for one in sixteen of
// those met once.
func (r *Repeats) May(h Hash) bool {
	word, once := r.locate(h)
	return *word>>32&once != 0
}
