package classes

import (
	"slices"

	"github.com/espalier-nlp/espalier/lexicon"
)

// neighbour is a word and how often it stands beside another.
type neighbour struct{ word, count int32 }

// The sides of a word.
const (
	before = iota
	after
)

// material is all that clustering needs of a text. Words are numbered as in the
// lexicon, commonest first, and one more stands for the edge of a sentence.
type material struct {
	counts     []int
	neighbours [2][][]neighbour // on each side of each word
	spellings  [][]int32        // each word's signatures, widest first
	signatures []string
}

func (m *material) edge() int32 { return int32(len(m.counts)) }

func newMaterial(text *lexicon.Text, words *lexicon.Lexicon) *material {
	m := &material{counts: words.Counts}
	forms := words.Look(text.Forms())
	m.countNeighbours(text, forms)
	m.spell(text, forms, words)
	return m
}

func (m *material) countNeighbours(text *lexicon.Text, forms []lexicon.Token) {
	// Followers are sorted into one run for each word, and then counted.
	next := make([]int, m.edge()+1)
	for word, count := range m.counts {
		next[word+1] = next[word] + count
	}
	followers := make([]int32, text.Tokens()+text.Len())
	for i := range text.Len() {
		previous := m.edge()
		for _, form := range text.Sentence(i) {
			followers[next[previous]] = forms[form].Word
			next[previous]++
			previous = forms[form].Word
		}
		followers[next[previous]] = m.edge()
		next[previous]++
	}

	m.neighbours = [2][][]neighbour{make([][]neighbour, len(next)), make([][]neighbour, len(next))}
	counts, start := make([]int32, len(next)), 0
	for word, end := range next {
		for _, follower := range followers[start:end] {
			counts[follower]++
		}
		for _, follower := range followers[start:end] {
			if count := counts[follower]; count > 0 {
				m.neighbours[after][word] = append(m.neighbours[after][word], neighbour{follower, count})
				m.neighbours[before][follower] = append(m.neighbours[before][follower], neighbour{int32(word), count})
				counts[follower] = 0
			}
		}
		start = end
	}
}

// spell takes each word's signatures from its usual form within sentences,
// where a capital means something, or else from its form at their start.
func (m *material) spell(text *lexicon.Text, forms []lexicon.Token, words *lexicon.Lexicon) {
	within := make([]int, len(forms))
	for i := range text.Len() {
		for position, form := range text.Sentence(i) {
			within[form] += min(position, 1)
		}
	}
	spellings, uses := slices.Clone(words.Words), make([]int, len(words.Words))
	for form, token := range forms {
		if within[form] > uses[token.Word] {
			spellings[token.Word], uses[token.Word] = text.Forms()[form], within[form]
		}
	}
	ids := map[string]int32{}
	m.spellings = make([][]int32, len(spellings))
	for word, spelling := range spellings {
		for _, signature := range lexicon.Signatures(spelling, uses[word] == 0) {
			id, found := ids[signature]
			if !found {
				id = int32(len(m.signatures))
				ids[signature], m.signatures = id, append(m.signatures, signature)
			}
			m.spellings[word] = append(m.spellings[word], id)
		}
	}
}
