package adios

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"

	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/model"
)

// boundary is the unit that begins and ends every path. The corpus's word w is the
// unit w+1, and patterns and classes follow, each after its parts.
const boundary = 0

// graph is all that one learner knows.
type graph struct {
	Words int     `json:"words"`
	Units []unit  `json:"units"`
	Text  []int32 `json:"text"` // the paths, with a boundary before, between and after them
	// Origins says where each unit of the text began when the text was all words.
	Origins []int32 `json:"origins"`
	// Barren marks the units of the text that were searched in vain in this sweep.
	Barren []bool `json:"barren"`
	Sweep  int    `json:"sweep"` // how many are over; a sweep is rounds up to one that finds next to nothing

	known map[string]int32 // patterns and classes, by key
}

// unit is a word if it has no parts, a class if it has counts, and else a pattern.
type unit struct {
	Parts  []int32 `json:"parts,omitzero"`  // those of a class are in rising order
	Counts []int32 `json:"counts,omitzero"` // how often the class stood for each part
	// Seen has some of the phrases that it stood for, as two origins each.
	Seen [][2]int32 `json:"seen,omitzero"`
}

func (u unit) isClass() bool { return u.Counts != nil }

func newGraph(corpus *readable.Corpus) *graph {
	words := len(corpus.Lexicon.Words)
	g := &graph{Words: words, Units: make([]unit, 1+words), Text: []int32{boundary}, known: map[string]int32{}}
	for _, sentence := range corpus.Sentences {
		for _, word := range sentence {
			g.Text = append(g.Text, word+1)
		}
		g.Text = append(g.Text, boundary)
	}
	g.Origins, g.Barren = make([]int32, len(g.Text)), make([]bool, len(g.Text))
	for at := range g.Origins {
		g.Origins[at] = int32(at)
	}
	return g
}

func (g *graph) clone() *graph {
	units := slices.Clone(g.Units)
	for i := range units {
		units[i].Counts = slices.Clone(units[i].Counts)
	}
	return &graph{Words: g.Words, Units: units, Text: slices.Clone(g.Text), Origins: g.Origins, Barren: slices.Clone(g.Barren), Sweep: g.Sweep}
}

// key spells a pattern or a class, for a map.
func key(parts []int32, class bool) string {
	spelling := make([]byte, 1, 1+4*len(parts))
	if class {
		spelling[0] = 1
	}
	for _, part := range parts {
		spelling = binary.LittleEndian.AppendUint32(spelling, uint32(part))
	}
	return string(spelling)
}

// add returns the unit with these parts, which it makes if need be.
func (g *graph) add(parts []int32, class bool) int32 {
	name := key(parts, class)
	id, found := g.known[name]
	if !found {
		u := unit{Parts: slices.Clone(parts)}
		if class {
			u.Counts = make([]int32, len(parts))
		}
		id = int32(len(g.Units))
		g.Units, g.known[name] = append(g.Units, u), id
	}
	return id
}

// tally records that a class stood for one of its members.
func (g *graph) tally(class, member int32) {
	at, _ := slices.BinarySearch(g.Units[class].Parts, member)
	g.Units[class].Counts[at]++
}

// witness keeps the phrase at a place in the text as an example of a unit, unless the
// unit has enough.
func (g *graph) witness(id int32, at, length int) {
	const enough = 32
	if u := &g.Units[id]; len(u.Seen) < enough {
		u.Seen = append(u.Seen, [2]int32{g.Origins[at], g.Origins[at+length]})
	}
}

// isAstir reports whether enough of the text is new to hold new classes.
func (g *graph) isAstir() bool {
	fresh := 0
	for at, barren := range g.Barren {
		if !barren && g.Text[at] != boundary && g.Text[at-1] != boundary {
			fresh++
		}
	}
	return fresh >= len(g.Text)/50
}

// paths yields where each path starts in the text, and its units without boundaries.
func (g *graph) paths() iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		for start := 1; start < len(g.Text); {
			length := slices.Index(g.Text[start:], boundary)
			if !yield(start, g.Text[start:start+length]) {
				return
			}
			start += length + 1
		}
	}
}

const graphName = "graph"

// Store saves the graph, for a checkpoint.
func (g *graph) Store(into model.Archive) error { return into.Put(graphName, g) }

// loadGraph reads a graph of the same text as a fresh one.
func loadGraph(from model.Archive, fresh *graph) (*graph, error) {
	g, err := from.Get[graph](graphName)
	if err != nil {
		return nil, err
	}
	if g.Words != fresh.Words || !g.hasSoundUnits() || !g.hasSoundText() || !g.hasSoundOrigins(fresh.Origins[len(fresh.Origins)-1]) || len(g.Barren) != len(g.Text) || g.Sweep < 0 {
		return nil, errors.New("a learner's units and paths do not fit the text")
	}
	g.known = map[string]int32{}
	for id := 1 + g.Words; id < len(g.Units); id++ {
		g.known[key(g.Units[id].Parts, g.Units[id].isClass())] = int32(id)
	}
	return &g, nil
}

func (g *graph) hasSoundUnits() bool {
	for id, u := range g.Units {
		switch {
		case id <= g.Words:
			if u.Parts != nil || u.isClass() {
				return false
			}
		case len(u.Parts) < 2 || slices.Min(u.Parts) <= boundary || int(slices.Max(u.Parts)) >= id:
			return false
		case u.isClass() && (len(u.Counts) != len(u.Parts) || !slices.IsSorted(u.Parts) || slices.Min(u.Counts) < 0 || slices.Max(u.Counts) == 0):
			return false
		}
	}
	return len(g.Units) > g.Words
}

func (g *graph) hasSoundOrigins(last int32) bool {
	for _, u := range g.Units {
		if slices.ContainsFunc(u.Seen, func(seen [2]int32) bool { return seen[0] < 0 || seen[0] > seen[1] || seen[1] > last }) {
			return false
		}
	}
	return len(g.Origins) == len(g.Text) && slices.IsSorted(g.Origins) && g.Origins[0] == 0 && g.Origins[len(g.Origins)-1] == last
}

func (g *graph) hasSoundText() bool {
	for at, id := range g.Text {
		if id < 0 || int(id) >= len(g.Units) || at > 0 && id == boundary && g.Text[at-1] == boundary {
			return false
		}
	}
	return len(g.Text) > 2 && g.Text[0] == boundary && g.Text[len(g.Text)-1] == boundary
}
