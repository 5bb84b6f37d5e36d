package espalier

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/internal/modelfile"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/tree"
)

// trainingText gathers what is kept of a stream of sentences.
type trainingText struct {
	lexicon.Text
	observer corpus.Observer
}

func readText(ctx context.Context, sentences Sentences, method Method, options Options) (*trainingText, error) {
	text := &trainingText{Tagged: options.Tags}
	if options.Tags && method.Takes(Direction) {
		text.Words = new(lexicon.Text) // tags do not show which way a language runs
	}
	if options.Brackets != nil {
		if err := text.read(ctx, options.Brackets, true); err != nil {
			return nil, err
		}
	}
	if err := text.read(ctx, sentences, false); err != nil {
		return nil, err
	}
	if text.Len() == 0 {
		return nil, ErrNoSentences
	}
	return text, nil
}

// blank returns the model of the text, but for what is to be learned.
func (t *trainingText) blank(method Method, options Options) (m Model, err error) {
	manifest := Manifest{
		Method:    method.Name,
		Options:   options.forLearner(method),
		Tags:      options.Tags,
		XPOS:      options.XPOS,
		Corpus:    modelfile.Corpus{Digest: t.Digest(), Sentences: t.Len(), Tokens: t.Tokens()},
		Splitting: t.observer.Splitting(),
	}
	manifest.Splitting.Characters = options.Characters
	if options.Grammar != nil {
		manifest.Grammar = fmt.Sprintf("%x", sha256.Sum256([]byte(options.Grammar.String())))
	}
	m = Model{manifest: manifest, method: method}
	if method.Has(Exporting) && !manifest.Options.KeepCase && !options.Tags && options.Grammar == nil {
		m.spellings, err = m.spellings.plus(t.Uses())
	}
	return m, err
}

func (t *trainingText) read(ctx context.Context, sentences Sentences, withPhrases bool) error {
	for sentence, err := range sentences {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		symbols, err := symbolsOf(sentence, t.Tagged)
		if err != nil {
			return err
		}
		var phrases []tree.Span
		if withPhrases {
			phrases = innerPhrases(sentence)
		}
		t.Add(symbols, phrases)
		if t.Words != nil {
			t.Words.Add(sentence.Tokens, nil)
		}
		t.observer.Add(sentence.Tokens)
	}
	return nil
}

// innerPhrases leaves out single words and the whole, which no span can cross.
func innerPhrases(sentence corpus.Sentence) (phrases []tree.Span) {
	for _, bracket := range sentence.Tree.Brackets() {
		if 1 < bracket.Len() && bracket.Len() < len(sentence.Tokens) {
			phrases = append(phrases, bracket.Span)
		}
	}
	return phrases
}

// symbolsOf returns what a model sees of a sentence: its tokens or its tags.
func symbolsOf(sentence corpus.Sentence, tags bool) ([]string, error) {
	const giveTags = "give it word/TAG text, CoNLL-U or tagged trees, or make the model without --tags"
	if err := sentence.Check(); err != nil {
		return nil, err
	}
	switch untagged := slices.Index(sentence.Tags, ""); {
	case !tags:
		return sentence.Tokens, nil
	case len(sentence.Tags) == 0:
		return nil, faultIn(sentence, "the text has no tags, and the model works on tags", giveTags)
	case untagged >= 0 && sentence.Tree != nil && mostlyTagged(sentence.Tags):
		return appendNearestLabels(nil, sentence.Tree), nil
	case untagged >= 0:
		return nil, faultIn(sentence, fmt.Sprintf("%q has no tag, and the model works on tags", sentence.Tokens[untagged]), giveTags)
	}
	return sentence.Tags, nil
}

func mostlyTagged(tags []string) bool {
	given := slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return tag == "" })
	return 2*len(given) > len(tags)
}

// appendNearestLabels gives a word without a tag the label above it. Treebanks
// have a few, where a word holds a space: (NN 12 500).
func appendNearestLabels(labels []string, phrase *tree.Node) []string {
	for _, child := range phrase.Children {
		if child.IsWord() {
			labels = append(labels, cmp.Or(child.Label, phrase.Label, tree.Placeholder))
		} else {
			labels = appendNearestLabels(labels, child)
		}
	}
	return labels
}
