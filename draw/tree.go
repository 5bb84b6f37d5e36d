package draw

import (
	"cmp"
	"fmt"

	"github.com/espalier-nlp/espalier/tree"
)

// Tree is a phrase tree, root on top and the words in one row at the bottom.
//
// A tree that is too wide is cut into pieces: "[1]" stands where a phrase was
// taken out, and that phrase is drawn below under the same number. A word that
// is wider than half a line is cut short.
type Tree struct {
	Caption string
	Root    *tree.Node // nil draws the caption alone

	// Marks and Confidence have an entry for each of Root.Brackets(), or are nil.
	Marks      []Mark
	Confidence []float64 // from 0 to 1; shown where it is below 99.5%
}

// Text draws a plain tree with box-drawing characters, as [Tree.Text] does.
func Text(root *tree.Node, width int) string { return Tree{Root: root}.Text(width) }

// Text draws the tree with box-drawing characters.
func (t Tree) Text(width int) string { return t.outline().text(width) }

func (t Tree) scene(width int) *scene                   { return t.outline().scene(width) }
func (t Tree) latex(document *latexDocument, width int) { t.outline().latex(document, width) }

func (t Tree) outline() outline {
	return outline{caption: t.Caption, nodes: t.Root.Size(), place: func(l layout) *box {
		return t.place(l, t.Root, new(0))
	}}
}

// place counts the brackets that it has passed.
func (t Tree) place(l layout, node *tree.Node, brackets *int) *box {
	switch {
	case node.IsEmpty():
		return l.leaf(node.Label, "ε")
	case node.IsWord():
		return l.leaf(node.Label, node.Word)
	}
	head := box{label: node.Label}
	for range node.Leaves() { // a phrase without words is no bracket
		head.mark = at(t.Marks, *brackets)
		if *brackets < len(t.Confidence) && t.Confidence[*brackets] < 0.995 {
			head.note = fmt.Sprintf(" %.0f%%", 100*t.Confidence[*brackets])
		}
		*brackets++
		break
	}
	children := make([]*box, len(node.Children))
	for i, child := range node.Children {
		children[i] = t.place(l, child, brackets)
	}
	return l.fit(head, children)
}

// Pattern is a tree of all that a category can stand for: a word, a sequence of
// parts, or a choice among them, which is drawn with dashed lines.
type Pattern struct {
	Name   string
	Choice bool
	Parts  []Pattern
}

// Text draws the pattern with box-drawing characters.
func (p Pattern) Text(width int) string { return p.outline().text(width) }

func (p Pattern) scene(width int) *scene                   { return p.outline().scene(width) }
func (p Pattern) latex(document *latexDocument, width int) { p.outline().latex(document, width) }

func (p Pattern) outline() outline { return outline{nodes: p.size(), place: p.place} }

func (p Pattern) size() int {
	size := 1
	for _, part := range p.Parts {
		size += part.size()
	}
	return size
}

func (p Pattern) place(l layout) *box {
	if len(p.Parts) == 0 {
		return l.leaf("", cmp.Or(p.Name, "ε"))
	}
	parts := make([]*box, len(p.Parts))
	for i, part := range p.Parts {
		parts[i] = part.place(l)
	}
	return l.fit(box{label: p.Name, choice: p.Choice}, parts)
}

// outline is anything that is drawn as a tree.
type outline struct {
	caption string
	nodes   int
	place   func(layout) *box
}

func (o outline) pieces(m metric, unit, columns int) []piece {
	if o.nodes == 0 {
		return nil
	}
	return piecesOf(o.place(newLayout(m, unit, columns, o.nodes)))
}

const (
	branchRow   = 36 // pixels from a label to the one below
	labelMargin = 10 // from a label's middle to where its lines end
	widestFan   = 4  // more branches than this are drawn as a comb
	anyWidth    = 1 << 24
)

