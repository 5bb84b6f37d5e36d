// Package guide is a small network that reads a sentence both ways, and says how
// likely each binary tree is, each node to have each label and each word each tag
// (Zhang, Zhou and Li 2020, "Fast and Accurate Neural CRF Constituency Parsing").
// It knows words only as lists of features, and tags and labels only as numbers.
package guide

import (
	"errors"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/model"
)

// Shape is the size of a network.
type Shape struct {
	Features int `json:"features"` // of which the last say that a word has each tag
	Tags     int `json:"tags"`
	Labels   int `json:"labels"`
	Width    int `json:"width"` // units of memory each way; a multiple of simd.BlockSize
}

const (
	layers     = 2
	directions = 2
	gateCount  = 4
	maxWidth   = 1024
)

// Network is safe for concurrent use.
type Network struct {
	Shape
	embeddings simd.Matrix // one row for each feature
	parameters
}

// parameters is views of one slice. A gradient has the same form.
type parameters struct {
	values []float32

	feed      [layers]affine // from the layer below, to the gates of both directions
	recurrent [layers][directions]simd.Matrix
	tags      affine    // from a word
	edges     affine    // from a gap, to its part in spans that start there and in those that end there
	labels    affine    // from a span
	node      []float32 // from a span, to its log weight as a node
}

type affine struct {
	weights simd.Matrix
	bias    []float32
}

func (a affine) apply(dst *simd.Matrix, x simd.Matrix) {
	dst.Resize(x.Rows, a.weights.Columns)
	for row := range x.Rows {
		copy(dst.Row(row), a.bias)
	}
	simd.AddProduct(*dst, x, a.weights)
}

func inBlocks(n int) int { return (n + simd.BlockSize - 1) / simd.BlockSize * simd.BlockSize }

// vector is the length of what stands for a word, a gap or a span.
func (s Shape) vector() int { return directions * s.Width }

// layOut makes each matrix with next.
func (s Shape) layOut(next func(rows, columns int) simd.Matrix) (p parameters) {
	mapping := func(from, to int) affine { return affine{next(from, inBlocks(to)), next(1, inBlocks(to)).Values} }
	for layer, below := 0, s.Width; layer < layers; layer, below = layer+1, s.vector() {
		p.feed[layer] = mapping(below, directions*gateCount*s.Width)
		for direction := range directions {
			p.recurrent[layer][direction] = next(s.Width, gateCount*s.Width)
		}
	}
	p.tags, p.edges = mapping(s.vector(), s.Tags), mapping(s.vector(), 2*s.vector())
	p.labels, p.node = mapping(s.vector(), s.Labels), next(1, s.vector()).Values
	return p
}

func (s Shape) size() (size int) {
	s.layOut(func(rows, columns int) simd.Matrix {
		size += rows * columns
		return simd.Matrix{}
	})
	return size
}

func (s Shape) newParameters() parameters {
	values, used := simd.Floats(s.size()), 0
	p := s.layOut(func(rows, columns int) simd.Matrix {
		used += rows * columns
		return simd.Shape(values[used-rows*columns:], rows, columns)
	})
	p.values = values
	return p
}

// Store saves the weights, but not the shape.
func (n *Network) Store(into model.Archive) {
	into.PutArray("features", n.embeddings.Values, n.Features, n.Width)
	into.PutArray("weights", n.values, len(n.values))
}

// Load reads what Store saved.
func Load(from model.Archive, shape Shape) (*Network, error) {
	if shape.Width <= 0 || shape.Width > maxWidth || shape.Width != inBlocks(shape.Width) || shape.Tags <= 0 || shape.Labels <= 0 {
		return nil, errors.New("the network has an impossible shape")
	}
	embeddings, embeddingsErr := from.GetArray("features", shape.Features, shape.Width)
	values, valuesErr := from.GetArray("weights", shape.size())
	if err := errors.Join(embeddingsErr, valuesErr); err != nil {
		return nil, err
	}
	wild := func(weight float32) bool { return !(math.Abs(float64(weight)) < 1e3) }
	if slices.ContainsFunc(embeddings, wild) || slices.ContainsFunc(values, wild) {
		return nil, errors.New("the network has an impossible weight")
	}
	n := &Network{shape, simd.Shape(embeddings, shape.Features, shape.Width), shape.newParameters()}
	copy(n.values, values)
	return n, nil
}
