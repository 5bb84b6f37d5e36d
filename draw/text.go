package draw

import (
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/tree"
)

// MinWidth is the narrowest drawing that [Text] can be held to.
const MinWidth = 24

// Text draws a tree with box-drawing characters, root on top and the words in
// one row at the bottom, in lines of at most width columns.
//
// A tree that is too wide is cut into pieces: "[1]" stands where a phrase was
// taken out, and that phrase is drawn below under the same number. A word that
// is wider than half a line is cut short.
func Text(root *tree.Node, width int) string {
	var p painter
	p.paintPiece(newLayout(root, max(width, MinWidth)).place(root))
	return p.out.String()
}

// painter fills each row of a piece from left to right.
type painter struct {
	out        strings.Builder
	references int // numbered so far

	rows    []row  // of the current piece, from the words up
	pending []*box // the pieces that it refers to
}

type row struct {
	text  []byte
	width int
}

// paintPiece paints a piece, and then those that it refers to.
func (p *painter) paintPiece(piece *box) {
	p.rows, p.pending = make([]row, piece.height+1), nil
	firstReference := p.references + 1
	p.paint(piece, 0)
	for _, r := range slices.Backward(p.rows) {
		p.out.Write(append(r.text, '\n'))
	}
	for i, next := range p.pending {
		p.out.WriteString("\n" + reference(firstReference+i) + "\n")
		p.paintPiece(next)
	}
}

func (p *painter) paint(b *box, left int) {
	for i, child := range b.children {
		p.paint(child, left+b.offsets[i])
		for height := child.height + 1; height < b.height; height++ {
			p.rows[height].centre("│", left+b.childStem(i))
		}
	}
	stem := left + b.stem
	switch {
	case len(b.children) > 1:
		p.rows[b.height].put(branches(b), left+b.childStem(0))
	case len(b.children) == 1 && b.label == "":
		p.rows[b.height].centre("│", stem)
	case b.label != "":
		p.rows[b.height].centre(b.label, stem)
	}
	if b.piece != nil {
		p.references++
		p.pending = append(p.pending, b.piece)
		p.rows[0].centre(reference(p.references), stem)
	} else if len(b.children) == 0 {
		p.rows[0].centre(b.word, stem)
	}
}

// branches returns the line that joins a phrase's children: ┌──label──┬──┐.
func branches(b *box) string {
	start, last := b.childStem(0), len(b.children)-1
	line := slices.Repeat([]rune{'─'}, b.childStem(last)-start+1)
	for i := range b.children {
		line[b.childStem(i)-start] = '┬'
	}
	line[0], line[len(line)-1] = '┌', '┐'

	label := b.label
	if label == "" {
		label = "┴"
		if line[b.stem-start] == '┬' {
			label = "┼"
		}
	}
	width := cells.StringWidth(label)
	at := b.stem - start - middle(width)
	return string(line[:at]) + label + string(line[at+width:])
}

func (r *row) centre(text string, column int) {
	r.put(text, column-middle(cells.StringWidth(text)))
}

func (r *row) put(text string, column int) {
	for ; r.width < column; r.width++ {
		r.text = append(r.text, ' ')
	}
	r.text = append(r.text, text...)
	r.width += cells.StringWidth(text)
}
