package draw

// Dendrogram is a hierarchy of clusters: names on the left, and each join as far
// to the right as its height.
type Dendrogram struct {
	Caption string
	Root    *Cluster
}

// Cluster is one named thing, or the join of several clusters.
type Cluster struct {
	Name     string // of a cluster without children
	Height   float64
	Children []*Cluster
}

// survey lists the names from the top, and finds the greatest height.
func (c *Cluster) survey() (names []string, highest float64) {
	var visit func(*Cluster)
	visit = func(c *Cluster) {
		if len(c.Children) == 0 {
			names = append(names, Printable(c.Name))
		} else if drawable(c.Height) {
			highest = max(highest, c.Height)
		}
		for _, child := range c.Children {
			visit(child)
		}
	}
	if c != nil {
		visit(c)
	}
	return names, highest
}

// clusterLayout draws the joins of a dendrogram, in columns or in pixels.
type clusterLayout struct {
	axis
	next      point // where the next name's line starts
	length    int
	rowHeight int
	addLine   func(...point)
}

// place returns the point from which a cluster is joined to others.
func (l *clusterLayout) place(c *Cluster) point {
	if len(c.Children) == 0 {
		l.next.y += l.rowHeight
		return point{l.next.x - 1, l.next.y - l.rowHeight}
	}
	x := l.next.x
	if drawable(c.Height) {
		x += along(l.share(c.Height), l.length)
	}
	ends := make([]point, len(c.Children))
	for i, child := range c.Children {
		ends[i] = l.place(child)
		x = max(x, ends[i].x)
	}
	join := point{x, (ends[0].y + ends[len(ends)-1].y) / 2}
	for _, end := range ends {
		l.addLine(end, point{x, end.y}, join)
	}
	return join
}

// Text draws the joins with box-drawing characters, above a scale.
func (d Dendrogram) Text(width int) string {
	const longest = 60
	width = max(width, MinWidth)
	names, highest := d.Root.survey()
	if names == nil {
		return captionText(d.Caption, width)
	}
	left := 0
	for i, name := range names {
		names[i] = Clip(name, width/3)
		left = max(left, cells.StringWidth(names[i])+2)
	}
	length := min(width-left-1, longest)
	g, scale := newGrid(left+length+1, 2*len(names)), newAxis(0, highest, length/12, false)
	for i, name := range names {
		g.put(name, left-2-cells.StringWidth(name), 2*i)
	}
	(&clusterLayout{scale, point{left, 0}, length, 2, g.addLine}).place(d.Root)
	foot := len(g) - 1
	g.addLine(point{left, foot}, point{left + length, foot})
	for _, t := range scale.ticks {
		g.put("┬", left+along(t.share, length), foot)
	}
	return captionText(d.Caption, width) + g.String() + scale.ruler(left, length, width)
}

func (d Dendrogram) scene(int) *scene {
	const length, rowHeight = 400, 24
	s := newScene(d.Caption)
	names, highest := d.Root.survey()
	if names == nil {
		return s
	}
	left, top, scale := 0, s.height, newAxis(0, highest, 5, false)
	for _, name := range names {
		left = max(left, pixels(name)+8)
	}
	for i, name := range names {
		s.labels = append(s.labels, label{x: left - 8, y: top + rowHeight/2 + i*rowHeight, text: name, side: rightSide})
	}
	s.height += len(names) * rowHeight
	s.addRuler(scale, left, length, top)
	(&clusterLayout{scale, point{left, top + rowHeight/2}, length, rowHeight, func(points ...point) {
		s.lines = append(s.lines, line{points: points, ink: labelInk, bold: true})
	}}).place(d.Root)
	return s
}

func (d Dendrogram) latex(document *latexDocument, _ int) { document.tikz(d.scene(0)) }
