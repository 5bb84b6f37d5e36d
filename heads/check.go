package heads

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/tree"
)

// MaxUnguided is the greatest share of phrases whose heads may be guesses.
// Under the built-in rules, treebanks with Penn labels stay below a hundredth,
// and others exceed a half.
const MaxUnguided = 0.25

// Coverage counts how often rules decide the heads of a treebank's phrases.
// Phrases with one child leave nothing to decide, and do not count.
type Coverage struct {
	Phrases  int
	Unguided map[string]int // by category: those with no rule, or none of the children that it names

	rules *Rules
	file  string // of the first sentence
}

// Coverage returns an empty count.
func (r *Rules) Coverage() *Coverage { return &Coverage{rules: r, Unguided: map[string]int{}} }

// Check returns the Err of the Coverage of sentences.
func (r *Rules) Check(sentences []corpus.Sentence) error {
	coverage := r.Coverage()
	for _, sentence := range sentences {
		coverage.Add(sentence)
	}
	return coverage.Err()
}

// Add counts the phrases of a sentence, if it has a tree.
func (c *Coverage) Add(sentence corpus.Sentence) {
	if sentence.Tree != nil {
		c.file = cmp.Or(c.file, sentence.File)
		c.add(sentence.Tree)
	}
}

func (c *Coverage) add(node *tree.Node) {
	if len(node.Children) > 1 {
		c.Phrases++
		if _, guided := c.rules.find(node); !guided {
			c.Unguided[strings.Clone(tree.Category(node.Label))]++
		}
	}
	for _, child := range node.Children {
		c.add(child)
	}
}

// Share is the share of phrases whose heads were guesses.
func (c *Coverage) Share() float64 {
	unguided := 0
	for _, count := range c.Unguided {
		unguided += count
	}
	return float64(unguided) / float64(max(c.Phrases, 1))
}

// Err returns a *corpus.Error if Share exceeds MaxUnguided. It names the labels
// most at fault, and the flag --heads, by which commands take other rules.
func (c *Coverage) Err() error {
	if c.Share() <= MaxUnguided {
		return nil
	}
	labels := lists.Commonest(c.Unguided, 5)
	example := cmp.Or(labels[0], "*")
	for i, label := range labels {
		labels[i] = fmt.Sprintf("%s %d", cmp.Or(label, "unlabelled"), c.Unguided[label])
	}
	return &corpus.Error{
		File: cmp.Or(c.file, "treebank"),
		Problem: fmt.Sprintf("the head rules (%s) do not know this treebank's labels: they find no head in %.0f%% of its phrases (%s)",
			c.rules.name, 100*c.Share(), strings.Join(labels, ", ")),
		Cure: fmt.Sprintf(`give your own with --heads FILE, in lines such as "%s right A B" (the last child A, or else the last B) or "* left" (always the first child)`, example),
	}
}
