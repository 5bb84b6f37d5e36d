package draw

import (
	"fmt"
	"math"
	"strings"

	"github.com/espalier-nlp/espalier/tree"
)

// Triangle shows how likely each span is to be a phrase. The words run down the
// diagonal, and a span's cell is in the row of its first word and the column of
// its last.
type Triangle struct {
	Caption string
	Tokens  []string
	// Probability is asked about each span of two or more tokens.
	Probability func(tree.Span) float64
	Outlined    []tree.Span // such as the phrases of the best tree; not shown in text
}

func (t Triangle) probability(first, last int) float64 {
	if p := t.Probability(tree.Span{Start: first, End: last + 1}); p > 0 {
		return min(p, 1)
	}
	return 0
}

// Text shades the cells in five steps. Columns that do not fit follow below.
func (t Triangle) Text(width int) string {
	const cellWidth = 2
	width = max(width, MinWidth)
	words, margin := make([]string, len(t.Tokens)), 0
	for i, token := range t.Tokens {
		words[i] = Clip(token, width/3)
		margin = max(margin, cells.StringWidth(words[i])+1)
	}
	var out strings.Builder
	out.WriteString(captionText(t.Caption, width))
	band := (width - margin) / cellWidth
	for start := 0; start < len(words); start += band {
		end := min(start+band, len(words))
		for first, word := range words[:end] {
			var r row
			from := max(first+1, start)
			r.put(word, margin+(from-start)*cellWidth-cells.StringWidth(word)-1)
			for last := from; last < end; last++ {
				r.put([...]string{"· ", "░░", "▒▒", "▓▓", "██"}[int(math.Round(4*t.probability(first, last)))], margin+(last-start)*cellWidth)
			}
			out.WriteString(strings.TrimRight(string(r.text), " ") + "\n")
		}
		out.WriteByte('\n')
	}
	return out.String() + captionText("·=0 ░=25% ▒=50% ▓=75% █=100%", width)
}

func (t Triangle) scene(int) *scene {
	const size, faintest, darkest = 24, 0.05, 0.6
	s, left := newScene(t.Caption), 0
	for i, token := range t.Tokens {
		left = max(left, pixels(Printable(token))+4-(i+1)*size)
	}
	top, right := s.height, left+len(t.Tokens)*size
	for first, token := range t.Tokens {
		x, y := left+(first+1)*size, top+first*size
		s.labels = append(s.labels, label{x: x - 4, y: y + size/2, text: Printable(token), side: rightSide})
		if first > 0 {
			s.addLine(gridInk, false, point{x - size, top}, point{x - size, y}, point{right, y})
		}
		for last := first + 1; last < len(t.Tokens); last++ {
			if p, x := t.probability(first, last), left+last*size; p >= faintest {
				tip := fmt.Sprintf("%.0f%%: %s … %s", 100*p, Printable(token), Printable(t.Tokens[last]))
				s.shapes = append(s.shapes, shape{corners: rectangle(x, y, size, size), ink: labelInk, shade: darkest * p, tip: tip})
				s.labels = append(s.labels, label{x: x + size/2, y: y + size/2, text: fmt.Sprintf("%.0f", 100*p), small: true})
			}
		}
	}
	if len(t.Tokens) > 1 {
		s.addLine(gridInk, false, point{left + size, top}, point{right, top}, point{right, top + (len(t.Tokens)-1)*size})
	}
	for _, span := range t.Outlined {
		if corners := rectangle(left+(span.End-1)*size, top+span.Start*size, size, size); span.Len() > 1 {
			s.lines = append(s.lines, line{points: append(corners, corners[0]), bold: true})
		}
	}
	s.width, s.height = max(s.width, right), top+len(t.Tokens)*size
	return s
}

func (t Triangle) latex(d *latexDocument, _ int) { d.tikz(t.scene(0)) }
