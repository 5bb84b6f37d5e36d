package draw

import (
	"slices"
	"strings"
)

func (o outline) text(width int) string {
	var out strings.Builder
	out.WriteString(captionText(o.caption, max(width, MinWidth)))
	for _, p := range o.pieces(inColumns, 1, width) {
		if p.name != "" {
			out.WriteString("\n" + p.name + "\n")
		}
		rows := make(treeRows, p.height+1)
		rows.paint(p.box, 0)
		for _, r := range slices.Backward(rows) {
			out.Write(append(r.text, '\n'))
		}
	}
	return out.String()
}

// treeRows are the lines of one piece, from the words up.
type treeRows []row

func (rows treeRows) paint(b *box, left int) {
	upright := "│"
	if b.choice {
		upright = "╎"
	}
	for i, child := range b.children {
		rows.paint(child, left+b.offsets[i])
		for height := child.height + 1; height < b.height; height++ {
			rows[height].centre(upright, left+b.childStem(i))
		}
	}
	stem := left + b.stem
	switch {
	case len(b.children) > 1:
		rows[b.height].put(branches(b), left+b.childStem(0))
	case len(b.children) == 1 && b.heading() == "":
		rows[b.height].centre("│", stem)
	case b.heading() != "":
		rows[b.height].centre(b.heading(), stem)
	}
	if len(b.children) == 0 {
		rows[0].centre(b.word, stem)
	}
}

// branches returns the line that joins a phrase's children: ┌──label──┬──┐.
func branches(b *box) string {
	start, last := b.childStem(0), len(b.children)-1
	stroke := '─'
	if b.choice {
		stroke = '╌'
	}
	line := slices.Repeat([]rune{stroke}, b.childStem(last)-start+1)
	for i := range b.children {
		line[b.childStem(i)-start] = '┬'
	}
	line[0], line[len(line)-1] = '┌', '┐'

	label := b.heading()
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

// row is a line that is filled from left to right.
type row struct {
	text  []byte
	width int
}

func (r *row) centre(text string, column int) {
	r.put(text, column-middle(cells.StringWidth(text)))
}

func (r *row) put(text string, column int) {
	for ; r.width < column; r.width++ {
		r.text = append(r.text, ' ')
	}
	r.text = append(r.text, keepInPlace(text)...)
	r.width += cells.StringWidth(text)
}
