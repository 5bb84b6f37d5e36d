package draw

import (
	"math"
	"strings"
	"unicode"
)

// metric is the unit of a layout: a terminal's columns, or pixels.
type metric struct {
	measure   func(text string) int
	gap       int // between neighbours
	labelRoom int // that a line needs besides its label
	portGap   int // between the ends of arcs at one word
}

var (
	inColumns = metric{measure: cells.StringWidth, gap: 2, labelRoom: 3, portGap: 1}
	inPixels  = metric{measure: pixels, gap: 12, labelRoom: 20, portGap: 8}
)

const (
	fontSize        = 14
	smallFontSize   = 11
	pixelsPerColumn = 9
)

// pixels bounds the width of text from above. The viewer picks the font, so this
// allows for the widest of the common ones, and labels are centred in their room.
func pixels(text string) int {
	ems := 0.0
	for _, r := range text {
		ems += emsOf(r)
	}
	return int(math.Ceil(ems * fontSize))
}

func smallPixels(text string) int { return pixels(text)*smallFontSize/fontSize + 1 }

func emsOf(r rune) float64 {
	switch {
	case r <= unicode.MaxASCII && strings.ContainsRune(" !'(),-./:;I[]\\fijlrt|", r):
		return 0.37
	case r <= unicode.MaxASCII && strings.ContainsRune("%@MWmw", r):
		return 0.97
	case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
		return 0.62
	case r <= unicode.MaxASCII:
		return 0.76
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case 0xFDF0 <= r && r <= 0xFDFD || r == '⸺' || r == '⸻' || unicode.Is(unicode.Cuneiform, r):
		return 10 // a whole phrase in one character
	case unicode.IsSymbol(r) && r > 0x2000:
		return 1.3 // may be an emoji
	case cells.RuneWidth(r) == 2 || unicode.IsPunct(r):
		return 1.02
	case unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Hebrew, unicode.Arabic, unicode.Thai):
		return 0.85
	}
	return 1.2
}
