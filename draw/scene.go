package draw

// scene is a picture in pixels, from the top left corner. Shapes lie under
// lines, and labels on top.
type scene struct {
	width, height int
	shapes        []shape
	lines         []line
	labels        []label
}

type point struct{ x, y int }

type shape struct {
	corners []point
	ink     ink
	shade   float64 // from 0 to 1
	tip     string  // shown under the pointer
}

type line struct {
	points       []point
	ink          ink
	dashed, bold bool
}

// label is one line of text, whose middle is at height y.
type label struct {
	x, y          int
	text, note    string
	ink           ink
	side          side
	small, opaque bool
}

// side is the part of a label that is at its x.
type side uint8

const (
	centred side = iota
	leftSide
	rightSide
)

// ink is a colour, named for its use so that a page's style sheet can change it.
type ink uint8

const (
	plainInk ink = iota
	labelInk
	faintInk
	gridInk
	paperInk
	wrongInk
	missingInk
	firstSeriesInk
)

var inks = [...]struct{ name, colour string }{
	{"plain", "24292F"}, {"label", "1A6B47"}, {"faint", "6E7781"}, {"grid", "D8DEE4"}, {"paper", "FFFFFF"},
	{"wrong", "C4261D"}, {"missing", "0B5FC4"},
	{"first", "1A6B47"}, {"second", "C95D00"}, {"third", "0B5FC4"}, {"fourth", "A23B9B"}, {"fifth", "8A6D00"}, {"sixth", "0E8A9C"},
}

func seriesInk(number int) ink { return firstSeriesInk + ink(number%(len(inks)-int(firstSeriesInk))) }

func newScene(caption string) *scene {
	s := new(scene)
	if caption != "" {
		s.addHeading(Printable(caption))
	}
	return s
}

// addHeading adds a line of text under all that the scene has.
func (s *scene) addHeading(text string) {
	s.labels = append(s.labels, label{y: s.height + labelMargin, text: text, ink: faintInk, side: leftSide})
	s.width, s.height = max(s.width, pixels(text)), s.height+3*labelMargin
}

func (s *scene) addLine(ink ink, dashed bool, points ...point) {
	s.lines = append(s.lines, line{points: points, ink: ink, dashed: dashed})
}

func rectangle(left, top, width, height int) []point {
	return []point{{left, top}, {left + width, top}, {left + width, top + height}, {left, top + height}}
}
