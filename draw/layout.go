package draw

import (
	"slices"
	"strconv"

	"github.com/espalier-nlp/espalier/tree"
)

// box is a subtree that has been given its room. Columns count from the box's
// own left edge.
type box struct {
	label    string
	word     string
	children []*box
	offsets  []int // the left edge of each child
	piece    *box  // if set, this box only refers to a subtree drawn further down

	width  int
	stem   int // the column of the label's middle, where the parent's line arrives
	height int // the label's row, counted up from the words
}

const (
	gap       = 2 // columns between neighbours
	labelRoom = 3 // columns that a phrase's line needs besides its label
)

// layout cuts trees into pieces of at most width columns.
type layout struct {
	width          int
	referenceWidth int
}

func newLayout(root *tree.Node, width int) layout {
	// No tree has more pieces than nodes.
	return layout{width: width, referenceWidth: len(reference(root.Size()))}
}

func reference(piece int) string { return "[" + strconv.Itoa(piece) + "]" }

// clip leaves room for any two words under any label, so that cutting a tree
// into pieces always ends.
func (l layout) clip(text string) string { return Clip(text, (l.width-labelRoom-1)/2) }

func (l layout) place(node *tree.Node) *box {
	if len(node.Children) == 0 {
		word := l.clip(node.Word)
		if node.IsEmpty() {
			word = "ε"
		}
		return column(&box{label: l.clip(node.Label), word: word}, cells.StringWidth(word))
	}
	children := make([]*box, len(node.Children))
	for i, child := range node.Children {
		children[i] = l.place(child)
	}
	return l.fit(l.clip(node.Label), children)
}

// fit joins children under a label, and moves some out to pieces of their own
// until the rest fit.
func (l layout) fit(label string, children []*box) *box {
	for {
		phrase := join(label, children)
		if phrase.width <= l.width {
			return phrase
		}
		widest := widestPhrase(children)
		if widest >= 0 && (len(children) <= 2 || children[widest].width > l.width/3) {
			children[widest] = l.referTo(children[widest])
			continue
		}
		// A long, flat phrase goes on in another piece.
		cut := len(children) - 2
		for cut > 1 && join(label, children[cut-1:]).width <= l.width {
			cut--
		}
		rest := l.fit("…", slices.Clone(children[cut:]))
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
	return column(&box{label: piece.label, piece: piece}, l.referenceWidth)
}

// column gives room to a word or a reference, with its label above it.
func column(b *box, wordWidth int) *box {
	b.width = max(wordWidth, cells.StringWidth(b.label), 1)
	b.stem = middle(b.width)
	if b.label != "" {
		b.height = 1
	}
	return b
}

// join sets children side by side under a label.
func join(label string, children []*box) *box {
	phrase := &box{label: label, children: children, offsets: make([]int, len(children))}
	labelWidth := cells.StringWidth(label)
	first, last := children[0], len(children)-1
	offset := 0
	if last == 0 {
		offset = max(0, middle(labelWidth)-first.stem)
	}
	for i, child := range children {
		if i == last && last > 0 {
			offset = max(offset, first.stem+labelWidth+labelRoom-child.stem)
		}
		phrase.offsets[i] = offset
		phrase.width = offset + child.width
		phrase.height = max(phrase.height, child.height+1)
		offset = phrase.width + gap
	}
	phrase.stem = (phrase.childStem(0) + phrase.childStem(last)) / 2
	phrase.width = max(phrase.width, phrase.stem-middle(labelWidth)+labelWidth)
	return phrase
}

func (b *box) childStem(i int) int { return b.offsets[i] + b.children[i].stem }

// middle is the column on which text of the given width is centred.
func middle(width int) int { return (width - 1) / 2 }
