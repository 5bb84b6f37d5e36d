package heads

import (
	"github.com/espalier-nlp/espalier/tree"
)

// Head returns the index of the head among the children of phrase, which must
// have a child. A phrase that the rules do not know is headed by its first
// child that is not punctuation.
func (r *Rules) Head(phrase *tree.Node) int {
	head, _ := r.find(phrase)
	return head
}

// find also reports whether a rule made the choice, or there was none to make.
func (r *Rules) find(phrase *tree.Node) (head int, guided bool) {
	children := phrase.Children
	if len(children) == 1 {
		return 0, true
	}
	var last search
	searches := r.searches(phrase.Label)
	for _, last = range searches {
		for _, wanted := range last.wanted {
			if head := scan(children, last.fromRight, wanted.matchNode); head >= 0 {
				return r.firstConjunct(children, head), true
			}
		}
	}
	if head = scan(children, last.fromRight, isContent); head < 0 {
		head = max(0, scan(children, last.fromRight, func(child *tree.Node) bool { return !child.IsEmpty() }))
	}
	return r.firstConjunct(children, head), searches != nil && last.wanted == nil
}

// searches prefers a rule for the whole label, such as IP-REL, to one for its
// category, that to a pattern, and all of them to the rules that r extends.
func (r *Rules) searches(label string) []search {
	if found := r.exact[label]; found != nil {
		return found
	}
	if found := r.exact[tree.Category(label)]; found != nil {
		return found
	}
	var anyLabel []search
	for _, parent := range r.parents {
		if parent.pattern == "*" {
			anyLabel = parent.searches
		} else if (patterns{parent.pattern}).match(label) {
			return parent.searches
		}
	}
	if r.base != nil {
		if found := r.base.searches(label); found != nil {
			return found
		}
	}
	return anyLabel
}

func (p patterns) matchNode(n *tree.Node) bool {
	if n.IsEmpty() {
		return false
	}
	category := tree.Category(n.Label)
	return p.match(category) || category != n.Label && p.match(n.Label)
}

func isContent(n *tree.Node) bool {
	return !n.IsEmpty() && (!n.IsWord() || !tree.IsPunctuationTag(n.Label))
}

// scan returns the first child from one end that fits, or -1.
func scan(children []*tree.Node, fromRight bool, fits func(*tree.Node) bool) int {
	for i := range children {
		if fromRight {
			i = len(children) - 1 - i
		}
		if fits(children[i]) {
			return i
		}
	}
	return -1
}

// firstConjunct moves a head that follows a conjunction to the child before it.
func (r *Rules) firstConjunct(children []*tree.Node, head int) int {
	if head >= 2 && r.conjunctions.matchNode(children[head-1]) {
		if before := scan(children[:head-1], true, isContent); before >= 0 {
			return before
		}
	}
	return head
}

// Dependencies makes the head word of each child depend on that of its phrase's
// head child. The result is over root.Words(), is projective, has one root and
// no relations. Remove traces first; a sentence's Tree has none. A tree without
// words gives nil.
func (r *Rules) Dependencies(root *tree.Node) *tree.Dependencies {
	root = tree.RemoveWords(root, func(*tree.Node) bool { return false }) // drops empty phrases
	if root == nil {
		return nil
	}
	heads := make([]int, 0, root.Len())
	var headWords []int // of the children of the phrases now open
	var visit func(*tree.Node) int
	visit = func(node *tree.Node) int {
		if node.IsWord() {
			heads = append(heads, 0)
			return len(heads)
		}
		first := len(headWords)
		for _, child := range node.Children {
			word := visit(child)
			headWords = append(headWords, word)
		}
		head := headWords[first+r.Head(node)]
		for _, word := range headWords[first:] {
			if word != head {
				heads[word-1] = head
			}
		}
		headWords = headWords[:first]
		return head
	}
	visit(root)
	return &tree.Dependencies{Heads: heads}
}
