// Package dense runs grammars in which every rule has some probability, as
// matrix products.
//
// The grammars are "simple PCFGs" (Liu, Yang, Kim and Tu 2023, "Simple
// Hardware-Efficient PCFGs with Independent Left and Right Productions"): given
// a parent, its left and right child are drawn independently. All spans of one
// width then share a matrix product, and a split point costs one multiply-add
// for each phrase state. A FullGrammar, with a weight for every pair of
// children, has a chart of its own, for EM.
package dense

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/model"
)

// Size is the dimensions of a grammar. Its states are the phrase states and
// then the preterminals; its symbols are what preterminals emit.
type Size struct {
	Phrases      int `json:"phrases"`
	Preterminals int `json:"preterminals"`
	Symbols      int `json:"symbols"`
}

// States is the number of phrase states and preterminals together.
func (s Size) States() int { return s.Phrases + s.Preterminals }

// Grammar is a table of probabilities for each kind of rule.
type Grammar struct {
	Size

	// Root has one entry for each state. A preterminal at the root makes a
	// sentence of one word.
	Root []float32

	// Children is States × 2·Phrases. Column a is the distribution of the left
	// child of a, and column Phrases+a that of its right child.
	Children simd.Matrix

	// Emissions is Symbols × Preterminals, a distribution in each column.
	Emissions simd.Matrix
}

// NewGrammar returns a grammar of zeros.
func NewGrammar(size Size) *Grammar {
	return &Grammar{
		Size:      size,
		Root:      simd.Floats(size.States()),
		Children:  simd.NewMatrix(size.States(), 2*size.Phrases),
		Emissions: simd.NewMatrix(size.Symbols, size.Preterminals),
	}
}

// Clone returns a copy that shares nothing with g.
func (g *Grammar) Clone() *Grammar {
	clone := NewGrammar(g.Size)
	copy(clone.Root, g.Root)
	copy(clone.Children.Values, g.Children.Values)
	copy(clone.Emissions.Values, g.Emissions.Values)
	return clone
}

// Store saves the grammar.
func (g *Grammar) Store(into model.Archive) error {
	into.PutArray("root", g.Root, g.States())
	into.PutArray("children", g.Children.Values, g.States(), 2*g.Phrases)
	into.PutArray("emissions", g.Emissions.Values, g.Symbols, g.Preterminals)
	return into.Put("size", g.Size)
}

// Load reads what Store saved.
func Load(from model.Archive) (*Grammar, error) {
	size, err := from.Get[Size]("size")
	if err != nil {
		return nil, err
	}
	if min(size.Phrases, size.Preterminals, size.Symbols) < 1 {
		return nil, fmt.Errorf("a grammar has the impossible size %+v", size)
	}
	root, rootErr := from.GetArray("root", size.States())
	children, childrenErr := from.GetArray("children", size.States(), 2*size.Phrases)
	emissions, emissionsErr := from.GetArray("emissions", size.Symbols, size.Preterminals)
	if err := cmp.Or(rootErr, childrenErr, emissionsErr); err != nil {
		return nil, err
	}
	for _, table := range [][]float32{root, children, emissions} {
		if total := float64(simd.Sum(table)); !(total > 0) || math.IsInf(total, 0) {
			return nil, errors.New("a grammar holds numbers that are not probabilities")
		}
	}
	// Only Children is read often enough to need aligned memory.
	g := &Grammar{size, root, simd.NewMatrix(size.States(), 2*size.Phrases), simd.Shape(emissions, size.Symbols, size.Preterminals)}
	copy(g.Children.Values, children)
	return g, nil
}
