package draw

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// LaTeX returns a whole document with a page for each picture, and a width as
// for [Write]. Trees are forest environments, arcs are tikz-dependency, and the
// rest is TikZ. Scripts other than Latin need XeLaTeX and the Noto fonts.
func LaTeX(width int, pictures ...Picture) string {
	d := &latexDocument{packages: map[string]bool{"tikz": true}, colours: map[ink]bool{}, fonts: map[*script]bool{}}
	for _, picture := range pictures {
		picture.latex(d, width)
	}
	if len(pictures) == 0 {
		d.page("", func() {})
	}
	return d.preamble() + "\\begin{document}\n" + d.body.String() + "\\end{document}\n"
}

// latexDocument is the pages so far, and what they need of the preamble.
type latexDocument struct {
	body     strings.Builder
	packages map[string]bool
	colours  map[ink]bool
	fonts    map[*script]bool
	beyond   bool // some character is beyond ASCII
}

func (d *latexDocument) printf(format string, args ...any) { fmt.Fprintf(&d.body, format, args...) }

func (d *latexDocument) use(name string) { d.packages[name] = true }

func (d *latexDocument) colour(ink ink) string {
	d.colours[ink] = true
	return inks[ink].name
}

func (d *latexDocument) page(caption string, draw func()) {
	d.printf("\\begin{drawing}{%s}\n", d.escape(caption))
	draw()
	d.printf("\\end{drawing}\n")
}

const latexOpening = `\documentclass[border=8pt]{standalone}
\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\else
  \usepackage{fontspec}
\fi
% A page, with its caption above it.
\newsavebox\drawn
\newenvironment{drawing}[1]{\def\drawncaption{#1}\begin{lrbox}{\drawn}}{\end{lrbox}%
  \begin{page}\vbox{\ifx\drawncaption\empty\else\hbox{\small\drawncaption}\medskip\fi\hbox{\usebox\drawn\strut}}\end{page}}
\newenvironment{page}{}{}
\standaloneenv{page}
`

const latexUnknownCharacters = `\ifPDFTeX
  \expandafter\def\csname UTFviii@undefined@err\endcsname#1{%
    \PackageWarning{espalier}{A character is shown as ?; compile with xelatex}\fbox{?}}
\fi
`

const latexScriptFont = `% \scriptfamily\command{font}{features} does without a font that is not installed.
\newcommand\scriptfamily[3]{\ifPDFTeX\let#1\relax\else\IfFontExistsTF{#2}{\newfontfamily#1{#2}[#3]}{\let#1\relax}\fi}
`

const latexSymbol = `% A symbol, or its code where the font lacks it.
\newcommand\orcode[2]{\ifPDFTeX{\tiny U+#1}\else\iffontchar\font"#1 #2\else{\tiny U+#1}\fi\fi}
`

func (d *latexDocument) preamble() string {
	var text strings.Builder
	text.WriteString(latexOpening)
	for _, name := range slices.Sorted(maps.Keys(d.packages)) {
		text.WriteString("\\usepackage{" + name + "}\n" + onlyIf(name == "forest", "\\useforestlibrary{edges}\n"))
	}
	for _, ink := range slices.Sorted(maps.Keys(d.colours)) {
		fmt.Fprintf(&text, "\\definecolor{%s}{HTML}{%s}\n", inks[ink].name, inks[ink].colour)
	}
	if d.beyond {
		text.WriteString(latexUnknownCharacters)
	}
	if len(d.fonts) > 0 {
		text.WriteString(latexScriptFont)
	}
	if d.fonts[symbols] {
		text.WriteString(latexSymbol)
	}
	for _, s := range scripts {
		if d.fonts[s] {
			fmt.Fprintf(&text, "\\scriptfamily\\in%s{%s}{%s}\n", s.name, s.font, s.features)
		}
	}
	return text.String()
}

// script is characters that the main font lacks, and a font that has them.
type script struct {
	name, font, features string
	characters           []*unicode.RangeTable
}

var scripts = func() []*script {
	list := []*script{
		{"Cjk", "Noto Serif CJK SC", "", []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, block(0x3000, 0x30FF), block(0xFF00, 0xFFEF)}},
		{"European", "Noto Serif", "", []*unicode.RangeTable{unicode.Greek, unicode.Cyrillic, block(0x250, 0x2FF)}}, // with the phonetic alphabet
	}
	// These two have marks of punctuation that Unicode gives to no script.
	list = append(list, notoSans("Arabic", block(0x600, 0x6FF)), notoSans("Devanagari", block(0x964, 0x965)))
	for name := range strings.FieldsSeq("Armenian Bengali Ethiopic Georgian Gujarati Gurmukhi Hebrew Kannada Khmer Lao Malayalam Myanmar Sinhala Syriac Tamil Telugu Thai") {
		list = append(list, notoSans(name))
	}
	return append(list, symbols)
}()

