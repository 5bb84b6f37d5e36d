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
