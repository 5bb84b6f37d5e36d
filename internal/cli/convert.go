package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/heads"
	"github.com/espalier-nlp/espalier/tree"
)

// treeTransforms are applied in this order, after punctuation is removed.
var treeTransforms = [...]struct {
	flag, usage string
	apply       func(*tree.Node) *tree.Node
}{
	{"remove-traces", "remove empty elements, and the phrases left empty", tree.RemoveTraces},
	{"unwrap", "drop a top node that is unlabelled, ROOT, TOP or S1", tree.Unwrap},
	{"strip-function-tags", "reduce labels such as NP-SBJ-1 to NP", tree.StripFunctionTags},
	{"collapse-unaries", "keep only the top of a chain of phrases over the same words", tree.CollapseUnaries},
}

// conversion is what convert does to each sentence.
type conversion struct {
	removePunctuation bool
	maxLength         int // 0 for any
	chosen            [len(treeTransforms)]bool

	rules   *heads.Rules // that give trees heads; nil to give none
	phrases bool         // whether dependencies become trees
}

func (a *app) convertCommand() *cobra.Command {
	in := input{streamed: true}
	var to corpus.Format
	var c conversion
	var headsName string
	command := &cobra.Command{
		Use:   "convert [FILE...] --to FORMAT",
		Short: "Convert between corpus formats, and transform trees",
		Long: `Convert between corpus formats. Trees are copied as they are, one a line, unless
a flag transforms them. Trees become dependencies by head rules, and dependencies
become flat phrases. Failing that, a format that needs a tag or a tree that the
input lacks gets the tag X or a flat tree.`,
		Example: `  espalier convert book.txt --to tokens
  espalier convert dev.conllu --to tagged
  espalier convert dev.mrg --to conllu --heads content
  espalier convert *.mrg --to brackets --unwrap --remove-traces --strip-function-tags`,
		RunE: func(_ *cobra.Command, paths []string) error {
			if to == "" {
				return wrongCall{errors.New("name the output's format with --to FORMAT")}
			}
			if headsName != "" && to != corpus.CoNLLU {
				return wrongCall{errors.New("--heads goes with --to conllu")}
			}
			sentences := a.sentences(&in, paths...)
			if c.phrases = to == corpus.Brackets; to == corpus.CoNLLU && headsName != noHeads {
				sentences = c.choosingRules(sentences, headsName, a.report)
			}
			return a.writeSentences(c.applyToAll(sentences, a.report), corpus.WriteOptions{Format: to, AsRead: true})
		},
	}
	flags := command.Flags()
	in.addFlags(command)
	choiceFlag(command, flags, &to, "to", "", "the output's format", corpus.Formats()...)
	flags.BoolVar(&c.removePunctuation, "remove-punctuation", false, "remove punctuation, as the tags mark it if there are any")
	flags.Var(atLeast(1, &c.maxLength), "max-length", "keep only sentences of at most N tokens, counted after the transforms")
	flags.StringVar(&headsName, "heads", "", "the head `RULES` for trees: collins, content, a file or "+noHeads+" (default: collins, if they fit)")
	for i, transform := range treeTransforms {
		flags.BoolVar(&c.chosen[i], transform.flag, false, transform.usage)
	}
	return command
}

// noHeads, as the name of head rules, leaves the HEAD column empty.
const noHeads = "none"

// treesToJudgeBy is how many trees are read ahead to see whether rules fit them.
const treesToJudgeBy = 1000

// choosingRules sets c.rules before it passes on the first tree. Rules that the
// user names must fit; the default ones are used only if they do.
func (c *conversion) choosingRules(sentences espalier.Sentences, name string, report *reporter) espalier.Sentences {
	return func(yield func(corpus.Sentence, error) bool) {
		rules, err := heads.Open(cmp.Or(name, "collins"))
		if err != nil {
			yield(corpus.Sentence{}, err)
			return
		}
		var held []corpus.Sentence
		decided := false
		release := func() bool {
			if decided || held == nil {
				return true
			}
			decided = true
			switch err := rules.Check(held); {
			case err == nil:
				c.rules = rules
				report.note("heads follow the rules %s (--heads)", rules.Name())
			case name == "":
				report.note("the HEAD column is left empty: %v", err)
			default:
				yield(corpus.Sentence{}, err)
				return false
			}
			return !slices.ContainsFunc(held, func(sentence corpus.Sentence) bool { return !yield(sentence, nil) })
		}
		for sentence, err := range sentences {
			if err == nil && !decided && sentence.Tree != nil && len(held) < treesToJudgeBy {
				held = append(held, sentence)
			} else if !release() || !yield(sentence, err) {
				return
			}
		}
		release()
	}
}

func (c *conversion) applyToAll(sentences espalier.Sentences, report *reporter) espalier.Sentences {
	return func(yield func(corpus.Sentence, error) bool) {
		emptied, tooLong := 0, 0
		for sentence, err := range sentences {
			if err == nil {
				sentence, err = c.apply(sentence)
			}
			switch {
			case err == nil && len(sentence.Tokens) == 0:
				emptied++
			case err == nil && c.maxLength > 0 && len(sentence.Tokens) > c.maxLength:
				tooLong++
			case !yield(sentence, err):
				return
			}
		}
		if tooLong > 0 {
			report.note("left out %s of more than %s", counted(tooLong, "sentence"), counted(c.maxLength, "token"))
		}
		if emptied > 0 {
			report.warn("left out %s of nothing but punctuation", counted(emptied, "sentence"))
		}
	}
}

func (c *conversion) apply(sentence corpus.Sentence) (corpus.Sentence, error) {
	if c.phrases && sentence.Tree == nil && sentence.Dependencies != nil {
		root, err := heads.Phrases(sentence.Tokens, sentence.Tags, sentence.Dependencies)
		if err != nil {
			return sentence, err
		}
		sentence = sentence.WithTree(root)
	}
	if first := slices.Index(c.chosen[:], true); first >= 0 && sentence.Tree == nil {
		return sentence, &corpus.Error{
			File: sentence.File, Line: sentence.Line,
			Problem: "--" + treeTransforms[first].flag + " needs phrase trees, and the input has none",
		}
	}
	if c.rules != nil && sentence.Tree != nil {
		// As in eval, the rules see the punctuation: $ can be a head.
		sentence.Dependencies, sentence.Tree = c.rules.Dependencies(sentence.Tree), nil
	}
	if c.removePunctuation {
		sentence = sentence.WithoutPunctuation()
	}
	for i, transform := range treeTransforms {
		if c.chosen[i] && sentence.Tree != nil {
			sentence = sentence.WithTree(transform.apply(sentence.Source))
		}
	}
	return sentence, nil
}

// writeSentences writes every sentence up to the first error.
func (a *app) writeSentences(sentences espalier.Sentences, options corpus.WriteOptions) error {
	writer, err := corpus.NewWriter(a.out, options)
	if err != nil {
		return err
	}
	for sentence, err := range sentences {
		if err == nil {
			err = writer.Write(sentence)
		}
		if err != nil {
			return cmp.Or(writer.Flush(), err)
		}
	}
	return cmp.Or(writer.Flush(), a.out.Flush())
}
