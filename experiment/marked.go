package experiment

import (
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/heads"
	"github.com/espalier-nlp/espalier/tree"
)

// A word's phrase, and the node that marks the word as its head, are named by
// these and its tag.
const phrasePrefix, headPrefix = "P_", "H_"

// markedPhrases is the tree of [heads.Phrases] with labels from which
// markedHeads reads the heads back, or nil if the heads are no tree.
func markedPhrases(sentence corpus.Sentence) *tree.Node {
	root, err := heads.Phrases(sentence.Tokens, sentence.Tags, sentence.Dependencies)
	if err != nil {
		return nil
	}
	above := func(prefix string, word, child *tree.Node) *tree.Node {
		return &tree.Node{Label: prefix + word.Label, Children: []*tree.Node{child}}
	}
	var mark func(phrase *tree.Node, start int) (end int)
	mark = func(phrase *tree.Node, start int) int {
		end := start
		positions := make([]int, len(phrase.Children))
		for i, child := range phrase.Children {
			if positions[i] = end; child.IsWord() {
				end++
			} else {
				end = mark(child, end)
			}
		}
		headed := false
		for i, child := range phrase.Children {
			if !child.IsWord() {
				continue
			}
			phrase.Children[i] = above(headPrefix, child, child)
			if head := sentence.Dependencies.Heads[positions[i]]; !headed && (head <= start || head > end) {
				phrase.Label, headed = phrasePrefix+child.Label, true
			} else {
				phrase.Children[i] = above(phrasePrefix, child, phrase.Children[i])
			}
		}
		return end
	}
	mark(root, 0)
	return root
}

func markedHeads() *heads.Rules {
	rules, err := heads.Read(strings.NewReader("* left "+headPrefix+"*"), "marked heads")
	if err != nil {
		panic(err) // the rule is a constant
	}
	return rules
}
