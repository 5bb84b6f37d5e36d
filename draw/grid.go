package draw

import "strings"

// grid is a block of terminal cells, where lines that meet are joined.
type grid [][]cell

type cell struct {
	arms uint8
	text string // begins here, and hides the arms of every cell that it covers
}

// The arms of a cell, whose sum is an index into junctions.
const (
	armUp = 1 << iota
	armDown
	armLeft
	armRight
)

var junctions = []rune(" │││─┘┐┤─└┌├─┴┬┼")

func newGrid(width, height int) grid {
	g := make(grid, height)
	for y := range g {
		g[y] = make([]cell, width)
	}
	return g
}

// addLine joins points by level and upright strokes.
func (g grid) addLine(points ...point) {
	for i, to := range points[1:] {
		from := points[i]
		for x := min(from.x, to.x); x < max(from.x, to.x); x++ {
			g[to.y][x].arms |= armRight
			g[to.y][x+1].arms |= armLeft
		}
		for y := min(from.y, to.y); y < max(from.y, to.y); y++ {
			g[y][to.x].arms |= armDown
			g[y+1][to.x].arms |= armUp
		}
	}
}

func (g grid) centre(text string, x, y int) { g.put(text, x-middle(cells.StringWidth(text)), y) }

func (g grid) put(text string, x, y int) {
	if text != "" {
		g[y][x].text = text
	}
}

func (g grid) String() string {
	var out strings.Builder
	for _, line := range g {
		var r row
		for x, c := range line {
			if c.text != "" {
				r.put(c.text, x)
			} else if c.arms != 0 && x >= r.width {
				r.put(string(junctions[c.arms]), x)
			}
		}
		out.Write(append(r.text, '\n'))
	}
	return out.String()
}
