package draw

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/tree"
)

// Arcs is a dependency tree, with an arrow from each head to its dependent.
type Arcs struct {
	Caption      string
	Tokens       []string
	Tags         []string           // or nil
	Dependencies *tree.Dependencies // nil draws the words alone
	Marks        []Mark             // for the arc into each token, or nil
}

// arc joins two tokens, counted from 0. A root is its own head.
type arc struct {
	head, dependent int
	label           string
	mark            Mark
	level           int // from 1; arcs that share a stretch have different levels
	from, to        int // where it leaves the head, and meets the dependent
}

func (a *arc) isRoot() bool { return a.head == a.dependent }
func (a *arc) first() int   { return min(a.head, a.dependent) }
func (a *arc) last() int    { return max(a.head, a.dependent) }
func (a *arc) length() int  { return a.last() - a.first() }

// arcLayout is the arcs and words of a sentence, given their room.
type arcLayout struct {
	arcs        []*arc // roots, then the shortest first
	levels      int    // of the arcs that are not roots
	words, tags []string
	stems       []int // the middle of each word
	width       int
}

func (a Arcs) layout(longestText int) *arcLayout {
	l := new(arcLayout)
	dependencies := cmp.Or(a.Dependencies, new(tree.Dependencies))
	for i, token := range a.Tokens {
		l.words, l.tags = append(l.words, Clip(token, longestText)), append(l.tags, Clip(at(a.Tags, i), longestText))
		if i >= len(dependencies.Heads) || dependencies.Heads[i] < 0 || dependencies.Heads[i] > len(a.Tokens) {
			continue
		}
		next := &arc{head: cmp.Or(dependencies.Heads[i], i+1) - 1, dependent: i, mark: at(a.Marks, i), label: at(dependencies.Relations, i)}
		if next.label == "_" {
			next.label = ""
		}
		if next.isRoot() && dependencies.Heads[i] != 0 {
			continue
		} else if next.isRoot() {
			next.label = cmp.Or(next.label, "root")
		}
		next.label = Clip(next.mark.Sign()+next.label, longestText)
		l.arcs = append(l.arcs, next)
	}
	slices.SortStableFunc(l.arcs, func(a, b *arc) int { return a.length() - b.length() })
	return l
}

// inRow lays the words out side by side.
func (a Arcs) inRow(m metric, longestText int) *arcLayout {
	l := a.layout(longestText)
	l.stack(false)
	l.spread(m)
	return l
}

// stack puts each arc above the shorter ones that it passes over, and roots on
// top. Apart gives different levels even to arcs that only meet at a word.
func (l *arcLayout) stack(apart bool) {
	highest := make([]int, len(l.words)) // over the gap after each word
	type end struct{ word, level int }
	taken := map[end]bool{}
	for _, a := range l.arcs {
		if under := highest[a.first():a.last()]; len(under) > 0 {
			a.level = slices.Max(under) + 1
			if apart {
				for taken[end{a.head, a.level}] || taken[end{a.dependent, a.level}] {
					a.level++
				}
				taken[end{a.head, a.level}], taken[end{a.dependent, a.level}] = true, true
			}
			for i := range under {
				under[i] = a.level
			}
			l.levels = max(l.levels, a.level)
		}
	}
	for _, a := range l.arcs {
		a.level = cmp.Or(a.level, l.levels+1)
	}
}

