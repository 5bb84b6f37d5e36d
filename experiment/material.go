package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/heads"
	"github.com/espalier-nlp/espalier/tree"
)

// material is the sentences of a comparison, in the forms that it needs.
type material struct {
	protocol eval.Protocol
	gold     []corpus.Sentence // within the length limit, with heads if they can be had
	trees    []*tree.Node      // of gold; nil for plain text
	hasHeads bool
	misfit   error // why the default head rules gave none

	test, train []corpus.Sentence // as the methods see them
	heldOut     bool              // train is other sentences than test
	rules       *heads.Rules      // for the trees of a supervised method; nil if none fit
}

func newMaterial(gold, train []corpus.Sentence, plan Plan) (m *material, err error) {
	m = &material{heldOut: train != nil, rules: cmp.Or(plan.Heads, heads.Collins())}
	if len(gold) == 0 {
		return nil, eval.ErrNoWords
	}
	m.protocol = cmp.Or(plan.Protocol, protocolFor(gold, plan))
	gold = slices.Clone(gold)
	for i, sentence := range gold {
		if plan.RemovePunctuation && sentence.Tags == nil {
			gold[i] = sentence.WithoutPunctuation() // eval would take the marks for words
		}
	}
	if slices.ContainsFunc(gold, isParsed) {
		// All are converted, so that a fault is named by its number in the file.
		if _, err = eval.Trees(gold); err != nil {
			return nil, err
		}
		headed, err := eval.WithHeads(gold, m.rules)
		if m.hasHeads = err == nil; m.hasHeads {
			gold = headed
		} else if plan.Heads != nil || m.protocol == eval.Attachment {
			return nil, err
		}
		m.misfit = err
	}
	for _, sentence := range gold {
		if length := lengthOf(sentence); length > 0 && (plan.MaxLength == 0 || length <= plan.MaxLength) {
			m.gold = append(m.gold, sentence)
		}
	}
	if len(m.gold) == 0 {
		return nil, eval.ErrNoWords
	}
	if m.trees, err = eval.Trees(m.gold); err != nil {
		m.trees = nil // plain text
	}

	m.test = forMethods(m.gold, plan.RemovePunctuation)
	if m.train = m.test; m.heldOut {
		m.train = forMethods(train, plan.RemovePunctuation)
	} else {
		train = m.gold
	}
	if len(m.train) == 0 {
		return nil, espalier.ErrNoSentences
	}
	if train[0].Tree == nil {
		m.rules = markedHeads()
	} else if m.rules.Check(train) != nil {
		m.rules = nil
	}
	return m, m.checkProtocol(plan)
}

func isParsed(sentence corpus.Sentence) bool {
	return sentence.Tree != nil || sentence.Dependencies != nil
}

func protocolFor(gold []corpus.Sentence, plan Plan) eval.Protocol {
	switch first := gold[0]; {
	case plan.Teacher != nil:
		return Generator
	case first.Tree != nil:
		return eval.Sentence
	case slices.ContainsFunc(gold, isParsed):
		return eval.Attachment
	case first.Tags != nil:
		return eval.Classes
	}
	return Generator
}

func (m *material) checkProtocol(plan Plan) error {
	switch {
	case !m.heldOut && (m.protocol == Generator || plan.Teacher != nil):
		return errors.New("generators are judged on sentences that they have not seen; give the text to learn from with --train")
	case m.protocol == eval.Classes && !m.hasTags():
		return errors.New("the protocol classes needs a tag on every gold word")
	case m.protocol == eval.Evalb && m.gold[0].Tree == nil:
		return errors.New("the protocol evalb needs gold trees in Penn brackets")
	case m.protocol != eval.Classes && m.protocol != Generator && m.trees == nil:
		return fmt.Errorf("the protocol %s needs gold phrases or heads", m.protocol)
	}
	return nil
}

func (m *material) hasTags() bool {
	return !slices.ContainsFunc(m.gold, func(sentence corpus.Sentence) bool { return sentence.Tags == nil })
}

// lengthOf leaves out punctuation as eval does: by the tags alone.
func lengthOf(sentence corpus.Sentence) int {
	length := len(sentence.Tokens)
	for _, tag := range sentence.Tags {
		if tree.IsPunctuationTag(tag) {
			length--
		}
	}
	return length
}

// forMethods gives phrases to sentences that have only heads, for supervised
// methods to learn from. No other method, and no parser, reads a tree.
func forMethods(sentences []corpus.Sentence, removePunctuation bool) (seen []corpus.Sentence) {
	for _, sentence := range sentences {
		if sentence.Tree == nil && sentence.Dependencies != nil {
			sentence.Tree = markedPhrases(sentence)
		}
		sentence.Dependencies, sentence.Rows = nil, nil
		if removePunctuation && sentence.Tree != nil && sentence.Tags != nil {
			sentence = sentence.WithTree(tree.RemovePunctuation(sentence.Tree))
		} else if removePunctuation {
			sentence = withoutMarks(sentence)
		}
		if len(sentence.Tokens) > 0 {
			seen = append(seen, sentence)
		}
	}
	return seen
}

// withoutMarks goes by the tags alone where there are any, as eval does.
func withoutMarks(sentence corpus.Sentence) corpus.Sentence {
	if sentence.Tags == nil {
		return sentence.WithoutPunctuation()
	}
	words := corpus.Sentence{File: sentence.File, Line: sentence.Line}
	for i, tag := range sentence.Tags {
		if !tree.IsPunctuationTag(tag) {
			words.Tokens, words.Tags = append(words.Tokens, sentence.Tokens[i]), append(words.Tags, tag)
		}
	}
	return words
}
