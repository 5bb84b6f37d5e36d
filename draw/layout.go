package draw

import (
	"slices"
	"strconv"
)

// box is a subtree that has been given its room. Distances count from the box's
// own left edge, in the unit of a metric.
type box struct {
	label    string
	note     string // follows the label, faintly
	word     string
	mark     Mark
	choice   bool // the children are alternatives
	children []*box
	offsets  []int // the left edge of each child
	piece    *box  // if set, this box only refers to a subtree drawn further down

	width  int
	stem   int // the label's middle, where the parent's line arrives
	height int // the label's row, counted up from the words
}

// heading is all that stands in the label's place.
func (b *box) heading() string { return b.mark.Sign() + b.label + b.note }

// layout cuts trees into pieces of a bounded width.
type layout struct {
	metric
	width          int
	longestText    int // in columns
	referenceWidth int
}

// newLayout is for a tree of so many nodes. A unit is the width of one column.
func newLayout(m metric, unit, columns, nodes int) layout {
	columns = max(columns, MinWidth)
	// Room for any two words under any label, so that cutting always ends.
	longestText := (columns - inColumns.labelRoom - 1) / 2
	// No tree has more pieces than nodes.
	return layout{metric: m, width: columns * unit, longestText: longestText, referenceWidth: m.measure(reference(nodes))}
}

func reference(piece int) string { return "[" + strconv.Itoa(piece) + "]" }

func (l layout) clip(text string) string { return Clip(text, l.longestText) }

func (l layout) leaf(label, word string) *box {
	word = l.clip(word)
	return l.column(&box{label: l.clip(label), word: word}, l.measure(word))
}

// fit joins children under the heading of head, and moves some out to pieces of
// their own until the rest fit.
func (l layout) fit(head box, children []*box) *box {
	if cells.StringWidth(head.heading()) > l.longestText {
		head.note, head.label = "", Clip(head.label, l.longestText-cells.StringWidth(head.mark.Sign()))
	}
	head.label = Printable(head.label)
	for {
		phrase := l.join(head, children)
		widest := widestPhrase(children)
		if phrase.width <= l.width || widest < 0 && len(children) <= 2 {
			return phrase
		}
		if widest >= 0 && (len(children) <= 2 || children[widest].width > l.width/3) {
			children[widest] = l.referTo(children[widest])
			continue
		}
		// A long, flat phrase goes on in another piece.
		cut := len(children) - 2
		for cut > 1 && l.join(head, children[cut-1:]).width <= l.width {
			cut--
		}
		rest := l.fit(box{label: "…", choice: head.choice}, slices.Clone(children[cut:]))
		children = append(children[:cut], l.referTo(rest))
	}
}

// widestPhrase returns the index of the widest box that has children, or -1.
func widestPhrase(boxes []*box) int {
	widest := -1
	for i, b := range boxes {
		if len(b.children) > 0 && (widest < 0 || b.width >= boxes[widest].width) {
			widest = i
		}
	}
	return widest
}

func (l layout) referTo(piece *box) *box {
	return l.column(&box{label: piece.label, mark: piece.mark, piece: piece}, l.referenceWidth)
}

// column gives room to a word or a reference, with its label above it.
func (l layout) column(b *box, wordWidth int) *box {
	b.width = max(wordWidth, l.measure(b.heading()), 1)
	b.stem = middle(b.width)
	if b.heading() != "" {
		b.height = 1
	}
	return b
}

// join sets children side by side under a heading.
func (l layout) join(phrase box, children []*box) *box {
	phrase.children, phrase.offsets = children, make([]int, len(children))
	labelWidth := l.measure(phrase.heading())
	first, last := children[0], len(children)-1
	offset := 0
	if last == 0 {
		offset = max(0, middle(labelWidth)-first.stem)
	}
	for i, child := range children {
		if i == last && last > 0 {
			offset = max(offset, first.stem+labelWidth+l.labelRoom-child.stem)
		}
		phrase.offsets[i] = offset
		phrase.width = offset + child.width
		phrase.height = max(phrase.height, child.height+1)
		offset = phrase.width + l.gap
	}
	phrase.stem = (phrase.childStem(0) + phrase.childStem(last)) / 2
	phrase.width = max(phrase.width, phrase.stem-middle(labelWidth)+labelWidth)
	return &phrase
}

func (b *box) childStem(i int) int { return b.offsets[i] + b.children[i].stem }

// middle is the column on which text of the given width is centred.
func middle(width int) int { return (width - 1) / 2 }

// piece is a part of a tree that is drawn by itself. The first has no name.
type piece struct {
	name string
	*box
}

// piecesOf numbers the references, and lists each piece before those that it
// refers to.
func piecesOf(root *box) (pieces []piece) {
	references := 0
	var add func(piece)
	add = func(p piece) {
		pieces = append(pieces, p)
		var pending []piece
		var visit func(*box)
		visit = func(b *box) {
			for _, child := range b.children {
				visit(child)
			}
			if b.piece != nil {
				references++
				b.word = reference(references)
				pending = append(pending, piece{b.word, b.piece})
			}
		}
		visit(p.box)
		for _, next := range pending {
			add(next)
		}
	}
	add(piece{box: root})
	return pieces
}
