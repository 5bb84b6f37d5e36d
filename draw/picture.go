// Package draw makes pictures of trees, dependencies and numbers, as terminal
// text, SVG or LaTeX. It needs no display and no font.
package draw

import (
	"io"
	"strings"
)

// Picture is a [Tree], [Pattern], [Arcs], [Triangle], [Curves] or [Dendrogram].
type Picture interface {
	// Text draws the picture in lines of at most width columns, or MinWidth.
	Text(width int) string

	// The width is in columns here too, and 0 for no limit.
	scene(width int) *scene
	latex(document *latexDocument, width int)
}

// MinWidth is the narrowest that a drawing can be held to.
const MinWidth = 24

// Format is a way to write pictures.
type Format string

// The formats.
const (
	AsText  Format = "text"
	AsSVG   Format = "svg"
	AsLaTeX Format = "latex"
)

// Write writes pictures as one document. Width is the columns of text that a
// picture may fill. In SVG and LaTeX it only cuts trees into pieces, and 0
// leaves them whole.
func Write(w io.Writer, format Format, width int, pictures ...Picture) (err error) {
	switch format {
	case AsSVG:
		for parts := svgParts(width, pictures); len(parts) > 0 && err == nil; parts = parts[1:] {
			_, err = io.WriteString(w, parts[0])
		}
	case AsLaTeX:
		_, err = io.WriteString(w, LaTeX(width, pictures...))
	default:
		for i := 0; i < len(pictures) && err == nil; i++ {
			_, err = io.WriteString(w, pictures[i].Text(width)+"\n")
		}
	}
	return err
}

// Mark singles out a phrase or an arc.
type Mark uint8

// The marks. Each has a sign as well as a colour.
const (
	Unmarked Mark = iota
	Wrong         // predicted, and not in the gold tree
	Missing       // in the gold tree, and not predicted
)

// Sign is what stands before a marked label.
func (m Mark) Sign() string { return [...]string{"", "✗", "○"}[m] }

func (m Mark) ink() ink { return [...]ink{plainInk, wrongInk, missingInk}[m] }

// at returns an item of a list that may be short or absent.
func at[T any](items []T, index int) (item T) {
	if index < len(items) {
		item = items[index]
	}
	return item
}

// captionText folds a caption into lines of at most width columns.
func captionText(caption string, width int) string {
	var out strings.Builder
	used := 0
	for word := range strings.FieldsSeq(Printable(caption)) {
		word = Clip(word, width)
		if used > 0 && used+1+cells.StringWidth(word) > width {
			out.WriteByte('\n')
			used = 0
		} else if used > 0 {
			out.WriteByte(' ')
			used++
		}
		out.WriteString(word)
		used += cells.StringWidth(word)
	}
	if out.Len() > 0 {
		out.WriteByte('\n')
	}
	return out.String()
}