// spread gives each end of an arc its own place over its word, and moves words
// apart until every label fits on its arc.
func (l *arcLayout) spread(m metric) {
	ending, starting := make([][]*arc, len(l.words)), make([][]*arc, len(l.words))
	for _, a := range l.arcs {
		if !a.isRoot() {
			ending[a.last()] = append(ending[a.last()], a)
		}
		starting[a.first()] = append(starting[a.first()], a)
	}
	left := 0
	for i, word := range l.words {
		// Nested arcs do not cross if the highest ends are in the middle.
		slices.SortFunc(starting[i], func(a, b *arc) int { return b.level - a.level })
		ends := slices.Concat(ending[i], starting[i])
		endsWidth := max(len(ends)-1, 0)*m.portGap + 1
		offset := func(end int) int { return end*m.portGap - middle(endsWidth) }

		width := max(m.measure(word), m.measure(l.tags[i]), endsWidth)
		if len(starting[i]) > 0 && starting[i][0].isRoot() {
			width = max(width, m.measure(starting[i][0].label)+2*max(offset(len(ending[i])), -offset(len(ending[i]))))
		}
		stem := left + middle(width)
		for end, a := range ending[i] {
			stem = max(stem, max(a.from, a.to)+m.measure(a.label)+m.labelRoom-offset(end))
		}
		for end, a := range ends {
			if a.head == i {
				a.from = stem + offset(end)
			}
			if a.dependent == i {
				a.to = stem + offset(end)
			}
		}
		l.stems = append(l.stems, stem)
		l.width = stem - middle(width) + width
		left = l.width + m.gap
	}
}

func (l *arcLayout) tagged() bool {
	return slices.ContainsFunc(l.tags, func(tag string) bool { return tag != "" })
}

// Text draws the arcs over a row of words or, where that is too wide, beside a
// column of them.
func (a Arcs) Text(width int) string {
	width = max(width, MinWidth)
	caption := captionText(a.Caption, width)
	if l := a.inRow(inColumns, width); l.width <= width {
		return caption + l.across()
	}
	return caption + a.layout(width/3-2).down(width)
}

func (l *arcLayout) across() string {
	arrows := l.levels + 1
	g := newGrid(l.width, arrows+3)
	for _, a := range l.arcs {
		y := arrows - a.level
		g.addLine(point{a.from, arrows}, point{a.from, y}, point{a.to, y}, point{a.to, arrows})
		g.centre(a.label, (a.from+a.to)/2, y)
		g.put("▼", a.to, arrows)
	}
	for i, word := range l.words {
		g.centre(word, l.stems[i], arrows+1)
		g.centre(l.tags[i], l.stems[i], arrows+2)
	}
	return strings.Trim(g.String(), "\n") + "\n"
}

// down gives each word a line. If the arcs have no room even so, numbers stand
// for them.
func (l *arcLayout) down(width int) string {
	l.stack(true)
	rows := make([][]string, len(l.words))
	for i, word := range l.words {
		rows[i] = []string{word, ""}
	}
	for _, a := range l.arcs {
		rows[a.dependent][1] = a.label
	}
	lines, lanes, widest := Columns(rows, "ll"), 2*l.levels+1, 0
	for _, line := range lines {
		widest = max(widest, cells.StringWidth(line))
	}
	if lanes+widest > width {
		return l.numbered(rows, width)
	}
	g := newGrid(lanes+1, len(lines))
	for _, a := range l.arcs {
		if lane := 2 * (l.levels - a.level); !a.isRoot() {
			g.addLine(point{lanes - 2, a.head}, point{lane, a.head}, point{lane, a.dependent}, point{lanes - 2, a.dependent})
			g.put("►", lane+1, a.dependent)
		}
	}
	for y, line := range lines {
		g.put(line, lanes, y)
	}
	return g.String()
}

func (l *arcLayout) numbered(rows [][]string, width int) (text string) {
	for i, row := range rows {
		rows[i] = []string{strconv.Itoa(i + 1), "", row[0], row[1]}
	}
	for _, a := range l.arcs {
		if !a.isRoot() {
			rows[a.dependent][1] = "◄" + strconv.Itoa(a.head+1)
		}
	}
	lines := Columns(rows, "rlll")
	for i, line := range lines {
		lines[i] = Clip(line, width) + "\n"
	}
	return strings.Join(lines, "")
}

const (
	arcRow    = 22 // pixels between levels
	arcCorner = 6
)

