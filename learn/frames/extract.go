package frames

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/heads"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Extractor reads the frames off sentences. It is safe for concurrent use.
type Extractor struct {
	rules   *heads.Rules
	options model.Options
	tags    bool
}

// NewExtractor reads HeadRules, Punctuation, FunctionTags and KeepCase of the
// options. With tags, each word is replaced by its tag.
func NewExtractor(options model.Options, tags bool) (*Extractor, error) {
	x := &Extractor{rules: heads.Content(), options: options, tags: tags}
	if options.HeadRules == "" {
		return x, nil
	}
	var err error
	x.rules, err = heads.Read(strings.NewReader(options.HeadRules), "--heads")
	return x, err
}

// Coverage counts how well the head rules fit a treebank.
func (x *Extractor) Coverage() *heads.Coverage { return x.rules.Coverage() }

// Framed is a sentence with its entries.
type Framed struct {
	corpus.Sentence
	Entries []Entry
}

// All yields the sentences with their entries. If the head rules turn out not to
// fit them, it ends with an error that says so.
func (x *Extractor) All(sentences iter.Seq2[corpus.Sentence, error]) iter.Seq2[Framed, error] {
	return func(yield func(Framed, error) bool) {
		coverage := x.Coverage()
		for sentence, err := range sentences {
			framed := Framed{Sentence: sentence}
			if err == nil {
				coverage.Add(sentence)
				framed.Entries, err = x.Entries(sentence)
			}
			if !yield(framed, err) || err != nil {
				return
			}
		}
		if err := coverage.Err(); err != nil {
			yield(Framed{}, err)
		}
	}
}

// Spell gives a word as entries have it.
func (x *Extractor) Spell(word string) string {
	if x.tags {
		return word
	}
	if word = tree.Unescape(word); x.options.KeepCase {
		return word
	}
	return strings.ToLower(word)
}

// Entries gives one entry for each word that is kept, in order, from the
// sentence's phrase tree or else its dependencies.
func (x *Extractor) Entries(sentence corpus.Sentence) ([]Entry, error) {
	switch {
	case sentence.Tree != nil:
		return x.fromTree(sentence.Tree, sentence.Tree.Tags()), nil
	case sentence.Dependencies != nil:
		return x.fromDependencies(sentence), nil
	}
	return nil, &corpus.Error{
		File: cmp.Or(sentence.File, "input"), Line: sentence.Line, Problem: "the sentence has no tree",
		Cure: "give Penn brackets or CoNLL-U; a table of counts goes after --counts, and raw text needs 'frames list --parser'",
	}
}

func (x *Extractor) newEntry(word, tag string, position int) Entry {
	tag = plainLabel(tag)
	if x.tags {
		word = tag
	}
	return Entry{Word: x.Spell(word), Count: 1, Position: position, Levels: []Level{{Label: tag}}}
}

func finish(entries []Entry) []Entry {
	for i := range entries {
		flat := flatten(entries[i].Levels)
		entries[i].Left, entries[i].Frame = flat.Label, flat.frame()
	}
	return entries
}

// plainLabel keeps a label from being taken for the blank, or for two.
func plainLabel(label string) string {
	if label == "" || label == Blank {
		return tree.Placeholder
	}
	return tree.Escape(label)
}

// fromTree takes the tags, which may be nil, to say what is punctuation.
func (x *Extractor) fromTree(root *tree.Node, tags []string) []Entry {
	var entries []Entry
	position := -1
	root = tree.RemoveWords(root, func(word *tree.Node) bool {
		position++
		unwanted := !x.options.Punctuation && tags != nil && tree.IsPunctuationTag(tags[position])
		if !unwanted {
			entries = append(entries, x.newEntry(word.Word, word.Label, position))
		}
		return unwanted
	})
	next := 0
	var visit func(*tree.Node) (headWord int)
	visit = func(node *tree.Node) (headWord int) {
		if node.IsWord() {
			next++
			return next - 1
		}
		head, dependents := x.rules.Head(node), make([]Dependent, len(node.Children))
		for i, child := range node.Children {
			if word := visit(child); i == head {
				headWord = word
			}
			dependents[i] = Dependent{x.labelOf(child), isArgument(node.Label, child.Label)}
		}
		entries[headWord].Levels = append(entries[headWord].Levels, Level{x.labelOf(node), dependents[:head], dependents[head+1:]})
		return headWord
	}
	if root != nil {
		visit(root)
	}
	return finish(entries)
}

func (x *Extractor) labelOf(node *tree.Node) string {
	if node.IsWord() {
		return plainLabel(node.Label)
	}
	label := tree.Category(node.Label)
	if x.options.FunctionTags {
		label = strings.Join(append([]string{label}, functionTags(node.Label)...), "-")
	}
	return plainLabel(label)
}

// functionTags leaves out indices.
func functionTags(label string) []string {
	tags := strings.FieldsFunc(label[len(tree.Category(label)):], func(c rune) bool { return c == '-' || c == '=' })
	return slices.DeleteFunc(tags, func(tag string) bool { return tag[0] == '|' || strings.Trim(tag, "0123456789") == "" })
}

// Arguments are as in Collins (1997, model 2), or are the core relations of
// Universal Dependencies.
var (
	argumentsUnder = map[string][]string{"S": {"NP", "SBAR", "S"}, "VP": {"NP", "SBAR", "S", "VP"}, "SBAR": {"S"}}
	adverbialTags  = []string{"ADV", "VOC", "BNF", "DIR", "EXT", "LOC", "MNR", "TMP", "CLR", "PRP"}
	coreRelations  = []string{"nsubj", "nsubjpass", "csubj", "obj", "dobj", "iobj", "ccomp", "xcomp"}
)

func isArgument(parent, child string) bool {
	return slices.Contains(argumentsUnder[tree.Category(parent)], tree.Category(child)) &&
		!slices.ContainsFunc(functionTags(child), func(tag string) bool { return slices.Contains(adverbialTags, tag) })
}

// fromDependencies takes a word's tag for its left side, and the relations of its
// dependents, or else their tags, for its frame.
func (x *Extractor) fromDependencies(sentence corpus.Sentence) []Entry {
	var entries []Entry
	keep := make([]bool, len(sentence.Tokens))
	for position, token := range sentence.Tokens {
		tag := ""
		if sentence.Tags != nil {
			tag = sentence.Tags[position]
		}
		if keep[position] = x.options.Punctuation || !tree.IsPunctuationTag(tag); keep[position] {
			entries = append(entries, x.newEntry(token, tag, position))
		}
	}
	arcs := sentence.Dependencies.Keep(keep)
	for word, head := range arcs.Heads {
		if head == 0 {
			continue
		}
		dependent := Dependent{Label: entries[word].Levels[0].Label}
		if arcs.Relations != nil && arcs.Relations[word] != "" && arcs.Relations[word] != Blank {
			relation, _, _ := strings.Cut(arcs.Relations[word], ":")
			if dependent.Argument = slices.Contains(coreRelations, relation); x.options.FunctionTags {
				relation = arcs.Relations[word]
			}
			dependent.Label = plainLabel(relation)
		}
		if level := &entries[head-1].Levels[0]; word < head-1 {
			level.Before = append(level.Before, dependent)
		} else {
			level.After = append(level.After, dependent)
		}
	}
	return finish(entries)
}
