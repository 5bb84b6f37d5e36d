package treebank

import (
	"maps"
	"slices"

	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/tree"
)

// Vocabulary turns tokens into the grammar's words. Each word of the treebank is
// one, in its usual spelling, and so is each class of unknown words.
type Vocabulary struct {
	// Lexicon is nil in a model over tags, which are taken just as they are.
	Lexicon *lexicon.Lexicon `json:"lexicon,omitzero"`
	Tags    map[string]bool  `json:"tags,omitzero"`
	// Classes holds, for each class, how many occurrences it stands for.
	Classes map[string]float64 `json:"classes"`
}

// anyWord is the class of the words that fit no other.
const anyWord = "<unknown>"

func className(signature string) string { return "<unknown:" + signature + ">" }

func (v *Vocabulary) isClass(word string) bool { return v.Classes[word] > 0 }

// Knows reports whether the treebank had the token.
func (v *Vocabulary) Knows(token string) bool {
	if v.Lexicon == nil {
		return v.Tags[token]
	}
	return v.Lexicon.Knows(token)
}

// Words lists the grammar's words: the treebank's, commonest first, then the classes.
func (v *Vocabulary) Words() []string {
	if v.Lexicon == nil {
		return slices.Sorted(maps.Keys(v.Tags))
	}
	return slices.Concat(v.Lexicon.Words, slices.Sorted(maps.Keys(v.Classes)))
}

// Terminals gives the grammar's word for each token, and the log probability of
// the token given that word: an unknown one pays for its spelling.
func (v *Vocabulary) Terminals(tokens []string) (terminals []string, logProbs []float64) {
	terminals, logProbs = slices.Clone(tokens), make([]float64, len(tokens))
	if v.Lexicon == nil {
		return terminals, logProbs
	}
	for i, token := range v.Lexicon.Look(tokens) {
		if token.Word != lexicon.Unknown {
			terminals[i] = v.Lexicon.Words[token.Word]
			continue
		}
		terminals[i] = v.classOf(tokens[i], i == 0)
		logProbs[i] = v.Lexicon.NewWordLogProb(tokens[i], v.Classes[terminals[i]])
	}
	return terminals, logProbs
}

// classOf finds the narrowest class that a token is in.
func (v *Vocabulary) classOf(token string, first bool) string {
	for _, signature := range slices.Backward(lexicon.Signatures(token, first)) {
		if class := className(signature); v.isClass(class) {
			return class
		}
	}
	return anyWord
}

// tagWeights is counts, or shares, by tag.
type tagWeights map[string]float64

func (t tagWeights) total() (sum float64) {
	for _, tag := range slices.Sorted(maps.Keys(t)) {
		sum += t[tag]
	}
	return sum
}

func (t tagWeights) commonest() string {
	return lists.Commonest(t, 1)[0]
}

// smoothed gives the shares of the tags, as if so many more occurrences had
// come with the shares of prior.
func (t tagWeights) smoothed(prior tagWeights, occurrences float64) tagWeights {
	shares, total := tagWeights{}, t.total()+occurrences
	for tag, count := range t {
		shares[tag] = count / total
	}
	for tag, share := range prior {
		shares[tag] += occurrences * share / total
	}
	return shares
}

// Entry is a word of the grammar, with how often each tag is reckoned to have it.
type Entry struct {
	Word   string
	Counts map[string]float64
}

func newEntry(word string, shares tagWeights, occurrences float64, seen tagWeights) Entry {
	e := Entry{word, tagWeights{}}
	for tag, share := range shares {
		if share >= leastShare || seen[tag] > 0 {
			e.Counts[tag] = share * occurrences
		}
	}
	return e
}

const (
	rareCount     = 2    // words this rare show what unknown ones are like
	classSupport  = 3    // the rare occurrences that make a class
	classPrior    = 4    // occurrences that a class borrows from the next wider one
	wordPrior     = 0.5  // occurrences that a word borrows from its class
	commonCount   = 100  // a word this common has shown all its tags
	leastShare    = 2e-4 // a borrowed tag less likely than this is dropped
	unknownFloor  = 0.01 // the occurrences of a class that no word seen once is in
	unknownForTag = 1e-3 // in a treebank without rare words, any tag may have a new one
)

