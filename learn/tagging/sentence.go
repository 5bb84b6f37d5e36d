package tagging

import (
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/heads"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Sentence is a sentence to parse. It has at least one word: if every token is a
// mark, they all count as words.
type Sentence struct {
	Example
	lexicon.Layout
	Tokens []string
	Labels []string // of each token, for a tree
}

// Read tags the tokens of a sentence.
func (t *Tagger) Read(tokens []string) *Sentence {
	s, found := &Sentence{Tokens: tokens}, t.look(tokens)
	if s.Read(found); len(s.Words) == 0 {
		s.Read(make([]lexicon.Token, len(tokens)))
	}
	var classOf []int32
	switch {
	case t.Classed:
		classOf, s.Labels = t.classes.Classify(tokens), t.classes.Tag(tokens)
	case t.Tagged:
		s.Labels = tokens
	default:
		s.Labels = slices.Repeat([]string{tree.Placeholder}, len(tokens))
	}
	s.Example = exampleOf(&s.Layout, func(position int) int32 {
		if t.Classed {
			return classOf[position]
		}
		return t.TagOf(found[position].Word)
	})
	return s
}

// Headed returns the parse in which the words have these heads. Its tree has a flat
// phrase for each word with dependents.
func (s *Sentence) Headed(wordHeads []int) model.Parse {
	dependencies := s.dependencies(wordHeads)
	phrases, _ := heads.Phrases(s.Tokens, s.Labels, dependencies) // they are a tree
	return model.Parse{Status: model.OK, Tree: phrases, Dependencies: dependencies}
}

// tree builds the tree that has these phrases of words, which are in preorder.
func (s *Sentence) tree(phrases []tree.Span) *tree.Node {
	if len(phrases) == 0 {
		phrases = []tree.Span{{End: 1}}
	}
	brackets := make([]tree.Bracket, len(phrases))
	for i, extent := range s.Place(phrases) {
		brackets[i] = tree.Bracket{Label: tree.Placeholder, Span: extent}
	}
	return tree.Build(s.Tokens, s.Labels, brackets)
}

// Pooled turns posteriors over tokens into posteriors over words.
func (s *Sentence) Pooled(posteriors *span.Table) *span.Table {
	pooled := span.NewTable(len(s.Words))
	pooled.Pool(posteriors, s.WordsBefore)
	return pooled
}

// dependencies extends the heads of the words to all tokens. A mark hangs from the
// lowest word that dominates both its neighbours, so that it crosses no arc.
func (s *Sentence) dependencies(wordHeads []int) *tree.Dependencies {
	n, root := len(s.Words), slices.Index(wordHeads, 0)
	depth := func(word int) (depth int) {
		for ; word != root; word = wordHeads[word] - 1 {
			depth++
		}
		return depth
	}
	tokenHeads := make([]int, len(s.Tokens))
	for position := range tokenHeads {
		head, next := root, s.WordsBefore[position]
		if next < n && s.Words[next] == position {
			head = wordHeads[next] - 1
		} else if 0 < next && next < n {
			for head = next - 1; head != next; {
				if depth(head) < depth(next) {
					head, next = next, head
				}
				head = wordHeads[head] - 1
			}
		}
		if head >= 0 {
			tokenHeads[position] = s.Words[head] + 1
		}
	}
	return &tree.Dependencies{Heads: tokenHeads}
}
