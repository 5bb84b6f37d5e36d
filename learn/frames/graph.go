package frames

import (
	"strings"
	"sync"

	"github.com/espalier-nlp/espalier/internal/lists"
)

// graph has a vertex for each frame of the training data, and the arcs out of
// them. Arcs are numbered by site, so one number serves many frames.
type graph struct {
	labels int
	frames []string

	// A stub is a frame less one dependent. Frames that are one edit apart share a
	// stub, or one is a stub of the other, so links are found without a search.
	numbers map[string]int32 // of the vertices, and then of their other stubs
	chains  []int32          // by number: the first slot whose stub it is
	slots   []slot           // in order of vertex and position, after slot 0, which ends chains

	sites      []site
	firstArc   []int32   // of each site, and then the number of arcs
	frameSites [][]int32 // of each vertex, in the order of places

	links []link  // the arcs between vertices, in order of target
	into  []int32 // where the links into each vertex begin, and then their number
}

// slot is one dependent in the frame of a vertex.
type slot struct {
	vertex, stub, next int32
	position           uint8
	label              byte
}

// link is an arc out of one vertex.
type link struct {
	from, to, arc int32
	edit          edit
}

// noVertex is the target of a link to a frame that is not listed.
const noVertex = -1

func newGraph(frames []string, labels int) *graph {
	symbols := 0
	for _, frame := range frames {
		symbols += len(frame)
	}
	g := &graph{labels: labels, frames: frames, links: make([]link, 0, 4*symbols), into: make([]int32, 1, len(frames)+1)}
	var indexing sync.WaitGroup
	indexing.Go(func() { g.numberStubs(symbols) })
	g.numberSites(symbols)
	indexing.Wait()

	slots := g.slots[1:]
	for vertex, frame := range frames {
		g.links = g.appendDeletions(g.links, int32(vertex), int32(vertex))
		for _, s := range slots[:len(frame)-1] {
			g.links = g.appendLinksAt(g.links, frame, s)
		}
		slots, g.into = slots[len(frame)-1:], append(g.into, int32(len(g.links)))
	}
	return g
}

func (g *graph) numberStubs(symbols int) {
	g.numbers, g.chains, g.slots = make(map[string]int32, symbols*2/3), make([]int32, len(g.frames), symbols), make([]slot, 1, symbols+1)
	for vertex, frame := range g.frames {
		g.numbers[frame] = int32(vertex)
	}
	var buffer [frameRoom]byte
	for vertex, frame := range g.frames {
		for position, label := range []byte(frame) {
			if label == head {
				continue
			}
			stub := edit{kind: remove, position: uint8(position)}.appendApplied(buffer[:0], frame)
			number, found := g.numbers[string(stub)]
			if !found {
				number, g.chains = int32(len(g.chains)), append(g.chains, 0)
				g.numbers[string(stub)] = number
			}
			g.slots = append(g.slots, slot{int32(vertex), number, g.chains[number], uint8(position), label})
			g.chains[number] = int32(len(g.slots) - 1)
		}
	}
}

func (g *graph) numberSites(symbols int) {
	g.firstArc, g.frameSites = []int32{0}, make([][]int32, len(g.frames))
	numbers, sites := make(map[uint64]int32, 2*len(g.frames)), make([]int32, 0, 4*symbols)
	for vertex, frame := range g.frames {
		first := len(sites)
		for e := range places(frame) {
			s := siteAt(e.kind, frame, int(e.position))
			number, found := numbers[s.key()]
			if !found {
				number = g.addSite(s)
				numbers[s.key()] = number
			}
			sites = append(sites, number)
		}
		g.frameSites[vertex] = sites[first:]
	}
}

func (g *graph) vertexOf(frame string) (vertex int32, listed bool) {
	number, found := g.numbers[frame]
	return number, found && int(number) < len(g.frames)
}

// frameRoom holds any frame that an edit of a listed one can make.
const frameRoom = MaxDependents + 2

func (g *graph) addSite(s site) int32 {
	end := g.firstArc[len(g.sites)] + 1
	if s.choosesLabel() {
		end += int32(g.labels) - 1
	}
	g.sites, g.firstArc = append(g.sites, s), append(g.firstArc, end)
	return int32(len(g.sites) - 1)
}

// arcOf finds an edit among the places of a vertex.
func (g *graph) arcOf(vertex int32, e edit) int32 {
	frame, position := g.frames[vertex], int(e.position)
	if e.kind == remove || e.kind == substitute {
		position -= sideOf(position, strings.IndexByte(frame, head))
	}
	n := len(frame)
	first := [...]int{halt: 0, insert: 1, remove: n + 2, substitute: 2*n + 1, swap: 3 * n}[e.kind]
	return g.firstArc[g.frameSites[vertex][first+position]] + int32(e.label)
}

// linksIntoFrame finds every arc that ends at a frame, which need not be a vertex,
// by working backward: a frame has far fewer listed predecessors than successors.
func (g *graph) linksIntoFrame(frame string) (links []link) {
	if vertex, listed := g.vertexOf(frame); listed {
		return g.linksInto(vertex)
	} else if len(frame) > frameRoom {
		return nil
	}
	if number, found := g.numbers[frame]; found {
		links = g.appendDeletions(links, number, noVertex)
	}
	var buffer [frameRoom]byte
	for position, label := range []byte(frame) {
		// Without its head, a frame has no number.
		if stub, found := g.numbers[string(edit{kind: remove, position: uint8(position)}.appendApplied(buffer[:0], frame))]; found {
			links = g.appendLinksAt(links, frame, slot{vertex: noVertex, stub: stub, position: uint8(position), label: label})
		}
	}
	return links
}

func (g *graph) appendDeletions(links []link, stub, to int32) []link {
	for next := g.chains[stub]; next != 0; next = g.slots[next].next {
		links = append(links, g.link(g.slots[next].vertex, to, edit{kind: remove, position: g.slots[next].position}))
	}
	return links
}

// appendLinksAt adds the edits that bring a dependent of a frame to its slot.
func (g *graph) appendLinksAt(links []link, frame string, target slot) []link {
	if int(target.stub) < len(g.frames) {
		links = append(links, g.link(target.stub, target.vertex, edit{insert, target.position, target.label}))
	}
	for next := g.chains[target.stub]; next != 0; next = g.slots[next].next {
		switch source := &g.slots[next]; {
		case source.label != target.label:
			if source.position == target.position {
				links = append(links, g.link(source.vertex, target.vertex, edit{substitute, target.position, target.label}))
			}
		// Of two dependents that swap, the one that moves left counts.
		case source.position == target.position+1, source.position+1 == target.position && frame[source.position] == head:
			links = append(links, g.link(source.vertex, target.vertex, edit{kind: swap, position: min(source.position, target.position)}))
		}
	}
	return links
}

func (g *graph) link(from, to int32, e edit) link { return link{from, to, g.arcOf(from, e), e} }

func (g *graph) linksInto(vertex int32) []link { return g.links[g.into[vertex]:g.into[vertex+1]] }

// linksOut lists the links out of each vertex.
func (g *graph) linksOut() lists.Groups[int32] {
	return lists.Gather(len(g.frames), func(add func(vertex, link int32)) {
		for i, l := range g.links {
			add(l.from, int32(i))
		}
	})
}