// LearnVocabulary returns a treebank's vocabulary, and an entry for each of its Words.
func LearnVocabulary(bank Treebank, keepCase bool) (*Vocabulary, []Entry) {
	if bank.Tags {
		return learnTags(bank.Trees)
	}
	var text lexicon.Text
	for _, root := range bank.Trees {
		text.Add(root.Words(), nil)
	}
	return learnWords(bank.Trees, lexicon.New(&text, lexicon.Options{KeepCase: keepCase}, 0))
}

// learnTags makes the vocabulary of a model over tags.
func learnTags(trees []*tree.Node) (*Vocabulary, []Entry) {
	v, counts := &Vocabulary{Tags: map[string]bool{}}, tagWeights{}
	for _, root := range trees {
		for leaf := range root.Leaves() {
			v.Tags[leaf.Label] = true
			counts[leaf.Label]++
		}
	}
	var entries []Entry
	for _, tag := range slices.Sorted(maps.Keys(counts)) {
		entries = append(entries, Entry{tag, tagWeights{tag: counts[tag]}})
	}
	return v, entries
}

// learnWords counts the tags of each word. Rare words lend theirs to classes of
// unknown words, and borrow from them the tags that they have not been seen with.
func learnWords(trees []*tree.Node, words *lexicon.Lexicon) (*Vocabulary, []Entry) {
	type occurrence struct {
		token string
		first bool
	}
	seen, example := make([]tagWeights, len(words.Words)), make([]occurrence, len(words.Words))
	classes := classTree{counts: map[string]tagWeights{anyWord: {}}, wider: map[string]string{}, shares: map[string]tagWeights{}}
	for _, root := range trees {
		tokens, leaves := root.Words(), slices.Collect(root.Leaves())
		for i, token := range words.Look(tokens) {
			if seen[token.Word] == nil {
				seen[token.Word] = tagWeights{}
			}
			if example[token.Word].token == "" || example[token.Word].first {
				example[token.Word] = occurrence{tokens[i], i == 0}
			}
			seen[token.Word][leaves[i].Label]++
			if words.Counts[token.Word] <= rareCount {
				classes.add(lexicon.Signatures(tokens[i], i == 0), leaves[i].Label)
			}
		}
	}
	if len(classes.counts[anyWord]) == 0 {
		for _, counts := range seen {
			for tag := range counts {
				classes.counts[anyWord][tag] += unknownForTag
			}
		}
	}

	v := &Vocabulary{Lexicon: words, Classes: map[string]float64{anyWord: unknownFloor}}
	for class, counts := range classes.counts {
		if counts.total() >= classSupport {
			v.Classes[class] = unknownFloor
		}
	}
	var entries []Entry
	for word, spelling := range words.Words {
		class, borrowed := v.classOf(example[word].token, example[word].first), wordPrior
		if words.Counts[word] == 1 {
			v.Classes[class]++ // Good and Turing's estimate of the unseen
		}
		if words.Counts[word] >= commonCount || len(classes.wider) == 0 {
			borrowed = 0
		}
		entries = append(entries, newEntry(spelling, seen[word].smoothed(classes.sharesOf(class), borrowed), float64(words.Counts[word]), seen[word]))
	}
	for _, class := range slices.Sorted(maps.Keys(v.Classes)) {
		entries = append(entries, newEntry(class, classes.sharesOf(class), v.Classes[class], classes.counts[class]))
	}
	return v, entries
}

// classTree holds the tags of rare words by class, each class within a wider one.
type classTree struct {
	counts, shares map[string]tagWeights
	wider          map[string]string
}

func (c classTree) add(signatures []string, tag string) {
	class := anyWord
	c.counts[class][tag]++
	for _, signature := range signatures {
		narrower := className(signature)
		if c.counts[narrower] == nil {
			c.counts[narrower], c.wider[narrower] = tagWeights{}, class
		}
		class = narrower
		c.counts[class][tag]++
	}
}

func (c classTree) sharesOf(class string) tagWeights {
	switch {
	case c.shares[class] != nil:
	case class == anyWord:
		c.shares[class] = c.counts[class].smoothed(nil, 0)
	default:
		c.shares[class] = c.counts[class].smoothed(c.sharesOf(c.wider[class]), classPrior)
	}
	return c.shares[class]
}
