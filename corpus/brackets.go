package corpus

import (
	"fmt"
	"strings"

	"github.com/espalier-nlp/espalier/tree"
)

// Limits on one tree, a thousand times what treebanks hold. They stop a missing
// bracket from drawing the rest of a large file into memory.
const (
	MaxDepth     = 100_000
	MaxTreeNodes = 1_000_000
)

// Nodes are allocated in slabs: of as many as the line suggests, within bounds.
const smallestSlab, largestSlab = 16, 256

// bracketReader builds trees with a stack, in one pass.
type bracketReader struct {
	yield   func(Sentence, *Error) bool
	stopped bool

	open     []openNode
	children []*tree.Node // of all the open nodes, outermost first
	size     int          // nodes in the tree so far
	fault    *Error       // the first thing wrong with that tree
	escaped  int          // how many \( await their \)

	sawBarePair bool // the tree has a () in it

	// A finished tree is held until we know that no stray bracket follows it.
	held    lineTree
	holding bool
	// inner are the finished nodes that began at the margin of a later line. If
	// the tree never closes, they were trees of their own.
	inner []lineTree

	slabSize  int
	nodeSlab  []tree.Node
	childSlab []*tree.Node
}

type openNode struct {
	label      string
	line       int
	firstChild int
	started    bool // the place for a label has passed
	bareWord   bool // the last child is a word outside brackets
	atMargin   bool
}

type lineTree struct {
	root *tree.Node
	line int
}

func readBrackets(lines *lineSource) sentenceSeq {
	return func(yield func(Sentence, *Error) bool) {
		b := bracketReader{yield: yield}
		for line, ok := lines.next(); ok; line, ok = lines.next() {
			if b.scan(line, lines.number); b.stopped {
				return
			}
		}
		if len(b.open) > 0 && lines.fault == nil {
			b.abandon("the tree that begins here is never closed")
		}
	}
}

func (b *bracketReader) scan(line string, number int) {
	b.slabSize = min(max(strings.Count(line, "("), smallestSlab), largestSlab)
	for at := 0; at < len(line) && !b.stopped; {
		switch c := line[at]; {
		case isASCIISpace(c):
			at++
		case b.size > MaxTreeNodes && len(b.open) > 0:
			b.abandon(fmt.Sprintf("the tree that begins here is still open after %d nodes", MaxTreeNodes))
			if at > 0 {
				return
			}
		case c == '(' && len(b.open) == MaxDepth:
			b.abandon(fmt.Sprintf("the tree that begins here is nested more than %d deep", MaxDepth))
			return
		case c == '(':
			b.begin(number, at == 0)
			at++
		case len(b.open) == 0 && c == ')':
			b.holding = false
			b.fail(&Error{Line: number, Problem: `a ")" has no "(" to match`, Cure: "remove it, or write a parenthesis in a word as -RRB-"})
			return
		case len(b.open) == 0:
			header := headerLength(line[at:])
			if header == 0 {
				b.holding = false
				b.fail(&Error{Line: number, Problem: fmt.Sprintf("%.40q stands outside any tree", fields(line[at:])[0]),
					Cure: "check the brackets before it, or name the file's format with --from"})
				return
			}
			at += header
		case c == ')':
			b.end(number, at > 0 && line[at-1] == ' ')
			at++
		default:
			at += b.atom(line[at:])
		}
	}
	b.release()
}

// headerLength is the length of the comment, SGML tag or odd white space that
// begins text, outside a tree; or 0.
func headerLength(text string) int {
	for _, prefix := range []string{"#", ";;", "*x*", "%%"} {
		if strings.HasPrefix(text, prefix) {
			return len(text)
		}
	}
	if !strings.HasPrefix(text, "<") {
		return len(text) - len(strings.TrimLeft(text, " \t\u00a0\u3000"))
	}
	// Text between tags, as in <DATE>1998</DATE>, is header too.
	beforeTree, _, _ := strings.Cut(text, "(")
	return strings.LastIndexByte(beforeTree, '>') + 1
}

func (b *bracketReader) begin(line int, atMargin bool) {
	if len(b.open) == 0 {
		b.release()
		b.size, b.escaped, b.sawBarePair, b.fault, b.inner = 0, 0, false, nil, b.inner[:0]
		// Slabs shared from tree to tree would chain every tree read to the
		// last, and none could be collected.
		b.nodeSlab, b.childSlab = nil, nil
	} else {
		parent := &b.open[len(b.open)-1]
		parent.started, parent.bareWord = true, false
	}
	b.open = append(b.open, openNode{line: line, firstChild: len(b.children), atMargin: atMargin})
}

