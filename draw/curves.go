package draw

import (
	"math"
	"slices"
	"strings"
)

// Curves is a line chart, such as a learning curve.
type Curves struct {
	Caption string
	X, Y    string // the names of the axes
	LogX    bool
	Series  []Series
}

// Series is one line. Points that are not finite are left out.
type Series struct {
	Name   string
	Points []Point
}

// Point is a place on a curve.
type Point struct{ X, Y float64 }

// plot is curves with their axes chosen.
type plot struct {
	x, y   axis
	series []Series
}

func (c Curves) plot(steps int) plot {
	var p plot
	low, high := Point{math.Inf(1), math.Inf(1)}, Point{math.Inf(-1), math.Inf(-1)}
	for _, series := range c.Series {
		series.Points = slices.DeleteFunc(slices.Clone(series.Points), func(p Point) bool {
			return !drawable(p.X) || !drawable(p.Y) || c.LogX && p.X <= 0
		})
		for _, point := range series.Points {
			low, high = Point{min(low.X, point.X), min(low.Y, point.Y)}, Point{max(high.X, point.X), max(high.Y, point.Y)}
		}
		p.series = append(p.series, series)
	}
	if low.X > high.X {
		low, high = Point{1, 0}, Point{1, 0}
	}
	p.x, p.y = newAxis(low.X, high.X, steps, c.LogX), newAxis(low.Y, high.Y, 5, false)
	return p
}

// trace places a series in an area whose top left corner is given.
func (p plot) trace(series Series, corner point, width, height int) []point {
	points := make([]point, len(series.Points))
	for i, at := range series.Points {
		points[i] = point{corner.x + along(p.x.share(at.X), width), corner.y + along(1-p.y.share(at.Y), height)}
	}
	return slices.Compact(points)
}

// Text draws each series with a sign of its own.
func (c Curves) Text(width int) string {
	const rowsPerTick, widestPlot = 3, 72
	signs := []string{"●", "○", "×", "+", "◆", "□"}
	width = max(width, MinWidth)
	p := c.plot(min(width, widestPlot) / 12)
	left, height := p.y.widestTick(cells.StringWidth)+1, rowsPerTick*(len(p.y.ticks)-1)
	length := min(width-left-2, widestPlot)
	g := newGrid(left+length+2, height+2)
	g.addLine(point{left, 0}, point{left, height + 1}, point{left + length + 1, height + 1})
	for _, t := range p.y.ticks {
		g.put(t.text, left-1-len(t.text), along(1-t.share, height))
		g.put("┤", left, along(1-t.share, height))
	}
	for _, t := range p.x.ticks {
		g.put("┬", left+1+along(t.share, length), height+1)
	}
	var legend strings.Builder
	for number, series := range p.series {
		sign, points := signs[number%len(signs)], p.trace(series, point{left + 1, 0}, length, height)
		for i, to := range points {
			from := points[max(i-1, 0)]
			for x := from.x + 1; x < to.x; x++ {
				if y := from.y + along(float64(x-from.x)/float64(to.x-from.x), to.y-from.y); g[y][x].text == "" {
					g.put("·", x, y)
				}
			}
			g.put(sign, to.x, to.y)
		}
		if series.Name != "" {
			legend.WriteString(Clip(sign+" "+series.Name, width) + "\n")
		}
	}
	var name row
	name.centre(Clip(c.X, length), left+1+length/2)
	return captionText(c.Caption, width) + captionText(c.Y, width) + g.String() + p.x.ruler(left+1, length, width) + string(name.text) + "\n" + legend.String()
}

func (c Curves) scene(int) *scene {
	const length, height, mostDots = 440, 220, 20
	s, p := newScene(c.Caption), c.plot(5)
	if c.Y != "" {
		s.addHeading(Printable(c.Y))
		s.height -= labelMargin
	}
	left, top := max(p.y.widestTick(smallPixels)+8, p.x.widestTick(smallPixels)/2), s.height+labelMargin
	for _, t := range p.y.ticks {
		y := top + along(1-t.share, height)
		s.addLine(gridInk, false, point{left - 4, y}, point{left + length, y})
		s.labels = append(s.labels, label{x: left - 8, y: y, text: t.text, ink: faintInk, side: rightSide, small: true})
	}
	s.height = top + height + 2
	s.addRuler(p.x, left, length, top)
	s.labels = append(s.labels, label{x: max(left+length/2, pixels(c.X)/2), y: s.height + labelMargin, text: Printable(c.X), ink: faintInk})
	s.width, s.height = max(s.width, pixels(c.X)), s.height+2*labelMargin

	legend := point{left + length + 16, top}
	for number, series := range p.series {
		ink, points := seriesInk(number), p.trace(series, point{left, top}, length, height)
		dashed := number >= len(inks)-int(firstSeriesInk)
		if len(points) > 1 {
			s.lines = append(s.lines, line{points: points, ink: ink, dashed: dashed, bold: true})
		}
		for i := 0; i < len(points) && len(points) <= mostDots; i++ {
			s.shapes = append(s.shapes, shape{corners: rectangle(points[i].x-3, points[i].y-3, 6, 6), ink: ink, shade: 1})
		}
		if name := Printable(series.Name); name != "" {
			s.lines = append(s.lines, line{points: []point{legend, {legend.x + 18, legend.y}}, ink: ink, dashed: dashed, bold: true})
			s.labels = append(s.labels, label{x: legend.x + 24, y: legend.y, text: name, side: leftSide})
			legend.y += arcRow
			s.width, s.height = max(s.width, legend.x+24+pixels(name)), max(s.height, legend.y)
		}
	}
	return s
}

func (c Curves) latex(d *latexDocument, _ int) { d.tikz(c.scene(0)) }
