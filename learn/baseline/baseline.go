// Package baseline gives every sentence a tree of a fixed or a random shape,
// whatever its words. A learned grammar is worth having when it beats these.
package baseline

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Label is the label of every phrase and word.
const Label = "X"

// Left makes left-branching trees: (((a b) c) d).
type Left struct{}

// Parse returns the tree whose phrases all begin the sentence.
func (Left) Parse(tokens []string) model.Parse {
	var spans []tree.Span
	for end := len(tokens); end > 1; end-- {
		spans = append(spans, tree.Span{Start: 0, End: end})
	}
	return build(tokens, spans)
}

// Store stores nothing: the method's name says it all.
func (Left) Store(model.Archive) error { return nil }

// Right makes right-branching trees: (a (b (c d))).
type Right struct{}

// Parse returns the tree whose phrases all end the sentence.
func (Right) Parse(tokens []string) model.Parse {
	var spans []tree.Span
	for start := range len(tokens) - 1 {
		spans = append(spans, tree.Span{Start: start, End: len(tokens)})
	}
	return build(tokens, spans)
}

// Store stores nothing: the method's name says it all.
func (Right) Store(model.Archive) error { return nil }

// Random draws uniformly from all binary trees over a sentence. The draw
// depends only on the seed and the tokens, not on what was parsed before.
type Random struct {
	Seed uint64 `json:"seed"`
}

const randomDocument = "random"

// LoadRandom reads what [Random.Store] wrote.
func LoadRandom(from model.Archive) (model.Model, error) {
	return from.Get[Random](randomDocument)
}

// Store stores the seed.
func (r Random) Store(into model.Archive) error { return into.Put(randomDocument, r) }

// Parse returns the sentence's random tree.
func (r Random) Parse(tokens []string) model.Parse {
	hash := fnv.New64a()
	for _, token := range tokens {
		hash.Write(append([]byte(token), 0))
	}
	random := rand.New(rand.NewPCG(r.Seed, hash.Sum64()))
	return build(tokens, phrasesOf(randomPreorder(random, len(tokens))))
}

// randomPreorder lists the nodes of a uniformly drawn binary tree in preorder,
// true for a phrase and false for a word. Of the rotations of any such list,
// exactly one is a tree: the one that starts where words first lead phrases by
// the most (the cycle lemma of Dvoretzky and Motzkin).
func randomPreorder(random *rand.Rand, words int) []bool {
	isPhrase := make([]bool, 2*words-1)
	for i := range words - 1 {
		isPhrase[i] = true
	}
	random.Shuffle(len(isPhrase), func(i, j int) { isPhrase[i], isPhrase[j] = isPhrase[j], isPhrase[i] })

	lead, greatestLead, start := 0, 0, 0
	for i, phrase := range isPhrase {
		if phrase {
			lead--
		} else if lead++; lead > greatestLead {
			greatestLead, start = lead, i+1
		}
	}
	return slices.Concat(isPhrase[start:], isPhrase[:start])
}

// phrasesOf returns the spans of a binary tree that is given in preorder.
func phrasesOf(isPhrase []bool) []tree.Span {
	var spans []tree.Span
	var read func(start int) (end int)
	read = func(start int) int {
		phrase := isPhrase[0]
		isPhrase = isPhrase[1:]
		if !phrase {
			return start + 1
		}
		index := len(spans)
		spans = append(spans, tree.Span{Start: start})
		end := read(read(start))
		spans[index].End = end
		return end
	}
	read(0)
	return spans
}

// build makes the parse that has the given phrases, which come in preorder.
func build(tokens []string, spans []tree.Span) model.Parse {
	parse := model.Parse{Status: model.OK}
	if len(tokens) >= corpus.MaxDepth {
		parse.Status, parse.Reason = model.Fallback, fmt.Sprintf("%d tokens could nest more deeply than a tree may, so the tree is flat", len(tokens))
	}
	if len(tokens) == 1 || parse.Status != model.OK {
		spans = []tree.Span{{Start: 0, End: len(tokens)}}
	}
	brackets := make([]tree.Bracket, len(spans))
	for i, span := range spans {
		brackets[i] = tree.Bracket{Label: Label, Span: span}
	}
	tags := slices.Repeat([]string{Label}, len(tokens))
	parse.Tree = tree.Build(tokens, tags, brackets)
	return parse
}
