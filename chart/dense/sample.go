package dense

import (
	"math/rand/v2"

	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/tree"
)

// Sample draws a tree, or returns nil once it is sure to pass maxTokens. Label
// names a state, and spell turns a symbol into a word.
func (g *Grammar) Sample(random *rand.Rand, maxTokens int, label func(state int) string, spell func(symbol int) string) *tree.Node {
	type pending struct {
		node  *tree.Node
		state int
	}
	root := new(tree.Node)
	stack := []pending{{root, draw(random, simd.Shape(g.Root, g.States(), 1), 0)}}
	for tokens := 1; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		top.node.Label = label(top.state)
		if top.state >= g.Phrases {
			top.node.Word = spell(draw(random, g.Emissions, top.state-g.Phrases))
			continue
		}
		if tokens++; tokens > maxTokens {
			return nil
		}
		left, right := new(tree.Node), new(tree.Node)
		top.node.Children = []*tree.Node{left, right}
		stack = append(stack,
			pending{right, draw(random, g.Children, g.Phrases+top.state)},
			pending{left, draw(random, g.Children, top.state)})
	}
	return root
}

// draw picks a row by the probabilities in a column.
func draw(random *rand.Rand, table simd.Matrix, column int) int {
	left, likeliest := random.Float64(), 0
	for row := range table.Rows {
		probability := table.Values[row*table.Stride+column]
		if left -= float64(probability); left < 0 {
			return row
		}
		if probability > table.Values[likeliest*table.Stride+column] {
			likeliest = row
		}
	}
	return likeliest // rounding left the column just short of one
}