// inArcPixels leaves less room than inPixels, as relations are in small type.
var inArcPixels = metric{measure: pixels, gap: 14, labelRoom: 10, portGap: inPixels.portGap}

func (a Arcs) scene(int) *scene {
	s, l := newScene(a.Caption), a.inRow(inArcPixels, anyWidth)
	base := s.height + labelMargin + (l.levels+1)*arcRow
	for _, a := range l.arcs {
		y, ink := base-a.level*arcRow, a.mark.ink()
		points := []point{{a.to, y}, {a.to, base - 2}}
		if corner := arcCorner * cmp.Compare(a.to, a.from); !a.isRoot() {
			points = []point{{a.from, base}, {a.from, y + arcCorner}, {a.from + corner, y}, {a.to - corner, y}, {a.to, y + arcCorner}, {a.to, base - 2}}
		}
		s.addLine(ink, a.mark == Missing, points...)
		s.shapes = append(s.shapes, shape{ink: ink, shade: 1, corners: []point{{a.to - 3, base - 7}, {a.to + 3, base - 7}, {a.to, base + 1}}})
		if a.label != "" {
			s.labels = append(s.labels, label{x: (a.from + a.to) / 2, y: y, text: a.label, ink: cmp.Or(ink, labelInk), small: true, opaque: true})
		}
	}
	s.height = base + 2*labelMargin + 4
	for i, word := range l.words {
		s.labels = append(s.labels, label{x: l.stems[i], y: s.height - labelMargin, text: word})
		if l.tags[i] != "" {
			s.labels = append(s.labels, label{x: l.stems[i], y: s.height + labelMargin, text: l.tags[i], ink: faintInk, small: true})
		}
	}
	if l.tagged() {
		s.height += 2 * labelMargin
	}
	s.width = max(s.width, l.width)
	return s
}

func (a Arcs) latex(d *latexDocument, _ int) {
	l := a.inRow(inArcPixels, widestForest)
	if len(l.words) == 0 {
		d.page(a.Caption, func() {})
		return
	}
	if l.width > widestTikZ || l.levels*arcRow > widestTikZ {
		d.tikz(a.scene(0))
		return
	}
	d.use("tikz-dependency")
	d.page(a.Caption, func() {
		d.printf("\\begin{dependency}[edge slant=2pt]\n\\begin{deptext}\n")
		for i, word := range l.words {
			if i > 0 {
				room := l.stems[i] - l.stems[i-1] - (pixels(l.words[i-1])+pixels(word))/2
				d.printf(" \\&[%.0fpt] ", float64(room)*pointsPerPixel)
			}
			d.printf("{%s}", d.escape(word))
		}
		if d.printf(" \\\\\n"); l.tagged() {
			tags := make([]string, len(l.tags))
			for i, tag := range l.tags {
				tags[i] = "{\\scriptsize " + d.escape(tag) + "}"
			}
			d.printf("%s \\\\\n", strings.Join(tags, " \\& "))
		}
		d.printf("\\end{deptext}\n")
		for _, a := range l.arcs {
			d.dependency(a)
		}
		d.printf("\\end{dependency}\n")
	})
}

func (d *latexDocument) dependency(a *arc) {
	options := "edge height=" + strconv.Itoa(3*a.level) + "ex"
	if a.label == "" {
		options += ", hide label"
	}
	if a.mark != Unmarked {
		colour := d.colour(a.mark.ink())
		if options += ", label style={text=" + colour + "}, edge style={" + colour; a.mark == Missing {
			options += ", dashed"
		}
		options += "}"
	}
	if a.isRoot() {
		d.printf("\\deproot[%s]{%d}{%s}\n", options, a.dependent+1, d.escape(a.label))
	} else {
		d.printf("\\depedge[%s]{%d}{%d}{%s}\n", options, a.head+1, a.dependent+1, d.escape(a.label))
	}
}
