package draw

import "strings"

// Columns lines up rows of cells, and returns a line for each. Sides has an l
// or an r for each column, for the side that its cells keep to.
func Columns(rows [][]string, sides string) []string {
	widths := make([]int, len(sides))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], cells.StringWidth(Printable(cell)))
		}
	}
	lines := make([]string, len(rows))
	for number, row := range rows {
		padded := make([]string, len(row))
		for i, cell := range row {
			if sides[i] == 'r' {
				padded[i] = cells.FillLeft(Printable(cell), widths[i])
			} else {
				padded[i] = cells.FillRight(Printable(cell), widths[i])
			}
		}
		lines[number] = strings.TrimRight(strings.Join(padded, "  "), " ")
	}
	return lines
}
