package tree

// Placeholder is the label written where notation needs one and there is none.
const Placeholder = "X"

// String is n in bracket notation, on one line. Words without tags stand bare,
// as in (S (NP old barns) lean).
func (n *Node) String() string { return string(n.AppendBrackets(nil, false)) }

// AppendBrackets appends n in bracket notation, on one line. With tagAll, words
// without a tag get Placeholder, which most other tools need. A nil tree is
// written (()), as parsers print a failure.
func (n *Node) AppendBrackets(text []byte, tagAll bool) []byte {
	if n == nil {
		return append(text, "(())"...)
	}
	text = append(text, '(')
	if n.Label != "" {
		text = append(text, Escape(n.Label)...)
	} else if n.IsWord() {
		text = append(text, Placeholder...)
	}
	if n.IsWord() {
		text = append(append(text, ' '), Escape(n.Word)...)
	}
	if n.IsEmpty() {
		text = append(text, ' ') // as NLTK writes it
	}
	for i, child := range n.Children {
		text = append(text, ' ')
		wouldReadAsLabel := i == 0 && n.Label == ""
		if child.IsWord() && child.Label == "" && !tagAll && !wouldReadAsLabel {
			text = append(text, Escape(child.Word)...)
		} else {
			text = child.AppendBrackets(text, tagAll)
		}
	}
	return append(text, ')')
}
