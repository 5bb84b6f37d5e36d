package tree

// Span is the tokens from Start up to, but not including, End.
type Span struct{ Start, End int }

// Len is the number of tokens in s.
func (s Span) Len() int { return s.End - s.Start }

// Crosses reports whether s and other overlap without one holding the other.
func (s Span) Crosses(other Span) bool {
	return s.Start < other.Start && other.Start < s.End && s.End < other.End ||
		other.Start < s.Start && s.Start < other.End && other.End < s.End
}

// Bracket is a phrase's label and extent.
type Bracket struct {
	Label string
	Span
}

// Build makes the tree that has the given phrases over the words. Brackets
// come in preorder, must not cross, and the first covers every word. Tags may
// be nil.
func Build(words, tags []string, brackets []Bracket) *Node {
	nodes := make([]Node, len(brackets)+len(words))
	leaves := nodes[len(brackets):]
	var open []int
	next := 0
	for position, word := range words {
		for ; next < len(brackets) && brackets[next].Start == position; next++ {
			nodes[next].Label = brackets[next].Label
			if len(open) > 0 {
				parent := &nodes[open[len(open)-1]]
				parent.Children = append(parent.Children, &nodes[next])
			}
			open = append(open, next)
		}
		leaves[position].Word = word
		if tags != nil {
			leaves[position].Label = tags[position]
		}
		parent := &nodes[open[len(open)-1]]
		parent.Children = append(parent.Children, &leaves[position])
		for len(open) > 0 && brackets[open[len(open)-1]].End == position+1 {
			open = open[:len(open)-1]
		}
	}
	return &nodes[0]
}