var symbols = &script{"Symbols", "DejaVu Sans", "", []*unicode.RangeTable{unicode.So, unicode.Sm, unicode.Sk}}

func notoSans(name string, more ...*unicode.RangeTable) *script {
	return &script{name, "Noto Sans " + name, "Script=" + name, append(more, unicode.Scripts[name])}
}

func block(first, last uint16) *unicode.RangeTable {
	return &unicode.RangeTable{R16: []unicode.Range16{{Lo: first, Hi: last, Stride: 1}}}
}

func scriptOf(r rune) *script {
	for _, s := range scripts {
		if r > unicode.MaxLatin1 && unicode.In(r, s.characters...) {
			return s
		}
	}
	return nil
}

// latexEscapes avoids \&, which ends a column in tikz-dependency, and breaks the
// ligatures that would respell a word.
var latexEscapes = map[rune]string{
	'#': `\#`, '$': `\$`, '%': `\%`, '_': `\_`, '{': `\{`, '}': `\}`, '&': `\symbol{38}`,
	'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '|': `\textbar{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '"': `\textquotedbl{}`, '`': `\textasciigrave{}`,
	'✗': `$\times$`, '○': `$\circ$`, '…': `\ldots{}`,
}

func (d *latexDocument) escape(text string) string {
	if text == "ε" {
		return `$\varepsilon$`
	}
	var out strings.Builder
	var open *script
	previous := ' '
	for _, r := range norm.NFC.String(Printable(text)) {
		escaped, special := latexEscapes[r]
		next := scriptOf(r)
		if special {
			next = nil
		} else if unicode.In(r, unicode.Mn, unicode.Cf) && open != nil {
			next = open
		}
		if next != open && open != nil {
			out.WriteByte('}')
		}
		if next != open && next != nil {
			d.fonts[next] = true
			out.WriteString(`{\in` + next.name + " ")
		}
		if r == previous && strings.ContainsRune("-,'", r) {
			out.WriteString(`\kern0pt`)
		}
		switch {
		case special:
			out.WriteString(escaped)
		case scriptOf(r) == symbols:
			fmt.Fprintf(&out, `\orcode{%X}{%c}`, r, r)
		default:
			out.WriteRune(r)
			d.beyond = d.beyond || r > unicode.MaxASCII
		}
		open, previous = next, r
	}
	if open != nil {
		out.WriteByte('}')
	}
	return out.String()
}

const (
	pointsPerPixel = 0.72
	widestTikZ     = 16000 // pixels, well within TeX's largest dimension
)

// tikz adds a page with a scene, shrunk if TeX could not hold it.
func (d *latexDocument) tikz(s *scene) {
	scale := min(1, widestTikZ/float64(max(s.width, s.height, 1)))
	path := func(points []point) string {
		steps := make([]string, len(points))
		for i, p := range points {
			steps[i] = fmt.Sprintf("(%.6g,%.6g)", scale*float64(p.x), scale*float64(p.y))
		}
		return strings.Join(steps, " -- ")
	}
	d.page("", func() {
		d.printf("\\begin{tikzpicture}[x=%gpt, y=-%[1]gpt, every node/.style={inner sep=1pt, scale=%.3g}]\n", pointsPerPixel, scale)
		for _, shape := range s.shapes {
			d.printf("\\fill[%s!%.0f] %s -- cycle;\n", d.colour(shape.ink), 100*shape.shade, path(shape.corners))
		}
		for _, line := range s.lines {
			d.printf("\\draw[%s%s%s] %s;\n", d.colour(line.ink), onlyIf(line.dashed, ", dashed"), onlyIf(line.bold, ", thick"), path(line.points))
		}
		for _, l := range s.labels {
			d.printf("\\node[text=%s, anchor=%s%s%s] at %s {%s};\n", d.colour(l.ink), [...]string{"mid", "mid west", "mid east"}[l.side],
				onlyIf(l.small, `, font=\scriptsize`), onlyIf(l.opaque, ", fill=white"), path([]point{{l.x, l.y}}), d.escape(l.text+l.note))
		}
		d.printf("\\end{tikzpicture}\n")
	})
}

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
