package latent

import (
	"maps"
	"slices"

	"github.com/espalier-nlp/espalier/learn/latent/guide"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// material is a treebank as the grammars and the guide learn from it.
type material struct {
	skeleton
	vocabulary
	derivations []derivation
	examples    []*guide.Example
	words       int

	tagAt, phraseAt map[string]int32
	chainAt         map[chain]int32
}

// derivation is a tree's rules, children first. The first step is a stand-in for
// absent children, and the last has the top.
type derivation []step

type step struct{ rule, left, right int32 }

const (
	ownRuleCount   = 3  // a tagged word this common has a rule of its own
	classRuleCount = 10 // and so has a class with this many rarer ones
	featureCount   = 2  // a feature this common has weights
)

func newMaterial(bank treebank.Treebank) *material {
	m := &material{
		Symbols: []symbol{top: {}}, Chains: []chain{bare: {}}, ruleAt: map[rule]int32{},
		tagAt: map[string]int32{}, phraseAt: map[string]int32{}, chainAt: map[chain]int32{},
	}
	var trees []*tree.Node
	for _, root := range bank.Trees {
		trees, _ = appendPieces(trees, root)
	}
	var text lexicon.Text
	texts, tags := make([][]string, len(trees)), make([][]int32, len(trees))
	for i, root := range trees {
		for leaf := range root.Leaves() {
			word := leaf.Word
			if bank.Tags {
				word = leaf.Label
			}
			texts[i], tags[i] = append(texts[i], word), append(tags[i], m.tag(leaf.Label))
		}
		text.Add(texts[i], nil)
	}
	m.Lexicon, m.words = lexicon.New(&text, lexicon.Options{KeepCase: bank.Tags, PlainPunctuation: true}, 0), text.Tokens()
	sentences := make([][]token, len(trees))
	for i := range trees {
		sentences[i] = m.look(texts[i])
	}
	m.chooseFeatures(sentences)
	m.addWordRules(sentences, tags)
	for i, root := range trees {
		m.add(root, sentences[i])
	}
	if len(m.Chains) == 1 { // no tree has a phrase, but a longer sentence will need one
		m.chain(chain{m.phrase(model.TopLabel), bare})
	}
	for i := range m.Counts { // a class may have lost all its words to narrower ones
		m.Counts[i] = max(m.Counts[i], 1)
	}
	m.skeleton.index()
	return m
}

// appendPieces appends a tree or, if it is too long for a chart, its largest phrases
// that are not. It also returns the tree's length.
func appendPieces(trees []*tree.Node, root *tree.Node) (_ []*tree.Node, length int) {
	if root.IsWord() {
		return append(trees, root), 1
	}
	before := len(trees)
	for _, child := range root.Children {
		var words int
		trees, words = appendPieces(trees, child)
		length += words
	}
	if length <= model.MaxTokens {
		trees = append(trees[:before], root)
	}
	return trees, length
}

func (m *material) tag(label string) int32 {
	if m.tagAt[label] == 0 {
		m.tagAt[label], m.Symbols = int32(len(m.Symbols)), append(m.Symbols, symbol{Label: label})
		m.Tags++
	}
	return m.tagAt[label]
}

func (m *material) phrase(label string) int32 {
	if m.phraseAt[label] == 0 {
		m.phraseAt[label] = int32(len(m.Symbols))
		m.Symbols = append(m.Symbols, symbol{label, m.phraseAt[label] + 1}, symbol{Label: label})
	}
	return m.phraseAt[label]
}

func (m *material) chain(c chain) int32 {
	if m.chainAt[c] == 0 {
		m.chainAt[c], m.Chains = int32(len(m.Chains)), append(m.Chains, c)
	}
	return m.chainAt[c]
}

func (m *material) newRule(r rule) int32 {
	m.Rules, m.Counts = append(m.Rules, r), append(m.Counts, 0)
	return int32(len(m.Rules) - 1)
}

func (m *material) chooseFeatures(sentences [][]token) {
	counts := map[string]*int{}
	for _, sentence := range sentences {
		for _, t := range sentence {
			m.eachFeature(t, func(feature []byte) {
				if count := counts[string(feature)]; count == nil {
					counts[string(feature)] = new(1)
				} else if *count++; *count == featureCount {
					m.Features = append(m.Features, string(feature))
				}
			})
		}
	}
	m.vocabulary.index()
}

func withOneMore(taggings []tagging, tag int32) []tagging {
	found := findTagging(taggings, tag)
	if found == nil {
		return append(taggings, tagging{tag, 1, ofClass})
	}
	found[1]++
	return taggings
}

func (m *material) addWordRules(sentences [][]token, tags [][]int32) {
	m.Words, m.Classes = make([][]tagging, len(m.Lexicon.Words)), map[string][]tagging{}
	for i, sentence := range sentences {
		for position, t := range sentence {
			m.Words[t.word] = withOneMore(m.Words[t.word], tags[i][position])
		}
	}
	rare := map[string][]tagging{}
	for tag := range m.Tags {
		rare[anyWord] = append(rare[anyWord], tagging{firstTag + tag, 0, ofClass})
	}
	for i, sentence := range sentences {
		for position, t := range sentence {
			switch found := findTagging(m.Words[t.word], tags[i][position]); {
			case found.count() < ownRuleCount:
				for _, class := range t.classes() {
					rare[class] = withOneMore(rare[class], found.tag())
				}
			case found.rule() == ofClass:
				found[2] = m.newRule(rule{found.tag()})
			}
		}
	}
	for _, class := range slices.Sorted(maps.Keys(rare)) {
		for _, t := range rare[class] {
			if t.count() >= classRuleCount || class == anyWord {
				m.Classes[class] = append(m.Classes[class], tagging{t.tag(), t.count(), m.newRule(rule{t.tag()})})
			}
		}
	}
}

// binarizer turns one tree into a derivation and an example.
type binarizer struct {
	*material
	tokens  []token
	steps   derivation
	example guide.Example
}

// part is a step of a derivation, with what its parent needs to know.
type part struct{ step, symbol, chain, start, end int32 }

func (m *material) add(root *tree.Node, tokens []token) {
	b := binarizer{material: m, tokens: tokens, steps: derivation{absent: {}}}
	b.join(top, b.child(root), part{})
	m.derivations, m.examples = append(m.derivations, b.steps), append(m.examples, new(b.example))
}

// child reads a node that is the highest over its words.
func (b *binarizer) child(node *tree.Node) part { return b.label(b.read(node)) }

func (b *binarizer) label(p part) part {
	b.example.Nodes = append(b.example.Nodes, guide.Node{Start: p.start, End: p.end, Label: p.chain})
	return p
}

func (b *binarizer) read(node *tree.Node) part {
	if node.IsWord() {
		position, tag := int32(len(b.example.Words)), b.tagAt[node.Label]
		emission, _ := b.emission(b.tokens[position], tag)
		b.example.Words = append(b.example.Words, b.appendFeatures(nil, b.tokens[position]))
		b.example.Tags = append(b.example.Tags, tag-firstTag)
		return part{step: b.take(step{rule: emission}), symbol: tag, start: position, end: position + 1}
	}
	phrase, last := b.phrase(node.Label), len(node.Children)-1
	if last == 0 {
		below := b.read(node.Children[0])
		whole := b.join(phrase, below, part{end: below.end})
		whole.chain = b.chain(chain{phrase, below.chain})
		return whole
	}
	left := b.child(node.Children[0])
	for _, child := range node.Children[1:last] {
		left = b.label(b.join(b.Symbols[phrase].Link, left, b.child(child)))
	}
	whole := b.join(phrase, left, b.child(node.Children[last]))
	whole.chain = b.chain(chain{phrase, bare})
	return whole
}

func (b *binarizer) join(parent int32, left, right part) part {
	r := rule{parent, left.symbol, right.symbol}
	number, found := b.ruleAt[r]
	if !found {
		number = b.newRule(r)
		b.ruleAt[r] = number
	}
	return part{step: b.take(step{number, left.step, right.step}), symbol: parent, start: left.start, end: right.end}
}

func (b *binarizer) take(s step) int32 {
	b.Counts[s.rule]++
	b.steps = append(b.steps, s)
	return int32(len(b.steps) - 1)
}