var backslashEscapes = strings.NewReplacer(`\(`, "(", `\)`, ")")

// atom takes the label or word that begins text, and returns its length. NLTK
// escapes parentheses with a backslash, but a backslash is also a word, so \)
// counts as an escape only after a \( in the same tree.
func (b *bracketReader) atom(text string) int {
	length, escapes := 0, false
	for ; length < len(text); length++ {
		c := text[length]
		if c > ')' {
			continue
		}
		if c != '(' && c != ')' {
			if isASCIISpace(c) {
				break
			}
			continue
		}
		if text[length-1] != '\\' || c == ')' && b.escaped == 0 {
			break
		}
		if escapes = true; c == '(' {
			b.escaped++
		} else {
			b.escaped--
		}
	}
	atom := text[:length]
	if escapes {
		atom = backslashEscapes.Replace(atom)
	}
	if node := &b.open[len(b.open)-1]; node.started {
		b.children = append(b.children, b.newNode(tree.Node{Word: tree.RestoreParentheses(atom)}))
		node.bareWord = true
	} else {
		node.label, node.started = atom, true
	}
	return length
}

func (b *bracketReader) end(line int, afterSpace bool) {
	closing := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	children := b.children[closing.firstChild:]
	b.children = b.children[:closing.firstChild]

	var node *tree.Node
	switch {
	case len(children) == 1 && closing.bareWord && closing.label != "":
		node = children[0]
		node.Label = closing.label
	case len(children) > 0:
		node = b.newNode(tree.Node{Label: closing.label, Children: b.copyOf(children)})
	case closing.label == "":
		b.sawBarePair = true
	case afterSpace && !b.sawBarePair && !tree.IsPunctuationTag(closing.label):
		// An empty rule is written (CP ), but (X () and (-RRB- )) are mistakes.
		node = b.newNode(tree.Node{Label: closing.label})
	case len(b.open) > 0 && b.fault == nil:
		b.fault = &Error{Line: line, Problem: fmt.Sprintf("(%.40s) has a label but no word", closing.label),
			Cure: "write (TAG word), and a parenthesis in a word as -LRB- or -RRB-"}
	}

	if len(b.open) == 0 {
		if b.fault != nil {
			b.fail(b.fault)
		} else {
			b.held, b.holding = lineTree{node, closing.line}, true
		}
		return
	}
	if node == nil {
		return
	}
	b.children = append(b.children, node)
	if closing.atMargin {
		for len(b.inner) > 0 && b.inner[len(b.inner)-1].line > closing.line {
			b.inner = b.inner[:len(b.inner)-1]
		}
		b.inner = append(b.inner, lineTree{node, closing.line})
	}
}

// abandon reports the open tree, and salvages the trees that it swallowed.
func (b *bracketReader) abandon(problem string) {
	inner := b.inner
	salvageBefore := func(line int) {
		for ; len(inner) > 0 && inner[0].line < line; inner = inner[1:] {
			b.held, b.holding = inner[0], true
			b.release()
		}
	}
	for i, node := range b.open {
		if i == 0 || node.atMargin {
			salvageBefore(node.line)
			b.fail(&Error{Line: node.line, Problem: problem, Cure: `add the missing ")", or write a parenthesis in a word as -LRB-`})
		}
	}
	if len(inner) > 0 {
		salvageBefore(inner[len(inner)-1].line + 1)
	}
	b.open, b.children = b.open[:0], b.children[:0]
}

func (b *bracketReader) release() {
	if b.holding && !b.stopped {
		b.stopped = !b.yield(Sentence{Line: b.held.line}.WithTree(b.held.root), nil)
	}
	b.holding = false
}

func (b *bracketReader) fail(fault *Error) {
	b.stopped = b.stopped || !b.yield(Sentence{}, fault)
}

func (b *bracketReader) newNode(node tree.Node) *tree.Node {
	if len(b.nodeSlab) == cap(b.nodeSlab) {
		b.nodeSlab = make([]tree.Node, 0, b.slabSize)
	}
	b.size++
	b.nodeSlab = append(b.nodeSlab, node)
	return &b.nodeSlab[len(b.nodeSlab)-1]
}

func (b *bracketReader) copyOf(children []*tree.Node) []*tree.Node {
	if len(b.childSlab) < len(children) {
		b.childSlab = make([]*tree.Node, max(b.slabSize, len(children)))
	}
	count := copy(b.childSlab, children)
	result := b.childSlab[:count:count]
	b.childSlab = b.childSlab[count:]
	return result
}
