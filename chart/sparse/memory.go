package sparse

import (
	"runtime/debug"
	"unsafe"

	"github.com/espalier-nlp/espalier/internal/simd"
)

const (
	// MaxChartBytes bounds the chart of one sentence, outside scores included.
	MaxChartBytes = 1 << 30
	// A chart past an eighth of the limit is large. It waits for a turn, and is not
	// kept for the next sentence.
	largeShare = 8

	opBytes, placedBytes = int(unsafe.Sizeof(simd.RowOp{})), int(unsafe.Sizeof(placed{}))
)

// turns lets two large charts be filled at a time, whatever the threads and grammars.
var turns = make(chan struct{}, 2)

// blankLanes is how many zeros are laid out at a time: more than the widest row.
const blankLanes = 512

// laneBytes is the cost of one value and, if there is to be one, of its adjoint.
func (c *chart[V]) laneBytes() int {
	if c.keep&withTape != 0 {
		return 2 * int(unsafe.Sizeof(c.zero))
	}
	return int(unsafe.Sizeof(c.zero))
}

// reserve makes room for so many values, unless the chart would pass its limit.
func (c *chart[V]) reserve(lanes int) bool {
	switch bytes := lanes*c.laneBytes() + c.otherBytes; {
	case bytes > c.limit:
		c.full = true
	case !c.isLarge() && c.looksLarge(bytes):
		c.becomeLarge()
	case lanes > cap(c.values):
		c.values = append(make([]V, 0, min(4*lanes, c.limit/largeShare/c.laneBytes())), c.values...)
	}
	return !c.full
}

// looksLarge foresees the chart's growth with the square of the tokens read,
// which spares a long sentence the moves on the way.
func (c *chart[V]) looksLarge(bytes int) bool {
	large := c.limit / largeShare
	if bytes <= large/16 {
		return false
	}
	growth := float64(len(c.sentence.Tokens)) / float64(c.end())
	return bytes > large || float64(bytes)*growth*growth > 1.5*float64(large)
}

// becomeLarge moves the values for the last time, since each move needs two copies.
func (c *chart[V]) becomeLarge() {
	turns <- struct{}{}
	values, free := reservePages[V](c.limit / c.laneBytes())
	c.values, c.freePages, c.hasTurn = append(values, c.values...), free, true
	debug.FreeOSMemory()
}

func (c *chart[V]) isLarge() bool { return c.freePages != nil }

// endTurn lets another large chart be filled.
func (c *chart[V]) endTurn() {
	if c.hasTurn {
		c.hasTurn = false
		<-turns
	}
}

func (c *chart[V]) release() {
	if !c.isLarge() {
		c.charts.Put(c)
		return
	}
	c.freePages()
	*c = chart[V]{hasTurn: c.hasTurn}
	debug.FreeOSMemory() // the collector would let several dead charts pile up
	c.endTurn()
}
