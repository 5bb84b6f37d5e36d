// Package figure makes pictures of what models know, for the command line and
// the workbench.
package figure

import (
	"fmt"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Triangle draws posteriors, and outlines the phrases of a tree, which may be nil.
func Triangle(tokens []string, posteriors *span.Table, best *tree.Node) draw.Triangle {
	triangle := draw.Triangle{Tokens: tokens, Probability: func(s tree.Span) float64 { return posterior(posteriors, s) }}
	for _, bracket := range best.Brackets() {
		triangle.Outlined = append(triangle.Outlined, bracket.Span)
	}
	return triangle
}

// Tree draws each phrase with its posterior, unless posteriors is nil.
func Tree(root *tree.Node, posteriors *span.Table) draw.Tree {
	picture := draw.Tree{Root: root}
	if posteriors == nil {
		return picture
	}
	for _, bracket := range root.Brackets() {
		confidence := 1.0
		if bracket.Len() > 1 && bracket.Len() < posteriors.Tokens() {
			confidence = posterior(posteriors, bracket.Span)
		}
		picture.Confidence = append(picture.Confidence, confidence)
	}
	return picture
}

// Arcs draws the dependencies of a parse, with its tags if they say anything.
func Arcs(parse model.Parse) draw.Arcs {
	arcs := draw.Arcs{Tokens: parse.Tree.Words(), Dependencies: parse.Dependencies}
	if tags := parse.Tree.Tags(); slices.ContainsFunc(tags, func(tag string) bool { return tag != tree.Placeholder }) {
		arcs.Tags = tags
	}
	return arcs
}

func posterior(posteriors *span.Table, s tree.Span) float64 {
	if posteriors == nil || s.End > posteriors.Tokens() {
		return 0
	}
	return float64(posteriors.From(s.Start)[s.End])
}

// BitsPerToken is what the text cost at a pass.
func BitsPerToken(pass model.Pass) float64 {
	return math.Abs(pass.LogLikelihood) / math.Ln2 / float64(max(pass.Tokens, 1))
}

// Learning is the curve of a likelihood trace, with a line for each start.
type Learning struct{ draw.Curves }

// Add puts a pass on its start's line. The prefix tells several traces apart.
func (l *Learning) Add(prefix string, start, iteration int, bitsPerToken float64) {
	l.X, l.Y = "iteration", "bits per token"
	name := fmt.Sprintf("%sstart %d", prefix, start)
	at := slices.IndexFunc(l.Series, func(series draw.Series) bool { return series.Name == name })
	if at < 0 {
		at, l.Series = len(l.Series), append(l.Series, draw.Series{Name: name})
	}
	l.Series[at].Points = append(l.Series[at].Points, draw.Point{X: float64(iteration), Y: bitsPerToken})
}

// Growth draws how many types a treebank's first trees hold, and how much of
// other trees they miss.
func Growth(curve []model.Growth) []draw.Picture {
	if len(curve) == 0 {
		return nil
	}
	types := draw.Curves{X: "trees read", Y: "types met"}
	missed := draw.Curves{X: "trees read", Y: "% of occurrences that are new (Good-Turing's forecast)", LogX: true}
	for kind, name := range []string{"rules", "categories", "words", "tagged words"} {
		var met, shares []draw.Point
		for _, point := range curve {
			coverage := []model.Coverage{point.Rules, point.Categories, point.Words, point.TaggedWords}[kind]
			share := coverage.Expected
			if coverage.Missed != nil {
				share, missed.Y = *coverage.Missed, "% of held-out occurrences that are new"
			}
			met = append(met, draw.Point{X: float64(point.Trees), Y: float64(coverage.Types)})
			shares = append(shares, draw.Point{X: float64(point.Trees), Y: 100 * share})
		}
		types.Series = append(types.Series, draw.Series{Name: name, Points: met})
		missed.Series = append(missed.Series, draw.Series{Name: name, Points: shares})
	}
	return []draw.Picture{types, missed}
}
