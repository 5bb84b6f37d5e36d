package abl

import (
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

// part is the words of a sentence from start up to end.
type part struct {
	sentence   int32
	start, end int16
}

// link joins equal words of two sentences, by their positions.
type link struct{ newer, older int16 }

// aligner finds the unequal parts of pairs of sentences. Only the words that both
// have can be linked, so its tables have a row or a column for those alone.
type aligner struct {
	alignment model.Alignment
	found     [][2]part

	inNewer, inOlder []bool // of each word
	newer, older     side
	savings          []int32
	links            []link
}

// side is one sentence of a pair, reduced to the words that the other has too.
type side struct {
	index     int32
	length    int16
	words     []int32
	positions []int16
}

func (s *side) reduce(index int32, sentence []int32, wanted []bool) {
	s.index, s.length = index, int16(len(sentence))
	s.words, s.positions = s.words[:0], s.positions[:0]
	for position, word := range sentence {
		if wanted[word] {
			s.words, s.positions = append(s.words, word), append(s.positions, int16(position))
		}
	}
}

func newAligner(alignment model.Alignment, words int) aligner {
	return aligner{alignment: alignment, inNewer: make([]bool, words), inOlder: make([]bool, words)}
}

func mark(set []bool, words []int32, member bool) {
	for _, word := range words {
		set[word] = member
	}
}

// align adds to found the unequal parts of a sentence and each of its partners.
func (a *aligner) align(sentences [][]int32, newer int32, partners []int32) {
	mark(a.inNewer, sentences[newer], true)
	for _, older := range partners {
		a.older.reduce(older, sentences[older], a.inNewer)
		mark(a.inOlder, a.older.words, true)
		a.newer.reduce(newer, sentences[newer], a.inOlder)
		mark(a.inOlder, a.older.words, false)
		if a.alignment == model.AllAlignments {
			a.alignEveryWay()
		} else {
			a.alignCheapest()
		}
	}
	mark(a.inNewer, sentences[newer], false)
}

// between records the parts that lie between two links. Those of a whole alignment
// begin with one before both sentences, and end with one after them.
func (a *aligner) between(from, to link) {
	newer, older := part{a.newer.index, from.newer + 1, to.newer}, part{a.older.index, from.older + 1, to.older}
	if newer.start < newer.end || older.start < older.end {
		a.found = append(a.found, [2]part{newer, older})
	}
}

func (a *aligner) linkAt(row, column int) link {
	return link{a.newer.positions[row], a.older.positions[column]}
}

// saving is how much a link lowers the edit distance: a substitution's cost of 2,
// less the bias against words at unlike places, |i/n - j/m|(n+m)/2. It is scaled by
// 2nm to be an integer, so that ties are exact.
func (a *aligner) saving(l link) int32 {
	if a.alignment != model.BiasedAlignment {
		return 1
	}
	n, m := int32(a.newer.length), int32(a.older.length)
	offset := int32(l.newer)*m - int32(l.older)*n
	return 4*n*m - max(offset, -offset)*(n+m)
}

// alignCheapest follows the alignment of least edit distance (Wagner and Fischer
// 1974), where an insertion or a deletion costs 1.
func (a *aligner) alignCheapest() {
	rows, width := len(a.newer.words), len(a.older.words)+1
	a.savings = slices.Grow(a.savings[:0], (rows+1)*width)[:(rows+1)*width]
	clear(a.savings[:width])
	for row, word := range a.newer.words {
		above, here := a.savings[row*width:][:width], a.savings[(row+1)*width:][:width]
		best := int32(0)
		here[0] = 0
		for column, other := range a.older.words {
			best = max(best, above[column+1])
			if word == other {
				best = max(best, above[column]+a.saving(a.linkAt(row, column)))
			}
			here[column+1] = best
		}
	}

	a.links = append(a.links[:0], link{a.newer.length, a.older.length})
	for row, column := rows, width-1; a.savings[row*width+column] > 0; {
		switch best := a.savings[row*width+column]; {
		case a.newer.words[row-1] == a.older.words[column-1] &&
			best == a.savings[(row-1)*width+column-1]+a.saving(a.linkAt(row-1, column-1)):
			row, column = row-1, column-1
			a.links = append(a.links, a.linkAt(row, column))
		case best == a.savings[(row-1)*width+column]:
			row--
		default:
			column--
		}
	}
	if len(a.links) == 1 {
		return
	}
	from := link{-1, -1}
	for _, to := range slices.Backward(a.links) {
		a.between(from, to)
		from = to
	}
}

// alignEveryWay follows every alignment to which no link can be added. There can be
// exponentially many, but two links are neighbours in one of them just if no third
// lies between.
func (a *aligner) alignEveryWay() {
	a.followEveryWay(link{-1, -1}, 0, 0)
	for row, word := range a.newer.words {
		for column, other := range a.older.words {
			if word == other {
				a.followEveryWay(a.linkAt(row, column), row+1, column+1)
			}
		}
	}
}

// followEveryWay records the parts between a link and each that can come next, of
// those from a row and a column on.
func (a *aligner) followEveryWay(from link, firstRow, firstColumn int) {
	last, limit := true, len(a.older.words)
	for row := firstRow; row < len(a.newer.words); row++ {
		for column := limit - 1; column >= firstColumn; column-- {
			if a.newer.words[row] == a.older.words[column] {
				a.between(from, a.linkAt(row, column))
				last, limit = false, column+1
			}
		}
	}
	if last {
		a.between(from, link{a.newer.length, a.older.length})
	}
}
