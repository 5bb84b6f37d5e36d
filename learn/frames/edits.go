package frames

import (
	"iter"
	"strings"
)

// kind is what an arc does to a frame.
type kind byte

const (
	halt kind = iota
	insert
	remove
	substitute
	swap
)

// site is a place where one kind of edit can be made, with all that its weights
// depend on. Frames share sites, so each is weighed once.
type site struct {
	kind        kind
	side        byte
	left, right byte // the neighbours
	label       byte // that is removed, replaced or swapped; for halt, the frame's length
	other       byte // that it is swapped with
}

// key is quicker to hash than the site.
func (s site) key() uint64 {
	return uint64(s.kind) | uint64(s.side)<<8 | uint64(s.left)<<16 | uint64(s.right)<<24 | uint64(s.label)<<32 | uint64(s.other)<<40
}

// choosesLabel reports whether the site has an arc for each label, or just one.
func (s site) choosesLabel() bool { return s.kind == insert || s.kind == substitute }

// siteAt describes an edit of a frame. An insertion goes before the position.
func siteAt(k kind, frame string, position int) site {
	s := site{kind: k, side: byte(sideOf(position, strings.IndexByte(frame, head))), left: at(frame, position-1)}
	switch k {
	case halt:
		return site{label: byte(len(frame))}
	case insert:
		s.right = at(frame, position)
	case swap:
		s.label, s.other, s.right = frame[position], frame[position+1], at(frame, position+2)
	default:
		s.label, s.right = frame[position], at(frame, position+1)
	}
	return s
}

// edit is one change to a frame.
type edit struct {
	kind     kind
	position uint8
	label    byte // that is inserted or substituted
}

func (e edit) apply(frame string) string { return string(e.appendApplied(nil, frame)) }

func (e edit) appendApplied(edited []byte, frame string) []byte {
	edited, after := append(edited, frame[:e.position]...), frame[e.position:]
	switch e.kind {
	case insert:
		edited = append(edited, e.label)
	case remove:
		after = after[1:]
	case substitute:
		edited, after = append(edited, e.label), after[1:]
	case swap:
		edited, after = append(edited, after[1], after[0]), after[2:]
	}
	return append(edited, after...)
}

// places yields the edits of a frame, halt first, without their labels.
func places(frame string) iter.Seq[edit] {
	return func(yield func(edit) bool) {
		for k := halt; k <= swap; k++ {
			for position := range [...]int{halt: 1, insert: len(frame) + 1, remove: len(frame), substitute: len(frame), swap: len(frame) - 1}[k] {
				if (k == remove || k == substitute) && frame[position] == head {
					continue
				}
				if !yield(edit{kind: k, position: uint8(position)}) {
					return
				}
			}
		}
	}
}

// graph has a vertex for each frame of the training data, and the arcs out of
// them. Arcs are numbered by site, so one number serves many frames.
type graph struct {
	labels   int
	frames   []string
	vertices map[string]int32
	// longer finds the frames that one deletion turns into the key, as a chain of
	// slots that ends at slot 0.
	longer map[string]int32
	slots  []slot

	sites      []site
	firstArc   []int32   // of each site, and then the number of arcs
	frameSites [][]int32 // of each vertex, in the order of places

	links []link  // the arcs between vertices, in order of target
	into  []int32 // where the links into each vertex begin, and then their number
}

type slot struct {
	vertex, next int32
	position     uint8
}

// link is an arc out of one vertex.
type link struct {
	from, to, arc int32
	edit          edit
}

func newGraph(frames []string, labels int) *graph {
	symbols := 0
	for _, frame := range frames {
		symbols += len(frame)
	}
	g := &graph{
		labels: labels, frames: frames, firstArc: []int32{0}, frameSites: make([][]int32, len(frames)),
		vertices: make(map[string]int32, len(frames)), longer: make(map[string]int32, symbols/2),
		slots: make([]slot, 1, symbols), links: make([]link, 0, 2*symbols),
	}
	numbers, sites := make(map[uint64]int32, len(frames)), make([]int32, 0, 4*symbols)
	var buffer [frameRoom]byte
	for vertex, frame := range frames {
		first := len(sites)
		for e := range places(frame) {
			s := siteAt(e.kind, frame, int(e.position))
			number, found := numbers[s.key()]
			if !found {
				number = g.addSite(s)
				numbers[s.key()] = number
			}
			if sites = append(sites, number); e.kind == remove {
				shorter := string(e.appendApplied(buffer[:0], frame))
				g.slots = append(g.slots, slot{int32(vertex), g.longer[shorter], e.position})
				g.longer[shorter] = int32(len(g.slots) - 1)
			}
		}
		g.vertices[frame], g.frameSites[vertex] = int32(vertex), sites[first:]
	}
	for vertex, frame := range frames {
		g.into = append(g.into, int32(len(g.links)))
		g.links = g.appendLinksInto(g.links, frame, int32(vertex))
	}
	g.into = append(g.into, int32(len(g.links)))
	return g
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

// appendLinksInto finds every arc that ends at a frame, which need not be a
// vertex, by working backward: a frame has far fewer listed predecessors than
// it has successors.
func (g *graph) appendLinksInto(links []link, frame string, to int32) []link {
	add := func(from int32, e edit) { links = append(links, link{from, to, g.arcOf(from, e), e}) }
	for next := g.longer[frame]; next != 0; next = g.slots[next].next {
		add(g.slots[next].vertex, edit{kind: remove, position: g.slots[next].position})
	}
	var buffer [frameRoom]byte
	for i, label := range []byte(frame) {
		position := uint8(i)
		if i+1 < len(frame) {
			e := edit{kind: swap, position: position}
			if from, listed := g.vertices[string(e.appendApplied(buffer[:0], frame))]; listed {
				add(from, e)
			}
		}
		if label == head {
			continue
		}
		shorter := edit{kind: remove, position: position}.appendApplied(buffer[:0], frame)
		if from, listed := g.vertices[string(shorter)]; listed {
			add(from, edit{insert, position, label})
		}
		for next := g.longer[string(shorter)]; next != 0; next = g.slots[next].next {
			if source := g.slots[next]; source.position == position && g.frames[source.vertex][i] != label {
				add(source.vertex, edit{substitute, position, label})
			}
		}
	}
	return links
}

func (g *graph) linksInto(vertex int32) []link { return g.links[g.into[vertex]:g.into[vertex+1]] }

// linksOut lists the links out of each vertex.
func (g *graph) linksOut() [][]int32 {
	counts, out, rest := make([]int, len(g.frames)), make([][]int32, len(g.frames)), make([]int32, len(g.links))
	for _, l := range g.links {
		counts[l.from]++
	}
	for vertex, count := range counts {
		out[vertex], rest = rest[:0:count], rest[count:]
	}
	for i, l := range g.links {
		out[l.from] = append(out[l.from], int32(i))
	}
	return out
}
