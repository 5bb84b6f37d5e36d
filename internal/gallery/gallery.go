// Package gallery holds pictures that are hard to draw, for the tests of each
// format and of the browser.
package gallery

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/tree"
)

// Markup is words that mean something in some output format.
var Markup = strings.Fields(`<script> & " \ % ] =1+1 R&D a_b x=y , [ { } # $ ~ ^ | -- '' \& \end{forest} ]]> &amp;`)

// Sentences are by name.
var Sentences = map[string][]string{
	"markup":  Markup,
	"long":    strings.Fields(strings.Repeat("I saw MAMMOTH waves overwhelm a small , immaculately whitewashed wall . ", 5)),
	"chinese": strings.Fields("老 园丁 在 桥下 找到了 一把 小小的 钥匙 。"),
	"arabic":  strings.Fields("وجد البستاني العجوز مفتاحًا صغيرًا تحت الجسر ، ص ششش"),
	"emoji":   strings.Fields("🦉 👩‍👩‍👧‍👦 ❤️ 🇯🇵 👍🏽👍🏽👍🏽 ☺ Жёлудь ʃwə naïve மரங்கள் बग़ीचा"),
}

// Of returns a picture of each kind that holds the words.
func Of(words []string) map[string]draw.Picture {
	random := rand.New(rand.NewPCG(1, 2))
	root := phrase(words, random)
	marks, confidence := make([]draw.Mark, len(words)), make([]float64, len(words))
	dependencies := &tree.Dependencies{Heads: make([]int, len(words))}
	attach(dependencies.Heads, 0, 0, random)
	pattern := draw.Pattern{Name: "P1", Parts: []draw.Pattern{{Name: words[0]}, {Name: "E2", Choice: true}}}
	cluster, curves := &draw.Cluster{Name: words[0]}, draw.Curves{Caption: words[0], X: "trees", Y: words[1], LogX: true}
	for i, word := range words {
		marks[i], confidence[i] = draw.Mark(random.IntN(6)%4%3), random.Float64()
		dependencies.Relations = append(dependencies.Relations, []string{"det", "nmod:poss", "_", "cc"}[i%4])
		series := draw.Series{Name: word}
		for x := 1.0; x <= 1000; x *= 4 {
			series.Points = append(series.Points, draw.Point{X: x, Y: math.Sqrt(x) * float64(i+1)})
		}
		curves.Series = append(curves.Series, series)
		if i > 0 {
			pattern.Parts[1].Parts = append(pattern.Parts[1].Parts, draw.Pattern{Name: word})
			cluster = &draw.Cluster{Height: float64(i) / 20, Children: []*draw.Cluster{cluster, {Name: word}}}
		}
	}
	triangle := draw.Triangle{Tokens: words, Probability: func(span tree.Span) float64 { return float64((7*span.Start+3*span.End)%11) / 10 }}
	for _, bracket := range root.Brackets() {
		triangle.Outlined = append(triangle.Outlined, bracket.Span)
	}
	return map[string]draw.Picture{
		"tree":       draw.Tree{Root: root},
		"marked":     draw.Tree{Caption: "gold: " + words[0], Root: root, Marks: marks, Confidence: confidence},
		"arcs":       draw.Arcs{Tokens: words, Tags: root.Tags(), Dependencies: dependencies, Marks: marks},
		"pattern":    pattern,
		"triangle":   triangle,
		"curves":     curves,
		"dendrogram": draw.Dendrogram{Root: cluster},
	}
}

func phrase(words []string, random *rand.Rand) *tree.Node {
	if len(words) == 1 {
		return &tree.Node{Label: []string{"WP$", "N", ",", "名詞"}[random.IntN(4)], Word: words[0]}
	}
	cut := 1 + random.IntN(len(words)-1)
	return &tree.Node{
		Label:    []string{"S", "NP", "WHADVP-TMP"}[random.IntN(3)],
		Children: []*tree.Node{phrase(words[:cut], random), phrase(words[cut:], random)},
	}
}

// attach hangs a stretch of words, which has so many before it, from a head.
func attach(heads []int, before, head int, random *rand.Rand) {
	if len(heads) > 0 {
		top := random.IntN(len(heads))
		heads[top] = head
		attach(heads[:top], before, before+top+1, random)
		attach(heads[top+1:], before+top+1, before+top+1, random)
	}
}
