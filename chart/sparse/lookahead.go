package sparse

import (
	"sync"
	"sync/atomic"

	"github.com/espalier-nlp/espalier/internal/lists"
)

// lookahead knows what a token lets go on: the symbols that can begin with it, and
// the states whose next child can. A chart builds no other states.
type lookahead struct {
	engine *Engine
	// above lists, for each symbol, those that have it as a first child.
	above  func() lists.Groups[pair]
	cache  []atomic.Pointer[bitset]
	cached atomic.Int64
}

// maxCachedWords keeps the cache of a huge grammar to 64 MiB.
const maxCachedWords = 8 << 20

func newLookahead(e *Engine) *lookahead {
	return &lookahead{engine: e, above: sync.OnceValue(e.firstChildren), cache: make([]atomic.Pointer[bitset], len(e.symbols))}
}

// firstChildren pairs each child that can have a rule's first word with its parent.
func (e *Engine) firstChildren() lists.Groups[pair] {
	pairs := make([]pair, 0, len(e.unaries.Members)+len(e.finishes.Members))
	for _, u := range e.unaries.Members {
		pairs = append(pairs, pair{u.child, u.parent})
	}
	for _, f := range e.finishes.Members {
		first := f.left
		for e.isState(first) {
			first = e.state(first).left
		}
		pairs = append(pairs, pair{first, f.parent})
	}
	return lists.Group(len(e.symbols), pairs, func(p pair) int32 { return p.left })
}

// of returns the set for a token that is read as a symbol.
func (l *lookahead) of(symbol int32) bitset {
	if set := l.cache[symbol].Load(); set != nil {
		return *set
	}
	e, above := l.engine, l.above()
	set := newBitset(e.nodes())
	set.add(symbol)
	for queue := []int32{symbol}; len(queue) > 0; queue = queue[1:] {
		for _, p := range above.Of(queue[0]) {
			if !set.has(p.right) {
				set.add(p.right)
				queue = append(queue, p.right)
			}
		}
		for _, s := range e.steps.Of(queue[0]) {
			if e.isState(s.left) {
				set.add(s.left)
			}
		}
		for _, f := range e.finishes.Of(queue[0]) {
			if e.isState(f.left) {
				set.add(f.left)
			}
		}
	}
	if l.cached.Add(int64(len(set))) <= maxCachedWords {
		l.cache[symbol].Store(&set)
	}
	return set
}
