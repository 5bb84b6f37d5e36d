package draw

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
)

const (
	svgMargin  = 12
	svgSpacing = 24 // between pictures
	svgFonts   = "'Noto Sans', 'Segoe UI', Helvetica, Arial, sans-serif"
)

// SVG draws pictures one under another in one image, with a width as for [Write].
// Each element's class names its colour, for a style sheet to override.
func SVG(width int, pictures ...Picture) string { return strings.Join(svgParts(width, pictures), "") }

// svgParts has a string for each picture, since the image's size must come before them.
func svgParts(width int, pictures []Picture) []string {
	var body svgWriter
	parts, widest, top := []string{""}, 0, svgMargin
	for i, picture := range pictures {
		if i > 0 {
			top += svgSpacing
		}
		s := picture.scene(width)
		body.Reset()
		fmt.Fprintf(&body, "<g transform=\"translate(%d %d)\">\n", svgMargin, top)
		body.scene(s)
		body.WriteString("</g>\n")
		parts, widest, top = append(parts, body.String()), max(widest, s.width), top+s.height
	}
	parts[0] = fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="%s" font-size="%d" text-anchor="middle" stroke-linejoin="round">
<rect class="paper" width="100%%" height="100%%" fill="#FFFFFF"/>
`, widest+2*svgMargin, top+svgMargin, svgFonts, fontSize)
	return append(parts, "</svg>\n")
}

type svgWriter struct{ bytes.Buffer }

func (w *svgWriter) scene(s *scene) {
	for _, shape := range s.shapes {
		w.open("polygon", "fill", shape.ink)
		if shape.shade < 1 {
			fmt.Fprintf(w, ` fill-opacity="%.2f"`, shape.shade)
		}
		w.WriteString(` points="`)
		w.points(shape.corners)
		if w.WriteString(`">`); shape.tip != "" {
			w.WriteString("<title>")
			w.text(shape.tip)
			w.WriteString("</title>")
		}
		w.WriteString("</polygon>\n")
	}
	for i := 0; i < len(s.lines); {
		// Lines that look alike share an element.
		first := s.lines[i]
		if w.open("path", "stroke", first.ink); first.dashed {
			w.WriteString(` stroke-dasharray="4 3"`)
		}
		if first.bold {
			w.WriteString(` stroke-width="2"`)
		}
		w.WriteString(` fill="none" d="`)
		for ; i < len(s.lines) && s.lines[i].ink == first.ink && s.lines[i].dashed == first.dashed && s.lines[i].bold == first.bold; i++ {
			w.WriteByte('M')
			w.points(s.lines[i].points)
		}
		w.WriteString("\"/>\n")
	}
	for _, l := range s.labels {
		w.label(l)
	}
}

func (w *svgWriter) label(l label) {
	size := fontSize
	if l.small {
		size = smallFontSize
	}
	if l.opaque {
		width := smallPixels(l.text) + 2
		w.open("rect", "fill", paperInk)
		fmt.Fprintf(w, " x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>\n", l.x-width/2, l.y-size/2-1, width, size+2)
	}
	w.open("text", "fill", l.ink)
	// Not every viewer can centre text on a height, so this finds the baseline.
	fmt.Fprintf(w, ` x="%d" y="%d"%s`, l.x, l.y+(size+1)/3, [...]string{"", ` text-anchor="start"`, ` text-anchor="end"`}[l.side])
	if l.small {
		fmt.Fprintf(w, ` font-size="%d"`, size)
	}
	w.WriteByte('>')
	if w.text(l.text); l.note != "" {
		w.open("tspan", "fill", faintInk)
		fmt.Fprintf(w, ` dx="3" font-size="%d">`, smallFontSize)
		w.text(strings.TrimSpace(l.note))
		w.WriteString("</tspan>")
	}
	w.WriteString("</text>\n")
}

// open begins a tag whose fill or stroke is the given ink.
func (w *svgWriter) open(element, paint string, ink ink) {
	for _, part := range [...]string{"<", element, ` class="`, inks[ink].name, `" `, paint, `="#`, inks[ink].colour, `"`} {
		w.WriteString(part)
	}
}

func (w *svgWriter) points(points []point) {
	for i, p := range points {
		if i > 0 {
			w.WriteByte(' ')
		}
		w.Write(strconv.AppendInt(append(strconv.AppendInt(w.AvailableBuffer(), int64(p.x), 10), ','), int64(p.y), 10))
	}
}

func (w *svgWriter) text(text string) {
	_ = xml.EscapeText(w, []byte(text)) // a buffer takes every write
}
