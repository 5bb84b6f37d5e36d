package readable

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Builder makes a Model from rules with counts, from trees, or from both. Rules go
// to Add, over the symbols that Category and Terminal give. Start is the category
// model.TopLabel.
type Builder struct {
	grammar.Builder
	corpus   *Corpus
	examples map[string]map[string]float64 // by label, how often each phrase was seen
}

// NewBuilder starts a grammar over the words of a corpus.
func NewBuilder(corpus *Corpus) *Builder {
	b := &Builder{corpus: corpus, examples: map[string]map[string]float64{}}
	b.Start = b.Category(model.TopLabel)
	return b
}

// Terminal returns the symbol of one of the corpus's words.
func (b *Builder) Terminal(word int32) int32 { return b.Word(b.corpus.Lexicon.Words[word]) }

// AddTree counts the rules of a tree whose words are as Corpus.Spell gives them, and
// takes its phrases as examples. Words need no tags. A root with another label than
// the start's is put under the start.
func (b *Builder) AddTree(root *tree.Node, count float64) {
	if top := b.addRules(root, count); top != b.Start {
		b.Add(count, b.Start, top)
	}
	b.addExamples(root, count)
}

func (b *Builder) addRules(node *tree.Node, count float64) (symbol int32) {
	children := make([]int32, 0, 8)
	if node.IsWord() {
		if children = append(children, b.Word(node.Word)); node.Label == "" {
			return children[0]
		}
	}
	for _, child := range node.Children {
		children = append(children, b.addRules(child, count))
	}
	// A category that rewrites as itself says nothing, and gives a sentence endless trees.
	if symbol = b.Category(node.Label); len(children) != 1 || children[0] != symbol {
		b.Add(count, symbol, children...)
	}
	return symbol
}

func (b *Builder) addExamples(root *tree.Node, count float64) {
	words := root.Words()
	for _, bracket := range root.Brackets() {
		b.AddExample(bracket.Label, words[bracket.Start:bracket.End], count)
	}
	for leaf := range root.Leaves() {
		if leaf.Label != "" {
			b.AddExample(leaf.Label, []string{leaf.Word}, count)
		}
	}
}

const (
	shownExamples   = 8
	longestExample  = 20   // words
	talliedExamples = 1000 // of one label; later phrases count only if they are among these
)

// AddExample says that the text has a phrase of some category so many more times.
// The model keeps the commonest few.
func (b *Builder) AddExample(label string, words []string, count float64) {
	if len(words) > longestExample {
		return
	}
	if b.examples[label] == nil {
		b.examples[label] = map[string]float64{}
	}
	if tally, phrase := b.examples[label], strings.Join(words, " "); len(tally) < talliedExamples || tally[phrase] > 0 {
		tally[phrase] += count
	}
}

// Model weighs the rules by relative frequency. If the builder has had no examples,
// it finds them by parsing a sample of the corpus.
func (b *Builder) Model() (*Model, error) {
	counted := b.Build()
	m, err := newModel(counted.Normalize(), stored{Lexicon: b.corpus.Lexicon, Uses: counted.Sums(), HeadLast: b.corpus.isHeadLast()})
	if err != nil {
		return nil, err
	}
	if len(b.examples) == 0 {
		b.findExamples(m)
	}
	m.stored.Examples = make(map[string][]string, len(b.examples))
	for label, tally := range b.examples {
		phrases := slices.SortedFunc(maps.Keys(tally), func(x, y string) int {
			return cmp.Or(cmp.Compare(tally[y], tally[x]), cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
		})
		m.stored.Examples[label] = slices.Clone(phrases[:min(len(phrases), shownExamples)])
	}
	return m, nil
}

func (b *Builder) findExamples(m *Model) {
	const sample, longest = 1000, 30
	sentences := b.corpus.Sentences
	for i := 0; i < len(sentences); i += 1 + len(sentences)/sample {
		if len(sentences[i]) <= longest {
			b.addExamples(m.Parse(b.corpus.Spell(sentences[i])).Tree, 1)
		}
	}
}
