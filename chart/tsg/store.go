package tsg

import (
	"fmt"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

// MaxPieces is where the numbers of a model file's arrays stop being exact.
const MaxPieces = 1 << 24

// stored describes the array "pieces". Each row has a rule, two children, a count,
// and two numbers whose sum is the logarithm of the weight, which may be far too
// small for a float32.
type stored struct {
	Symbols  []Symbol `json:"symbols"`
	Rules    []Rule   `json:"rules"`
	Pieces   int      `json:"pieces"`
	Implicit bool     `json:"implicit,omitzero"`
	Halving  bool     `json:"halving,omitzero"`
}

const (
	documentName, arrayName = "fragments", "pieces"
	rowLength               = 6
	logOfZero               = -1000
)

// Store saves the grammar. Weights keep twelve digits, and counts seven.
func (g *Grammar) Store(into model.Archive) error {
	if len(g.Pieces) > MaxPieces {
		return fmt.Errorf("the grammar has %d fragments and parts of them, and a model holds at most %d", len(g.Pieces), MaxPieces)
	}
	rows := make([]float32, 0, rowLength*len(g.Pieces))
	numbers := make([]int32, len(g.Pieces))
	for number, i := range g.filingOrder() {
		piece := g.Pieces[i]
		numbers[i] = int32(number)
		for side, child := range g.Parts(i) {
			if child != Site {
				piece.Children[side] = numbers[child]
			}
		}
		const grain = 0x1p-44 // coarser than the error of Exp, so that saving again changes nothing
		logWeight := math.Round(max(math.Log(g.Weights[i]), logOfZero)/grain) * grain
		rough := float32(logWeight)
		rows = append(rows, float32(piece.Rule), float32(piece.Children[0]), float32(piece.Children[1]),
			float32(min(g.Counts[i], math.MaxFloat32)), rough, float32(logWeight-float64(rough)))
	}
	into.PutArray(arrayName, rows, len(g.Pieces), rowLength)
	return into.Put(documentName, stored{g.Symbols, g.Rules, len(g.Pieces), g.Implicit, g.Halving})
}

// Open reads what Store saved, given the number of words.
func Open(from model.Archive, words int) (*Grammar, error) {
	s, err := from.Get[stored](documentName)
	if err != nil {
		return nil, err
	}
	rows, err := from.GetArray(arrayName, s.Pieces, rowLength)
	if err != nil {
		return nil, err
	}
	g := &Grammar{
		Symbols: s.Symbols, Rules: s.Rules, Implicit: s.Implicit, Halving: s.Halving,
		Pieces: make([]Piece, 0, s.Pieces), Weights: make([]float64, 0, s.Pieces), Counts: make([]float64, 0, s.Pieces),
	}
	for row := range slices.Chunk(rows, rowLength) {
		g.Pieces = append(g.Pieces, Piece{int32(row[0]), [2]int32{int32(row[1]), int32(row[2])}})
		g.Counts, g.Weights = append(g.Counts, float64(row[3])), append(g.Weights, math.Exp(float64(row[4])+float64(row[5])))
	}
	return g, g.check(words)
}