func (o outline) scene(width int) *scene {
	s := newScene(o.caption)
	for _, p := range o.pieces(inPixels, pixelsPerColumn, cmp.Or(width, anyWidth)) {
		if p.name != "" {
			s.height += labelMargin
			s.addHeading(p.name)
		}
		s.height += labelMargin + p.height*branchRow
		s.addBox(p.box, 0, s.height)
		s.height += labelMargin
		s.width = max(s.width, p.width)
	}
	return s
}

// addBox draws a subtree whose words are at the given depth. A branch slants for
// one row and then drops, so it never meets a label.
func (s *scene) addBox(b *box, left, words int) {
	x, y := left+b.stem, words-b.height*branchRow
	if len(b.children) == 0 {
		s.labels = append(s.labels, label{x: x, y: words, text: b.word})
		if b.height > 0 {
			s.addLine(faintInk, false, point{x, y + labelMargin}, point{x, words - labelMargin})
		}
	}
	if b.heading() != "" {
		s.labels = append(s.labels, label{x: x, y: y, text: b.mark.Sign() + b.label, note: b.note, ink: cmp.Or(b.mark.ink(), labelInk)})
	}
	if len(b.children) > widestFan {
		s.addLine(b.mark.ink(), false, point{x, y + labelMargin}, point{x, y + branchRow/2})
	}
	for i, child := range b.children {
		childX := left + b.childStem(i)
		branch := []point{{x, y + labelMargin}, {childX, y + branchRow - labelMargin}}
		if len(b.children) > widestFan {
			// Each tooth of the comb adds only its own stretch, or dashes would run together.
			from := min(max(x, left+b.childStem(max(i-1, 0))), left+b.childStem(min(i+1, len(b.children)-1)))
			branch = []point{{from, y + branchRow/2}, {childX, y + branchRow/2}}
		}
		s.addLine(b.mark.ink(), b.choice || b.mark == Missing, append(branch, point{childX, words - child.height*branchRow - labelMargin})...)
		if child.heading() == "" && len(child.children) > 0 {
			middle := words - child.height*branchRow
			s.addLine(plainInk, false, point{childX, middle - labelMargin}, point{childX, middle + labelMargin})
		}
		s.addBox(child, left+b.offsets[i], words)
	}
}

// widestForest, in columns, keeps a tree within TeX's largest dimension.
const widestForest = 1200

func (o outline) latex(document *latexDocument, width int) {
	document.use("forest")
	pieces := o.pieces(inColumns, 1, min(cmp.Or(width, widestForest), widestForest))
	if pieces == nil {
		document.page(o.caption, func() {})
	}
	for _, p := range pieces {
		document.page(cmp.Or(p.name, o.caption), func() {
			document.printf("\\begin{forest} for tree={parent anchor=south, child anchor=north, l sep=8pt}, where n children=0{tier=word}{}\n")
			document.forest(p.box, nil, 0)
			document.printf("\n\\end{forest}\n")
		})
	}
}

func (d *latexDocument) forest(b, parent *box, depth int) {
	const deepestIndent = 20
	options := ""
	if b.mark != Unmarked {
		options += ", text=" + d.colour(b.mark.ink())
	}
	if len(b.children) > widestFan {
		options += ", l sep=16pt"
	}
	if parent != nil && len(parent.children) > widestFan {
		options += ", forked edge"
	}
	if parent != nil && (parent.choice || parent.mark == Missing) {
		options += ", edge+=dashed"
	}
	if parent != nil && parent.mark != Unmarked {
		options += ", edge+=" + d.colour(parent.mark.ink())
	}
	d.printf("%*s", 2*min(depth, deepestIndent), "")
	switch {
	case len(b.children) == 0 && b.heading() == "":
		d.printf("[{%s}%s", d.escape(b.word), options)
	case len(b.children) == 0:
		d.printf("[{%s}%s [{%s}]", d.escape(b.heading()), options, d.escape(b.word))
	case b.heading() == "":
		d.printf("[{}, shape=coordinate%s", options)
	default:
		d.printf("[{%s}%s", d.escape(b.heading()), options)
	}
	for _, child := range b.children {
		d.printf("\n")
		d.forest(child, b, depth+1)
	}
	d.printf("]")
}
